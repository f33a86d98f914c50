"""V-JEPA 2's encoder, written out so that it needs no transformers. The tests compare the two."""

from itertools import count, takewhile

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from worldatlas.metrics.networks.definition import Forward
from worldatlas.metrics.networks.layers import (
    HEAD_WIDTH,
    IMAGENET,
    Tensors,
    attention,
    layer,
    layer_norm,
    linear,
    normalised,
    split_heads,
)

_AXIS_WIDTH = 20  # of a head's channels, those that rotate with each of time, height and width
_TUBELET = (2, 16, 16)


def _rotary_angles(grid: torch.Size, device: str) -> Tensor:
    """For each token and channel. The frequencies are tiled and not paired, as the network was trained so."""
    frequencies = 10000 ** (-torch.arange(0, _AXIS_WIDTH, 2, device=device) / _AXIS_WIDTH)
    positions = torch.cartesian_prod(*(torch.arange(side, device=device) for side in grid))
    angles = (positions[:, :, None] * frequencies.repeat(2)).flatten(1)
    return functional.pad(angles, (0, HEAD_WIDTH - 3 * _AXIS_WIDTH))


def _rotated(x: Tensor, cosines: Tensor, sines: Tensor) -> Tensor:
    quarter_turn = torch.stack([-x[..., 1::2], x[..., ::2]], dim=-1).flatten(-2)
    return x * cosines + quarter_turn * sines


def vjepa2(tensors: Tensors, device: str) -> Forward:
    """From clips with an even number of frames to the mean of each one's last tokens."""
    numbered = (f"encoder.layer.{index}" for index in count())
    blocks = list(takewhile(lambda block: f"{block}.norm1.weight" in tensors, numbered))

    def norm(x: Tensor, name: str) -> Tensor:
        return layer_norm(x, tensors, name, eps=1e-6)

    def dense(x: Tensor, name: str) -> Tensor:
        return linear(x, *layer(tensors, name))

    def forward(batch: np.ndarray) -> Tensor:
        pictures = normalised(np.concatenate(batch), IMAGENET, device)
        clips = pictures.unflatten(0, batch.shape[:2]).transpose(1, 2)
        patches = functional.conv3d(clips, *layer(tensors, "encoder.embeddings.patch_embeddings.proj"), _TUBELET)
        angles = _rotary_angles(patches.shape[2:], device)
        rotation = angles.cos(), angles.sin()
        x = patches.flatten(2).mT.float()
        for block in blocks:
            tokens = norm(x, f"{block}.norm1")
            query, key, value = (
                split_heads(dense(tokens, f"{block}.attention.{name}")) for name in ("query", "key", "value")
            )
            attended = attention(_rotated(query, *rotation), _rotated(key, *rotation), value)
            x = x + dense(attended, f"{block}.attention.proj")
            hidden = functional.gelu(dense(norm(x, f"{block}.norm2"), f"{block}.mlp.fc1"))
            x = x + dense(hidden, f"{block}.mlp.fc2")
        return norm(x, "encoder.layernorm").mean(dim=1)

    return forward
