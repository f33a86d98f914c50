"""What the metrics of keyboard control share: the keys that were asked, and those that the camera's motion shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from worldatlas.metrics.actions.files import read_actions
from worldatlas.metrics.actions.keys import AXES, BITS, KEYS
from worldatlas.metrics.actions.log import parse_frames_per_action, parse_timed_text
from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Found, Positive, Share, Terms
from worldatlas.metrics.errors import VideoError
from worldatlas.metrics.features.base import Context, FramelessFeature
from worldatlas.metrics.formulas._motion import MotionMetric
from worldatlas.metrics.motion.camera import Camera

ACTION_COLUMNS = ("actions", "action_text", "frames_per_action", "duration")
LOST = 1 << len(KEYS)
"""In place of the keys seen, where the camera could not be tracked."""
TIMELINE_TERMS = ("asked_keys", "asked_until", "seen_keys", "seen_until")
_TAN_22_5 = 2**0.5 - 1
_LEVEL_PRIOR = 0.01
_STRAFE, _TURN = 1, 2  # among the AXES


@dataclass(frozen=True)
class AskedKeys(FramelessFeature):
    """A set of keys for each step from one frame to the next. There may be more or fewer than the video has steps."""

    file: str
    text: str
    frames_per_action: int | None
    duration: float | None

    @classmethod
    def of(cls, case: Case) -> "AskedKeys":
        setting = parse_frames_per_action(case.column("frames_per_action"))
        return cls(case.actions, case.action_text, setting, case.duration)

    @property
    def case_values(self) -> list[Any]:
        """What evidence depends on, the file aside."""
        log = parse_timed_text(self.text).as_json() if self.text else None
        return [log, self.frames_per_action, self.duration]

    def start(self, context: Context) -> list[int]:
        if self.text:
            log = parse_timed_text(self.text).without_latents(self.frames_per_action)
        else:
            with context.case_file(self.file) as path:
                log = read_actions(path, self.frames_per_action)
        if not context.timeline.fps:
            raise VideoError("case_file", "actions are timed, and these frames have no rate; give their fps")
        return log.steps(context.timeline, self.duration) or [0]


class KeyTimeline(NamedTuple):
    """For each step from one frame to the next that the log covers."""

    asked: np.ndarray
    seen: np.ndarray
    """It is shorter than `asked` if the video stops early."""
    speeds: np.ndarray
    """Along each of the AXES, in long sides of the picture a second."""
    fps: float


class ActionMetric(MotionMetric):
    revision = 4
    dimension = "control"
    reads = ACTION_COLUMNS
    tolerance = 0.05

    least_speed: Positive = 0.04
    least_share: Share = 0.15
    turn_leak: float = Field(1, ge=0)
    smoothing: float = Field(0.25, ge=0, le=2)
    most_delay: float = Field(0.5, ge=0, le=10)

    def applies(self, case: Case) -> bool:
        return case.has_actions

    def case_values(self, case: Case) -> list[Any]:
        return AskedKeys.of(case).case_values

    def features(self, case: Case) -> Features:
        return {**super().features(case), "asked": AskedKeys.of(case)}

    def _key_timeline(self, found: Found) -> KeyTimeline:
        motion, asked = found["motion"], np.array(found["asked"])
        camera, fps = motion.camera, motion.timeline.fps
        frames_in_step = np.diff(motion.frames)
        per_second = _picture_motion(camera) * fps / frames_in_step[:, None]
        speeds = np.repeat(per_second, frames_in_step, axis=0)
        speeds = _as_asked_where_in_doubt(speeds, asked, np.repeat(camera.turn_or_travel, frames_in_step))
        speeds = _running_median(speeds, round(self.smoothing * fps / 2))
        seen = np.where(np.repeat(camera.tracked, frames_in_step), self._keys_shown(speeds), LOST)
        return KeyTimeline(asked, seen[: len(asked)], speeds[: len(asked)], fps)

    def _keys_shown(self, speeds: np.ndarray) -> np.ndarray:
        """Some of a strong motion is measured along the other axes too, and most of all a fast turn as a strafe."""
        sizes = np.abs(speeds)
        least = np.maximum(self.least_speed, self.least_share * sizes.max(axis=1, keepdims=True))
        counts = sizes >= least
        counts[:, _STRAFE] &= sizes[:, _STRAFE] >= self.turn_leak * sizes[:, _TURN] ** 2
        positive, negative = np.array([[BITS[key] for key in axis] for axis in AXES]).T
        return (counts * np.where(speeds > 0, positive, negative)).sum(axis=1)


def _picture_motion(camera: Camera) -> np.ndarray:
    """How far each step moves the picture along each of the AXES, as a share of its long side.

    Unlike degrees and distances, this hardly depends on how well the lens was measured.
    """
    (yaw, pitch, roll), (right, up, forward) = camera.turns.T, camera.travels.T
    # A player walks on level ground and turns about the vertical, however far up or down they look.
    looks_up = _pitches(camera)
    forward = forward * np.cos(looks_up) - up * np.sin(looks_up)
    # A walk is taken for the nearest of the eight directions that keys can give.
    least = _TAN_22_5 * np.maximum(abs(right), abs(forward))
    right, forward = (np.where(abs(travel) >= least, travel, 0) for travel in (right, forward))
    turn_right = np.sign(yaw) * np.hypot(yaw, roll)
    # No key lifts a player, so a rise counts as the tilt that would shift the middle distance as much.
    turn_up = pitch + up * np.cos(looks_up) * (1 + camera.flatness_by_step) / 2
    return np.column_stack([forward / 2, *(camera.focal * shift for shift in (right, turn_right, turn_up))])


def _pitches(camera: Camera) -> np.ndarray:
    """For each step. A player's horizon stays level, so the vertical is what all their right axes are square to."""
    right, down, ahead = np.moveaxis(camera.poses().rotations[:-1], 2, 0)
    # One who never turns leaves it open, and is taken to look straight ahead at first.
    scatter = right.T @ right / len(right) + _LEVEL_PRIOR * np.outer(ahead[0], ahead[0])
    vertical = np.linalg.eigh(scatter)[1][:, 0]
    vertical *= np.sign((down @ vertical).sum())
    return np.arctan2(-ahead @ vertical, down @ vertical)


