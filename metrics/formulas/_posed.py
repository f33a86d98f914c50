import math
from typing import Any

import numpy as np

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Frames, Positive, Score, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo
from worldatlas.metrics.features.camera_path import CameraPath, Paths
from worldatlas.metrics.features.targets import POSE_COLUMNS, TargetTrajectory
from worldatlas.metrics.formulas._motion import MotionMetric, with_gaps
from worldatlas.metrics.maths import clip, mean
from worldatlas.metrics.sampling import frame_indices

_LEAST_TURN = 0.25  # degrees; a frozen clip with noise reads under a fifth of this


class PosedMetric(MotionMetric):
    """A metric of the camera's measured path against the case's poses.

    The poses may end before the video does, so its term `frame` names the frames compared, and `indices` does not.
    """

    revision = 5
    dimension = "control"
    direction = "lower"
    reads = (*POSE_COLUMNS, "input_image")
    better = {"error": "lower", "tracked": "higher"}
    curve = "error"
    axes = {"stayed": None, "frame": None}

    frames: Frames = 23
    least_travel: Positive = 0.01
    allowed_sway: Positive = 0.03

    def applies(self, case: Case) -> bool:
        return bool(case.camera_poses)

    def case_values(self, case: Case) -> list[Any]:
        return [*TargetTrajectory.of(case).case_values, *self._tracking_values(case)]

    def case_files(self, case: Case) -> list[str]:
        """The reference tells how long the poses take."""
        return [*super().case_files(case), *filter(None, [case.reference_video])]

    def features(self, case: Case) -> Features:
        return {"paths": CameraPath(TargetTrajectory.of(case), case.input_image, self.model(case))}

    def explain(self, video: ScoredVideo) -> Explanation:
        tracked = video.terms["tracked"]
        errors = with_gaps(video.terms["error"], [any(tracked), *tracked])
        findings = [Finding("verdict", verdict=video.verdict)] if video.verdict else []
        if video.verdict == "partly_tracked":
            findings.append(Finding("lost_at", at=video.lowest(tracked)[1]))
        if any(errors):
            value, at = video.highest(errors)
            findings.append(Finding("worst", term="error", value=value, at=at))
        if any(tracked):
            findings.append(Finding("summed", total=self.summed_error(video.terms), count=len(errors)))
        return Explanation(findings, drawn={} if all(tracked) else {"error": errors})

    def summed_error(self, terms: Terms) -> float:
        """CameraCtrl's TransErr or RotErr: a sum over the frames, where `raw` is a mean."""
        return math.fsum(terms["error"])

    def _listed(self, paths: Paths) -> Paths:
        """At the frames that evidence lists, which are fewer than a long video's keyframes."""
        count = len(paths.keyframes)
        listed = frame_indices(count, self.frames)
        asked, measured = (poses.at(listed, count) for poses in (paths.asked, paths.measured))
        tracked = np.array(self._means(paths.tracked.tolist()))
        return Paths([paths.keyframes[number] for number in listed], asked, measured, tracked)

    def _scaled_centres(self, paths: Paths) -> tuple[np.ndarray, np.ndarray]:
        """The asked and the measured, each with its farthest point at 1. Noise is not scaled up into a path."""
        asked, measured = paths.asked, paths.measured
        least = self.least_travel if asked.reach else self.allowed_sway
        # The farther a camera turns, the more its tracks drift.
        travelled = measured.reach >= least * (1 + math.radians(measured.turns.max()))
        return asked.centres / (asked.reach or 1), measured.centres / (measured.reach if travelled else math.inf)

    def _path_terms(self, paths: Paths) -> Terms:
        asked, measured = self._scaled_centres(paths)
        must_move = asked.any() or paths.asked.turns.max() > 2 * _LEAST_TURN
        moved = measured.any() or paths.measured.turns.max() > _LEAST_TURN
        return {
            "frame": list(paths.keyframes),
            "asked_x": short(asked[:, 0]),
            "asked_z": short(asked[:, 2]),
            "measured_x": short(measured[:, 0]),
            "measured_z": short(measured[:, 2]),
            "tracked": paths.tracked.tolist(),
            "stayed": [float(must_move and not moved)],
        }

    def _against_staying(self, terms: Terms, staying: float) -> Score:
        """`staying` is the raw value of a camera that stays put."""
        raw, tracked, (stayed,) = mean(terms["error"]), mean(terms["tracked"]), terms["stayed"]
        if not tracked:
            return Score(raw, 0, "untracked")
        if stayed:
            return Score(raw, 0, "stayed")
        return Score(raw, tracked * clip(1 - raw / staying), "partly_tracked" if tracked < 1 else None)


def short(values: np.ndarray) -> list[float]:
    """Further digits would be noise, and evidence holds very many rows."""
    return np.round(values, 3).tolist()
