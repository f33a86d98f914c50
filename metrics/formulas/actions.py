"""Keyboard control: the keys that were asked, against those that the camera's motion shows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from worldatlas.metrics.actions.files import read_actions
from worldatlas.metrics.actions.keys import AXES, BITS, KEYS
from worldatlas.metrics.actions.log import parse_frames_per_action, parse_timed_text
from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Found, Positive, Score, Share, Terms
from worldatlas.metrics.errors import VideoError
from worldatlas.metrics.explanation import Explanation, Finding, Moment, ScoredVideo
from worldatlas.metrics.features.base import Context, FramelessFeature
from worldatlas.metrics.formulas._motion import MotionMetric
from worldatlas.metrics.maths import clip, mean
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


class KeyMatches(NamedTuple):
    """At one delay. Each array has a row for each step, and a column for each key."""

    hits: np.ndarray
    missed: np.ndarray
    unasked: np.ndarray
    """It has one more column, for steps that ask for nothing and could not be tracked."""
    delay: int
    """In frames."""

    @property
    def f1(self) -> float:
        """Where no key is asked, there is nothing to hit, and the score is the share of steps that show none."""
        hits, missed, unasked = self.hits.sum(), self.missed.sum(), self.unasked.sum()
        if not hits + missed:
            return float(1 - self.unasked.any(axis=1).mean())
        return float(2 * hits / (2 * hits + missed + unasked))


class ActionAccuracy(ActionMetric):
    id = "action_accuracy"
    axes = dict.fromkeys((*TIMELINE_TERMS, "fps"))
    formulas = (
        r"F(d) = \frac{2 \sum_t |A_{t-d} \cap S_t|}{\sum_t |A_{t-d}| + \sum_t |S_t|}",
        r"\mathrm{score} = \max_{0 \le d \le d_{\max}} F(d)",
    )

    def terms(self, found: Found, case: Case) -> Terms:
        play = self._key_timeline(found)
        return timeline_terms(play) | {"fps": [play.fps]}

    def reduce(self, terms: Terms) -> Score:
        f1, seen = self._best_matches(terms).f1, steps_of(terms["seen_keys"], terms["seen_until"])
        if (seen == LOST).any():
            return Score(f1, f1, "untracked" if (seen == LOST).all() else "partly_tracked")
        return Score(f1, f1, "stayed" if any(terms["asked_keys"]) and not seen.any() else None)

    def explain(self, video: ScoredVideo) -> Explanation:
        findings = [Finding("verdict", verdict=video.verdict)] if video.verdict else []
        matches, fps = self._best_matches(video.terms), video.terms["fps"][0]
        for kind, errors in (("missed", matches.missed), ("unasked", matches.unasked[:, : len(KEYS)])):
            if errors.any():
                key = int(errors.sum(axis=0).argmax())
                seconds = float(errors[:, key].sum() / fps)
                start, _ = max(_true_runs(errors[:, key]), key=lambda run: run[1] - run[0])
                at = Moment(min(start, video.timeline.frame_count - 1))
                findings.append(Finding(kind, key=f"key_{KEYS[key]}", seconds=seconds, at=at))
        if matches.delay:
            findings.append(Finding("delayed", seconds=matches.delay / fps))
        return Explanation(findings)

    def _best_matches(self, terms: Terms) -> KeyMatches:
        asked, seen = (steps_of(terms[f"{name}_keys"], terms[f"{name}_until"]) for name in ("asked", "seen"))
        seen = np.pad(seen, (0, len(asked) - len(seen)))
        # Where no key is asked, none can be late.
        longest = int(self.most_delay * terms["fps"][0] + 1e-6) if asked.any() else 0
        return max((_matches(asked, seen, delay) for delay in range(longest + 1)), key=lambda found: found.f1)


def _matches(asked: np.ndarray, seen: np.ndarray, delay: int) -> KeyMatches:
    """A key that the delay pushes past the end is forgiven only if the video ends on it."""
    delayed = np.pad(asked, (delay, 0))
    delayed[len(asked) :] &= ~seen[-1]
    seen = np.pad(seen, (0, delay))
    seen = np.where(delayed > 0, seen & ~LOST, seen)
    bits = 1 << np.arange(len(KEYS) + 1)
    is_asked, is_seen = ((steps[:, None] & bits) > 0 for steps in (delayed, seen))
    return KeyMatches(is_asked & is_seen, is_asked & ~is_seen, is_seen & ~is_asked, delay)


def _true_runs(flags: np.ndarray) -> list[list[int]]:
    """Where each starts and ends."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()


