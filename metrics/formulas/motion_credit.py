import math
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
from pydantic import model_validator

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Found, Positive, Score, Share, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo
from worldatlas.metrics.features.targets import (
    POSE_COLUMNS,
    MotionOfPoses,
    PosedMotion,
    ReferenceActivity,
    TargetTrajectory,
    share_of_reference,
)
from worldatlas.metrics.formulas._motion import MotionMetric
from worldatlas.metrics.formulas.actions import ACTION_COLUMNS, AskedKeys
from worldatlas.metrics.maths import clip, mean
from worldatlas.metrics.motion.activity import Activity
from worldatlas.metrics.prompts.camera_moves import asks_for_fixed_camera, reading

_FLOOR_SECONDS = 5
_NOISE = 0.2  # of the floor
_PARALLAX_NEEDED = 0.15  # of the floor
_FLAT_ZOOM = 0.5  # the most pace for a zoom into a flat picture
_CROSSING_WEIGHT = 2.5  # a thing that crosses the picture need not go as far as the picture itself
_FULL_AGREEMENT = 0.5  # the cosine of 60 degrees
_SMALL_AREA, _LARGE_AREA = 0.1, 0.18  # of the picture
_FROZEN_VIEW, _MOVING_VIEW = 0.3, 0.8  # the camera's share of the pace
_DISTANCE_OF_CHANGE = 3  # long sides that a wholly changing picture counts as
_MOST_HALVINGS = 4
_MOST_OF_THE_TIME = 2 / 3
_MUCH_LOST = 0.25  # of the time
_FIGURES = ("moving_asked", "travel", "travel_asked", "heading", "distance", "small_subject")
_RENAMED = {"least_stir": "least_changed", "ample": "full_distance"}
"""The names that a benchmark.yml or a site of release 0.4.0 may hold."""


