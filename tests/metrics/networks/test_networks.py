"""Our trimmed networks, through the real weight loader, against their makers' implementations."""

import sys
from importlib import import_module
from itertools import pairwise
from pkgutil import resolve_name

import numpy as np
import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st
from PIL import Image
from safetensors.torch import load_file

from tests import clips
from tests.folders import BACKGROUND, RESNET, SHARPNESS, STYLE
from worldatlas import score_frames
from worldatlas.metrics.errors import WeightsError
from worldatlas.metrics.features.resampling import resample
from worldatlas.metrics.networks import layers
from worldatlas.metrics.networks.architectures import brisque_piq
from worldatlas.metrics.networks.catalogue import NETWORKS
from worldatlas.metrics.networks.clip import clip_text
from worldatlas.metrics.networks.dinov2 import dinov2_patches
from worldatlas.metrics.networks.weights import read_tensors
from worldatlas.metrics.prompts.subject import unrelated_captions
from worldatlas.site_builder.validity import faults

FRAMES = clips.with_fault(clips.pan(count=4), faults.style_drift)
IMAGES = [Image.fromarray(frame) for frame in FRAMES]


@pytest.fixture(autouse=True)
def _no_gradients():
    with torch.no_grad():
        yield


def measure(metric, parameters=None, frames=FRAMES, **case):
    found = score_frames(frames, [metric], {metric: parameters or {}}, device="cpu", **case).metrics[metric]
    assert found.status == "ok", found
    return found


def gram_distances(network, convolutions, size):
    from torchvision import transforms

    normalise = transforms.Normalize((0.485, 0.456, 0.406), (0.229, 0.224, 0.225))
    prepare = transforms.Compose([transforms.Resize(size), transforms.ToTensor(), normalise])
    outputs = []
    for layer in convolutions:
        layer.register_forward_hook(lambda _, __, output: outputs.append(output.clone().flatten(2).numpy()))
    network.eval().double()(torch.stack([prepare(image) for image in IMAGES]).double())
    grams = [np.einsum("aci,adi->acd", output, output) / output[0].size for output in outputs]
    return sum(((gram[1:] - gram[0]) ** 2).mean(axis=(1, 2)) for gram in grams)


@pytest.mark.parametrize(("keep_aspect", "size"), [(False, (64, 64)), (True, 64)])
def test_style_agrees_with_torchvision(vgg19, keep_aspect, size):
    from torchvision.models import vgg

    features = vgg.make_layers(vgg.cfgs["E"])[:11]
    features.load_state_dict({name.removeprefix("features."): value for name, value in load_file(vgg19).items()})
    expected = gram_distances(features, [features[index] for index in (0, 2, 5, 7, 10)], size)
    found = measure(STYLE, {"weights": str(vgg19), "size": 64, "keep_aspect": keep_aspect})
    assert found.terms["distance"] == pytest.approx(expected, rel=1e-4)
    assert 0 < found.score == pytest.approx(1 - expected.mean() / 0.007, abs=1e-5)


def test_the_resnet_diagnostic_agrees_with_timm(weights_of):
    import timm

    network = timm.create_model("resnet18")
    network.load_state_dict(load_file(weights_of("resnet18")))
    convolutions = [layer for layer in network.modules() if isinstance(layer, torch.nn.Conv2d)][:5]
    expected = gram_distances(network, convolutions, (128, 128))
    assert measure(RESNET).terms["distance"] == pytest.approx(expected, rel=1e-4)


def test_clip_scores_agree_with_open_clip(weights_of):
    import open_clip

    weights_of("clip_image")
    network, _, prepare = open_clip.create_model_and_transforms("ViT-B-32-quickgelu", pretrained="openai")
    images = network.eval().encode_image(torch.stack([prepare(image) for image in IMAGES]), normalize=True)
    prompt = "An espresso cup on a red saucer."
    text = network.encode_text(open_clip.tokenize([prompt]), normalize=True)[0]
    neighbours = [float(one @ other) for one, other in pairwise(images)]
    assert measure(BACKGROUND).terms["to_previous"] == pytest.approx(neighbours, abs=1e-5)
    assert measure("prompt_alignment", prompt=prompt).score == pytest.approx(float((images @ text).mean()), abs=1e-5)
    texts = [*unrelated_captions()[:6], "", "Caf&eacute;  湖 " * 40, *unrelated_captions()[:2]]
    expected = network.encode_text(open_clip.tokenize(texts), normalize=True)
    assert torch.allclose(clip_text(load_file(weights_of("clip_text")), "cpu")(np.array(texts)), expected, atol=1e-5)


