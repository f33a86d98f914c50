"""Each network's weights: where they are by default, and what they must look like."""

import re
from dataclasses import dataclass
from pathlib import PureWindowsPath

_FILE_SUFFIXES = (".safetensors", ".pth", ".pt", ".bin")
CLIP = "timm/vit_base_patch32_clip_224.openai"
DINOV2 = "facebook/dinov2-small"
RESNET18 = "timm/resnet18.a1_in1k"
VGG19 = "timm/vgg19.tv_in1k"


@dataclass(frozen=True)
class Weights:
    network: str
    source: str
    """A Hugging Face repository, or a file."""

    @property
    def is_file(self) -> bool:
        return self.source.lower().endswith(_FILE_SUFFIXES) or not re.fullmatch(r"\w[\w.-]*/[\w.-]+", self.source)

    @property
    def public_name(self) -> str:
        """What may be published: a file's folder is private."""
        return PureWindowsPath(self.source).name if self.is_file else self.source


@dataclass(frozen=True)
class Network:
    tensors: str
    """Matches the names of the tensors that are read."""
    count: int
    values: int | None
    """How many tensors those are, and how many numbers they hold."""
    repository: str = ""
    filename: str = "model.safetensors"
    digest: str = ""
    """Of the default repository's tensors, where known: a damaged download must not score."""
    foreign: str = ""
    """A tensor that gives away a look-alike architecture."""


NETWORKS = {
    # VGG16 begins with the same five shapes.
    "vgg19": Network(r"features\.(0|2|5|7|10)\.(weight|bias)", 10, 555_328, VGG19, foreign="features.17.weight"),
    "resnet18": Network(
        r"(conv1|bn1|layer1\.[01]\.(conv|bn)[12])\.(weight|bias|running_mean|running_var)",
        25,
        158_144,
        RESNET18,
        digest="ffe95351ad6b0f2f",
        foreign="layer1.2.conv1.weight",
    ),
    "clip_image": Network(r"visual\..*", 152, 87_849_216, CLIP, "open_clip_model.safetensors", "e1a3e732576275ce"),
    "clip_text": Network(
        r"(transformer|ln_final|token_embedding)\..*|positional_embedding|text_projection",
        149,
        63_428_096,
        CLIP,
        "open_clip_model.safetensors",
        "bed87297470ba4f5",
    ),
    "dinov2": Network(r"(embeddings|encoder|layernorm)\..*", 223, 22_056_576, DINOV2, digest="0e5964f8dad369ae"),
    # piq's file is a bare pair: coefficients, then support vectors.
    "brisque_piq": Network(r"[01]", 2, None),
}
