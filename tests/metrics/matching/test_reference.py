"""Which frames and pixels of a video are compared with its reference."""

import tracemalloc

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests import clips
from tests.scoring import score
from worldatlas import score_frames, score_video
from worldatlas.metrics.case import Case
from worldatlas.metrics.formulas.motion_iou import SpatiotemporalIou
from worldatlas.metrics.formulas.reference import Psnr, Ssim
from worldatlas.metrics.matching.reference import PairedVideo, pair_frames, read_reference
from worldatlas.metrics.media.container import ContainerVideo
from worldatlas.metrics.media.video import ArrayVideo
from worldatlas.metrics.sampling import Timeline

TRUTH = clips.pan(2, count=25)
IDENTICAL = 80


def lossless(path, frames):
    """At 25 frames a second."""
    return clips.encode(path, frames, "ffv1", "bgr0")


def psnr(folder, video, truth=TRUTH, fps=25, image=None, **parameters):
    lossless(folder / "reference.mkv", truth)
    if image is not None:
        Image.fromarray(image).save(folder / "input.jpg", quality=92)
    case = Case(sample_id="a", reference_video="reference.mkv", input_image="" if image is None else "input.jpg")
    outcome = score(lambda: ArrayVideo(video, fps), case, [Psnr(**parameters)], folder, None)
    return outcome.measurements["psnr"]


@pytest.mark.parametrize(
    ("frames", "fps", "last", "reference_last"),
    [
        (TRUTH, None, 24, 24),
        (TRUTH, 8, 24, 24),
        (TRUTH[:21], 25, 20, 20),
        ([*TRUTH, *TRUTH[:9]], 25, 24, 24),
        (TRUTH[::2], 12.5, 12, 24),
        (TRUTH[:13:3], 25 / 3, 4, 12),
        (clips.pan(2, count=49), 50, 48, 24),
        (TRUTH[:24], 30, 23, 23),
        (TRUTH[:17], 8, 16, 16),
        ([*TRUTH, *TRUTH[:9]], 50, 24, 24),
        (np.repeat(TRUTH[:12], 2, axis=0), 50, 22, 11),
    ],
    ids=[
        "no rate",
        "another rate",
        "shorter",
        "longer",
        "half the rate",
        "slower and shorter",
        "twice the rate",
        "mislabelled and a frame short",
        "mislabelled and shorter",
        "mislabelled and longer",
        "twice the rate and a frame short",
    ],
)
def test_a_perfect_prediction_is_identical_whatever_its_length_and_rate(frames, fps, last, reference_last, tmp_path):
    found = psnr(tmp_path, frames, fps=fps)
    assert found.raw == IDENTICAL
    assert found.terms["frame"][-1] == last and found.terms["reference_ends"] == [0, reference_last]
    assert len(found.terms["frame"]) == len(found.terms["psnr"]) == min(12, len(frames))


def test_a_frozen_or_sluggish_video_is_not_taken_for_a_mislabelled_one(tmp_path):
    for frames in clips.frozen(TRUTH[:13]), np.repeat(TRUTH, 2, axis=0)[:13]:
        assert psnr(tmp_path, frames, fps=12.5).terms["reference_ends"] == [0, 24]


def test_lengths_that_differ_without_a_rate_fail_and_name_the_setting(tmp_path):
    found = psnr(tmp_path, TRUTH[::2], fps=None)
    assert (found.status, found.reason) == ("failed", "unpaired")
    assert all(words in found.detail for words in ("13 frames without a rate", "25 frames at 25 fps", "`pairing`"))
    assert psnr(tmp_path, TRUTH[::2], fps=None, pairing="stretch").raw == IDENTICAL
    assert psnr(tmp_path, TRUTH[:9], fps=None, pairing="index").raw == IDENTICAL
    assert psnr(tmp_path, [*TRUTH[::2], *TRUTH[:12]], fps=12.5, pairing="time").raw == IDENTICAL


