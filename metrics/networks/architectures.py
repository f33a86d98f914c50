"""One function for each network in the catalogue: it takes the tensors and gives the forward pass."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

Tensors = dict[str, Tensor]
Forward = Callable[[np.ndarray], Tensor]

_IMAGENET = ((0.485, 0.456, 0.406), (0.229, 0.224, 0.225))
_CLIP_MODEL = "ViT-B-32-quickgelu"


def _normalised(batch: np.ndarray, statistics: tuple[tuple[float, ...], ...], device: str) -> Tensor:
    """Batch x channels x height x width, stored channels-last, which convolutions prefer."""
    mean, deviation = torch.tensor(statistics, device=device)
    return ((torch.tensor(batch, device=device) / 255 - mean) / deviation).permute(0, 3, 1, 2)


def _grams(activations: Iterable[Tensor]) -> Tensor:
    """Each layer's Gram matrix over its side, so that a squared distance sums the layers' mean squared errors."""
    flattened = []
    for activation in activations:
        channels = activation.shape[1]
        features = activation.permute(0, 2, 3, 1).flatten(1, 2)
        flattened.append((features.mT @ features).flatten(1) / (features[0].numel() * channels))
    return torch.cat(flattened, dim=1)


def vgg19(tensors: Tensors, device: str) -> Forward:
    def convolutions(x: Tensor) -> Iterator[Tensor]:
        for layer in (0, 2, 5, 7, 10):
            if layer in (5, 10):
                x = functional.max_pool2d(x, 2)
            x = functional.conv2d(x, tensors[f"features.{layer}.weight"], tensors[f"features.{layer}.bias"], padding=1)
            yield x
            x = x.relu_()  # in place, but only after the Gram matrix was taken

    return lambda batch: _grams(convolutions(_normalised(batch, _IMAGENET, device)))


def resnet18(tensors: Tensors, device: str) -> Forward:
    def norm(x: Tensor, name: str) -> Tensor:
        mean, variance, gain, bias = (
            tensors[f"{name}.{part}"] for part in ("running_mean", "running_var", "weight", "bias")
        )
        return functional.batch_norm(x, mean, variance, gain, bias)

    def convolutions(x: Tensor) -> Iterator[Tensor]:
        yield (x := functional.conv2d(x, tensors["conv1.weight"], stride=2, padding=3))
        x = functional.max_pool2d(norm(x, "bn1").relu(), 3, 2, 1)
        for block in ("layer1.0", "layer1.1"):
            yield (y := functional.conv2d(x, tensors[f"{block}.conv1.weight"], padding=1))
            yield (y := functional.conv2d(norm(y, f"{block}.bn1").relu(), tensors[f"{block}.conv2.weight"], padding=1))
            x = (x + norm(y, f"{block}.bn2")).relu()

    return lambda batch: _grams(convolutions(_normalised(batch, _IMAGENET, device)))


def clip_image(tensors: Tensors, device: str) -> Forward:
    import open_clip

    with torch.device("meta"):  # takes no memory until the weights are assigned
        tower = open_clip.CLIP(**open_clip.get_model_config(_CLIP_MODEL)).visual.eval()
    tower.load_state_dict({name.removeprefix("visual."): tensor for name, tensor in tensors.items()}, assign=True)
    blocks = tower.transformer.resblocks
    for block in blocks:
        block.mlp.gelu = _QuickGeluInPlace()
    # Only the class token leaves the last block, and its MLP treats each token alone.
    blocks[-1].mlp = _ClassTokenOnly(blocks[-1].mlp)
    statistics = (open_clip.OPENAI_DATASET_MEAN, open_clip.OPENAI_DATASET_STD)
    return lambda batch: functional.normalize(tower(_normalised(batch, statistics, device).contiguous()))


class _QuickGeluInPlace(torch.nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return functional.silu(x.mul_(1.702), inplace=True).div_(1.702)


class _ClassTokenOnly(torch.nn.Module):
    def __init__(self, mlp: torch.nn.Module) -> None:
        super().__init__()
        self.mlp = mlp

    def forward(self, x: Tensor) -> Tensor:
        return self.mlp(x[:, :1])


def clip_text(tensors: Tensors, device: str) -> Forward:
    import open_clip
    from open_clip.transformer import TextTransformer

    config = open_clip.get_model_config(_CLIP_MODEL)
    tower = TextTransformer(**config["text_cfg"], output_dim=config["embed_dim"], act_layer=_QuickGeluInPlace)
    tower.to(device).eval().load_state_dict(tensors, assign=True)
    return lambda texts: functional.normalize(tower(open_clip.tokenize(texts.tolist()).to(device)))


def dinov2(tensors: Tensors, device: str) -> Forward:
    import timm

    with torch.device("meta"):
        model = timm.create_model("vit_small_patch14_dinov2", img_size=224).eval()
    model.load_state_dict(_dinov2_for_timm(tensors), assign=True)
    return lambda batch: functional.normalize(model(_normalised(batch, _IMAGENET, device).contiguous()))


def _dinov2_for_timm(tensors: Tensors) -> Tensors:
    """The hub's file uses the transformers library's names, and positions for 518 pixels."""
    positions = tensors["embeddings.position_embeddings"]
    grid = functional.interpolate(positions[:, 1:].mT.unflatten(2, (37, 37)), size=(16, 16), mode="bicubic")
    renamed = {
        "cls_token": tensors["embeddings.cls_token"],
        "pos_embed": torch.cat([positions[:, :1], grid.flatten(2).mT], dim=1),
    }
    for part in ("weight", "bias"):
        renamed[f"patch_embed.proj.{part}"] = tensors[f"embeddings.patch_embeddings.projection.{part}"]
        renamed[f"norm.{part}"] = tensors[f"layernorm.{part}"]
        for index in range(12):
            ours, theirs = f"blocks.{index}", f"encoder.layer.{index}"
            renamed[f"{ours}.attn.qkv.{part}"] = torch.cat(
                [tensors[f"{theirs}.attention.attention.{name}.{part}"] for name in ("query", "key", "value")]
            )
            renamed[f"{ours}.attn.proj.{part}"] = tensors[f"{theirs}.attention.output.dense.{part}"]
            for name in ("norm1", "norm2", "mlp.fc1", "mlp.fc2"):
                renamed[f"{ours}.{name}.{part}"] = tensors[f"{theirs}.{name}.{part}"]
            for number in (1, 2):
                renamed[f"{ours}.ls{number}.gamma"] = tensors[f"{theirs}.layer_scale{number}.lambda1"]
    return renamed


def brisque_piq(tensors: Tensors, device: str) -> Forward:
    """piq.brisque, step by step: called whole, it downloads its regressor and unpickles it unchecked."""
    from importlib import import_module

    from piq.functional import imresize, rgb2yiq

    steps: Any = import_module("piq.brisque")
    coefficients, vectors = tensors["0"].reshape(-1), tensors["1"].reshape(tensors["0"].numel(), 36)

    def score(rgb: Tensor) -> Tensor:
        luma = torch.round(rgb2yiq(rgb.permute(2, 0, 1)[None].float())[:, :1])
        try:
            half = imresize(luma, sizes=(luma.shape[2] // 2, luma.shape[3] // 2))
            statistics = torch.cat([steps._natural_scene_statistics(picture) for picture in (luma, half)], dim=-1)
        except AssertionError:  # piq's way of saying that the frame is flat
            return torch.full((1,), torch.nan, device=device)
        return steps._rbf_kernel(steps._scale_features(statistics), vectors.T, gamma=0.05) @ coefficients + 153.591

    return lambda batch: torch.cat([score(rgb) for rgb in torch.tensor(batch, device=device)])