class Press(NamedTuple):
    start: int
    end: int
    """The first step in which the key is up again."""
    key: str


class ActionLatency(ActionMetric):
    id = "action_latency"
    unit = "s"
    direction = "lower"
    void_verdict = "no_long_press"
    axes = dict.fromkeys(("key", "frame", *TIMELINE_TERMS))
    better = {"latency": "lower"}
    formulas = (
        r"\ell_j = \min\bigl(h_j,\ \min\{\tau \ge 0 : v_j(t_j + \tau) \ge \tfrac{1}{2} \bar v_j\}\bigr)",
        r"\mathrm{raw} = \frac{1}{J} \sum_{j=1}^{J} \ell_j, \qquad"
        r" \mathrm{score} = 1 - \mathrm{raw} \Big/ \frac{1}{J} \sum_{j=1}^{J} h_j",
    )

    least_hold: Positive = 0.5

    def terms(self, found: Found, case: Case) -> Terms:
        play = self._key_timeline(found)
        presses = sorted(self._presses(play))
        # A press before a blank sky cannot be timed. Where none can, all count, so an untracked video gains nothing.
        presses = [press for press in presses if LOST not in play.seen[press.start : press.end]] or presses
        return {
            "latency": [self._latency(play, press) / play.fps for press in presses],
            "held": [(press.end - press.start) / play.fps for press in presses],
            "key": [KEYS.index(press.key) for press in presses],
            "frame": [press.start for press in presses],
            **timeline_terms(play),
        }

    def reduce(self, terms: Terms) -> Score:
        if not terms["latency"]:
            return Score(0, 1, self.void_verdict)
        raw = mean(terms["latency"])
        verdict = "no_response" if terms["latency"] == terms["held"] else None
        return Score(raw, clip(1 - raw / mean(terms["held"])), verdict)

    def explain(self, video: ScoredVideo) -> Explanation:
        latencies, holds = video.terms["latency"], video.terms["held"]
        if not any(latencies):
            return Explanation()
        slowest = latencies.index(max(latencies))
        key, at = KEYS[int(video.terms["key"][slowest])], Moment(video.terms["frame"][slowest])
        kind = "never" if latencies[slowest] == holds[slowest] else "slowest"
        return Explanation(
            [Finding(kind, key=f"key_{key}", at=at, seconds=latencies[slowest])], span=(0, self.most_delay)
        )

    def _presses(self, play: KeyTimeline) -> Iterator[Press]:
        """A tap is over before a slow model can answer it, and a key that was just held may still be showing."""
        least_steps = max(1, round(self.least_hold * play.fps))
        for key in KEYS:
            is_held = (play.asked & BITS[key]) > 0
            last_release = -least_steps
            for start, end in _true_runs(is_held):
                if min(end - start, start - last_release) >= least_steps:
                    yield Press(start, end, key)
                last_release = end

    def _latency(self, play: KeyTimeline, press: Press) -> int:
        """In steps. The steady speed is the median while the key shows."""
        axis = next(position for position, keys in enumerate(AXES) if press.key in keys)
        window = slice(press.start, press.end + round(self.most_delay * play.fps))
        speeds = play.speeds[window, axis] * (1 if press.key == AXES[axis][0] else -1)
        shows = speeds >= self.least_speed
        if not shows.any():
            return press.end - press.start
        half_speed_reached = speeds >= np.median(speeds[shows]) / 2
        return min(int(half_speed_reached.argmax()), press.end - press.start)
