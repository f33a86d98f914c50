"""DINOv2-small, written out because importing timm or transformers takes three times as long as importing torch."""

from functools import cache

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from worldatlas.metrics.networks.catalogue import Forward
from worldatlas.metrics.networks.layers import IMAGENET, Layers, Tensors, attention, layer, normalised

_BLOCKS = 12
_PATCH = 14
_STORED_GRID = (37, 37)


def dinov2(tensors: Tensors, device: str) -> Forward:
    class_token = _encoder(tensors, device, read=slice(1))
    return lambda batch: class_token(batch)[:, 0]


def dinov2_patches(tensors: Tensors, device: str) -> Forward:
    return _encoder(tensors, device, read=slice(1, None))


def _encoder(tensors: Tensors, device: str, read: slice) -> Forward:
    """The tokens are the class token, then the patches row by row. The last block works out only those `read`."""
    layers = Layers(tensors, eps=1e-6)
    positions = tensors["embeddings.position_embeddings"]
    class_token = tensors["embeddings.cls_token"] + positions[:, :1]

    @cache
    def patch_positions(grid: torch.Size) -> Tensor:
        return functional.interpolate(positions[:, 1:].mT.unflatten(2, _STORED_GRID), size=grid, mode="bicubic")

    def forward(batch: np.ndarray) -> Tensor:
        projection = layer(tensors, "embeddings.patch_embeddings.projection")
        patches = functional.conv2d(normalised(batch, IMAGENET, device), *projection, stride=_PATCH)
        patches += patch_positions(patches.shape[2:])
        x = torch.cat([class_token.expand(len(batch), 1, -1), patches.flatten(2).mT], dim=1)
        for index in range(_BLOCKS):
            x = _block(x, layers, f"encoder.layer.{index}", kept=read if index == _BLOCKS - 1 else slice(None))
        return functional.normalize(layers.norm(x, "layernorm"), dim=2)

    return forward


def _block(x: Tensor, layers: Layers, block: str, kept: slice) -> Tensor:
    tokens = layers.norm(x, f"{block}.norm1")
    query = layers.linear(tokens[:, kept], f"{block}.attention.attention.query")
    key = layers.linear(tokens, f"{block}.attention.attention.key")
    value = layers.linear(tokens, f"{block}.attention.attention.value")
    attended = layers.linear(attention(query, key, value), f"{block}.attention.output.dense")
    x = x[:, kept].addcmul(attended, layers.tensors[f"{block}.layer_scale1.lambda1"])
    hidden = functional.gelu(layers.linear(layers.norm(x, f"{block}.norm2"), f"{block}.mlp.fc1"))
    return x.addcmul_(layers.linear(hidden, f"{block}.mlp.fc2"), layers.tensors[f"{block}.layer_scale2.lambda1"])
