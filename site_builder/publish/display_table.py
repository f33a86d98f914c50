"""A table as readers see it. The leaderboard, its charts, the terminal, Markdown and LaTeX all show these cells.

Its columns are Overall, what that is made of, and the metrics.
"""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from worldatlas.metrics.surface.model import LISTED
from worldatlas.site_builder.publish import formatting
from worldatlas.site_builder.publish.row_notes import flags, notes_by_kind
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.results.board import Board, Choice, Table, TableRow
from worldatlas.site_builder.results.cells import MARKS, Cell, OverallCell
from worldatlas.site_builder.results.scores import OVERALL
from worldatlas.site_builder.results.spec import Column

# More than this do not fit a laptop's screen, so the table opens on its summary.
_MOST_AT_ONCE = 10
_MOST_DECIMALS = 6
_ARROWS = {"higher": "↑", "lower": "↓", "unknown": ""}
_NO_EVIDENCE = Cell()
Interval = tuple[float, float]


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

    def text(self, value: float) -> str:
        return formatting.figure(value, self.decimals)


def table_columns(site: Templates, table: Table) -> list[TableColumn]:
    # A table of summaries alone drops the columns that nobody published.
    names = [name for name in table.columns if table.cases or any(row.cells[name].summary for row in table.rows)]
    of_overall = _overall_columns(site, table)
    is_too_wide = of_overall and len(of_overall) + len(names) > _MOST_AT_ONCE
    in_summary = _summary_metrics(table) if is_too_wide else set(names)
    return [*of_overall, *(_metric_column(site, table, site.spec.column(name), name in in_summary) for name in names)]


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
    """The metrics that the summary view keeps: those of a listed Overall, and any that are all that a row has."""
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
    for part in table.overall_rule.parts:
        # Where nothing is lost, the mean of a list is Overall itself.
        if any(part in cell.parts for cell in cells) and (part != LISTED or has_penalties):
            title = part_title(site, part)
            columns.append(TableColumn(part_key(part), "part", title, title, "parts"))
    if has_penalties:
        title = t("board.penalty")
        columns.append(TableColumn("points-lost", "penalty", title, title, "parts", direction="lower"))
    return columns


def _metric_column(site: Templates, table: Table, metric: Column, in_summary: bool) -> TableColumn:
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
    column = replace(column, in_summary=in_summary, counts_in_overall=metric.id in table.overall_metrics)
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
        are_small = all(abs(raw) < 1 for raw in raws)  # such as LPIPS, which gets one digit more
        return replace(in_its_unit, scale="raw", decimals=formatting.DECIMALS + are_small)
    return column


class DisplayCell:
    """A figure on its column's scale. `result` is the cell that it comes from; the raters' figures have a blank one."""

    heat: float = 0
    """From 0 for its column's worst figure to 1 for the best."""
    best = False

    def __init__(
        self, column: TableColumn, value: float | None, interval: Interval | None = None, result: Cell = _NO_EVIDENCE
    ) -> None:
        self.column, self.value, self.interval, self.result = column, value, interval, result
        self.text = "" if value is None else column.text(value)
        # A published score cannot be turned back into its unit, and must not pass for it.
        self.is_bare_score = column.scale == "raw" and value is None and result.value is not None
        if self.is_bare_score:
            self.text = formatting.figure(result.value or 0)
        self.status = result.status if self.text else "missing"
        self.verified = result.complete and not result.self_reported

    @property
    def mark(self) -> str:
        """A penalty gets no tick, which readers would take to mean a good result."""
        return "" if self.column.kind == "penalty" and self.status == "verified" else MARKS[self.status]

    def marks(self, with_verified: bool = False) -> str:
        """In plain text, where no tooltip can say that a partial or outdated figure is self-reported too."""
        if self.status == "missing" or not self.mark or (self.status == "verified" and not with_verified):
            return ""
        is_also_reported = self.result.self_reported and self.status != "self_reported"
        return MARKS[self.status] + (MARKS["self_reported"] if is_also_reported else "")

    @property
    def plain_text(self) -> str:
        return f"({self.text})" if self.is_bare_score else self.text or formatting.NOTHING


