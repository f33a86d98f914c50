"""The columns of the display table: Overall, what it is made of, and the metrics. A table's slices share them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from worldatlas.metrics.surface.model import LISTED
from worldatlas.site_builder.publish import formatting
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.results.board import Table, TableRow
from worldatlas.site_builder.results.cells import Cell
from worldatlas.site_builder.results.scores import OVERALL
from worldatlas.site_builder.results.spec import Column

# More than this do not fit a laptop's screen, so the table opens on its summary.
_MOST_AT_ONCE = 10
_MOST_DECIMALS = 6
_ARROWS = {"higher": "↑", "lower": "↓", "unknown": ""}


@dataclass(frozen=True)
class TableColumn:
    key: str
    kind: Literal["overall", "part", "penalty", "metric"]
    title: str
    short: str
    group: str = ""
    """The heading that it stands under: "parts", or a dimension."""
    caption: str = ""
    metric: Column | None = None
    scale: Literal["score", "raw", "published"] = "score"
    """A score from 0 to 100, one of our metrics in its own unit, or another metric's figures as published."""
    unit: str = ""
    direction: Literal["higher", "lower", "unknown"] = "higher"
    decimals: int = formatting.DECIMALS
    in_summary: bool = True
    counts_in_overall: bool = False

    @property
    def arrow(self) -> str:
        return _ARROWS[self.direction]

    @property
    def part(self) -> str:
        return self.key.removeprefix("part-")

    def cell(self, row: TableRow) -> Cell:
        """Overall's own cell gives the status of what it is made of."""
        return row.cells[self.key] if self.metric else row.overall_cell

    def value(self, row: TableRow) -> float | None:
        overall = row.overall_cell
        if self.kind == "part":
            return overall.parts.get(self.part)
        if self.kind == "penalty":
            return overall.points_lost
        return self.cell(row).raw if self.scale == "raw" else self.cell(row).value

    def interval(self, row: TableRow) -> tuple[float, float] | None:
        if self.kind in ("part", "penalty"):
            return None
        return self.cell(row).raw_interval if self.scale == "raw" else self.cell(row).interval

    def text(self, value: float) -> str:
        return formatting.figure(value, self.decimals)


def table_columns(site: Templates, table: Table) -> list[TableColumn]:
    # A table of summaries alone drops the columns that nobody published.
    names = [name for name in table.columns if table.cases or any(row.cells[name].summary for row in table.rows)]
    of_overall = _overall_columns(site, table)
    metrics = [_metric_column(site, table, site.spec.column(name)) for name in names]
    if not of_overall or len(of_overall) + len(metrics) <= _MOST_AT_ONCE:
        return [*of_overall, *metrics]
    in_summary = _summary_metrics(table)
    return [*of_overall, *(replace(column, in_summary=column.key in in_summary) for column in metrics)]


def column_sets(columns: Sequence[TableColumn]) -> dict[str, list[str]]:
    """The metrics that a reader can choose to see beside Overall and its parts. A table opens on "summary" or "all"."""
    metrics = [column for column in columns if column.metric]
    summary = [column.key for column in metrics if column.in_summary]
    by_dimension = {column.group: [other.key for other in metrics if other.group == column.group] for column in metrics}
    sets = {"summary": summary} if len(summary) < len(metrics) else {}
    return sets | (by_dimension if len(by_dimension) > 1 else {}) | {"all": [column.key for column in metrics]}


def part_key(part: str) -> str:
    return f"part-{part}"


def part_title(site: Templates, part: str) -> str:
    return site.t("board.listed_mean" if part == LISTED else f"dimension.{part}")


def _summary_metrics(table: Table) -> set[str]:
    """Those of a listed Overall, and those without which a row that has figures would look empty."""
    listed = {factor.metric for factor in table.overall_rule.members(LISTED)}
    needed = set()
    for row in table.rows:
        filled = {name for name, cell in row.cells.items() if cell.status != "missing"}
        if not (row.overall_cell.parts or filled & listed):
            needed |= filled
    return listed | needed


def _overall_columns(site: Templates, table: Table) -> list[TableColumn]:
    t, cells = site.t, [row.overall_cell for row in table.rows]
    if all(cell.value is None for cell in cells):
        return []
    caption = t("board.interval") if any(cell.interval for cell in cells) else ""
    columns = [TableColumn(OVERALL, "overall", t("board.overall"), t("board.overall"), caption=caption)]
    has_penalties = any(cell.lost for cell in cells)
    for part in table.overall_rule.part_names:
        # Where nothing is lost, the mean of a list is Overall itself.
        if any(part in cell.parts for cell in cells) and (part != LISTED or has_penalties):
            title = part_title(site, part)
            columns.append(TableColumn(part_key(part), "part", title, title, "parts"))
    if has_penalties:
        title = t("board.penalty")
        columns.append(TableColumn("points-lost", "penalty", title, title, "parts", direction="lower"))
    return columns


def _metric_column(site: Templates, table: Table, metric: Column) -> TableColumn:
    has_overall = table.cases or any(row.overall is not None for row in table.rows)
    if has_overall and metric.id in table.overall_metrics:
        role = "board.in_overall"
    elif metric.diagnostic:
        role = "metric.diagnostic"
    else:
        role = "board.not_in_overall" if has_overall else "board.definition"
    title, short = metric.title[site.language], metric.short[site.language]
    caption = site.t(role) if metric.measured else ""
    column = TableColumn(metric.id, "metric", title, short, metric.dimension, caption, metric)
    column = replace(column, counts_in_overall=metric.id in table.overall_metrics)
    in_its_unit = replace(column, unit=metric.unit_label[site.language] or metric.unit, direction=metric.direction)
    cells = [row.cells[metric.id] for row in table.rows]
    if metric.dimension == "other":
        printed = [cell.summary.decimals for cell in cells if cell.summary and cell.value is not None]
        return replace(in_its_unit, scale="published", decimals=min(max(printed, default=0), _MOST_DECIMALS))
    raws = [cell.raw for cell in cells if cell.raw is not None]
    if metric.compares_sets and any(raws):  # its scale is the network's, so the largest figure gets four digits
        decimals = 3 - math.floor(math.log10(max(map(abs, raws))))
        return replace(in_its_unit, scale="raw", decimals=min(max(decimals, 1), _MOST_DECIMALS))
    if raws:
        return replace(in_its_unit, scale="raw", decimals=formatting.raw_decimals(raws))
    return column
