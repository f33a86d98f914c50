"""Overall: how well a video is made, times the credit that it earns for doing what its case asks."""

from collections.abc import Collection, Mapping, Sequence
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
import yaml
from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, model_validator

from worldatlas.metrics.definition import DIMENSIONS, Metric, Positive
from worldatlas.metrics.errors import InputError, require_known
from worldatlas.metrics.files import KnownKeys, Record
from worldatlas.metrics.registry import FIRST_FRAME, GUARDS, STILL, Registry, canonical

LISTED = "listed"
"""The one part of an Overall that is the plain mean of a list of metrics."""
WHOLE_RANGE = (0.0, 1.0)

Scores = Mapping[str, np.ndarray]
"""For each metric, an array over videos."""


def _rising(ends: tuple[float, float]) -> tuple[float, float]:
    if ends[0] >= ends[1]:
        raise ValueError("should be [low, high]: the score that counts as 0, then a higher one that counts as 1")
    return ends


def split_names(value: Any) -> Any:
    return [name.strip() for name in value.split(",")] if isinstance(value, str) else value


MetricId = Annotated[str, AfterValidator(canonical)]
MetricIds = Annotated[list[MetricId], BeforeValidator(split_names)]
_LIST: TypeAdapter[list[str]] = TypeAdapter(Annotated[MetricIds, Field(min_length=1)])
Range = Annotated[tuple[float, float], AfterValidator(_rising)]


class Factor(NamedTuple):
    """How one metric counts."""

    metric: str
    part: str | None
    """None for a credit."""
    weight: float
    range: tuple[float, float]


class OverallScores(NamedTuple):
    """Each array has a value for each video."""

    value: np.ndarray
    """NaN where no part applies, or a metric that applies has no score."""
    applies: np.ndarray
    parts: dict[str, np.ndarray]
    credit: np.ndarray
    penalties: dict[str, np.ndarray]
    """What each credit took, in turn. With `value`, they add up to the mean of the parts."""
    costliest: np.ndarray
    """The metric that has no score, or else the one whose perfect score would raise Overall most."""


