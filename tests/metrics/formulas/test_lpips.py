"""LPIPS on the real VGG16, against its makers' package."""

from functools import partial
from pkgutil import resolve_name
from unittest.mock import patch

import numpy as np
import pytest

from tests import clips, folders
from tests.scoring import score
from worldatlas.metrics.case import Case
from worldatlas.metrics.errors import WeightsError
from worldatlas.metrics.formulas.lpips import VGG16, Lpips
from worldatlas.metrics.media.video import ArrayVideo
from worldatlas.metrics.networks.weights import fetch, find, read_tensors
from worldatlas.metrics.scoring import Unscored, score_together
from worldatlas.site_builder.validity import faults

BAND_PIXELS = "worldatlas.metrics.networks.perceptual._BAND_PIXELS"
GOLDEN = {2: 0.37403}


@pytest.fixture(scope="module")
def vgg16():
    try:
        return find(VGG16.weights(), folders.PROJECT) or fetch(VGG16.weights())
    except WeightsError as error:
        pytest.skip(str(error))


def ours(path, folder, frames, truth, **parameters):
    from worldatlas.metrics.networks.loading import load

    clips.encode(folder / "reference.mkv", truth, "ffv1", "bgr0")
    case, forward = Case(sample_id="a", reference_video="reference.mkv"), load(VGG16, path, "", "cpu")
    outcome = score(lambda: ArrayVideo(frames), case, [Lpips(**parameters)], folder, lambda _, batch: forward(batch))
    return outcome.measurements["lpips"]


def theirs(path, frames, truth):
    import lpips
    import torch
    from torchvision.models import vgg

    trunk = torch.nn.Module()
    trunk.features = vgg.make_layers(vgg.cfgs["D"])
    trunk.load_state_dict({name: torch.tensor(values) for name, values in read_tensors(VGG16, path).items()})
    with patch("torchvision.models.vgg16", return_value=trunk):  # or it would download the same weights
        model = lpips.LPIPS(net="vgg", version="0.1", verbose=False)
    with torch.no_grad():
        return [float(model(*map(lpips.im2tensor, pair))) for pair in zip(frames, truth, strict=True)]


def test_it_equals_the_lpips_package_and_stays_put(vgg16, tmp_path, monkeypatch):
    monkeypatch.setattr(BAND_PIXELS, 3000)  # so that these frames take two bands
    truth = clips.pan(2, count=5)[:, :101, :45]
    frames = [truth[0], faults.blur(truth[1], 1, 0.5), faults.hue_drift(truth[2], 1, 1), truth[0], 0 * truth[0]]
    found = ours(vgg16, tmp_path, frames, truth)
    assert found.terms["lpips"] == pytest.approx(theirs(vgg16, frames, truth), abs=1e-5)
    assert found.terms["lpips"][0] == 0
    assert found.score == pytest.approx(1 - found.raw)
    assert found.raw == pytest.approx(GOLDEN[Lpips.revision], abs=Lpips.tolerance)


def test_tiny_and_large_frames_are_brought_to_a_size_that_it_can_take(vgg16, tmp_path):
    tiny = clips.pan(2, count=2)[:, :8, :8]
    assert ours(vgg16, tmp_path, 255 - tiny, tiny).raw > 0.1
    truth = clips.pan(2, count=2)[:, :48, :64]
    doubled = truth.repeat(2, axis=1).repeat(2, axis=2)
    shrunk = ours(vgg16, tmp_path, doubled // 2, doubled, most_side=64).raw
    assert shrunk == pytest.approx(np.mean(ours(vgg16, tmp_path, truth // 2, truth).terms["lpips"]))


@pytest.mark.parametrize("height", [16, 37, 211])
def test_the_bands_do_not_show_in_the_distance(vgg16, monkeypatch, height):
    from worldatlas.metrics.networks.loading import load

    forward = load(VGG16, vgg16, "", "cpu")
    pictures = np.random.default_rng(0).integers(0, 256, (1, 2, height, 19, 3), np.uint8)
    whole = forward(pictures)
    monkeypatch.setattr(BAND_PIXELS, 1)
    assert forward(pictures) == pytest.approx(whole, abs=1e-5)


def test_no_tensor_is_left_behind_on_the_cpu(vgg16):
    """The meta device takes the branches that a GPU would."""
    import torch

    tensors = {name: torch.empty(values.shape, device="meta") for name, values in read_tensors(VGG16, vgg16).items()}
    distances = resolve_name(VGG16.build)(tensors, "meta")(np.zeros((2, 3, 33, 1024, 3), np.uint8))
    assert distances.is_meta and distances.shape == (2, 2)


def test_models_share_the_references_pass_and_get_the_very_rows_that_they_get_alone(vgg16, tmp_path):
    from worldatlas.metrics.networks.loading import load

    def infer(_, batch):
        stacks.append(batch.shape[1])
        return load(VGG16, vgg16, "", "cpu")(batch)

    truth, stacks = clips.pan(2, count=2)[:, :32, :48], []
    models = [truth // 2, truth[::-1], 255 - truth]
    alone = [ours(vgg16, tmp_path, frames, truth) for frames in models]
    case = Case(sample_id="a", reference_video="reference.mkv")
    videos = [Unscored(partial(ArrayVideo, frames), case, [Lpips()], tmp_path) for frames in models]
    assert [outcome.measurements["lpips"] for outcome in score_together(videos, infer)] == alone
    assert stacks == [4, 4]
