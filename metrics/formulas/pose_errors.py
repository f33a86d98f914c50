"""The camera's measured rotation and translation against the case's poses."""

import math
from typing import Any

import numpy as np

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Found, Frames, Positive, Score, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo
from worldatlas.metrics.features.camera_path import CameraPath, Paths
from worldatlas.metrics.features.targets import POSE_COLUMNS, TargetTrajectory
from worldatlas.metrics.formulas._motion import MotionMetric, with_gaps
from worldatlas.metrics.maths import clip, mean
from worldatlas.metrics.poses.paths import degrees
from worldatlas.metrics.sampling import frame_indices

_LEAST_TURN = 0.25  # degrees; a frozen clip with noise reads under a fifth of this


class PosedMetric(MotionMetric):
    """The poses may end before the video does, so its term `frame` names the frames compared, and not `indices`."""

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
            "asked_x": _rounded(asked[:, 0]),
            "asked_z": _rounded(asked[:, 2]),
            "measured_x": _rounded(measured[:, 0]),
            "measured_z": _rounded(measured[:, 2]),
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


class RotationError(PosedMetric):
    id = "rotation_error"
    unit = "°"
    formulas = (
        r"\mathrm{raw} = \frac{1}{T} \sum_{t=1}^{T} \angle\bigl(R_t^\top \hat R_t\bigr), \qquad"
        r" b = \max\Bigl(\frac{1}{T} \sum_{t=1}^{T} \angle R_t,\ b_{\min}\Bigr)",
        r"\mathrm{score} = q \cdot (1 - s) \cdot \operatorname{clip}(1 - \mathrm{raw} / b,\ 0,\ 1)",
    )

    floor: Positive = 2

    def terms(self, found: Found, case: Case) -> Terms:
        paths = self._listed(found["paths"])
        asked, measured = paths.asked, paths.measured
        return {
            "error": _rounded(degrees(asked.rotations.swapaxes(1, 2) @ measured.rotations)),
            "asked_turn": _rounded(asked.turns),
            "measured_turn": _rounded(measured.turns),
            **self._path_terms(paths),
        }

    def reduce(self, terms: Terms) -> Score:
        return self._against_staying(terms, max(mean(terms["asked_turn"]), self.floor))

    def summed_error(self, terms: Terms) -> float:
        return math.radians(super().summed_error(terms))


class TranslationError(PosedMetric):
    id = "translation_error"
    unit = "× reach"
    formulas = (
        r"p_t = \frac{c_t}{\max_k \lVert c_k \rVert}, \qquad \hat p_t = \frac{\hat c_t}{\max_k \lVert \hat c_k \rVert}",
        r"\mathrm{raw} = \frac{1}{T} \sum_{t=1}^{T} \lVert p_t - \hat p_t \rVert, \qquad"
        r" b = \max\Bigl(\frac{1}{T} \sum_{t=1}^{T} \lVert p_t \rVert,\ b_{\min}\Bigr)",
        r"\mathrm{score} = q \cdot (1 - s) \cdot \operatorname{clip}(1 - \mathrm{raw} / b,\ 0,\ 1)",
    )

    floor: Positive = 0.05

    def terms(self, found: Found, case: Case) -> Terms:
        paths = self._listed(found["paths"])
        asked, measured = self._scaled_centres(paths)
        return {
            "error": _rounded(np.linalg.norm(asked - measured, axis=1)),
            "asked_travel": _rounded(np.linalg.norm(asked, axis=1)),
            **self._path_terms(paths),
        }

    def reduce(self, terms: Terms) -> Score:
        return self._against_staying(terms, max(mean(terms["asked_travel"]), self.floor))


def _rounded(values: np.ndarray) -> list[float]:
    """Further digits would be noise, and evidence holds very many rows."""
    return np.round(values, 3).tolist()