@given(st.integers(8, 90), st.integers(8, 90), st.floats(8, 30), st.floats(8, 30))
def test_pairs_by_time_are_in_order_and_within_half_a_frame(count, reference_count, fps, reference_fps):
    pairs = pair_frames(
        PairedVideo(Timeline(count, fps)), PairedVideo(Timeline(reference_count, reference_fps)), "time", False
    )
    indices, others = np.array(pairs).T
    assert (np.diff(indices) > 0).all() and (np.diff(others) > 0).all()
    assert indices[-1] < count and others[-1] < reference_count
    assert np.abs(indices / fps - others / reference_fps).max() <= 0.5 / max(fps, reference_fps) + 1e-9
    shared_seconds = min(count / fps, reference_count / reference_fps)
    assert len(pairs) == pytest.approx(shared_seconds * min(fps, reference_fps), abs=1.001)


@pytest.mark.parametrize(
    ("frames", "view"),
    [
        (TRUTH[:, :, 32:160], 2 / 3),
        (TRUTH[:, :, 33:160], 127 / 192),
        (TRUTH[:, 3:-3], 122 / 128),
        (TRUTH[:, :, :128], 2 / 3),
        (TRUTH[:, 12:-4, 30:-6], 112 * 156 / (128 * 192)),
        (np.pad(TRUTH, ((0, 0), (32, 32), (0, 0), (0, 0))), 1),
        (np.pad(TRUTH, ((0, 0), (0, 0), (17, 18), (0, 0))), 1),
        (np.pad(TRUTH, ((0, 0), (0, 40), (0, 0), (0, 0))), 1),
        (TRUTH.repeat(2, axis=1), 1),
    ],
    ids=["centre", "odd", "trimmed", "left", "zoomed", "letterbox", "pillarbox", "bar below", "stretched"],
)
def test_a_perfect_prediction_is_identical_however_it_is_framed(frames, view, tmp_path):
    found = psnr(tmp_path, frames)
    assert found.raw == IDENTICAL
    assert found.terms["view"] == pytest.approx([view], abs=1e-6)


def test_a_crop_gains_nothing_by_being_tiny_or_by_leaving_out_the_action(tmp_path):
    scene = clips.photograph(2)
    truth = np.array([cv2.circle(scene.copy(), (260, 20 + 14 * step), 12, (0, 255, 0), -1) for step in range(12)])
    frozen = clips.frozen(truth)
    honest = psnr(tmp_path, frozen, truth).raw
    for crop in (frozen[:, :48, :72], frozen[:, :, 130:170], frozen[:, :, :200]):
        found = psnr(tmp_path, crop, truth)
        assert found.raw < honest and found.terms["view"] == [1]


def test_a_misplaced_camera_is_not_taken_for_a_crop(tmp_path):
    ahead = np.roll(TRUTH, -3, axis=0)
    errors = np.square(ahead.astype(float) - TRUTH).mean(axis=(1, 2, 3))
    assert psnr(tmp_path, ahead, frames="all").terms["psnr"] == pytest.approx(10 * np.log10(255**2 / errors), abs=1e-4)


def falling(rest):
    heights = [20] * rest + [20 + 1.5 * step**2 for step in range(11)]
    return np.array([cv2.circle(clips.photograph(0).copy(), (60, round(y)), 9, (0, 255, 0), -1) for y in heights])


@pytest.mark.parametrize(("start", "reference_start"), [(0, 0), (0, 1), (1, 0), (1, 1)])
@pytest.mark.parametrize(
    ("truth", "width"), [(TRUTH, 192), (TRUTH, 140), (falling(0), 300)], ids=["pan", "cropped", "from rest"]
)
def test_the_input_image_is_not_scored(truth, width, start, reference_start, tmp_path):
    found = psnr(tmp_path, truth[start:, :, :width], truth[reference_start:], fps=None, image=truth[0], frames="all")
    assert found.raw == IDENTICAL
    assert found.terms["frame"] == list(range(1 - start, len(truth) - start))
    assert found.terms["reference_ends"][0] == 1 - reference_start


