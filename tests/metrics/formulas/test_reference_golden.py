"""The first-frame guard and the metrics against a reference may move only with their revisions."""

import cv2
import pytest
from PIL import Image

from tests import clips
from tests.scoring import score
from worldatlas.metrics.case import Case
from worldatlas.metrics.formulas.input_fidelity import InputFidelity
from worldatlas.metrics.formulas.motion_iou import SpatialIou, SpatiotemporalIou, WeightedSpatialIou
from worldatlas.metrics.formulas.reference import Psnr, Ssim
from worldatlas.metrics.guards.first_frame import FirstFrame
from worldatlas.metrics.media.video import ArrayVideo
from worldatlas.site_builder.validity import faults

METRICS = [
    kind() for kind in (FirstFrame, InputFidelity, Psnr, Ssim, SpatialIou, SpatiotemporalIou, WeightedSpatialIou)
]
# Raw figures: from an input image, and from an input video.
GOLDEN = {
    ("first_frame", 2): (0.83633, 0.74570),
    ("input_fidelity", 1): (0.83633, 0.74570),
    ("psnr", 3): (22.44819, 22.25010),
    ("ssim", 3): (0.76044, 0.75539),
    ("spatial_iou", 2): (0.77978, 0.75559),
    ("spatiotemporal_iou", 2): (0.62758, 0.61595),
    ("weighted_spatial_iou", 2): (0.69652, 0.67665),
}


@pytest.mark.parametrize(("column", "given"), [(0, {"input_image": "input.png"}), (1, {"input_video": "given.mkv"})])
def test_raw_figures_stay_put_within_a_revision(column, given, tmp_path):
    truth = clips.pan(2, count=25)
    Image.fromarray(truth[0]).save(tmp_path / "input.png")
    clips.encode(tmp_path / "given.mkv", truth[:6], "ffv1", "bgr0")
    clips.encode(tmp_path / "reference.mkv", truth, "ffv1", "bgr0")
    frames = [cv2.blur(frame[:, 16:-16], (3, 3)) for frame in clips.with_fault(truth[:21], faults.warp, 0.3)]
    case = Case(sample_id="a", reference_video="reference.mkv", **given)
    found = score(lambda: ArrayVideo(frames, 25), case, METRICS, tmp_path, None).measurements
    assert found["first_frame"].verdict == "verified"
    for metric in METRICS:
        expected = GOLDEN[metric.id, metric.revision][column]
        assert found[metric.id].raw == pytest.approx(expected, rel=metric.tolerance, abs=metric.tolerance), metric.id


def test_the_guard_and_input_fidelity_have_their_pinned_signatures():
    case = Case(sample_id="a", input_image="input.png")
    shared = "frames:1|long_side:640|ratio:0.72|ransac_px:5"
    limits = "least_distinct:10|least_overlap:0.25|least_ssim:0.55|least_agreement:0.9|least_resemblance:0.6"
    pixels = "decode:rgb8-bitexact|prep:coarse-fine-sift-homography-ssim256"
    assert FirstFrame().signature({}) == f"first_frame|rev:2|{shared}|{limits}|{pixels}"
    assert InputFidelity().signature({}) == f"input_fidelity|rev:1|{shared}|{pixels}"
    for metric in (FirstFrame(), InputFidelity()):
        assert (metric.case_digest(case), metric.case_files(case)) == (None, ["input.png"])