def _as_asked_where_in_doubt(speeds: np.ndarray, asked: np.ndarray, in_doubt: np.ndarray) -> np.ndarray:
    """Before a wall, a strafe and a turn look the same, so the shift counts as whichever was asked for last."""
    speeds, axis = speeds.copy(), None
    for step, keys in enumerate(asked[: len(speeds)].tolist()):
        if axes := [one for one in (_STRAFE, _TURN) if any(keys & BITS[key] for key in AXES[one])]:
            axis = axes[0] if len(axes) == 1 else None
        if axis and in_doubt[step]:
            shift = speeds[step, _STRAFE] + speeds[step, _TURN]
            speeds[step, [_STRAFE, _TURN]] = 0
            speeds[step, axis] = shift
    return speeds


def _running_median(values: np.ndarray, reach: int) -> np.ndarray:
    """Unlike a mean, it leaves the moment at which a motion starts where it is."""
    padded = np.pad(values, ((reach, reach), (0, 0)), "edge")
    return np.median(np.lib.stride_tricks.sliding_window_view(padded, 2 * reach + 1, axis=0), axis=2)


def timeline_terms(play: KeyTimeline) -> Terms:
    """Each run of equal keys, and the frame that it lasts until."""
    terms = {}
    for name, steps in (("asked", play.asked), ("seen", play.seen)):
        runs = [(keys, len(list(run))) for keys, run in groupby(steps.tolist())]
        terms[f"{name}_keys"] = [keys for keys, _ in runs]
        terms[f"{name}_until"] = np.cumsum([length for _, length in runs]).tolist()
    return terms


def steps_of(keys: Sequence[float], until: Sequence[float]) -> np.ndarray:
    """Undoes `timeline_terms`."""
    return np.repeat(np.array(keys, int), np.diff(np.array([0, *until], int)))
