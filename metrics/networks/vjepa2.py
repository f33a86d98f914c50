"""V-JEPA 2's encoder, written out so that it needs no transformers. The tests compare the two."""

from itertools import count, takewhile

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from worldatlas.metrics.networks.catalogue import Forward
from worldatlas.metrics.networks.layers import HEAD_WIDTH, IMAGENET, Layers, Tensors, attention, layer, normalised

_AXIS_WIDTH = 20  # of a head's channels, those that rotate with each of time, height and width
_TUBELET = (2, 16, 16)
_PROJECTIONS = ("query", "key", "value")


def _rotary_angles(grid: torch.Size, device: str) -> Tensor:
    """An angle for each token and channel. The frequencies are tiled and not paired, as they were in training."""
    frequencies = 10000 ** (-torch.arange(0, _AXIS_WIDTH, 2, device=device) / _AXIS_WIDTH)
    positions = torch.cartesian_prod(*(torch.arange(side, device=device) for side in grid))
    angles = (positions[:, :, None] * frequencies.repeat(2)).flatten(1)
    return functional.pad(angles, (0, HEAD_WIDTH - 3 * _AXIS_WIDTH))


def _rotated(x: Tensor, cosines: Tensor, sines: Tensor) -> Tensor:
    by_head = x.unflatten(2, (-1, HEAD_WIDTH))
    quarter_turn = torch.stack([-by_head[..., 1::2], by_head[..., ::2]], dim=-1).flatten(-2)
    return (by_head * cosines + quarter_turn * sines).flatten(2)


def vjepa2(tensors: Tensors, device: str) -> Forward:
    """From clips with an even number of frames to the mean of each one's last tokens."""
    numbered = (f"encoder.layer.{index}" for index in count())
    blocks = list(takewhile(lambda block: f"{block}.norm1.weight" in tensors, numbered))
    layers = Layers(tensors, eps=1e-6)

    def forward(batch: np.ndarray) -> Tensor:
        pictures = normalised(np.concatenate(batch), IMAGENET, device)
        clips = pictures.unflatten(0, batch.shape[:2]).transpose(1, 2)
        patches = functional.conv3d(clips, *layer(tensors, "encoder.embeddings.patch_embeddings.proj"), _TUBELET)
        angles = _rotary_angles(patches.shape[2:], device)[:, None]  # the same for every head
        rotation = angles.cos(), angles.sin()
        x = patches.flatten(2).mT.float()
        for block in blocks:
            tokens = layers.norm(x, f"{block}.norm1")
            query, key, value = (layers.linear(tokens, f"{block}.attention.{name}") for name in _PROJECTIONS)
            attended = attention(_rotated(query, *rotation), _rotated(key, *rotation), value)
            x = x + layers.linear(attended, f"{block}.attention.proj")
            hidden = functional.gelu(layers.linear(layers.norm(x, f"{block}.norm2"), f"{block}.mlp.fc1"))
            x = x + layers.linear(hidden, f"{block}.mlp.fc2")
        return layers.norm(x, "encoder.layernorm").mean(dim=1)

    return forward
