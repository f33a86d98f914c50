"""Overall: how well a video is made, times the credit that it earns for doing what its case asks."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from worldatlas.metrics.definition import Metric
from worldatlas.metrics.files import Record

# The default Overall: the metrics of each part, and the credits besides the guards'.
DEFAULT_PARTS = {
    "quality": [
        "style_consistency",
        "background_consistency",
        "brightness_distribution_consistency",
        "color_temperature_constraint",
        "sharpness_retention",
        "sharpness_energy_retention",
        "rollout_drift",
    ],
    "geometry": ["scene_rigidity"],
    "control": ["camera_following", "rotation_error", "translation_error"],
}
DEFAULT_CREDITS = ["length_credit", "motion_credit"]
# Within a part, the others weigh 1. The first falls from 1 to 0 at one BRISQUE value, which must not decide a rank.
# The second is all that looks at how a long video holds up, so it weighs about as much as the rest of its part.
DEFAULT_WEIGHTS = {"sharpness_retention": 0.25, "rollout_drift": 4.0}
# This credit gives a still video nothing, as the guard does, and it also knows when a case asks for no motion.
_STANDS_IN_FOR = {"still": "motion_credit"}
LISTED = "listed"
"""The one part of an Overall whose metrics a benchmark lists."""

Scores = Mapping[str, np.ndarray]
"""For each metric, an array over videos."""


class OverallRule(Record):
    parts: dict[str, list[str]]
    credits: list[str]
    weights: dict[str, float] = {}
    """Of the metrics that do not weigh 1 within their part."""

    @property
    def metrics(self) -> list[str]:
        return [*(name for names in self.parts.values() for name in names), *self.credits]

    def restricted_to(self, available: Collection[str]) -> "OverallRule":
        parts = {part: [name for name in names if name in available] for part, names in self.parts.items()}
        return OverallRule(
            parts={part: names for part, names in parts.items() if names},
            credits=[name for name in self.credits if name in available],
            weights={name: weight for name, weight in self.weights.items() if name in available},
        )

    def part_scores(self, scores: Scores, applies: Scores) -> dict[str, np.ndarray]:
        """The mean of each part's metrics that apply. NaN where none does, or one has no score."""
        return {part: _mean_where(names, scores, applies, self.weights) for part, names in self.parts.items()}

    def part_applies(self, applies: Scores) -> dict[str, np.ndarray]:
        return {part: np.any([applies[name] for name in names], axis=0) for part, names in self.parts.items()}

    def credit(self, scores: Scores, applies: Scores) -> np.ndarray:
        return np.prod([np.where(applies[name], scores[name], 1) for name in self.credits], axis=0)

    def overall(self, scores: Scores, applies: Scores) -> np.ndarray:
        """NaN where no part applies, or any metric that applies has no score. The rule must have a part."""
        how_well = _mean_where(list(self.parts), self.part_scores(scores, applies), self.part_applies(applies), {})
        return self.credit(scores, applies) * how_well


def _mean_where(names: Sequence[str], scores: Scores, applies: Scores, weights: Mapping[str, float]) -> np.ndarray:
    total = np.sum([np.where(applies[name], weights.get(name, 1) * scores[name], 0) for name in names], axis=0)
    weight = np.sum([weights.get(name, 1) * applies[name] for name in names], axis=0)
    return total / np.where(weight > 0, weight, np.nan)


def overall_rule(metrics: Sequence[Metric], listed: Sequence[str] | None = None, stills: bool = False) -> OverallRule:
    """The default rule, or the mean of the listed metrics, over those of `metrics` that it names.

    The guards count in both, and a listed credit multiplies. With `stills`, no credit depends on motion.
    """
    by_id = {metric.id: metric for metric in metrics}
    guards = [metric.id for metric in metrics if metric.dimension == "guard"]
    if listed is None:
        guards = [name for name in guards if _STANDS_IN_FOR.get(name) not in by_id]
        rule = OverallRule(parts=DEFAULT_PARTS, credits=[*guards, *DEFAULT_CREDITS], weights=DEFAULT_WEIGHTS)
    else:
        credits = [name for name in listed if name in by_id and by_id[name].credit]
        averaged = [name for name in listed if name not in credits]
        rule = OverallRule(parts={LISTED: averaged}, credits=[*guards, *credits])
    return rule.restricted_to([metric.id for metric in metrics if not (stills and metric.credit == "motion")])
