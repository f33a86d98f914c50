"""The leaderboard's charts: which ones a table has, and every figure that they draw."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from worldatlas.metrics.surface.model import STILL
from worldatlas.site_builder.publish import formatting
from worldatlas.site_builder.publish.display_table import DisplayCell, DisplayRow, TableColumn, display_cell
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.results.board import Board
from worldatlas.site_builder.results.cells import mean_over, percent, percent_interval
from worldatlas.site_builder.results.intervals import intervals
from worldatlas.site_builder.results.scores import ModelScores, SuiteScores
from worldatlas.site_builder.results.spec import Column

_MOTION = "motion_magnitude"
_CONSISTENCY = ("quality", "geometry")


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
    by_model = {name: list(_points_in_time(model, metric, cases)) for name, model in scores.models.items()}
    return {name: points for name, points in by_model.items() if points}


def _points_in_time(model: ModelScores, metric: Column, cases: np.ndarray) -> Iterator[Point]:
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


def chart_menus(site: Templates, board: Board, columns: Sequence[TableColumn]) -> dict[str, dict[str, Any]]:
    """By the kind of chart, the figures that it can draw, each with its label and the titles of its axes."""
    t, plotted = site.t, _plotted(board, columns)
    menus: dict[str, dict[str, Any]] = {"compare": {}, "motion": {}, "time": {}}
    motion = t("chart.motion_score" if _has_motion(board) else "chart.changed_pixels")
    for column in plotted:
        menus["compare"][column.key] = _option(site, column)
        if board.scores.models and _is_consistency(column):
            menus["motion"][column.key] = _option(site, column) | {"across": motion}
    for metric in _timed(board):
        title, across = metric.title[site.language], t(f"chart.{metric.axes[metric.curve]}")
        menus["time"][metric.id] = {"label": title, "axis": t("chart.score", title=title), "across": across}
    return menus


def chart_data(
    board: Board, rows: Sequence[DisplayRow], cases: np.ndarray, columns: Sequence[TableColumn]
) -> dict[str, Any]:
    """The same in both languages."""
    return {
        "figures": {column.key: _points(rows, column) for column in _plotted(board, columns)},
        "motion": [motion for row in rows if (motion := _motion(board, row.result.model, cases))],
        "curves": {metric.id: _curves(board, rows, cases, metric) for metric in _timed(board)},
    }


def _plotted(board: Board, columns: Sequence[TableColumn]) -> list[TableColumn]:
    return [
        column for column in columns if any(display_cell(row, column).value is not None for row in board.whole.rows)
    ]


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


def _about(row: DisplayRow, cell: DisplayCell) -> dict[str, Any]:
    of_row = {"model": row.result.model, "unranked": row.result.unranked, "disqualified": row.disqualified}
    return of_row | {"status": cell.status, "verified": cell.verified}


def _points(rows: Sequence[DisplayRow], column: TableColumn) -> list[dict[str, Any]]:
    """The best first, and disqualified rows last. Overall keeps the table's order."""
    points = [
        _about(row, cell) | {"value": round(cell.value, 6), "text": cell.text, "interval": cell.interval}
        for row in rows
        if (cell := row.cells[column.key]).value is not None
    ]
    if column.kind == "overall" or column.direction == "unknown":
        return points
    sign = -1 if column.direction == "higher" else 1
    return sorted(points, key=lambda point: (point["disqualified"], sign * point["value"]))


def _has_motion(board: Board) -> bool:
    return any(_MOTION in row.cells and row.cells[_MOTION].scored for row in board.whole.rows)


def _motion(board: Board, name: str, cases: np.ndarray) -> dict[str, Any] | None:
    """Where motion is not measured, the still guard's share of changed pixels stands in, as every video has it."""
    model = board.scores.models.get(name)
    if model is None:
        return None
    values = model.scores[_MOTION] if _has_motion(board) else model.raws[STILL]
    mean = mean_over(model, values, cases[model.case_of])
    return None if mean is None else {"model": name, "value": percent(mean), "text": formatting.figure(percent(mean))}


def _timed(board: Board) -> list[Column]:
    names = [name for name in board.whole.columns if has_curves(board.scores, name) and _spans_time(board, name)]
    return [board.spec.column(name) for name in names]


def _spans_time(board: Board, metric_id: str) -> bool:
    """Where each model has figures for one moment only, a chart against time would be a column of dots."""
    for model in board.scores.models.values():
        seconds = np.concatenate([np.empty(0), *(curve[0] for curve in model.over_time.get(metric_id, {}).values())])
        if len(seconds) and seconds.max() >= 2 * max(seconds.min(), 1):
            return True
    return False


def _curves(board: Board, rows: Sequence[DisplayRow], cases: np.ndarray, metric: Column) -> list[dict[str, Any]]:
    by_model = over_time(board.scores, metric, cases)
    return [
        _about(row, row.cells[metric.id]) | {"points": [_with_text(point) for point in by_model[row.result.model]]}
        for row in rows
        if by_model.get(row.result.model)
    ]


def _with_text(point: Point) -> dict[str, Any]:
    """One case has no interval. Drawn from 0 to 100, it would grey the whole chart."""
    text = formatting.figure(point.value)
    if point.cases == 1:
        return point._asdict() | {"interval": None, "text": text}
    return point._asdict() | {"text": f"{text} ({formatting.interval(point.interval)})"}
