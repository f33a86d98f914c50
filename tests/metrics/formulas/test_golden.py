"""A score may move only with its metric's revision, or stored evidence would pass for current.

These pin what the engine gave. Whether that is right is the other tests' business.
"""

import pytest
from PIL import Image

from tests import clips
from worldatlas import score_frames
from worldatlas.metrics.registry import builtin
from worldatlas.site_builder.validity import faults

GOLDEN = {
    ("brightness_distribution_consistency", 1): 0.91347,
    ("color_temperature_constraint", 1): 0.92506,
    ("sharpness_retention", 1): 0.99995,
    ("sharpness_energy_retention", 1): 0.99711,
    ("temporal_flickering", 1): 0.83437,
    ("segment_continuity", 1): 1.00000,
    ("psnr", 3): 0.44048,
    ("ssim", 3): 0.82630,
    ("input_fidelity", 1): 0.98981,
    ("motion_magnitude", 1): 0.46705,
    ("epipolar_error", 1): 0.93562,
    ("epipolar_inlier_rate", 1): 0.97894,
    ("feature_match_coverage", 1): 0.65211,
    ("photometric_consistency", 1): 0.56909,
    ("revisit_consistency", 4): 0.78604,
}


def scores(folder):
    there_and_back = [*clips.pan(2), *clips.pan(2)[::-1]]
    Image.fromarray(clips.photograph(2)).save(folder / "input.png")
    case = {"input_image": folder / "input.png", "prompt": "Camera pan right, then pan left."}
    case["reference_video"] = clips.encode(folder / "reference.mkv", there_and_back, "ffv1", "bgr0")
    for fault in (faults.soft_start, faults.hue_drift, faults.flicker, faults.warp):
        there_and_back = clips.with_fault(there_and_back, fault, 0.3)
    names = [name for name, metric in builtin().items() if (name, metric.revision) in GOLDEN]
    found = score_frames(there_and_back, names, **case).metrics
    return {(name, builtin()[name].revision): result.score for name, result in found.items()}


def test_scores_stay_put_within_a_revision(tmp_path):
    for (name, revision), score in scores(tmp_path).items():
        assert score == pytest.approx(GOLDEN[name, revision], abs=builtin()[name].tolerance), name