@pytest.mark.parametrize("has_onednn", {False, layers._HAS_ONEDNN})
def test_a_linear_layer_keeps_all_of_float32_on_either_backend(has_onednn, monkeypatch):
    monkeypatch.setattr(layers, "_HAS_ONEDNN", has_onednn)
    random = torch.Generator().manual_seed(0)
    x, weight, bias = (torch.randn(shape, generator=random) for shape in [(3, 50, 96), (192, 96), (192,)])
    x, weight, bias = x[:, 1:], weight[64:128], bias[64:128]  # views, as the transformers pass them
    expected = x.double() @ weight.double().T + bias
    assert (layers.linear(x, weight, bias) - expected).abs().max() < 5e-5  # TF32 would be off by 1e-2


def test_a_frames_embedding_does_not_depend_on_its_batch(weights_of):
    weights_of("clip_image")
    frames = clips.pan(count=14)
    whole, last = (measure(BACKGROUND, {"frames": "all"}, clip).terms["to_previous"] for clip in (frames, frames[10:]))
    assert len(whole) == 13 and whole[10:] == pytest.approx(last, abs=1e-6)


def test_subject_consistency_agrees_with_transformers(weights_of):
    from transformers import AutoImageProcessor, AutoModel

    weights_of("dinov2")
    batch = AutoImageProcessor.from_pretrained("facebook/dinov2-small")(IMAGES, return_tensors="pt")
    vectors = torch.nn.functional.normalize(AutoModel.from_pretrained("facebook/dinov2-small")(**batch).pooler_output)
    assert measure("subject_consistency").terms["to_first"] == pytest.approx(vectors[1:] @ vectors[0], abs=2e-3)


def test_patch_features_of_an_oblong_picture_agree_with_transformers(weights_of):
    from transformers import AutoModel

    stored = read_tensors(NETWORKS["dinov2_patches"], weights_of("dinov2_patches"))
    forward = dinov2_patches({name: torch.from_numpy(values) for name, values in stored.items()}, "cpu")
    picture = np.asarray(IMAGES[0].resize((252, 154)))[None]
    pixels = (picture / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
    tokens = AutoModel.from_pretrained("facebook/dinov2-small")(torch.tensor(pixels).permute(0, 3, 1, 2).float())[0]
    assert torch.allclose(forward(picture), torch.nn.functional.normalize(tokens[:, 1:], dim=2), atol=1e-4)


@pytest.mark.parametrize("network", ["vgg19", "resnet18", "clip_image", "clip_text", "dinov2"])
def test_no_tensor_is_left_behind_on_the_cpu(network, vgg19, weights_of):
    """The meta device takes the branches that a GPU would, and refuses to mix with CPU tensors as a GPU does."""
    stored = read_tensors(NETWORKS[network], vgg19 if network == "vgg19" else weights_of(network))
    tensors = {name: torch.empty(values.shape, device="meta") for name, values in stored.items()}
    batch = np.array(["A cup.", "", "湖" * 200]) if network == "clip_text" else np.zeros((3, 224, 224, 3), np.uint8)
    vectors = resolve_name(NETWORKS[network].build)(tensors, "meta")(batch)
    assert vectors.is_meta and vectors.ndim == 2 and len(vectors) == 3


def test_piq_brisque_agrees_with_piq_under_its_own_signature(tmp_path, monkeypatch):
    random = torch.Generator().manual_seed(0)
    regressor = torch.randn(50, 1, generator=random) * 10, torch.rand(50, 36, generator=random) * 2 - 1
    torch.save(regressor, tmp_path / "brisque_svm_weights.pt")
    piq_brisque = import_module("piq.brisque")
    monkeypatch.setattr(piq_brisque, "load_url", lambda *_, **__: regressor)
    expected = piq_brisque.brisque(torch.tensor(FRAMES).permute(0, 3, 1, 2).float(), data_range=255, reduction="none")
    frames = [*FRAMES, np.zeros_like(FRAMES[0])]
    found = measure(SHARPNESS, {"brisque": "piq", "weights": str(tmp_path / "brisque_svm_weights.pt")}, frames)
    assert found.terms["brisque"] == pytest.approx([*expected.flatten().tolist(), 80], abs=0.05)
    assert "brisque:piq" in found.signature and "|brisque_piq:" in found.signature


def test_without_piq_its_brisque_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "piq.functional", None)
    with pytest.raises(WeightsError, match="the extra `piq`"):
        brisque_piq({}, "cpu")


@given(st.tuples(*[st.integers(1, 400)] * 4), st.booleans(), st.booleans())
@example((1280, 704, 407, 224), True, True)
def test_the_resize_is_pillows_to_the_bit(sides, cubic, cropped):
    width, height, *size = sides
    picture = np.random.default_rng(sides).integers(0, 256, (height, width, 3), np.uint8)
    kernel = Image.Resampling.BICUBIC if cubic else Image.Resampling.BILINEAR
    expected = Image.fromarray(picture).resize((size[0], height), kernel).resize(size, kernel)
    if centre := min(size) if cropped else None:
        left, top = (round((side - centre) / 2) for side in size)
        expected = expected.crop((left, top, left + centre, top + centre))
    assert np.array_equal(resample(picture, tuple(size), cubic, centre), expected)
