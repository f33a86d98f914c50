"""The layers of VGG16 and VGG19. Pictures are B x H x W x C, the layout in which a CPU convolves fastest."""

import torch
from torch import Tensor
from torch.nn import functional

from worldatlas.metrics.networks.layers import Tensors, layer
from worldatlas.metrics.networks.winograd import Winograd

# The first layer has too few channels to gain. VGG16's last three do a tenth of the work, and would take 85 MB more.
_WINOGRAD = range(2, 24)


class VggConvolution:
    def __init__(self, tensors: Tensors, index: int, relu: bool) -> None:
        """`index` is its place in torchvision's `features`."""
        weight, bias = layer(tensors, f"features.{index}")
        bias = bias.clone()  # so that nothing holds on to the file's pages
        self.outputs, self._relu = len(bias), relu
        self._winograd = Winograd(weight.numpy(), bias.numpy(), relu) if weight.is_cpu and index in _WINOGRAD else None
        if not self._winograd:
            self._weight, self._bias = weight.clone(memory_format=torch.channels_last), bias

    def __call__(self, pictures: Tensor, padding_rows: int = 1) -> Tensor:
        if self._winograd:
            return torch.from_numpy(self._winograd(pictures.numpy(), padding_rows))
        result = functional.conv2d(pictures.permute(0, 3, 1, 2), self._weight, self._bias, padding=(padding_rows, 1))
        return (result.relu_() if self._relu else result).permute(0, 2, 3, 1)


def max_pooled(pictures: Tensor) -> Tensor:
    """2x2 max pooling. torch's own also finds where each maximum is, and takes several times as long on the CPU."""
    rows = torch.maximum(pictures[:, :-1:2], pictures[:, 1::2])
    return torch.maximum(rows[:, :, :-1:2], rows[:, :, 1::2])
