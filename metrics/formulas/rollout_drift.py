import math
from itertools import groupby
from typing import Literal

import numpy as np
from pydantic import Field

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Found, Metric, Pixels, Positive, Score, Share, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo, Threshold, Words
from worldatlas.metrics.features.appearance import STATISTIC_UNITS, AppearanceChanges, AppearanceSeries
from worldatlas.metrics.maths import mean
from worldatlas.metrics.sampling import Timeline

_SAMPLES_A_SECOND = 4
_LEAST_CORRELATION = 0.45  # of 600 filmed steps none was under 0.5, and of 49 cuts none was over 0.39
_LONGEST_CUT = 2  # steps; a picture that cannot be followed for longer has not merely changed its scene
_LASTING = 3  # windows
# In the units of the statistics, where two filmed scenes differ by 1:
_SHOT_VARIES = 0.5
_SCENES_VARY = 2.5
# Scenes differ most in saturation, so its unit is wide; yet within one scene it hardly varies.
_SATURATION_WEIGHT = 3
_WEIGHTS = [_SATURATION_WEIGHT if name == "saturation" else 1 for name in STATISTIC_UNITS]


class RolloutDrift(Metric):
    id = "rollout_drift"
    better = {"kept": "higher"}
    preprocessing = "lab-looks-dis-flow"
    axes = {"kept": "second", "second": None, "decay_began": None, "worst_decay": None}
    curve = "kept"
    tolerance = 0.01
    formulas = (
        r"d_w = \max\bigl(\lvert \operatorname{minmod}(g_w,\ m_w) \rvert,\ "
        r"\lvert \operatorname{minmod}(g_w,\ a_w) \rvert,\ \lvert g_w \rvert - V\bigr)",
        r"D_w = \sqrt{\frac{\sum_j \omega_j d_{w,j}^2}{\sum_j \omega_j}}, \qquad k_w = \frac{1}{1 + (D_w / D_{1/2})^3}",
        r"\mathrm{score} = \frac{1}{W-1} \sum_{w=2}^{W} k_w",
    )

    frames: Literal["all"] = "all"
    shortest: Positive = 9
    window: float = Field(2, ge=0.5)
    long_side: Pixels = 384
    half_kept: Positive = 0.5
    decayed_below: Share = 0.7

    def least_duration(self) -> float:
        return max(self.shortest, 3 * self.window)

    def watched(self, timeline: Timeline, case: Case) -> list[int]:
        stride = max((timeline.fps or 0) / _SAMPLES_A_SECOND, 1)
        return [int(step * stride) for step in range(math.ceil(timeline.frame_count / stride))]

    def indices(self, timeline: Timeline, case: Case) -> list[int]:
        """The middle frame of each window."""
        watched = np.array(self.watched(timeline, case))
        windows = self._windows(watched / (timeline.fps or 1))
        return [int(watched[rows[len(rows) // 2]]) for rows in windows.values()]

    def features(self, case: Case) -> Features:
        return {"appearance": AppearanceChanges(self.long_side)}

    def terms(self, found: Found, case: Case) -> Terms:
        appearance: AppearanceSeries = found["appearance"]
        windows = self._windows(appearance.seconds)
        whole = self._beyond_opening(appearance.whole, appearance.seconds)
        cropped, aligned = (
            self._beyond_opening(_running_sum(steps, appearance), appearance.seconds)
            for steps in (appearance.cropped, appearance.aligned)
        )
        decays = [_decay(*(part[rows].mean(axis=0) for part in (whole, cropped, aligned))) for rows in windows.values()]
        drifts = [math.sqrt(np.average(np.square(decay), weights=_WEIGHTS)) for decay in decays]
        kept = [round(1 / (1 + (drift / self.half_kept) ** 3), 4) for drift in drifts]
        terms = {"kept": kept, "second": [start + self.window / 2 for start in windows]}
        lasting = [max(kept[position : position + _LASTING]) < self.decayed_below for position in range(len(kept))]
        if any(lasting):
            terms["decay_began"] = [list(windows)[lasting.index(True)]]
        return terms | {"worst_decay": decays[_worst_window(terms)].round(2).tolist()}

    def reduce(self, terms: Terms) -> Score:
        kept = mean(terms["kept"][1:] or terms["kept"])
        return Score(kept, kept, "decayed" if "decay_began" in terms else "held")

    def explain(self, video: ScoredVideo) -> Explanation:
        findings = [Finding("holds")]
        if began := video.terms.get("decay_began"):
            findings = [Finding("decay", at=video.at_second(began[0], "decay_begins"))]
        if not video.is_nearly_perfect and "worst_decay" in video.terms:
            kept, worst = video.terms["kept"], _worst_window(video.terms)
            changes = Words(_main_changes(video.terms["worst_decay"]), "comma")
            at = video.moment(kept, worst)
            findings.append(Finding("worst_window", at=at, kept=round(100 * kept[worst]), changes=changes))
        return Explanation(findings, threshold=Threshold("kept", self.decayed_below, "decayed_below"), span=(0, 1))

    def _windows(self, seconds: np.ndarray) -> dict[float, np.ndarray]:
        """The rows of each window, by the second where it starts. A short remainder joins the window before it."""
        last = max(round(seconds[-1] / self.window) - 1, 0)
        numbers = np.minimum(seconds // self.window, last)
        return {float(number * self.window): np.flatnonzero(numbers == number) for number in np.unique(numbers)}

    def _beyond_opening(self, statistics: np.ndarray, seconds: np.ndarray) -> np.ndarray:
        """How far each frame lies outside the first two windows' range, capped so that a flash cannot widen it."""
        changes = statistics - statistics[seconds < self.window].mean(axis=0)
        opening = np.clip(changes[seconds < 2 * self.window], -_SHOT_VARIES, _SHOT_VARIES)
        return changes - np.clip(changes, opening.min(axis=0), opening.max(axis=0))


def _running_sum(steps: np.ndarray, appearance: AppearanceSeries) -> np.ndarray:
    """The accumulated change on what stayed in view."""
    totals = np.zeros_like(appearance.whole)
    followed = appearance.correlation >= _LEAST_CORRELATION
    for is_followed, group in groupby(range(1, len(totals)), key=followed.__getitem__):
        rows = list(group)
        for row in rows:
            if is_followed:
                totals[row] = totals[row - 1] + steps[row]
            elif len(rows) > _LONGEST_CUT:
                totals[row] = totals[row - 1] + appearance.whole[row] - appearance.whole[row - 1]
            else:  # a cut; what any shot may vary is not carried into the next
                carried = _minmod(totals[row - 1], appearance.whole[row - 1] - appearance.whole[0])
                totals[row] = carried - np.clip(carried, -_SHOT_VARIES, _SHOT_VARIES)
    return totals


def _minmod(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The smaller of two changes where they go the same way, and otherwise 0."""
    return np.clip(one, np.minimum(other, 0), np.maximum(other, 0))


def _decay(whole: np.ndarray, cropped: np.ndarray, aligned: np.ndarray) -> np.ndarray:
    """How far each statistic has decayed, with its sign.

    It is the larger of two estimates: `cropped` misses decay in streaming scenery, and `aligned` in growing patterns.
    """
    in_place = np.maximum(np.abs(_minmod(whole, cropped)), np.abs(_minmod(whole, aligned)))
    return np.sign(whole) * np.maximum(in_place, np.abs(whole) - _SCENES_VARY)


def _worst_window(terms: Terms) -> int:
    """The lowest window from the start of any decay on. An earlier dip passed, and says nothing of the decay."""
    (began,) = terms.get("decay_began", [0])
    windows = [position for position, second in enumerate(terms["second"]) if second >= began]
    return min(windows, key=terms["kept"].__getitem__)


def _main_changes(decay: list[float]) -> list[str]:
    """Up to three changes, such as `saturation_up`, the costliest first."""
    costs = [weight * change**2 for weight, change in zip(_WEIGHTS, decay, strict=True)]
    by_cost = sorted(zip(costs, STATISTIC_UNITS, decay, strict=True), reverse=True)[:3]
    return [f"{name}_{'up' if change > 0 else 'down'}" for cost, name, change in by_cost if cost >= max(costs) / 4]
