"""The layers that our networks are written in, as functions of a checkpoint's tensors."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

Tensors = dict[str, Tensor]

IMAGENET = ((0.485, 0.456, 0.406), (0.229, 0.224, 0.225))
HEAD_WIDTH = 64  # in CLIP, DINOv2 and V-JEPA 2 alike
_HAS_ONEDNN = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")


def normalised(batch: np.ndarray, statistics: tuple[tuple[float, ...], ...], device: str) -> Tensor:
    """From B x H x W x 3 in uint8 to B x 3 x H x W, given each channel's mean and standard deviation."""
    mean, deviation = torch.tensor(statistics, device=device)[..., None, None]
    pictures = torch.tensor(batch, device=device).permute(0, 3, 1, 2).contiguous() / 255
    return pictures.sub_(mean).div_(deviation)


def layer(tensors: Tensors, name: str) -> tuple[Tensor, Tensor]:
    return tensors[f"{name}.weight"], tensors[f"{name}.bias"]


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """On x86 this runs in oneDNN. torch would pick MKL, which leaves AMD's AVX-512 unused and takes twice as long."""
    if x.is_cpu and _HAS_ONEDNN and not torch.is_autocast_enabled("cpu"):
        return functional.linear(x.to_mkldnn(), weight, bias).to_dense()
    return functional.linear(x, weight, bias)


def attention(query: Tensor, key: Tensor, value: Tensor, causal: bool = False) -> Tensor:
    """B x tokens x channels, in and out."""
    query, key, value = (x.unflatten(2, (-1, HEAD_WIDTH)).transpose(1, 2) for x in (query, key, value))
    return functional.scaled_dot_product_attention(query, key, value, is_causal=causal).transpose(1, 2).flatten(2)


class Layers:
    """Applies a checkpoint's layers by name. `eps` is that of its layer norms."""

    def __init__(self, tensors: Tensors, eps: float) -> None:
        self.tensors, self._eps = tensors, eps

    def linear(self, x: Tensor, name: str) -> Tensor:
        return linear(x, *layer(self.tensors, name))

    def norm(self, x: Tensor, name: str) -> Tensor:
        return functional.layer_norm(x, x.shape[-1:], *layer(self.tensors, name), eps=self._eps)
