"""The style networks, written out because their libraries are slow to import, and piq's BRISQUE."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from worldatlas.metrics.errors import WeightsError
from worldatlas.metrics.networks.catalogue import Forward
from worldatlas.metrics.networks.layers import IMAGENET, Tensors, layer, normalised
from worldatlas.metrics.networks.vgg import VggConvolution, max_pooled

_PIQ_INTERCEPT = 153.591


def _grams(activations: Iterable[Tensor]) -> Tensor:
    """Each layer's Gram matrix over its side, so that a squared distance sums the layers' mean squared errors."""
    flattened = []
    for activation in activations:
        features = activation.flatten(2)
        _, channels, positions = features.shape
        gram = features @ features.mT / (channels * positions)
        flattened.append(gram.flatten(1) / channels)
    return torch.cat(flattened, dim=1)


def vgg19(tensors: Tensors, device: str) -> Forward:
    layers = {index: VggConvolution(tensors, index, relu=False) for index in (0, 2, 5, 7, 10)}

    def convolutions(pictures: Tensor) -> Iterator[Tensor]:
        x = pictures.permute(0, 2, 3, 1).contiguous()
        for index, convolution in layers.items():
            if index in (5, 10):
                x = max_pooled(x)
            if index > 0:  # in place, now that the Gram matrix was taken; after pooling it is the same, and less work
                x = x.relu_()
            x = convolution(x)
            yield x.permute(0, 3, 1, 2)

    return lambda batch: _grams(convolutions(normalised(batch, IMAGENET, device)))


def resnet18(tensors: Tensors, device: str) -> Forward:
    def norm(x: Tensor, name: str) -> Tensor:
        mean, variance = tensors[f"{name}.running_mean"], tensors[f"{name}.running_var"]
        return functional.batch_norm(x, mean, variance, *layer(tensors, name))

    def convolutions(pictures: Tensor) -> Iterator[Tensor]:
        stem = functional.conv2d(pictures, tensors["conv1.weight"], stride=2, padding=3)
        yield stem
        x = functional.max_pool2d(norm(stem, "bn1").relu(), 3, stride=2, padding=1)
        for block in ("layer1.0", "layer1.1"):
            first = functional.conv2d(x, tensors[f"{block}.conv1.weight"], padding=1)
            second = functional.conv2d(norm(first, f"{block}.bn1").relu(), tensors[f"{block}.conv2.weight"], padding=1)
            yield from (first, second)
            x = (x + norm(second, f"{block}.bn2")).relu()

    return lambda batch: _grams(convolutions(normalised(batch, IMAGENET, device)))


def brisque_piq(tensors: Tensors, device: str) -> Forward:
    """piq.brisque, step by step: called whole, it downloads its regressor and unpickles it unchecked."""
    try:
        from piq.functional import imresize, rgb2yiq
    except ModuleNotFoundError:
        raise WeightsError("`brisque: piq` needs the piq package, which the extra `piq` installs") from None

    steps: Any = import_module("piq.brisque")
    coefficients, vectors = tensors["0"].reshape(-1), tensors["1"].reshape(tensors["0"].numel(), 36)

    def score(rgb: Tensor) -> Tensor:
        luma = torch.round(rgb2yiq(rgb.permute(2, 0, 1)[None].float())[:, :1])
        try:
            half = imresize(luma, sizes=(luma.shape[2] // 2, luma.shape[3] // 2))
            statistics = torch.cat([steps._natural_scene_statistics(picture) for picture in (luma, half)], dim=-1)
        except AssertionError:  # piq's way of saying that the frame is flat
            return torch.full((1,), torch.nan, device=device)
        closeness = steps._rbf_kernel(steps._scale_features(statistics), vectors.T, gamma=0.05)
        return closeness @ coefficients + _PIQ_INTERCEPT

    return lambda batch: torch.cat([score(rgb) for rgb in torch.tensor(batch, device=device)])
