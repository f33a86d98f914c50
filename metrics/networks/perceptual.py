"""LPIPS 0.1 on VGG16: the forward pass from pairs of pictures to their distances."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from worldatlas.metrics.networks.definition import Forward

# The convolutions between two poolings, by their places in torchvision's `features`.
_STAGES = ((0, 2), (5, 7), (10, 12, 14), (17, 19, 21), (24, 26, 28))
_HEADS = Path(__file__).with_name("lpips_heads.npz")
_IMAGENET_MEAN, _IMAGENET_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
_BAND_ROWS = 96  # even, for the pooling; a whole large frame would take gigabytes


def lpips_vgg16(tensors: dict[str, Tensor], device: str) -> Forward:
    with np.load(_HEADS) as stored:
        heads = [torch.tensor(stored[f"stage{stage}"], device=device) for stage in range(len(_STAGES))]
    mean, deviation = (torch.tensor(values, device=device) for values in (_IMAGENET_MEAN, _IMAGENET_DEVIATION))
    layers = [layer for stage in _STAGES for layer in stage]
    kernels = {
        layer: tensors[f"features.{layer}.weight"].contiguous(memory_format=torch.channels_last) for layer in layers
    }

    def convolved(x: Tensor, stage: tuple[int, ...], top: int) -> Tensor:
        """A band of the stage's output. Each convolution looks one row further, so the input band has a margin."""
        start = max(top - len(stage), 0)
        band = x[:, :, start : top + _BAND_ROWS + len(stage)]
        for layer in stage:
            band = functional.conv2d(band, kernels[layer], tensors[f"features.{layer}.bias"], padding=1).relu_()
        return band[:, :, top - start : top - start + _BAND_ROWS]

    def distance(pair: np.ndarray) -> Tensor:
        x = ((torch.tensor(pair, device=device) / 255 - mean) / deviation).permute(0, 3, 1, 2)
        total = torch.zeros((), device=device)
        for stage, head in zip(_STAGES, heads, strict=True):
            height, width = x.shape[2:]
            pooled = []
            for top in range(0, height, _BAND_ROWS):
                band = convolved(x, stage, top)
                total += _summed_distance(band, head) / (height * width)
                if min(band.shape[2:]) > 1:
                    pooled.append(functional.max_pool2d(band, 2))
            x = torch.cat(pooled, dim=2) if pooled else x
        return total

    return lambda pairs: torch.stack([distance(pair) for pair in pairs])


def _summed_distance(activations: Tensor, head: Tensor) -> Tensor:
    vectors = activations.permute(0, 2, 3, 1)
    one, other = vectors / (torch.linalg.vector_norm(vectors, dim=-1, keepdim=True) + 1e-10)
    return ((one - other).square_() @ head).sum()