class MotionCredit(MotionMetric):
    id = "motion_credit"
    revision = 5
    dimension = "control"
    credit = "motion"
    reads = tuple(dict.fromkeys(("reference_video", *POSE_COLUMNS, *ACTION_COLUMNS, "camera_path", "prompt")))
    axes = dict.fromkeys(_FIGURES)
    better = {"pace": "higher", "repeat": "lower", "tracked": "higher"}
    formulas = (
        r"a = \frac{1}{T-1} \sum_{t=2}^{T} p_t \, (1 - r_t)",
        r"g = \min\Bigl(1 - (1 - c_{\mathrm{small}})\, z,\ "
        r"1 - \lambda \operatorname{clip}\bigl(\log_2 \tfrac{D_{\mathrm{full}}}{D},\ 0,\ H\bigr)\Bigr)",
        r"\mathrm{score} = \min\Bigl(1,\ \frac{a}{\alpha \, a_{\mathrm{asked}}},\ "
        r"\frac{d}{\alpha \, d_{\mathrm{asked}}}\Bigr)"
        r" \cdot \operatorname{clip}\Bigl(\frac{\cos\theta}{C},\ 0,\ 1\Bigr) \cdot g",
    )

    floor: Positive = 0.02
    flat_floor: Positive = 0.15
    least_changed: Positive = 0.01
    enough: Share = 0.9
    small_credit: Share = 0.67
    full_distance: Positive = 0.4
    per_halving: Share = 0.015

    @model_validator(mode="before")
    @classmethod
    def _with_current_names(cls, value: Any) -> Any:
        return {_RENAMED.get(name, name): one for name, one in value.items()} if isinstance(value, dict) else value

    def case_values(self, case: Case) -> list[Any]:
        asked = reading(case.camera_path, case.prompt)
        is_fixed = asks_for_fixed_camera(case.camera_path, case.prompt)
        of_prompt = _moving_share(asked.moves), _passes(asked.moves), asked.by_lens, asked.no_motion, is_fixed
        of_actions = AskedKeys.of(case).case_values if case.has_actions else []
        return [*of_prompt, *TargetTrajectory.of(case).case_values, *of_actions]

    def features(self, case: Case) -> Features:
        features = dict(super().features(case))
        if case.reference_video:
            features["reference"] = ReferenceActivity(case.reference_video, case.input_video, self.model(case))
        elif case.camera_poses:
            features["poses"] = MotionOfPoses(TargetTrajectory.of(case))
        if case.has_actions:
            features["keys"] = AskedKeys.of(case)
        return features

    def terms(self, found: Found, case: Case) -> Terms:
        motion = found["motion"]
        video, asked = motion.activity, reading(case.camera_path, case.prompt)
        reference, poses = found.get("reference"), found.get("poses")
        keys = found.get("keys")
        passes = _passes([held for held, _ in groupby(keys) if held] if keys else asked.moves)
        # The same speed has the same pace in the video and its reference, however long the video is.
        length = share_of_reference(video.timeline, reference.timeline) if reference else 1
        floors = _floors(reference or video) * length
        of_camera, of_subjects = self._paces(video, floors, asked.by_lens)
        if reference:
            paces = np.maximum(*self._paces(reference, _floors(reference), asked.by_lens))
            figures = self._asked_by_reference(video, reference, paces * (reference.visits < passes))
        elif poses and (poses.travels.any() or poses.turn.any()):
            figures = self._asked_by_poses(video, poses) | _small_subject(video, of_camera, of_subjects)
        elif keys:
            figures = {"moving_asked": np.count_nonzero(keys) / max(len(keys), video.timeline.frame_count - 1)}
        elif asked.no_motion:
            figures = {"moving_asked": 0}
        elif poses or asks_for_fixed_camera(case.camera_path, case.prompt):
            figures = {"moving_asked": 1}
        else:
            figures = {"moving_asked": _moving_share(asked.moves), "distance": _distance(video)}
            figures |= _small_subject(video, of_camera, of_subjects)
        curves = {"pace": np.maximum(of_camera, of_subjects), "repeat": video.visits >= passes}
        terms = {name: self._means(video.per_step(values)) for name, values in curves.items()}
        terms["tracked"] = self._means((motion.camera.tracked | motion.subject_only).tolist())
        return terms | {name: [round(value, 4)] for name, value in figures.items()}

    def reduce(self, terms: Terms) -> Score:
        paces, repeats, tracked = terms["pace"], terms["repeat"], terms["tracked"]
        moving = mean([pace * (1 - repeat) for pace, repeat in zip(paces, repeats, strict=True)])
        figures = {name: terms[name][0] for name in _FIGURES if name in terms}
        halvings = math.log2(self.full_distance / max(figures.get("distance", self.full_distance), 1e-9))
        factors = {
            "idles": _share(moving, self.enough * figures["moving_asked"]),
            "less_than_asked": _share(figures.get("travel", 0), self.enough * figures.get("travel_asked", 0)),
            "wrong_way": clip(figures.get("heading", 1) / _FULL_AGREEMENT),
            "small_area": 1 - (1 - self.small_credit) * figures.get("small_subject", 0),
            "modest": clip(1 - self.per_halving * clip(halvings, 0, _MOST_HALVINGS)),
        }
        keeps_on, goes_far, goes_right, fills_view, is_ample = factors.values()
        credit = min(keeps_on, goes_far) * goes_right * min(fills_view, is_ample)
        verdict = min(factors, key=factors.__getitem__) if credit < 1 else None
        if verdict and moving == 0:
            return Score(moving, credit, "still")
        if verdict == "idles":
            verdict = _why_idle(paces, repeats, tracked)
        # How far and which way a video went is not known where it could not be tracked.
        is_lost = 1 - mean(tracked) > _MUCH_LOST and figures["moving_asked"] and verdict not in ("stops", "repeats")
        return Score(moving, credit, "lost" if is_lost else verdict)

    def explain(self, video: ScoredVideo) -> Explanation:
        terms, verdict = video.terms, video.verdict
        findings = [Finding("verdict", verdict=verdict)] if verdict else []
        if verdict == "stops":
            findings.append(Finding("stands_at", at=video.lowest(terms["pace"])[1]))
        elif verdict == "repeats":
            findings.append(Finding("repeats_at", at=video.highest(terms["repeat"])[1]))
        elif verdict == "less_than_asked":
            findings.append(Finding("went", percent=round(100 * terms["travel"][0] / terms["travel_asked"][0])))
        elif verdict == "wrong_way":
            findings.append(Finding("headed", degrees=round(math.degrees(math.acos(clip(terms["heading"][0], -1))))))
        elif verdict == "modest":
            findings.append(Finding("covers", percent=round(100 * terms["distance"][0])))
        elif verdict == "too_little":
            findings.append(Finding("paced", percent=round(100 * mean(terms["pace"]))))
        if verdict and min(terms["tracked"]) < 1:
            findings.append(Finding("lost_at", at=video.lowest(terms["tracked"])[1]))
        return Explanation(findings, {"repeats": "repeat", "lost": "tracked"}.get(verdict or "", ""), span=(0, 1))

    def _paces(self, video: Activity, floors: float, by_lens: bool) -> tuple[np.ndarray, np.ndarray]:
        """Of the camera and of what moves by itself: from 0 for idling to 1 for motion that keeps up with the floor."""
        floor, flat_floor = self.floor * floors, self.flat_floor * floors

        def of_shift(speeds: np.ndarray, velocities: np.ndarray) -> np.ndarray:
            """A sway shifts all the time, and gets nowhere."""
            return np.minimum(speeds / flat_floor, video.reach(velocities) / min(flat_floor, self.flat_floor))

        # Even a short way shows perspective and parallax, which no trick with one picture does.
        through_scene = np.minimum(video.flow, video.parallax / _PARALLAX_NEEDED) / floor
        zooming = _above_noise(2 * video.zoom / flat_floor) * (1 if by_lens else _FLAT_ZOOM)
        of_camera = _above_noise(np.maximum(through_scene, of_shift(video.shift, video.view[:, :3])))
        crossing = _CROSSING_WEIGHT * of_shift(np.linalg.norm(video.changed_velocity, axis=1), video.changed_velocity)
        of_subjects = np.max([video.residual / floor, video.changed / self.least_changed, crossing], axis=0)
        return np.maximum(of_camera, zooming), _above_noise(of_subjects)

    def _asked_by_reference(self, video: Activity, reference: Activity, moving: np.ndarray) -> dict[str, float]:
        """Over the time that both have. What is missing is the length credit's business."""
        length = share_of_reference(video.timeline, reference.timeline)
        until, reference_until = min(1, 1 / length), min(1, length)
        moving_asked = reference.distance(moving, reference_until) / reference_until
        if moving_asked < _NOISE / 2:
            return {"moving_asked": 0}

        def keeps_up(speeds: np.ndarray) -> bool:
            """Brief motion, such as that of an arm that fills the view for a moment, sets no course."""
            share = reference.distance(speeds >= self.floor, reference_until) / reference_until
            return share > _MOST_OF_THE_TIME * moving_asked

        camera_moves = keeps_up(np.maximum(reference.shift, reference.zoom))

        def travel_and_path(activity: Activity, until: float) -> tuple[float, np.ndarray]:
            if camera_moves:
                return activity.mean_distance(activity.camera_speeds, until), activity.path(activity.view, until)
            speeds = np.linalg.norm(activity.changed_velocity, axis=1)
            return activity.mean_distance(speeds, until), activity.path(activity.changed_velocity, until)

        travel, path = travel_and_path(video, until)
        travel_asked, path_asked = travel_and_path(reference, reference_until)
        gets_somewhere = np.linalg.norm(path_asked, axis=1).max() >= max(travel_asked, self.flat_floor)
        keeps_course = keeps_up(np.linalg.norm(reference.changed_velocity, axis=1))
        if not (camera_moves or (gets_somewhere and keeps_course)):
            return {"moving_asked": moving_asked}  # waves, leaves or limbs, whose centroid moves by chance
        lengths = np.linalg.norm(path) * np.linalg.norm(path_asked)
        heading = float(np.vdot(path, path_asked) / lengths) if lengths else 0
        return {"moving_asked": moving_asked, "travel": travel, "travel_asked": travel_asked, "heading": heading}

    def _asked_by_poses(self, video: Activity, poses: PosedMotion) -> dict[str, float]:
        """The direction is left to the metrics that compare the camera's path with the poses."""
        speeds = poses.turn * len(poses.turn) / _floors(video)
        turning = _above_noise(np.minimum(speeds, poses.turn.sum()) / self.flat_floor)
        return {
            "moving_asked": float(np.maximum(poses.travels, turning).mean()),
            "travel": video.mean_distance(video.camera_speeds),
            "travel_asked": float(np.cumsum([0, *poses.sure_shift]).mean()),
        }


