"""Each model's score against time, for the metrics whose curve runs along seconds."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from worldatlas.site_builder.results.cells import percent, percent_interval
from worldatlas.site_builder.results.intervals import intervals
from worldatlas.site_builder.results.scores import ModelScores, SuiteScores
from worldatlas.site_builder.results.spec import Column


class Point(NamedTuple):
    second: float
    value: float
    interval: tuple[float, float]
    cases: int
    """Those that have a figure at this time. Shorter videos drop out."""


def has_curves(scores: SuiteScores, metric_id: str) -> bool:
    """A plugin's curve may be in any unit, and only a score, from 0 to 1, can be given an interval."""
    curves = [curve for model in scores.models.values() for curve in model.over_time.get(metric_id, {}).values()]
    values = np.concatenate([np.empty(0), *(curve[1] for curve in curves)])
    return bool(len(values) and values.min() >= 0 and values.max() <= 1)


def over_time(scores: SuiteScores, metric: Column, cases: np.ndarray) -> dict[str, list[Point]]:
    by_model = {name: list(_points(model, metric, cases)) for name, model in scores.models.items()}
    return {name: points for name, points in by_model.items() if points}


def _points(model: ModelScores, metric: Column, cases: np.ndarray) -> Iterator[Point]:
    """One for each span of time. Figures are averaged within a video, and then within a case."""
    by_slot = model.over_time.get(metric.id, {})
    curves = {slot: curve for slot, curve in by_slot.items() if cases[model.case_of[slot]]}
    if not curves:
        return
    seconds, values = np.hstack(list(curves.values()))
    slots = np.repeat(list(curves), [curve.shape[1] for curve in curves.values()])
    numbers = _span_numbers(seconds, metric.axes[metric.curve])
    for number in np.unique(numbers):
        within = numbers == number
        counts = np.bincount(slots[within], minlength=len(model.case_of))
        totals = np.bincount(slots[within], values[within], minlength=len(model.case_of))
        by_case = model.by_case(totals / np.maximum(counts, 1), counts > 0)
        known = by_case[np.isfinite(by_case)]
        second = round(float(seconds[within].mean()), 2)
        yield Point(second, percent(known.mean()), percent_interval(intervals(known)), len(known))


def _span_numbers(seconds: np.ndarray, axis: str) -> np.ndarray:
    """The spans are fixed, so that no model's curve depends on another's.

    Time into a video goes by whole seconds. Returns are few and scattered, so time away goes by 2-4, 4-8, 8-16 s.
    """
    if axis == "seconds_away":
        return np.floor(np.log2(np.maximum(seconds, 1)))
    return np.floor(seconds)
