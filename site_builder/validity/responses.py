"""A probe's results: each metric's response to each fault, the blind spots, and what idle submissions score."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from worldatlas.metrics.files import Record, read_validated
from worldatlas.metrics.surface.model import mean
from worldatlas.site_builder.resources import PACKAGE

PROBE_FILE = "probe.json"
SHIPPED = ("real", "posed", "controls")
UNALTERED = "none"
FAULTS = (
    "blur",
    "noise",
    "hue_drift",
    "fade",
    "flicker",
    "style_drift",
    "cut",
    "warp",
    "freeze",
    "black_out",
    "soft_start",
)
CHANGES = ("re_encoding", "resolution", "frame_rate")
STRENGTHS = (0.25, 0.5, 0.75, 1.0)
ALTERATIONS = ((UNALTERED, 0), *product(FAULTS, STRENGTHS), *product(CHANGES, [1]))
"""What is done to a video for each metric's curves, and how strongly."""
# A metric sees a fault if its score falls steadily, and by enough to notice.
STEADY_FALL = -0.9
LEAST_FALL = 0.02
MEANT_FOR = {
    "style_consistency": "style_drift",
    "style_consistency_resnet18": "style_drift",
    "background_consistency": "cut",
    "brightness_distribution_consistency": "fade",
    "color_temperature_constraint": "hue_drift",
    "sharpness_retention": "noise",
    "sharpness_energy_retention": "blur",
    "subject_consistency": "cut",
    "temporal_flickering": "flicker",
    "segment_continuity": "cut",
    "psnr": "noise",
    "ssim": "blur",
    "lpips": "blur",
    "spatial_iou": "freeze",
    "spatiotemporal_iou": "freeze",
    "weighted_spatial_iou": "freeze",
    "rollout_drift": "fade",
    "scene_persistence": "style_drift",
    "prompt_credit": "black_out",
    "rotation_error": "freeze",
    "translation_error": "freeze",
    "action_accuracy": "freeze",
    "action_latency": "freeze",
    "motion_credit": "freeze",
    "scene_rigidity": "warp",
    "camera_following": "freeze",
    "prompt_alignment": "black_out",
    "input_fidelity": "soft_start",
    "motion_magnitude": "freeze",
    "epipolar_error": "warp",
    "epipolar_inlier_rate": "warp",
    "feature_match_coverage": "warp",
    "photometric_consistency": "flicker",
    "revisit_consistency": "style_drift",
}
LARGE_CHANGE = 0.05
# The metric's name suggests that it sees this fault, so a miss is reported too.
_SUGGESTED_BY_NAME = {"sharpness_retention": "blur"}


class ProbedVideo(Record):
    suite: str
    model: str
    sample_id: str
    seed: int | None = None
    video_sha256: str
    scores: dict[str, dict[str, list[float | None]]]
    """By metric and fault, at each strength. UNALTERED is the video as it is."""
    overalls: dict[str, float | None] = {}
    """By idle submission, and UNALTERED."""
    overall_digest: str | None = None
    """The digest of the rule and the case that `overalls` were scored under. They are not shown once it changes."""


class Probe(Record):
    format: Literal[1, 2] = 2
    """Format 1 has no idle submissions, and took any video that passed the guards."""
    signatures: dict[str, str]
    videos: list[ProbedVideo]

    def submissions_by_suite(self) -> dict[str, dict[str, "Submission"]]:
        clips = defaultdict(list)
        for video in self.videos:
            clips[video.suite].append(video.overalls)
        return {suite: found for suite, overalls in clips.items() if (found := submissions(overalls))}


class Response(NamedTuple):
    curve: list[float]
    """The mean score at no fault, and at each strength."""
    correlation: float
    """The mean over videos of Spearman's correlation of score with strength; a flat score counts 0."""

    @property
    def change(self) -> float:
        return self.curve[-1] - self.curve[0]

    @property
    def verdict(self) -> str:
        if self.change <= -LEAST_FALL:
            return "sees" if self.correlation <= STEADY_FALL + 1e-9 else "uneven"
        return "rewards" if self.change >= LEAST_FALL else "blind"


class Profile(NamedTuple):
    """One metric's responses."""

    source: str
    videos: int
    responses: dict[str, Response]


