"""LPIPS 0.1 on VGG16: the forward pass from a reference and some pictures to each one's distance from it.

The activations of a whole 1080p picture take a gigabyte, so the pictures go through the network side by side, a band
of rows at a time. Each goes through alone, so that its distance does not depend on the others.
"""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from worldatlas.metrics.networks.catalogue import Forward
from worldatlas.metrics.networks.layers import IMAGENET, Tensors, normalised
from worldatlas.metrics.networks.vgg import VggConvolution, max_pooled

# The convolutions between two poolings, by their places in torchvision's `features`.
_STAGES = ((0, 2), (5, 7), (10, 12, 14), (17, 19, 21), (24, 26, 28))
_BAND_PIXELS = 1 << 15


class _BandedPass:
    """One picture's way through the network. Each convolution keeps the last rows, which the next band needs."""

    def __init__(self, stages: Sequence[Sequence[VggConvolution]]) -> None:
        self._stages = stages
        self._kept: dict[VggConvolution, Tensor] = {}

    def activations(self, band: Tensor, is_last: bool) -> Iterator[Tensor]:
        """Yields the rows of each stage that this band completes."""
        for stage in self._stages:
            for convolution in stage:
                band = self._convolved(convolution, band, is_last)
            yield band
            band = max_pooled(band)

    def _convolved(self, convolution: VggConvolution, band: Tensor, is_last: bool) -> Tensor:
        padding = band.new_zeros(1, 1, *band.shape[2:])
        above, below = self._kept.get(convolution, padding), [padding] if is_last else []
        rows = torch.cat([above, band, *below], dim=1)
        ready = max(rows.shape[1] - 2, 0)
        if not is_last:
            ready -= ready % 4  # pooling takes rows in twos, and Winograd's method in fours
        self._kept[convolution] = rows[:, ready:].clone()
        if not ready:
            return band.new_zeros(1, 0, band.shape[2], convolution.outputs)
        return convolution(rows[:, : ready + 2], padding_rows=0)


def lpips_vgg16(tensors: Tensors, device: str) -> Forward:
    """An item of a batch is a stack of pictures, the reference first."""
    with np.load(Path(__file__).with_name("lpips_heads.npz")) as stored:
        heads = [torch.tensor(stored[f"stage{stage}"], device=device) for stage in range(len(_STAGES))]
    stages = [[VggConvolution(tensors, index, relu=True) for index in stage] for stage in _STAGES]

    def distances(pictures: np.ndarray) -> Tensor:
        height, width = pictures.shape[1:3]
        band_rows = math.ceil(_BAND_PIXELS / width)
        passes = [_BandedPass(stages) for _ in pictures]
        sums = torch.zeros(len(pictures) - 1, len(stages), device=device)
        for top in range(0, height, band_rows):
            bands = normalised(pictures[:, top : top + band_rows], IMAGENET, device).permute(0, 2, 3, 1).split(1)
            is_last = top + band_rows >= height
            reference, *others = (own.activations(band, is_last) for own, band in zip(passes, bands, strict=True))
            unit_vectors = [vectors / _lengths(vectors) for vectors in reference]
            for own_sums, activations in zip(sums, others, strict=True):
                own_sums += torch.stack(list(map(_summed_distance, unit_vectors, activations, heads)))
        positions = [(height >> stage) * (width >> stage) for stage in range(len(stages))]
        return (sums / torch.tensor(positions, device=device)).sum(dim=1)

    return lambda batch: torch.stack([distances(pictures) for pictures in batch])


def _lengths(vectors: Tensor) -> Tensor:
    return torch.linalg.vector_norm(vectors, dim=-1, keepdim=True) + 1e-10


def _summed_distance(unit_vectors: Tensor, vectors: Tensor, head: Tensor) -> Tensor:
    differences = torch.addcdiv(unit_vectors, vectors, _lengths(vectors), value=-1)
    return (differences.square_() @ head).sum()
