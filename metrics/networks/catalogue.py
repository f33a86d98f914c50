"""The networks that several of our metrics share: where their weights are, and what they must look like."""

from worldatlas.metrics.errors import InputError, nearest
from worldatlas.metrics.networks.definition import Network, Weights

CLIP = "timm/vit_base_patch32_clip_224.openai"
DINOV2 = "facebook/dinov2-small"
RESNET18 = "timm/resnet18.a1_in1k"
VGG19 = "timm/vgg19.tv_in1k"

_BUILT_IN = "worldatlas.metrics.networks"
_CATALOGUE = (
    Network(
        "vgg19",
        f"{_BUILT_IN}.architectures:vgg19",
        VGG19,
        tensors=r"features\.(0|2|5|7|10)\.(weight|bias)",
        count=10,
        values=555_328,
        foreign="features.17.weight",  # VGG16 begins with the same five shapes
    ),
    Network(
        "resnet18",
        f"{_BUILT_IN}.architectures:resnet18",
        RESNET18,
        tensors=r"(conv1|bn1|layer1\.[01]\.(conv|bn)[12])\.(weight|bias|running_mean|running_var)",
        count=25,
        values=158_144,
        digest="ffe95351ad6b0f2f",
        foreign="layer1.2.conv1.weight",
    ),
    Network(
        "clip_image",
        f"{_BUILT_IN}.clip:clip_image",
        CLIP,
        "open_clip_model.safetensors",
        tensors=r"visual\..*",
        count=152,
        values=87_849_216,
        digest="e1a3e732576275ce",
    ),
    Network(
        "clip_text",
        f"{_BUILT_IN}.clip:clip_text",
        CLIP,
        "open_clip_model.safetensors",
        tensors=r"(transformer|ln_final|token_embedding)\..*|positional_embedding|text_projection",
        count=149,
        values=63_428_096,
        digest="bed87297470ba4f5",
    ),
    *(
        Network(
            name,
            f"{_BUILT_IN}.dinov2:{name}",
            DINOV2,
            tensors=r"(embeddings|encoder|layernorm)\..*",
            count=223,
            values=22_056_576,
            digest="0e5964f8dad369ae",
        )
        for name in ("dinov2", "dinov2_patches")
    ),
    # piq's file is a bare pair: coefficients, then support vectors.
    Network("brisque_piq", f"{_BUILT_IN}.architectures:brisque_piq", tensors=r"[01]", count=2),
)
NETWORKS = {network.name: network for network in _CATALOGUE}


def network_of(weights: Weights) -> Network:
    if network := weights.definition or NETWORKS.get(weights.network):
        return network
    raise InputError(f"unknown network {weights.network!r}; {nearest(weights.network, NETWORKS)}")
