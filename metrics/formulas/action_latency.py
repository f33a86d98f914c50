from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from worldatlas.metrics.actions.keys import AXES, BITS, KEYS
from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Found, Positive, Score, Terms
from worldatlas.metrics.explanation import Explanation, Finding, Moment, ScoredVideo
from worldatlas.metrics.formulas._actions import LOST, TIMELINE_TERMS, ActionMetric, KeyTimeline, timeline_terms
from worldatlas.metrics.maths import clip, mean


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
            edges = np.diff(is_held, prepend=False, append=False)
            last_release = -least_steps
            for start, end in np.flatnonzero(edges).reshape(-1, 2).tolist():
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