def display_cell(row: TableRow, column: TableColumn) -> DisplayCell:
    """Overall's own cell gives the status of what it is made of."""
    overall = row.overall_cell
    if column.kind in ("part", "penalty"):
        value = overall.parts.get(column.part) if column.kind == "part" else overall.points_lost
        return DisplayCell(column, value, None, overall)
    cell = row.cells[column.key] if column.metric else overall
    if column.scale == "raw":
        return DisplayCell(column, cell.raw, cell.raw_interval, cell)
    return DisplayCell(column, cell.value, cell.interval, cell)


def sources(cell: Cell) -> list[tuple[str, str]]:
    """The source and date of each published figure that a cell rests on, or is compared with."""
    if isinstance(cell, OverallCell):
        return cell.sources
    return [(cell.summary.source, cell.summary.date)] if cell.summary else []


class DisplayRow:
    def __init__(self, site: Templates, result: TableRow, name: str, columns: Sequence[TableColumn]) -> None:
        self.result, self.name = result, name
        self.cells = {column.key: display_cell(result, column) for column in columns}
        self.rank_range = formatting.rank_range(result.rank_range)
        self.flags, self.notes = flags(site, result), notes_by_kind(site, result)

    @property
    def verified(self) -> bool:
        """Whether it stays when the reader asks for verified figures only."""
        of_metrics = (cell for cell in self.cells.values() if cell.column.metric)
        return not self.result.self_reported and any(cell.verified for cell in of_metrics)

    @property
    def disqualified(self) -> bool:
        """Still or copied videos often have a column's best figure, so their rows are never shaded or bold."""
        return self.result.unranked in ("zeroed", "copy")


def row_names(site: Templates, models: Iterable[str]) -> dict[str, str]:
    """By model. Where two cards give one name, the ids tell the rows apart."""
    names = {model: site.model_name(model) for model in models}
    uses = Counter(names.values())
    return {model: name if uses[name] == 1 or name == model else f"{name} ({model})" for model, name in names.items()}


def display_rows(site: Templates, table: Table, columns: Sequence[TableColumn]) -> list[DisplayRow]:
    names = row_names(site, (row.model for row in table.rows))
    rows = [DisplayRow(site, row, names[row.model], columns) for row in table.rows]
    rivals = [row for row in rows if not row.disqualified]
    for column in columns:
        if column.kind != "penalty" and column.direction != "unknown":
            _emphasise([row.cells[column.key] for row in rivals], column)
    return rows


class DisplayTable:
    """A board's table in one language, or the slice of it that `choice` names."""

    def __init__(self, site: Templates, board: Board, choice: Choice | None = None) -> None:
        self.site, self.board, self.choice = site, board, choice
        self.table = board.slices[choice] if choice else board.whole
        self.columns = table_columns(site, board.whole)  # a slice keeps the whole table's units and decimals
        self.rows = display_rows(site, self.table, self.columns)

    @property
    def is_too_close(self) -> bool:
        """Whether every ranked row could stand anywhere, as it always can on a handful of cases."""
        ranges = [row.rank_range for row in self.table.rows if row.rank_range]
        return len(ranges) > 1 and all((low, high) == (1, len(ranges)) for low, high in ranges)


def _emphasise(cells: Sequence[DisplayCell], column: TableColumn) -> None:
    """Shades the figures that rest on complete evidence, or failing those the published ones, and marks the best.

    Figures are compared as they are printed, and only complete evidence can be the best.
    """
    filled = [cell for cell in cells if cell.value is not None]
    comparable = [cell for cell in filled if cell.result.complete]
    comparable = comparable or [cell for cell in filled if cell.status == "historical"]
    sign = -1 if column.direction == "lower" else 1
    values = [sign * float(cell.text) for cell in comparable]
    if len(set(values)) < 2:
        return
    in_order, best = sorted(values), max(values)
    for cell, value in zip(comparable, values, strict=True):
        cell.heat = round(bisect_left(in_order, value) / bisect_left(in_order, best), 2)
        cell.best = value == best and cell.result.complete