def shipped_probes() -> dict[str, Probe]:
    return {name: read_validated(Probe, PACKAGE / "validity" / f"{name}.json") for name in SHIPPED}


def profile(metric_id: str, sources: Mapping[str, Probe]) -> Profile | None:
    """The metric's responses, from the first probe that measured it."""
    for source, probe in sources.items():
        measured = [video.scores[metric_id] for video in probe.videos if metric_id in video.scores]
        needed = (UNALTERED, *FAULTS, *CHANGES)
        whole = [scores for scores in measured if all(None not in scores.get(name, [None]) for name in needed)]
        if whole and metric_id in probe.signatures:
            curves = {name: [scores[UNALTERED] + scores[name] for scores in whole] for name in FAULTS + CHANGES}
            return Profile(source, len(whole), {name: _response(np.array(rows)) for name, rows in curves.items()})
    return None


def _response(curves: np.ndarray) -> Response:
    # Ties share their mean rank.
    ranks = np.sign(curves[:, :, None] - curves[:, None, :]).sum(axis=2)
    levels = np.arange(curves.shape[1]) - (curves.shape[1] - 1) / 2
    correlations = ranks @ levels / np.maximum(np.linalg.norm(ranks, axis=1) * np.linalg.norm(levels), 1e-12)
    return Response(curves.mean(axis=0).round(4).tolist(), float(correlations.mean()))


class BlindSpots:
    """Where the metrics mislead. Ignoring a fault that a metric was never meant to see does not count."""

    def __init__(self, profiles: Mapping[str, Profile], of_overall: Collection[str]) -> None:
        expected = (*MEANT_FOR.items(), *_SUGGESTED_BY_NAME.items())
        tested = [(name, fault, profiles[name].responses[fault]) for name, fault in expected if name in profiles]
        self.missed = [(name, fault, response) for name, fault, response in tested if response.verdict != "sees"]
        """A metric, a fault that it should see and does not see steadily, and its response."""
        self.rewarded: dict[str, dict[str, Response]] = defaultdict(dict)
        """By fault, the metrics whose score it raises."""
        self.swayed: dict[str, dict[str, Response]] = defaultdict(dict)
        """By harmless change, the metrics whose score it moves far."""
        self.unseen: list[str] = []
        """Faults that no metric sees."""
        self.outside_overall: list[str] = []
        """Faults that some metric sees, and that lower no metric of Overall."""
        for alteration, name in product(FAULTS + CHANGES, profiles):
            response = profiles[name].responses[alteration]
            if alteration in FAULTS and response.verdict == "rewards":
                self.rewarded[alteration][name] = response
            if alteration in CHANGES and abs(response.change) >= LARGE_CHANGE:
                self.swayed[alteration][name] = response
        for fault in FAULTS if profiles else ():
            verdicts = {name: found.responses[fault].verdict for name, found in profiles.items()}
            if "sees" not in verdicts.values():
                self.unseen.append(fault)
            elif of_overall and not any(verdicts.get(name) in ("sees", "uneven") for name in of_overall):
                self.outside_overall.append(fault)


class Submission(Record):
    """An idle submission's Overall in points, over the clips on which the unaltered video has one too."""

    clips: int
    honest: float
    overall: float
    loss: float
    least_loss: float
    """The points that it loses on the clip where it loses least."""


def submissions(clips: Sequence[Mapping[str, float | None]]) -> dict[str, Submission]:
    """Each clip gives its Overall by submission, from 0 to 1, and its own under UNALTERED."""
    in_points = [{name: 100 * overall for name, overall in clip.items() if overall is not None} for clip in clips]
    found = {}
    for name in dict.fromkeys(name for clip in clips for name in clip if name != UNALTERED):
        if with_both := [clip for clip in in_points if UNALTERED in clip and name in clip]:
            losses = [clip[UNALTERED] - clip[name] for clip in with_both]
            found[name] = Submission(
                clips=len(with_both),
                honest=round(mean([clip[UNALTERED] for clip in with_both]), 2),
                overall=round(mean([clip[name] for clip in with_both]), 2),
                loss=round(mean(losses), 2),
                least_loss=round(min(losses), 2),
            )
    return found
