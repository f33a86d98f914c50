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
    ],
}
DEFAULT_CREDITS: list[str] = []
LISTED = "listed"
"""The one part of an Overall whose metrics a benchmark lists."""

Scores = Mapping[str, np.ndarray]
"""For each metric, an array over videos."""


class OverallRule(Record):
    parts: dict[str, list[str]]
    credits: list[str]

    @property
    def metrics(self) -> list[str]:
        return [*(name for names in self.parts.values() for name in names), *self.credits]

    def restricted_to(self, available: Collection[str]) -> "OverallRule":
        parts = {part: [name for name in names if name in available] for part, names in self.parts.items()}
        return OverallRule(
            parts={part: names for part, names in parts.items() if names},
            credits=[name for name in self.credits if name in available],
        )

    def part_scores(self, scores: Scores, applies: Scores) -> dict[str, np.ndarray]:
        """The mean of each part's metrics that apply. NaN where none does, or one has no score."""
        return {part: _mean_where(names, scores, applies) for part, names in self.parts.items()}

    def part_applies(self, applies: Scores) -> dict[str, np.ndarray]:
        return {part: np.any([applies[name] for name in names], axis=0) for part, names in self.parts.items()}

    def credit(self, scores: Scores, applies: Scores) -> np.ndarray:
        return np.prod([np.where(applies[name], scores[name], 1) for name in self.credits], axis=0)

    def overall(self, scores: Scores, applies: Scores) -> np.ndarray:
        """NaN where no part applies, or any metric that applies has no score. The rule must have a part."""
        how_well = _mean_where(list(self.parts), self.part_scores(scores, applies), self.part_applies(applies))
        return self.credit(scores, applies) * how_well


def _mean_where(names: Sequence[str], scores: Scores, applies: Scores) -> np.ndarray:
    total = np.sum([np.where(applies[name], scores[name], 0) for name in names], axis=0)
    count = np.sum([applies[name] for name in names], axis=0)
    return np.where(count > 0, total / np.maximum(count, 1), np.nan)


def overall_rule(metrics: Sequence[Metric], listed: Sequence[str] | None = None, stills: bool = False) -> OverallRule:
    """The default rule, or the mean of the listed metrics, over those of `metrics` that it names.

    The guards always count, and a listed credit multiplies. With `stills`, no credit depends on motion.
    """
    by_id = {metric.id: metric for metric in metrics}
    if listed is None:
        parts, credits = DEFAULT_PARTS, DEFAULT_CREDITS
    else:
        credits = [name for name in listed if name in by_id and by_id[name].credit]
        parts = {LISTED: [name for name in listed if name not in credits]}
    guards = [metric.id for metric in metrics if metric.dimension == "guard"]
    available = [metric.id for metric in metrics if not (stills and metric.credit == "motion")]
    return OverallRule(parts=parts, credits=[*guards, *credits]).restricted_to(available)
