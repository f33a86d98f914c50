"""Physics-IQ's three IoUs: closed forms, a separate implementation, and a falling ball."""

import cv2
import numpy as np
import pytest
from scipy import ndimage

from tests import clips
from tests.scoring import score
from worldatlas.metrics.case import Case
from worldatlas.metrics.formulas.motion_iou import SpatialIou, SpatiotemporalIou, WeightedSpatialIou
from worldatlas.metrics.media.video import ArrayVideo


def ious(folder, frames, truth, fps=25):
    """Spatial, spatiotemporal and weighted."""
    clips.encode(folder / "reference.mkv", truth, "ffv1", "bgr0")
    metrics = [SpatialIou(), SpatiotemporalIou(), WeightedSpatialIou()]
    case = Case(sample_id="a", reference_video="reference.mkv")
    outcome = score(lambda: ArrayVideo(frames, fps), case, metrics, folder, None)
    return [measurement.score for measurement in outcome.measurements.values()]


def lamp(left, right, on_at):
    """Ten frames, in which a band brightens by 40 levels and stays so.

    It then differs from the running average by 28, 20, 14 and 10 levels, so it moves for three frames. The blur
    spreads it by under half a pixel of the shrunk mask.
    """
    frames = np.full((10, 64, 128, 3), 100, np.uint8)
    frames[on_at:, :, left:right] += 40
    return frames


@pytest.mark.parametrize(
    ("frames", "expected"),
    [
        (lamp(16, 48, 2), [1, 1, 1]),
        (lamp(32, 64, 2), [1 / 3, (7 + 3 / 3) / 10, 1 / 3]),
        (lamp(16, 32, 2), [1 / 2, (7 + 3 / 2) / 10, 1 / 2]),
        (lamp(80, 112, 2), [0, 7 / 10, 0]),
        (lamp(16, 48, 3), [1, (6 + 2) / 10, 1]),
        (lamp(16, 48, 9), [1, 6 / 10, 1 / 3]),
        (lamp(16, 48, 10), [0, 7 / 10, 0]),
    ],
    ids=["same", "shifted", "half", "elsewhere", "a frame late", "at the last frame", "never"],
)
def test_closed_forms(frames, expected, tmp_path):
    assert ious(tmp_path, frames, lamp(16, 48, 2)) == pytest.approx(expected)


def test_two_still_videos_agree(tmp_path):
    assert ious(tmp_path, lamp(0, 0, 0), lamp(0, 0, 0)) == [1, 1, 1]


def ball(path, count=24):
    scene = clips.photograph(0) // 3
    centres = (np.rint(path(step / (count - 1))).astype(int).tolist() for step in range(count))
    return np.array([cv2.circle(scene.copy(), centre, 12, (255, 255, 255), -1) for centre in centres])


FALLING = ball(lambda time: (150, 20 + 160 * time**2))


def test_a_falling_ball_beats_one_that_hovers_drifts_or_falls_late(tmp_path):
    nearly_right = ious(tmp_path, ball(lambda time: (151, 20 + 157 * time**2)), FALLING)
    wrong_paths = [
        lambda time: (150, 20),
        lambda time: (150 + 120 * time, 20),
        lambda time: (150 + 60 * time, 20 + 160 * time**2),
        lambda time: (150, 20 + 160 * max(time - 0.25, 0) ** 2),
    ]
    for path in wrong_paths:
        assert (np.subtract(nearly_right, ious(tmp_path, ball(path), FALLING)) > 0.15).all()


def test_the_masks_are_made_at_the_rate_of_the_video(tmp_path):
    assert ious(tmp_path, FALLING[::2], FALLING, fps=12.5) == [1, 1, 1]


def test_motion_that_a_crop_leaves_out_is_missed(tmp_path):
    assert ious(tmp_path, FALLING[:, :, 48:252], FALLING) == [1, 1, 1]
    at_the_edge = ball(lambda time: (20, 20 + 160 * time**2))
    assert ious(tmp_path, at_the_edge[:, :, 48:252], at_the_edge)[0] == 0


def independent_masks(frames):
    binomial = np.outer([1, 4, 6, 4, 1], [1, 4, 6, 4, 1]) / 256
    greys = [np.rint(ndimage.convolve(np.rint(rgb @ [0.299, 0.587, 0.114]), binomial, mode="mirror")) for rgb in frames]
    average, masks = greys[0], []
    for grey in greys:
        average = 0.7 * average + 0.3 * grey
        changed = (np.abs(grey - np.rint(average)) > 10).astype(float)
        mask = ndimage.grey_closing(ndimage.grey_opening(changed, 5, mode="nearest"), 5, mode="nearest")
        masks.append(ndimage.zoom(mask, 1 / 4, order=1, grid_mode=True, mode="nearest") >= 0.499)
    return np.array(masks)


def test_they_agree_with_a_separate_implementation(tmp_path):
    frames, truth = clips.pan(2, 13)[:8], clips.pan(2, 17)[:8]
    one, other = independent_masks(frames), independent_masks(truth)
    by_frame = [(a & b).sum() / (a | b).sum() for a, b in zip(one[1:], other[1:], strict=True)]
    expected = [
        (one.any(0) & other.any(0)).sum() / (one.any(0) | other.any(0)).sum(),
        np.mean([1, *by_frame]),
        np.minimum(one.mean(0), other.mean(0)).sum() / np.maximum(one.mean(0), other.mean(0)).sum(),
    ]
    assert ious(tmp_path, frames, truth) == pytest.approx(expected, abs=0.002)
