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
_CLIP_STATISTICS = ((0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711))


def _normalised(batch: np.ndarray, statistics: tuple[tuple[float, ...], ...], device: str) -> Tensor:
    mean, deviation = torch.tensor(statistics, device=device)[..., None, None]
    return (torch.tensor(batch, device=device).permute(0, 3, 1, 2).contiguous() / 255).sub_(mean).div_(deviation)


def _grams(activations: Iterable[Tensor]) -> Tensor:
    """Each layer's Gram matrix over its side, so that a squared distance sums the layers' mean squared errors."""
    flattened = []
    for activation in activations:
        features = activation.flatten(2)
        # NumPy sees that the product is symmetric, and computes half of it.
        grams = torch.from_numpy((array := features.numpy()) @ array.mT) if features.is_cpu else features @ features.mT
        flattened.append(grams.flatten(1) / (features[0].numel() * features.shape[1]))
    return torch.cat(flattened, dim=1)


def _convolve_3x3(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """NNPACK's Winograd transform takes half the time, but torch picks it only for batches of 16 and more."""
    if x.is_cpu and x.shape[1] > 3 and torch.backends.nnpack.is_available():
        return torch._nnpack_spatial_convolution(x, weight, bias, [1, 1])
    return functional.conv2d(x, weight, bias, padding=1)


def vgg19(tensors: Tensors, device: str) -> Forward:
    def convolutions(x: Tensor) -> Iterator[Tensor]:
        for layer in (0, 2, 5, 7, 10):
            if layer in (5, 10):
                x = _largest_of_four(x)
            x = _convolve_3x3(x, tensors[f"features.{layer}.weight"], tensors[f"features.{layer}.bias"])
            yield x
            x = x.relu_()  # in place, but only after the Gram matrix was taken

    return lambda batch: _grams(convolutions(_normalised(batch, _IMAGENET, device)))


def _largest_of_four(x: Tensor) -> Tensor:
    """max_pool2d(x, 2), without the indices that it finds on the way."""
    rows = torch.maximum(x[:, :, :-1:2], x[:, :, 1::2])
    return torch.maximum(rows[..., :-1:2], rows[..., 1::2])


def resnet18(tensors: Tensors, device: str) -> Forward:
    def norm(x: Tensor, name: str) -> Tensor:
        mean, variance, gain, bias = (
            tensors[f"{name}.{part}"] for part in ("running_mean", "running_var", "weight", "bias")
        )
        return functional.batch_norm(x, mean, variance, gain, bias)

    def convolutions(x: Tensor) -> Iterator[Tensor]:
        yield (x := functional.conv2d(x, tensors["conv1.weight"], stride=2, padding=3))
        x = norm(x, "bn1").relu().contiguous(memory_format=torch.channels_last)  # where pooling vectorises
        x = functional.max_pool2d(x, 3, 2, 1)
        for block in ("layer1.0", "layer1.1"):
            yield (y := functional.conv2d(x, tensors[f"{block}.conv1.weight"], padding=1))
            yield (y := functional.conv2d(norm(y, f"{block}.bn1").relu(), tensors[f"{block}.conv2.weight"], padding=1))
            x = (x + norm(y, f"{block}.bn2")).relu()

    return lambda batch: _grams(convolutions(_normalised(batch, _IMAGENET, device)))


def _clip_norm(x: Tensor, tensors: Tensors, name: str) -> Tensor:
    return functional.layer_norm(x, x.shape[-1:], tensors[f"{name}.weight"], tensors[f"{name}.bias"])


def _clip_transformer(x: Tensor, tensors: Tensors, prefix: str, read: slice, causal: bool) -> Tensor:
    """open_clip's twelve blocks with QuickGELU. The last works only for the one token that is read."""

    def layer(name: str) -> tuple[Tensor, Tensor]:
        return tensors[f"{name}weight"], tensors[f"{name}bias"]

    for index in range(12):
        block, kept = f"{prefix}.resblocks.{index}", read if index == 11 else slice(None)
        tokens = _clip_norm(x, tensors, f"{block}.ln_1")
        projections = zip(*(part.chunk(3) for part in layer(f"{block}.attn.in_proj_")), strict=True)
        query, key, value = (
            functional.linear(source, *projection).unflatten(2, (-1, 64)).transpose(1, 2)
            for source, projection in zip((tokens[:, kept], tokens, tokens), projections, strict=True)
        )
        attended = functional.scaled_dot_product_attention(query, key, value, is_causal=causal and index < 11)
        x = x[:, kept] + functional.linear(attended.transpose(1, 2).flatten(2), *layer(f"{block}.attn.out_proj."))
        hidden = functional.linear(_clip_norm(x, tensors, f"{block}.ln_2"), *layer(f"{block}.mlp.c_fc."))
        x += functional.linear(functional.silu(hidden.mul_(1.702), True).div_(1.702), *layer(f"{block}.mlp.c_proj."))
    return x[:, 0]


def clip_image(tensors: Tensors, device: str) -> Forward:
    def forward(batch: np.ndarray) -> Tensor:
        patches = _normalised(batch, _CLIP_STATISTICS, device).unfold(2, 32, 32).unfold(3, 32, 32)
        x = patches.permute(0, 2, 3, 1, 4, 5).reshape(len(batch), 49, -1) @ tensors["visual.conv1.weight"].flatten(1).T
        x = torch.cat([tensors["visual.class_embedding"].expand(len(x), 1, -1), x], dim=1)
        x = _clip_norm(x + tensors["visual.positional_embedding"], tensors, "visual.ln_pre")
        x = _clip_transformer(x, tensors, "visual.transformer", slice(1), causal=False)
        return functional.normalize(_clip_norm(x, tensors, "visual.ln_post") @ tensors["visual.proj"])

    return forward


def clip_text(tensors: Tensors, device: str) -> Forward:
    from open_clip import tokenize

    def embed(tokens: Tensor) -> Tensor:
        length = int(tokens.argmax()) + 1  # the end mark is the largest token, and sees nothing after itself
        x = tensors["token_embedding.weight"][tokens[:length].to(device)] + tensors["positional_embedding"][:length]
        x = _clip_transformer(x[None], tensors, "transformer", slice(-1, None), causal=True)
        return functional.normalize(_clip_norm(x, tensors, "ln_final") @ tensors["text_projection"])

    return lambda texts: torch.cat([embed(tokens) for tokens in tokenize(texts.tolist())])


def dinov2(tensors: Tensors, device: str) -> Forward:
    import timm

    with torch.device("meta"):
        model = timm.create_model("vit_small_patch14_dinov2", img_size=224).eval()
    model.load_state_dict(_dinov2_for_timm(tensors), assign=True)
    return lambda batch: functional.normalize(model(_normalised(batch, _IMAGENET, device)))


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
