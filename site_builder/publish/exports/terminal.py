"""The tables that a build ends with."""

import io
from collections.abc import Iterator, Mapping, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table as Grid
from rich.text import Text

from worldatlas.site_builder.publish.sheet import ExportOptions, Series, Sheet, in_blocks, one_line, sheets
from worldatlas.site_builder.results.board import Board, Table
from worldatlas.site_builder.results.spec import BenchmarkSpec

_WIDTH = 80
_LONGEST_NAME, _LONGEST_HEADING = 30, 16
_GAP = 2


def as_terminal_text(spec: BenchmarkSpec, boards: Mapping[str, Board]) -> str:
    """The current tables. Those of published figures alone are left to the site, unless there is no other."""
    current = {name: board.whole for name, board in boards.items() if board.is_current and board.whole.rows}
    shown = {name: table for name, table in current.items() if table.cases} or current
    text = io.StringIO()
    console = Console(file=text, width=_WIDTH, color_system=None, force_terminal=False, markup=False, emoji=False)
    if others := [name for name in boards if name not in shown and boards[name].whole.rows]:
        console.print(one_line(f"The site also has tables for {', '.join(others)}."))
    for part in _layout(sheets(spec, shown, ExportOptions())):
        console.print(part)
    if advice := _rescoring_advice(list(shown.values())):
        console.print(f"\n{advice}")
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def _cells(series: Series) -> list[str]:
    room_for_marks = max(len(cell.marks()) for cell in series.cells)
    return [cell.plain_text + cell.marks().ljust(room_for_marks) for cell in series.cells]


def _width(series: Series) -> int:
    words = [*one_line(series.column.short).split(), one_line(series.subheading())]
    return max(min(_LONGEST_HEADING, max(map(cell_len, words))), *map(cell_len, _cells(series)))


def _layout(suites: Sequence[Sheet]) -> Iterator[RenderableType]:
    """Every suite's ranking comes first, in one block. The metrics and the notes follow."""
    for sheet in suites:
        if of_overall := [series for series in sheet.series if not series.column.metric]:
            yield from ("", one_line(sheet.title), "", _grid(sheet, of_overall, sheet.ranks))
    for sheet in suites:
        yield from ("", one_line(f"{sheet.title}, by metric"))
        if metrics := [series for series in sheet.series if series.column.metric]:
            for block in in_blocks(metrics, lambda series: _GAP + _width(series), _WIDTH - _name_width(sheet)):
                yield from ("", _grid(sheet, block))
        yield from ("", one_line(" ".join([*sheet.notes(), *sheet.legend()])))
        for note, models in sheet.row_notes.items():
            yield Padding(one_line(f"{', '.join(sheet.names[model] for model in models)}: {note}"), (0, 0, 0, _GAP))


def _name_width(sheet: Sheet) -> int:
    return min(_LONGEST_NAME, max(cell_len(one_line(name)) for name in [sheet.noun, *sheet.names.values()]))


def _grid(sheet: Sheet, block: Sequence[Series], ranks: Sequence[str] = ()) -> Grid:
    """Where room is short the names are folded, so that no figure is cut."""
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, _GAP - 1))
    room, columns = _WIDTH - sum(_GAP + _width(series) for series in block), []
    if ranks:
        grid.add_column("Rank", no_wrap=True)
        columns.append(ranks)
        room -= _GAP + max(map(len, ["Rank", *ranks]))
    grid.add_column(sheet.noun, width=min(_name_width(sheet), room), overflow="fold")
    columns.append([one_line(name) for name in sheet.names.values()])
    for series in block:
        lines, width = [one_line(series.column.short), one_line(series.subheading())], _width(series)
        heading = "\n".join(filter(None, lines))
        grid.add_column(Text(heading, justify="right"), width=width, overflow="fold")
        columns.append([cell.rjust(width) for cell in _cells(series)])
    for cells in zip(*columns, strict=True):
        grid.add_row(*cells)
    return grid


def _rescoring_advice(tables: Sequence[Table]) -> str:
    waiting = [row for table in tables for row in table.rows if row.unranked and row.overall_cell.to_rescore]
    if not waiting:
        return ""
    metrics = dict.fromkeys(name for row in waiting for name in row.overall_cell.to_rescore)
    return (
        f"{len(waiting)} row(s) are unranked for want of scores. Rescore {', '.join(metrics)}. That needs the videos: "
        "run `worldatlas build` where outputs/ holds them."
    )
