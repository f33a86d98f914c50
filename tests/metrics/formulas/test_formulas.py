"""The formulas against closed forms, and against a separate implementation."""

import math

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

from tests import clips, independent
from tests.folders import BRIGHTNESS, COLOUR, ENERGY, SHARPNESS
from worldatlas import score_frames
from worldatlas.metrics.formulas.sharpness import SharpnessRetention
from worldatlas.metrics.formulas.style_consistency import StyleConsistency
from worldatlas.site_builder.validity import faults

TOLERANCES = {BRIGHTNESS: 1e-6, COLOUR: 1e-6, "temporal_flickering": 1e-6, SHARPNESS: 1e-5, ENERGY: 0.003}


def measure(frames, metric, **case):
    return score_frames(frames, [metric], **case).metrics[metric]


def flat(*colours):
    return np.array([np.full((32, 32, 3), colour, np.uint8) for colour in colours])


@settings(max_examples=20)
@given(st.integers(0, 5), st.integers(2, 12), st.sampled_from(sorted(faults.PIXEL_FAULTS)), st.floats(0, 1))
def test_scores_agree_with_a_separate_implementation(number, count, fault, strength):
    frames = clips.with_fault(clips.pan(number, count), faults.PIXEL_FAULTS[fault], strength)
    found = score_frames(frames, list(TOLERANCES)).metrics
    assert found[SHARPNESS].terms["brisque"] == pytest.approx([independent.brisque(frame) for frame in frames], abs=0.2)
    for name, tolerance in TOLERANCES.items():
        assert found[name].score == pytest.approx(getattr(independent, name)(frames), abs=tolerance), name


@pytest.mark.parametrize(("first", "later", "score"), [(0, 84, 1), (84, 85, 0), (85, 169, 1), (169, 170, 0)])
def test_brightness_bins_end_where_published(first, later, score):
    assert measure(flat(first, later), BRIGHTNESS).score == score


def test_later_frames_weigh_less():
    assert measure(flat(0, 0, 255), BRIGHTNESS).score == pytest.approx(1 / (1 + math.exp(-0.05)))


def test_colour_compares_with_the_first_frame_and_the_previous_one():
    red, blue = (255, 0, 0), (0, 0, 255)
    half = math.expm1(2) / math.expm1(4)
    assert measure(flat(red, blue, blue), COLOUR).score == pytest.approx(half / (math.exp(0.1) + 1))


def test_a_colourless_frame_has_a_uniform_histogram():
    assert measure(flat(30, 200), COLOUR).score == pytest.approx(1)
    assert measure(flat(30, (255, 0, 0)), COLOUR).score == pytest.approx(math.expm1(4 / 7**0.5) / math.expm1(4))


@pytest.mark.parametrize(("raw", "score"), [(0, 1), (0.0035, 0.5), (0.007, 0), (0.014, 0)])
def test_style_is_clipped_and_its_raw_is_not(raw, score):
    assert StyleConsistency().reduce({"distance": [raw] * 3})[:2] == pytest.approx((raw, score))


@pytest.mark.parametrize(
    ("brisque", "kept"),
    [
        ([20, 60, 60, 60, 60, 20, 20], [0, 0, 0, 0, 1, 1]),
        ([20, 60, 60, 60, 60, 60, 20], [0, 0, 0, 0, 0, 0]),  # the fifth trips the breaker, which stays tripped
        ([20, 60, 60, 20, 60, 60, 60, 20], [0, 0, 1, 0, 0, 0, 1]),  # five, but not in a row
        ([80, 80, 80, 80, 80, 20], [0, 0, 0, 0, 0]),  # frame 1 counts
        ([20, 50, 50, 50, 50, 50, 20], [0, 0, 0, 0, 0, 1]),  # at the threshold: noisy, but no step towards tripping
        ([55, 64, 66], [1, 0]),  # the threshold follows the first frame
        ([70, 74, 76], [1, 0]),  # up to 75
    ],
)
def test_the_breaker(brisque, kept):
    score = SharpnessRetention().reduce({"gradient_cosine": [1.0] * len(kept), "brisque": brisque}).score
    assert score == pytest.approx(independent.decayed(kept, 0.05))


@pytest.mark.parametrize(("similarity", "kept"), [(0.9, 0.1), (0.5, 0.2)])
def test_a_noisy_frame_keeps_at_most_a_fifth(similarity, kept):
    score = SharpnessRetention().reduce({"gradient_cosine": [similarity], "brisque": [20, 90]}).score
    assert score == pytest.approx(math.log(1 + 12 * kept) / math.log(13))


def test_a_black_frame_stays_in_the_mean():
    frames = clips.frozen(clips.pan(count=4))
    frames[3] = 0
    sharpness, energy = measure(frames, SHARPNESS), measure(frames, ENERGY)
    assert sharpness.terms["brisque"][3] == 80
    assert sharpness.score == pytest.approx(independent.decayed([1, 1, 0], 0.05))
    mean_brisque = (3 * energy.terms["brisque"][0] + 80) / 4
    assert energy.score == pytest.approx(0.5 * min(1, (80 - mean_brisque) / 50))


def test_an_all_black_clip_loses_only_on_sharpness():
    found = score_frames(flat(0, 0, 0), list(TOLERANCES))
    assert [found.metrics[name].score for name in (BRIGHTNESS, COLOUR, SHARPNESS, ENERGY)] == pytest.approx(
        [1, 1, 0, 0]
    )
    assert found.still


@pytest.mark.parametrize("cuts", [[], [1], [20], [39], [10, 30]])
def test_cuts_are_found_on_every_frame(cuts):
    shots = np.searchsorted(cuts, np.arange(40), side="right")
    found = measure([clips.pan(shot, 40)[index] for index, shot in enumerate(shots)], "segment_continuity")
    assert (np.flatnonzero(found.terms["cut"]) + 1).tolist() == cuts
    assert found.score == pytest.approx(1 / (1 + len(cuts)))


def test_psnr_and_ssim_agree_with_scikit_image(tmp_path):
    # Large enough that an SSIM which shrinks its input first would differ.
    reference = clips.save(tmp_path / "reference.mp4", [cv2.resize(frame, (600, 400)) for frame in clips.pan(count=3)])
    truth = clips.decode(reference)
    frames = clips.with_fault(truth // 2 + 100, faults.noise)
    found = score_frames(frames, ["psnr", "ssim"], reference_video=reference).metrics
    pairs = list(zip(frames, truth, strict=True))
    window = {"gaussian_weights": True, "use_sample_covariance": False, "channel_axis": 2}
    assert found["psnr"].terms["psnr"] == pytest.approx([peak_signal_noise_ratio(*pair) for pair in pairs], abs=1e-5)
    assert found["ssim"].terms["ssim"] == pytest.approx([structural_similarity(*p, **window) for p in pairs], abs=1e-5)


def test_input_fidelity_forgives_a_crop_and_not_a_blur(tmp_path):
    cv2.imwrite(image := str(tmp_path / "input.png"), clips.photograph(0)[..., ::-1])
    assert measure(clips.pan(), "input_fidelity", input_image=image).score > 0.95
    assert measure(clips.with_fault(clips.pan(), faults.soft_start), "input_fidelity", input_image=image).score < 0.85


@pytest.mark.parametrize("metric", ["psnr", "ssim", "camera_following", "revisit_consistency", "input_fidelity"])
def test_a_metric_that_lacks_its_case_field_is_not_applicable(metric):
    found = measure(clips.pan(), metric, prompt="A cup of coffee.")
    assert (found.status, found.score) == ("not_applicable", None)