class OverallRule(Record, KnownKeys):
    """How scores add up to Overall. Its fields are written as they are in benchmark.yml, and in a site's data."""

    parts: dict[str, MetricIds]
    credits: MetricIds = []
    weights: dict[MetricId, Positive] = {}
    """Only the metrics that do not weigh 1 within their part are listed."""
    ranges: dict[MetricId, Range] = Field({}, exclude_if=lambda ranges: not ranges)
    """The scores that count as 0 and as 1, for the metrics where those are not 0 and 1."""
    mean: Literal["arithmetic", "geometric"] = Field("arithmetic", exclude_if=lambda mean: mean == "arithmetic")
    """How the metrics of each part are averaged, and then the parts."""
    floor: float = Field(0, ge=0, lt=1, exclude_if=lambda floor: not floor)
    """What the low end of a range counts as within a part, in place of 0."""

    @model_validator(mode="after")
    def _each_metric_counts_once(self) -> Self:
        metrics = self.metrics
        if repeated := [name for name in metrics if metrics.count(name) > 1]:
            raise ValueError(f"{repeated[0]} is named twice")
        if stray := [name for name in self.weights if name not in metrics or name in self.credits]:
            raise ValueError(f"weights: {stray[0]!r} is in no part")
        if stray := [name for name in self.ranges if name not in metrics or name in GUARDS]:
            raise ValueError(f"ranges: {stray[0]!r} is in no part, and is no credit")
        return self

    @property
    def metrics(self) -> list[str]:
        return [*(name for names in self.parts.values() for name in names), *self.credits]

    @property
    def factors(self) -> list[Factor]:
        return [factor for part in (*self.parts, None) for factor in self.members(part)]

    @property
    def roles(self) -> dict[str, object]:
        """By metric, a value that is equal in two rules only if they count that metric alike."""
        return {factor.metric: (factor, self.mean, self.floor) for factor in self.factors}

    def members(self, part: str | None) -> list[Factor]:
        """The metrics of a part, or with None, the credits."""
        names = self.credits if part is None else self.parts.get(part, [])
        return [Factor(name, part, self.weights.get(name, 1), self.ranges.get(name, WHOLE_RANGE)) for name in names]

    @property
    def is_empty(self) -> bool:
        return not self.parts

    @property
    def is_listed(self) -> bool:
        return LISTED in self.parts

    @property
    def is_plain_mean(self) -> bool:
        """Whether it can be written as a list of metrics, with no weights, ranges or floor."""
        return self.is_listed and self == OverallRule(parts=self.parts, credits=self.credits)

    @property
    def is_default(self) -> bool:
        """Whether it is this release's default, less any metrics that are turned off."""
        return self.without(GUARDS) == DEFAULT_OVERALL.restricted_to(self.metrics)

    def restricted_to(self, available: Collection[str]) -> "OverallRule":
        parts = {part: [name for name in names if name in available] for part, names in self.parts.items()}
        return OverallRule(
            parts={part: names for part, names in parts.items() if names},
            credits=[name for name in self.credits if name in available],
            weights={name: weight for name, weight in self.weights.items() if name in available},
            ranges={name: ends for name, ends in self.ranges.items() if name in available},
            mean=self.mean,
            floor=self.floor,
        )

    def without(self, left_out: Collection[str]) -> "OverallRule":
        return self.restricted_to(set(self.metrics).difference(left_out))

    def as_yaml(self) -> str:
        """The block of benchmark.yml that pins it."""
        written = {"mean": self.mean, "floor": self.floor} | self.model_dump(mode="json", exclude_defaults=True)
        return yaml.safe_dump({"overall": written}, sort_keys=False, default_flow_style=None, width=110)

    def applies(self, applies: Scores) -> np.ndarray:
        """For each video, whether some part applies to it."""
        nowhere = np.zeros(len(next(iter(applies.values()), ())), bool)
        return np.any([nowhere, *(applies[name] for names in self.parts.values() for name in names)], axis=0)

    def rescaled(self, metric: str, scores: np.ndarray | float) -> np.ndarray:
        """What a metric's scores count as."""
        low, high = self.ranges.get(metric, WHOLE_RANGE)
        floor = 0 if metric in self.credits else self.floor
        return floor + (1 - floor) * np.clip((np.asarray(scores) - low) / (high - low), 0, 1)

    def apply(self, scores: Scores, applies: Scores) -> OverallScores:
        """`scores` has NaN where a video has none. A metric counts only for the videos that it applies to."""
        has_overall = self.applies(applies)
        mapped = {name: np.where(applies[name], self.rescaled(name, scores[name]), 1) for name in self.metrics}
        credit = np.prod([np.ones(len(has_overall)), *(mapped[name] for name in self.credits)], axis=0)
        if self.is_empty:
            missing = np.full(len(has_overall), np.nan)
            return OverallScores(missing, has_overall, {}, credit, {}, np.full(len(has_overall), "", object))
        base, parts = self._base_score(mapped, applies)
        remaining, penalties = base, {}
        for name in self.credits:
            penalties[name] = remaining * (1 - mapped[name])
            remaining = remaining - penalties[name]
        costliest = self._costliest(base, mapped, applies)
        return OverallScores(credit * base, has_overall, parts, credit, penalties, costliest)

    def of_one(self, scores: Mapping[str, float | None]) -> OverallScores:
        """For a single video. `scores` has only the metrics that apply, with None for one that has no score."""
        arrays = {name: np.array([scores.get(name)], float) for name in self.metrics}
        return self.apply(arrays, {name: np.array([name in scores]) for name in self.metrics})

    def _base_score(self, mapped: Scores, applies: Scores) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """The mean of the parts that apply, and each part."""
        parts, part_applies = {}, []
        for part, names in self.parts.items():
            weights = np.array([self.weights.get(name, 1) * applies[name] for name in names], float)
            parts[part] = self._mean(np.array([mapped[name] for name in names]), weights)
            part_applies.append(weights.any(axis=0))
        return self._mean(np.array(list(parts.values())), np.array(part_applies, float)), parts

    def _mean(self, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The weighted mean of each column. It is NaN where nothing has weight."""
        values, total = np.where(weights > 0, values, 1), weights.sum(axis=0)
        total[total == 0] = np.nan
        if self.mean == "geometric":
            return np.where(total > 0, np.prod(values ** (weights / total), axis=0), np.nan)
        return (weights * values).sum(axis=0) / total

    def _costliest(self, base: np.ndarray, mapped: Scores, applies: Scores) -> np.ndarray:
        """Each metric leaves a share of the Overall that a perfect score would give. The smallest share cost most."""
        shares = []
        for name in self.metrics:
            share = mapped[name]
            if name not in self.credits:
                if_perfect, _ = self._base_score({**mapped, name: np.ones(len(base))}, applies)
                # Where another metric leaves nothing to gain, this one's own score speaks for it.
                share = np.divide(base, if_perfect, out=share.copy(), where=if_perfect > 0)
                share = np.where(np.isnan(base), mapped[name], share)
            shares.append(np.where(applies[name], np.nan_to_num(share, nan=-1).round(9), 2))
        return np.array(self.metrics, object)[np.argmin(shares, axis=0)]


DEFAULT_OVERALL = OverallRule(
    mean="geometric",
    parts={
        "quality": [
            "background_consistency",
            "color_temperature_constraint",
            "sharpness_energy_retention",
            "rollout_drift",
        ],
        "geometry": ["scene_rigidity"],
        "control": ["camera_following", "rotation_error", "translation_error", "action_accuracy"],
    },
    credits=["length_credit", "motion_credit", "prompt_credit", "scene_persistence"],
    # In a geometric mean, one measurement that went wrong would otherwise erase all the others.
    floor=0.3,
    # The first agrees best with human raters, and the second tells filmed footage from generated. The third is all
    # that looks at how a long video holds up, so it weighs as much as the rest of its part.
    weights={"background_consistency": 4, "sharpness_energy_retention": 3, "rollout_drift": 8},
    # Nearly all videos score above 0.9 on the first. The second leaves a fifth to a scene that is lost.
    ranges={"background_consistency": (0.88, 1), "scene_persistence": (-0.25, 1)},
)


def _rule_or_list(value: Any) -> OverallRule | list[str]:
    """Tries only the one that was meant, so that an error does not speak of both."""
    is_rule = isinstance(value, Mapping | OverallRule)
    return OverallRule.model_validate(value) if is_rule else _LIST.validate_python(value)


OverallSetting = Annotated[list[str] | OverallRule, BeforeValidator(_rule_or_list)]
"""A user's `overall`: metrics to average, or a rule written out."""


def chosen_rule(setting: OverallSetting | None, registry: Registry, place: str) -> OverallRule:
    """The rule that a user's `overall` stands for: the default, the plain mean of a list, or one written out."""
    if setting is None:
        return DEFAULT_OVERALL
    if isinstance(setting, OverallRule):
        rule = setting
    else:
        names = registry.resolve(setting, place)
        credits = [name for name in names if name not in GUARDS and registry.classes[name].credit]
        rule = OverallRule(parts={LISTED: [name for name in names if name not in credits]}, credits=credits)
    require_known(rule.metrics, registry.classes, f"{place}: unknown metric")
    for factor in rule.factors:
        if registry.classes[factor.metric].compares_sets:
            raise InputError(f"{place}: {factor.metric} compares sets and scores no video, so it cannot count in it")
        if factor.part is None and not registry.classes[factor.metric].credit:
            raise InputError(f"{place}: {factor.metric} is no credit; put it in a part")
        if factor.part is not None and factor.metric in GUARDS:
            raise InputError(f"{place}: {factor.metric} is a guard: it always runs, and is no part of `overall`")
    if list(rule.parts) != [LISTED]:
        require_known(rule.parts, DIMENSIONS, f"{place}: unknown part")
    if rule is setting and not any(rule.parts.values()):
        raise InputError(f"{place}: `parts` names no metric")
    return rule


def overall_rule(metrics: Sequence[Metric], rule: OverallRule = DEFAULT_OVERALL, stills: bool = False) -> OverallRule:
    """The rule with its guards, over those of `metrics` that it names. With `stills`, no credit depends on motion."""
    rule = rule.without(GUARDS).restricted_to([metric.id for metric in metrics])
    # That credit gives a still video nothing, as the guard does, and it also knows when a case asks for no motion.
    guards = [FIRST_FRAME] if "motion_credit" in rule.credits and not rule.is_listed else [STILL, FIRST_FRAME]
    guarded = rule.model_copy(update={"credits": [*guards, *rule.credits]})
    return guarded.restricted_to([metric.id for metric in metrics if not (stills and metric.credit == "motion")])
