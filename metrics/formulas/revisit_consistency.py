import math
from typing import Any

import numpy as np

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Found, Frames, Positive, Score, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo, Threshold
from worldatlas.metrics.features.alignment import Alignment
from worldatlas.metrics.features.camera_path import CameraPath, Paths
from worldatlas.metrics.features.revisits import Revisit, Revisits
from worldatlas.metrics.features.targets import POSE_COLUMNS, TargetTrajectory
from worldatlas.metrics.formulas._aligning import AligningMetric
from worldatlas.metrics.formulas._motion import MotionMetric
from worldatlas.metrics.maths import clip, mean
from worldatlas.metrics.poses.paths import Poses, degrees
from worldatlas.metrics.prompts.camera_moves import reading, returns_to_start
from worldatlas.metrics.sampling import frame_indices

_LEAST_OF_ASKED_TURN = 0.25
_OF_EACH_RETURN = ("similarity", "overlap", "ssim", "first_visit", "second_visit")


class RevisitConsistency(AligningMetric, MotionMetric):
    id = "revisit_consistency"
    revision = 6
    dimension = "geometry"
    reads = ("camera_path", "prompt", *POSE_COLUMNS)
    void_verdict = "no_return"
    axes = {**dict.fromkeys(_OF_EACH_RETURN, "seconds_away"), "seconds_away": None, "returns": None}
    curve = "similarity"
    better = {"similarity": "higher", "overlap": "higher", "ssim": "higher"}
    formulas = (
        r"s_r = \bigl[\, D_r \ge D_{\min} \,\bigr] \cdot o_r \cdot"
        r" \operatorname{clip}\bigl(\operatorname{SSIM}(H(I_{a_r}),\ I_{b_r}),\ 0,\ 1\bigr)",
        r"\mathrm{score} = \frac{1}{R} \sum_{r=1}^{R} s_r",
    )

    frames: Frames = 23
    least_departure: Positive = 0.04

    def applies(self, case: Case) -> bool:
        return bool(case.camera_poses) or returns_to_start(reading(case.camera_path, case.prompt).moves)

    def case_values(self, case: Case) -> list[Any]:
        if case.camera_poses:
            return [*TargetTrajectory.of(case).case_values, *self._tracking_values(case)]
        return [reading(case.camera_path, case.prompt).moves, *self._tracking_values(case)]

    def case_files(self, case: Case) -> list[str]:
        """With poses, the input image tells how the video is cropped, and the reference how long they take."""
        for_poses = [case.input_image, case.reference_video] if case.camera_poses else []
        return [*super().case_files(case), *filter(None, for_poses)]

    def features(self, case: Case) -> Features:
        if case.camera_poses:
            path = TargetTrajectory.of(case)
            return {
                "paths": CameraPath(path, case.input_image, self.model(case)),
                "revisits": Revisits(self._aligner(), path),
            }
        return {"motion": self.model(case), "revisits": Revisits(self._aligner())}

    def terms(self, found: Found, case: Case) -> Terms:
        return self._from_poses(found["revisits"], found["paths"]) if case.camera_poses else self._from_moves(found)

    def reduce(self, terms: Terms) -> Score:
        if "similarity" not in terms:
            return Score(0, 0, self.void_verdict)
        return Score(mean(terms["ssim"]), mean(terms["similarity"]))

    def explain(self, video: ScoredVideo) -> Explanation:
        findings = list(super().explain(video).findings)
        if max(video.terms.get("from_start", [math.inf])) < self.least_departure:
            findings.append(Finding("never_left"))
        threshold = Threshold("from_start", self.least_departure, "must_reach")
        return Explanation(findings, threshold=threshold, span=(0, 1) if "seconds_away" in video.terms else ())

    def _from_moves(self, found: Found) -> Terms:
        (revisit,), poses = found["revisits"], found["motion"].camera.poses()
        listed = frame_indices(len(poses), self.frames)[1:]
        distances = _distances_from(poses, 0)[listed].round(4).tolist()
        left = max(distances) >= self.least_departure
        return {"from_start": distances, **_return_terms([revisit.alignment], [left], [revisit.seconds_away])}

    def _from_poses(self, revisits: list[Revisit], paths: Paths) -> Terms:
        if not revisits:
            return {"returns": [0]}
        revisits = sorted(revisits, key=lambda revisit: revisit.later - revisit.earlier)
        earlier, later, seconds_away, alignments = (list(column) for column in zip(*revisits, strict=True))
        left = [self._left(revisit, paths) for revisit in revisits]
        return {**_return_terms(alignments, left, seconds_away), "first_visit": earlier, "second_visit": later}

    def _left(self, revisit: Revisit, paths: Paths) -> bool:
        """Whether the video's own camera went away between the two visits."""
        start, end = (int(np.abs(np.subtract(paths.keyframes, frame)).argmin()) for frame in revisit[:2])
        between = slice(start, end + 1)
        asked_turn = np.radians(degrees(paths.asked.rotations[start].T @ paths.asked.rotations[between])).max()
        least = max(self.least_departure, _LEAST_OF_ASKED_TURN * asked_turn)
        return bool(_distances_from(paths.measured, start)[between].max() >= least)


def _distances_from(poses: Poses, start: int) -> np.ndarray:
    """A turn in radians and travel over the scene's distance each shift the picture by about as much."""
    turns = np.radians(degrees(poses.rotations[start].T @ poses.rotations))
    return np.hypot(turns, np.linalg.norm(poses.centres - poses.centres[start], axis=1))


def _return_terms(alignments: list[Alignment], left: list[bool], seconds_away: list[Any]) -> Terms:
    terms = {
        "similarity": [gone * fit.overlap * clip(fit.ssim) for gone, fit in zip(left, alignments, strict=True)],
        "overlap": [fit.overlap for fit in alignments],
        "ssim": [fit.ssim for fit in alignments],
    }
    has_frame_rate = None not in seconds_away
    return terms | {"seconds_away": seconds_away} if has_frame_rate else terms