@pytest.mark.parametrize(("start", "reference_start"), [(0, 0), (0, 1), (1, 0)])
def test_lengths_decide_whether_a_static_opening_repeats_the_input_image(start, reference_start, tmp_path):
    truth = falling(4)
    found = psnr(tmp_path, truth[start:], truth[reference_start:], image=truth[0], frames="all")
    assert found.raw == IDENTICAL and len(found.terms["frame"]) == len(truth) - 1


def test_pasting_the_input_image_in_front_gains_nothing(tmp_path):
    blurred = np.array([cv2.blur(frame, (5, 5)) for frame in TRUTH])
    variants = (blurred, blurred[1:], [TRUTH[0], *blurred[1:]], [0 * TRUTH[0], *blurred[1:]])
    assert len({psnr(tmp_path, frames, image=TRUTH[0]).raw for frames in variants}) == 1


def test_time_is_counted_from_the_input_image(tmp_path):
    assert psnr(tmp_path, TRUTH[::2], fps=12.5, image=TRUTH[0]).raw == IDENTICAL
    assert psnr(tmp_path, TRUTH[2::2], fps=12.5, image=TRUTH[0]).raw == IDENTICAL
    assert psnr(tmp_path, TRUTH[1:], TRUTH[:-1], image=TRUTH[0]).raw == IDENTICAL


@pytest.mark.parametrize("name", ["first_21", "centre_crop"])
def test_filmed_predictions_that_are_shorter_or_cropped(name, shared):
    folder = shared("misread")
    found = score_video(folder / f"{name}.mp4", ["psnr", "ssim"], reference_video=folder / "reference.mp4").metrics
    assert found["psnr"].raw > 55 and found["ssim"].raw > 0.999


def test_a_reference_is_read_again_when_one_of_its_frames_is_replaced(tmp_path):
    (tmp_path / "truth").mkdir()

    def size_after_saving(width):
        for index, frame in enumerate(TRUTH[:3]):
            Image.fromarray(frame[:, :width]).save(tmp_path / f"truth/{index}.png")
        return read_reference(tmp_path, "truth", None).size

    assert [size_after_saving(100), size_after_saving(90)] == [(100, 128), (90, 128)]


def test_a_damaged_reference_fails_only_the_metrics_that_read_it(tmp_path):
    (tmp_path / "reference.mp4").write_bytes(b"not a video")
    found = score_frames(TRUTH, ["psnr", "temporal_flickering"], reference_video=tmp_path / "reference.mp4").metrics
    assert found["psnr"].status == "failed" and found["psnr"].detail.startswith("reference.mp4: ")
    assert found["temporal_flickering"].status == "ok"


def score_every_frame(folder, frames):
    case = Case(sample_id="a", reference_video="reference.mkv")
    metrics = [kind(frames="all") for kind in (Psnr, Ssim, SpatiotemporalIou)]
    outcome = score(lambda: ArrayVideo(frames), case, metrics, folder, None)
    assert [measurement.score for measurement in outcome.measurements.values()] == [1, 1, 1]


def test_one_decode_of_the_reference_serves_every_metric(tmp_path, monkeypatch):
    lossless(tmp_path / "reference.mkv", TRUTH)
    score_every_frame(tmp_path, TRUTH)  # what is read once for all models
    decodes, decode = [], ContainerVideo.decode
    monkeypatch.setattr(ContainerVideo, "decode", lambda video: decodes.append(video) or decode(video))
    score_every_frame(tmp_path, TRUTH)
    assert len(decodes) == 1


def test_memory_does_not_grow_with_the_frames_compared(tmp_path):
    def peak(frames):
        lossless(tmp_path / "reference.mkv", frames)
        tracemalloc.start()
        try:
            score_every_frame(tmp_path, frames)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    short = peak(TRUTH[:10])
    assert peak([*TRUTH] * 3) < short + 5 * TRUTH[0].nbytes
