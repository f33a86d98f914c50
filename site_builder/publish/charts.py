"""The leaderboard's charts: which ones a table has, and every figure that they draw."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from worldatlas.metrics.surface.model import STILL
from worldatlas.site_builder.publish import formatting
from worldatlas.site_builder.publish.display_table import DisplayCell, DisplayRow, DisplayTable, TableColumn
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.results.board import Board
from worldatlas.site_builder.results.cells import mean_over, percent, percent_interval
from worldatlas.site_builder.results.intervals import intervals
from worldatlas.site_builder.results.scores import ModelScores, SuiteScores
from worldatlas.site_builder.results.spec import Column

_MOTION = "motion_magnitude"
_CONSISTENCY = ("quality", "geometry")


class Charts:
    """A board's charts. Its slices have the same ones as its whole table."""

    def __init__(self, board: Board) -> None:
        self._scores, table = board.scores, board.whole
        self._timed = [board.spec.column(name) for name in table.columns if has_curves(board.scores, name)]
        self._has_motion = any(_MOTION in row.cells and row.cells[_MOTION].scored for row in table.rows)

    def menus(self, shown: DisplayTable) -> dict[str, dict[str, Any]]:
        """By the kind of chart, the figures that it can draw, each with its label and the titles of its axes."""
        site, t = shown.site, shown.site.t
        menus: dict[str, dict[str, Any]] = {"compare": {}, "motion": {}, "time": {}}
        motion = t("chart.motion_score" if self._has_motion else "chart.changed_pixels")
        for column in (column for column in shown.columns if _points(shown.rows, column)):
            menus["compare"][column.key] = _option(site, column)
            if self._scores.models and _is_consistency(column):
                menus["motion"][column.key] = _option(site, column) | {"across": motion}
        for metric in self._timed:
            title, across = metric.title[site.language], t(f"chart.{metric.axes[metric.curve]}")
            menus["time"][metric.id] = {"label": title, "axis": t("chart.score", title=title), "across": across}
        return menus

    def data(self, shown: DisplayTable, cases: np.ndarray) -> dict[str, Any]:
        """The same in both languages."""
        rows = [row for row in shown.rows if row.result.model in self._scores.models]
        return {
            "figures": {column.key: _points(shown.rows, column) for column in shown.columns},
            "motion": [motion for row in rows if (motion := self._motion(row.result.model, cases))],
            "curves": {metric.id: self._curves(rows, metric, cases) for metric in self._timed},
        }

    def _curves(self, rows: Sequence[DisplayRow], metric: Column, cases: np.ndarray) -> list[dict[str, Any]]:
        curves = [(row, list(over_time(self._scores.models[row.result.model], metric, cases))) for row in rows]
        return [_provenance(row, row.cells[metric.id]) | {"points": points} for row, points in curves if points]

    def _motion(self, name: str, cases: np.ndarray) -> dict[str, Any] | None:
        """Where motion is not measured, the still guard's share of changed pixels stands in, as every video has it."""
        model = self._scores.models[name]
        values = model.scores[_MOTION] if self._has_motion else model.raws[STILL]
        if (mean := mean_over(model, values, cases[model.case_of])) is None:
            return None
        return {"model": name, "value": percent(mean), "text": formatting.figure(percent(mean))}


def has_curves(scores: SuiteScores, metric_id: str) -> bool:
    """Whether a metric can be drawn against time."""
    by_model = (model.over_time.get(metric_id, {}).values() for model in scores.models.values())
    joined = [np.hstack(list(curves)) for curves in by_model if any(curve.size for curve in curves)]
    # A plugin's curve may be in any unit, and only a score, from 0 to 1, can be given an interval.
    are_scores = all(values.min() >= 0 and values.max() <= 1 for _, values in joined)
    # Where each model has figures for one moment only, the chart would be a column of dots.
    return are_scores and any(seconds.max() >= 2 * max(seconds.min(), 1) for seconds, _ in joined)


def over_time(model: ModelScores, metric: Column, cases: np.ndarray) -> Iterator[dict[str, Any]]:
    """A point for each span. Figures are averaged within a video, then within a case. Short videos drop out."""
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
        second, value = round(float(seconds[within].mean()), 2), percent(known.mean())
        # One case has no interval. Drawn from 0 to 100, it would grey the whole chart.
        interval = percent_interval(intervals(known)) if len(known) > 1 else None
        text = formatting.figure(value) + (f" ({formatting.interval(interval)})" if interval else "")
        yield {"second": second, "value": value, "interval": interval, "cases": len(known), "text": text}


def _span_numbers(seconds: np.ndarray, axis: str) -> np.ndarray:
    """The spans are fixed, so that no model's curve depends on another's.

    Time into a video goes by whole seconds. Returns are few and scattered, so time away goes by 2-4, 4-8, 8-16 s.
    """
    if axis == "seconds_away":
        return np.floor(np.log2(np.maximum(seconds, 1)))
    return np.floor(seconds)


def _option(site: Templates, column: TableColumn) -> dict[str, str]:
    if column.scale != "score":
        title = site.t("tip.in_unit", value=column.title, unit=column.unit) if column.unit else column.title
        label = f"{title} {column.arrow}".strip()
        return {"label": label, "axis": label}
    axis = column.title if column.kind == "penalty" else site.t("chart.score", title=column.title)
    return {"label": column.title, "axis": axis}


def _is_consistency(column: TableColumn) -> bool:
    if column.metric:
        return column.metric.measured and column.metric.dimension in _CONSISTENCY and not column.metric.unit
    return column.part in _CONSISTENCY


def _provenance(row: DisplayRow, cell: DisplayCell) -> dict[str, Any]:
    of_row = {"model": row.result.model, "unranked": row.result.unranked, "disqualified": row.disqualified}
    return of_row | {"status": cell.status, "verified": cell.verified}


def _points(rows: Sequence[DisplayRow], column: TableColumn) -> list[dict[str, Any]]:
    """The best first, and disqualified rows last. Overall keeps the table's order."""
    points = [
        _provenance(row, cell) | {"value": round(cell.value, 6), "text": cell.text, "interval": cell.interval}
        for row in rows
        if (cell := row.cells[column.key]).value is not None
    ]
    if column.kind == "overall" or column.direction == "unknown":
        return points
    sign = -1 if column.direction == "higher" else 1
    return sorted(points, key=lambda point: (point["disqualified"], sign * point["value"]))
