"""What a network is, ours or a plugin's, and the networks that several of our metrics share."""

import re
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from pathlib import PureWindowsPath
from typing import Any

import numpy as np

from worldatlas.metrics.errors import InputError, nearest

_FILE_SUFFIXES = (".safetensors", ".pth", ".pt", ".bin")

Forward = Callable[[np.ndarray], Any]
"""From a batch, as features prepare it, to a tensor with a row for each item. An item may be a pair of frames."""
Build = Callable[[Any, str], Forward]
"""From the tensors by name, already on the device, and that device's name. See also `Network.whole_folder`."""


@dataclass(frozen=True)
class Network:
    """A metric lists `network.weights(source)` in `networks()`, and hands the same to its features.

    A feature subclasses NetworkFeature, or calls `context.infer(weights, batch)`. On a GPU, batches of one shape from
    several videos are joined, so a row of the output may depend only on its own item.
    """

    name: str
    """Stands in signatures, before the digest of the weights."""
    build: Build | str
    """A function at the top of its file, so that workers find it; or "module:function", to import it only when run."""
    repository: str = ""
    """The default source, on the Hugging Face hub."""
    filename: str = "model.safetensors"
    _: KW_ONLY
    tensors: str = ".*"
    """Matches the whole name of each tensor that is read. Only those enter the digest."""
    count: int | None = None
    values: int | None = None
    """How many tensors those must be, and how many numbers they must hold."""
    digest: str = ""
    """How the digest of the default repository's tensors begins: a damaged download must not score."""
    foreign: str = ""
    """A tensor that gives away a look-alike architecture."""
    whole_folder: bool = False
    """For a model as transformers saves it. The source is a repository or a folder, and `build` is given the folder."""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,63}", self.name):
            raise ValueError(f"the network's name {self.name!r} should be lower-case letters, digits and underscores")
        if "<" in getattr(self.build, "__qualname__", ""):
            raise ValueError(f"{self.name}: `build` should be a named function at the top of its file")
        re.compile(self.tensors)

    def weights(self, source: str = "") -> "Weights":
        return Weights(self.name, source or self.repository, self)


@dataclass(frozen=True)
class Weights:
    network: str
    source: str
    """A Hugging Face repository, or a file."""
    definition: Network | None = field(default=None, compare=False, repr=False)
    """The networks of the catalogue are known by name, and need none."""

    @property
    def is_file(self) -> bool:
        return self.source.lower().endswith(_FILE_SUFFIXES) or not re.fullmatch(r"\w[\w.-]*/[\w.-]+", self.source)

    @property
    def public_name(self) -> str:
        """What may be published: a file's folder is private."""
        return PureWindowsPath(self.source).name if self.is_file else self.source


CLIP = "timm/vit_base_patch32_clip_224.openai"
DINOV2 = "facebook/dinov2-small"
RESNET18 = "timm/resnet18.a1_in1k"
VGG19 = "timm/vgg19.tv_in1k"

_BUILT_IN = "worldatlas.metrics.networks"
_CATALOGUE = (
    Network(
        "vgg19",
        f"{_BUILT_IN}.architectures:vgg19",
        VGG19,
        tensors=r"features\.(0|2|5|7|10)\.(weight|bias)",
        count=10,
        values=555_328,
        foreign="features.17.weight",  # VGG16 begins with the same five shapes
    ),
    Network(
        "resnet18",
        f"{_BUILT_IN}.architectures:resnet18",
        RESNET18,
        tensors=r"(conv1|bn1|layer1\.[01]\.(conv|bn)[12])\.(weight|bias|running_mean|running_var)",
        count=25,
        values=158_144,
        digest="ffe95351ad6b0f2f",
        foreign="layer1.2.conv1.weight",
    ),
    Network(
        "clip_image",
        f"{_BUILT_IN}.clip:clip_image",
        CLIP,
        "open_clip_model.safetensors",
        tensors=r"visual\..*",
        count=152,
        values=87_849_216,
        digest="e1a3e732576275ce",
    ),
    Network(
        "clip_text",
        f"{_BUILT_IN}.clip:clip_text",
        CLIP,
        "open_clip_model.safetensors",
        tensors=r"(transformer|ln_final|token_embedding)\..*|positional_embedding|text_projection",
        count=149,
        values=63_428_096,
        digest="bed87297470ba4f5",
    ),
    *(
        Network(
            name,
            f"{_BUILT_IN}.dinov2:{name}",
            DINOV2,
            tensors=r"(embeddings|encoder|layernorm)\..*",
            count=223,
            values=22_056_576,
            digest="0e5964f8dad369ae",
        )
        for name in ("dinov2", "dinov2_patches")
    ),
    # piq's file is a bare pair: coefficients, then support vectors.
    Network("brisque_piq", f"{_BUILT_IN}.architectures:brisque_piq", tensors=r"[01]", count=2),
)
NETWORKS = {network.name: network for network in _CATALOGUE}


def network_of(weights: Weights) -> Network:
    if network := weights.definition or NETWORKS.get(weights.network):
        return network
    raise InputError(f"unknown network {weights.network!r}; {nearest(weights.network, NETWORKS)}")
