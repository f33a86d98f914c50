"""A table as readers see it. The leaderboard, its charts, the terminal, Markdown and LaTeX all show these cells."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from worldatlas.site_builder.publish import formatting
from worldatlas.site_builder.publish.row_notes import flags, notes_by_kind
from worldatlas.site_builder.publish.table_columns import TableColumn
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.results.board import Table, TableRow
from worldatlas.site_builder.results.cells import MARKS, Status


@dataclass
class DisplayCell:
    column: TableColumn
    value: float | None
    """On the column's scale. Sorting and charts go by it."""
    text: str
    interval: tuple[float, float] | None
    status: Status | None
    """None for a figure that rests on raters, and not on evidence."""
    complete: bool
    self_reported: bool
    set_sizes: tuple[int, int] | None = None
    small_print: str = ""
    heat: float = 0
    """From 0 for its column's worst figure to 1 for the best."""
    best: bool = False

    @property
    def verified(self) -> bool:
        return self.complete and not self.self_reported

    @property
    def is_bare_score(self) -> bool:
        """A published score from 0 to 100, in a column that has a unit."""
        return self.value is None and bool(self.text)

    @property
    def mark(self) -> str:
        """A penalty gets no tick, which readers would take to mean a good result."""
        is_ticked_penalty = self.column.kind == "penalty" and self.status == "verified"
        return MARKS[self.status] if self.status and not is_ticked_penalty else ""


@dataclass
class DisplayRow:
    result: TableRow
    name: str
    cells: dict[str, DisplayCell]
    """By the column's key."""
    rank_range: str
    flags: list[str]
    notes: dict[str, list[str]]

    @property
    def verified(self) -> bool:
        """Whether it stays when the reader asks for verified figures only."""
        of_metrics = (cell for cell in self.cells.values() if cell.column.metric)
        return not self.result.self_reported and any(cell.verified for cell in of_metrics)

    @property
    def disqualified(self) -> bool:
        """Still or copied videos top many a column, and win nothing by it."""
        return self.result.unranked in ("zeroed", "copy")


def row_names(site: Templates, table: Table) -> dict[str, str]:
    """By model. Where two cards give one name, the ids tell the rows apart."""
    names = {row.model: site.model_name(row.model) for row in table.rows}
    uses = Counter(names.values())
    return {model: name if uses[name] == 1 or name == model else f"{name} ({model})" for model, name in names.items()}


def display_rows(site: Templates, table: Table, columns: Sequence[TableColumn]) -> list[DisplayRow]:
    names = row_names(site, table)
    rows = [
        DisplayRow(
            result=row,
            name=names[row.model],
            cells={column.key: _cell(site, row, column) for column in columns},
            rank_range=formatting.rank_range(row.rank_range),
            flags=flags(site, row),
            notes=notes_by_kind(site, row),
        )
        for row in table.rows
    ]
    rivals = [row for row in rows if not row.disqualified]
    for column in columns:
        if column.kind != "penalty" and column.direction != "unknown":
            _emphasise([row.cells[column.key] for row in rivals], column)
    return rows


def _cell(site: Templates, row: TableRow, column: TableColumn) -> DisplayCell:
    cell, value = column.cell(row), column.value(row)
    shown = DisplayCell(
        column=column,
        value=value,
        text="" if value is None else column.text(value),
        interval=column.interval(row),
        status=cell.status,
        complete=cell.complete,
        self_reported=cell.self_reported,
        set_sizes=cell.set_sizes,
    )
    if column.kind == "overall" and cell.interval:
        shown.small_print = formatting.interval(cell.interval, decimals=1)
    elif column.scale == "raw" and value is None and cell.value is not None:
        # A published score cannot be turned back into its unit, and must not pass for it.
        shown.text, shown.small_print = formatting.figure(cell.value), site.t("board.as_score")
    elif value is None:
        shown.status = "missing"
    return shown


def _emphasise(cells: Sequence[DisplayCell], column: TableColumn) -> None:
    """Shades the figures that rest on complete evidence, or failing those the published ones, and marks the best.

    Figures are compared as they are printed, and only complete evidence can be the best.
    """
    filled = [cell for cell in cells if cell.value is not None]
    comparable = [cell for cell in filled if cell.complete] or [cell for cell in filled if cell.status == "historical"]
    sign = -1 if column.direction == "lower" else 1
    values = [sign * float(cell.text) for cell in comparable]
    if len(set(values)) < 2:
        return
    in_order, best = sorted(values), max(values)
    for cell, value in zip(comparable, values, strict=True):
        cell.heat = round(bisect_left(in_order, value) / bisect_left(in_order, best), 2)
        cell.best = value == best and cell.complete
