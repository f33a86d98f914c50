"""CLIP ViT-B/32's two encoders, written out because importing open_clip takes five times as long as importing torch."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from worldatlas.metrics.networks.catalogue import Forward
from worldatlas.metrics.networks.layers import Layers, Tensors, attention, linear, normalised

_STATISTICS = ((0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711))
_BLOCKS = 12
_PATCH = 32
_EPS = 1e-5


def clip_image(tensors: Tensors, device: str) -> Forward:
    layers = Layers(tensors, _EPS)

    def forward(batch: np.ndarray) -> Tensor:
        pictures = normalised(batch, _STATISTICS, device)
        patch_tokens = functional.conv2d(pictures, tensors["visual.conv1.weight"], stride=_PATCH).flatten(2).mT
        class_token = tensors["visual.class_embedding"].expand(len(batch), 1, -1)
        x = torch.cat([class_token, patch_tokens], dim=1) + tensors["visual.positional_embedding"]
        x = layers.norm(x, "visual.ln_pre")
        x = _transformer(x, layers, "visual.transformer", read=slice(1), causal=False)
        return functional.normalize(layers.norm(x, "visual.ln_post") @ tensors["visual.proj"])

    return forward


def clip_text(tensors: Tensors, device: str) -> Forward:
    layers, tokenize = Layers(tensors, _EPS), _tokenizer()

    def encode(tokens: Tensor) -> Tensor:
        x = tensors["token_embedding.weight"][tokens.to(device)] + tensors["positional_embedding"][: tokens.shape[1]]
        x = _transformer(x, layers, "transformer", read=slice(-1, None), causal=True)
        return functional.normalize(layers.norm(x, "ln_final") @ tensors["text_projection"])

    @lru_cache(maxsize=1024)  # every model's video comes with the same prompt, and with the same unrelated captions
    def embed(texts: tuple[str, ...]) -> Tensor:
        """Texts of one length go through together, so that no padding is worked on."""
        tokens, rows_by_length = tokenize(list(texts)), defaultdict(list)
        for row, end in enumerate(tokens.argmax(dim=1).tolist()):  # the end mark is the largest token
            rows_by_length[end + 1].append(row)
        vectors = torch.empty(len(texts), tensors["text_projection"].shape[1], device=device)
        for length, rows in rows_by_length.items():
            vectors[rows] = encode(tokens[rows, :length])
        return vectors

    def forward(batch: np.ndarray) -> Tensor:
        """A GPU's batch joins the texts of several videos, which repeat one another."""
        rows = {text: row for row, text in enumerate(dict.fromkeys(batch.tolist()))}
        return embed(tuple(rows))[[rows[text] for text in batch.tolist()]]

    return forward


def _tokenizer() -> Callable[[list[str]], Tensor]:
    """open_clip's `tokenize`, from its own module. Importing the package would also import timm and transformers."""
    package: Any = find_spec("open_clip")
    spec: Any = PathFinder.find_spec("open_clip.tokenizer", package.submodule_search_locations)
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.tokenize


def _transformer(x: Tensor, layers: Layers, prefix: str, read: slice, causal: bool) -> Tensor:
    """Gives the one token that is read. The last block works out no other."""
    for index in range(_BLOCKS):
        block = f"{prefix}.resblocks.{index}"
        is_last = index == _BLOCKS - 1
        kept = read if is_last else slice(None)
        tokens = layers.norm(x, f"{block}.ln_1")
        weights, biases = (layers.tensors[f"{block}.attn.in_proj_{kind}"].chunk(3) for kind in ("weight", "bias"))
        query, key, value = map(linear, (tokens[:, kept], tokens, tokens), weights, biases)
        attended = attention(query, key, value, causal and not is_last)
        x = x[:, kept] + layers.linear(attended, f"{block}.attn.out_proj")
        hidden = layers.linear(layers.norm(x, f"{block}.ln_2"), f"{block}.mlp.c_fc")
        hidden = functional.silu(hidden.mul_(1.702), inplace=True).div_(1.702)  # QuickGELU, x sigmoid(1.702 x)
        x += layers.linear(hidden, f"{block}.mlp.c_proj")
    return x[:, 0]