def _small_subject(video: Activity, of_camera: np.ndarray, of_subjects: np.ndarray) -> dict[str, float]:
    """From 0 to 1, how far the pace is owed to something small that moves over pixels that do not."""
    is_small = clip((_LARGE_AREA - np.quantile(video.moving_area, 0.75)) / (_LARGE_AREA - _SMALL_AREA))
    camera_share = _share(of_camera.sum(), np.maximum(of_camera, of_subjects).sum())
    return {"small_subject": is_small * clip((_MOVING_VIEW - camera_share) / (_MOVING_VIEW - _FROZEN_VIEW))}


def _distance(video: Activity) -> float:
    """How far the fastest motion goes in all, in long sides."""
    crossing = np.linalg.norm(video.changed_velocity, axis=1)
    speeds = video.camera_speeds, video.residual, crossing, _DISTANCE_OF_CHANGE * video.changed
    return video.distance(np.max(speeds, axis=0))


def _floors(video: Activity) -> float:
    """How many times the video has to cover the floor."""
    return max(1, (video.timeline.duration or 0) / _FLOOR_SECONDS)


def _above_noise(pace: np.ndarray) -> np.ndarray:
    return np.clip((pace - _NOISE) / (1 - _NOISE), 0, 1)


def _why_idle(paces: list[float], repeats: list[float], tracked: list[float]) -> str:
    """Whichever costs the most pace."""
    costs = dict.fromkeys(("too_little", "stops", "repeats", "lost"), 0.0)
    for pace, repeat, was_tracked in zip(paces, repeats, tracked, strict=True):
        cause = "lost" if was_tracked < 1 else "stops" if pace == 0 and max(paces) == 1 else "too_little"
        costs["repeats"] += repeat
        costs[cause] += (1 - repeat) * (1 - pace)
    return max(costs, key=costs.__getitem__)


def _share(done: float, asked: float) -> float:
    return min(1, done / asked) if asked else 1


def _moving_share(moves: tuple[str, ...]) -> float:
    """A path of `fixed, pan_left` may rest for half its time. Before a camera that is only fixed, things must move."""
    return mean([move != "fixed" for move in moves]) if set(moves) - {"fixed"} else 1


def _passes(moves: Sequence[object]) -> int:
    """How often a view may be shown. There and back shows each twice."""
    return max(2, len(moves))
