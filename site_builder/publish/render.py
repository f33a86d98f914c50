"""Templates, and the parts of pages that show numbers, which an audit renders again.

Users' text appears only inside raw HTML blocks, escaped and on one line, where Markdown leaves it alone.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import groupby
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from worldatlas.site_builder.benchmark.config import Card
from worldatlas.site_builder.publish.exports import rank_text
from worldatlas.site_builder.publish.tooltips import CellView, view
from worldatlas.site_builder.resources import PACKAGE
from worldatlas.site_builder.results.board import Board, Table, TableRow
from worldatlas.site_builder.results.cells import MARKS
from worldatlas.site_builder.results.slices import Choice
from worldatlas.site_builder.results.spec import BenchmarkSpec, Column, Suite
from worldatlas.site_builder.wording import catalogue

_LEADERS = 5


def _as_text(value: Any) -> Any:
    if isinstance(value, str) and not isinstance(value, Markup) and not value.isprintable():
        return Markup(str(escape(value)).translate({10: "&#10;", 13: None, 9: "&#9;"}))
    return value


class _Unindented(FileSystemLoader):
    """Templates are indented for their readers. Markdown would take that for code, and pages would grow."""

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, Callable[[], bool]]:
        source, path, is_current = super().get_source(environment, template)
        return re.sub(r"(?m)^ +", "", source) if template.endswith(".html") else source, path, is_current


@cache
def _environment() -> Environment:
    loader = _Unindented(PACKAGE / "templates")
    return Environment(
        loader=loader,
        autoescape=True,
        finalize=_as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def explorer_link(**state: str) -> str:
    return "explore.html#" + urlencode({name: value for name, value in state.items() if value})


class Renderer:
    def __init__(self, spec: BenchmarkSpec, language: str) -> None:
        self.spec, self.language = spec, language
        self._columns = {column.id: column for column in spec.columns}

    def t(self, key: str, **values: Any) -> str:
        return catalogue(self.language)[key].format(**values)

    def render(self, template: str, **values: Any) -> Markup:
        shared = {"t": self.t, "language": self.language, "spec": self.spec, "columns": self._columns}
        return Markup(_environment().get_template(template).render(explorer_link=explorer_link, **shared, **values))

    def suite_title(self, suite: Suite) -> str:
        return suite.settings.title[self.language] or (
            self.t("board.all_cases") if suite.name == "default" else suite.name
        )

    def boards(self, boards: Mapping[str, Board]) -> list[Markup]:
        return [self._board(board, number) for number, board in enumerate(boards.values())]

    def _board(self, board: Board, number: int) -> Markup:
        suite, table = board.scores.suite, board.whole
        columns = self._shown_columns(suite, table)
        groups = [(name, len(list(group))) for name, group in groupby(column.dimension for column in columns)]
        listed = [
            self.t("separator").join(self._columns[name].title[self.language] for name in names)
            for names in (table.overall_metrics, table.overall_left_out)
        ]
        return self.render(
            "board.html",
            suite=suite,
            number=number,
            title=self.suite_title(suite),
            table=table,
            shown=columns,
            groups=groups,
            included=listed[0],
            left_out=listed[1],
            filters=board.filters,
            noun="control" if suite.settings.controls else "model",
            body=self.table_body(board, number, table),
        )

    def table_body(self, board: Board, number: int, table: Table, choice: Choice | None = None) -> Markup:
        suite = board.scores.suite
        columns = self._shown_columns(suite, table)
        where = {"suite": suite.name} | ({choice.tag: choice.value} if choice else {})
        grid = [[self._cell(row, column, where) for column in (None, *columns)] for row in table.rows]
        for cells in zip(*grid, strict=True):
            _shade(cells)
        rows = [
            {
                "row": row,
                "cells": cells,
                "rank": rank_text(row),
                "rank_note": self._rank_note(row),
                "notes": self._notes(row),
                "link": explorer_link(view="model", suite=suite.name, model=row.model)
                if row.model in suite.models
                else "",
                "verified": any(cell.cell.complete for cell in cells) and not row.self_reported,
            }
            for row, cells in zip(table.rows, grid, strict=True)
        ]
        return self.render("rows.html", rows=rows, suite=suite, number=number)

    def _rank_note(self, row: TableRow) -> str:
        if not row.rank_range:
            return self.t(f"rank.{row.unranked}")
        low, high = row.rank_range
        return self.t(
            "rank.exact" if low == high else "rank.range",
            rank=row.rank,
            low=low,
            high=high,
            cases=row.overall_cell.expected,
        )

    def _notes(self, row: TableRow) -> str:
        notes = [
            self.spec.cards.get(row.model, Card()).organisation,
            self.t("status.self_reported") * row.self_reported,
        ]
        notes += [self.t(f"rank.short_{row.unranked}")] if row.unranked in ("partial", "zeroed") else []
        return " · ".join(filter(None, notes))

    def _shown_columns(self, suite: Suite, table: Table) -> list[Column]:
        """A table of summaries alone drops the columns that nobody published; its header names them."""
        kept = (name for name in table.columns if suite.cases or any(row.cells[name].summary for row in table.rows))
        return [self._columns[name] for name in kept]

    def _cell(self, row: TableRow, column: Column | None, where: dict[str, str]) -> CellView:
        cell = row.cells[column.id] if column else row.overall_cell
        shown = view(cell, column, self.t, self.language)
        has_rows = cell.scored or set(cell.gaps) - {"no_video", "unscored"}
        if has_rows:
            link = explorer_link(view="cell", model=row.model, metric=shown.metric, **where)
            shown.links.insert(0, (self.t("tip.open_evidence"), link))
        if has_rows and column and (path := self.spec.evidence_file(where["suite"], row.model, column.id)):
            shown.links.append(("JSONL", f"../{quote(path)}"))
        return shown

    def legend(self) -> Markup:
        return self.render("legend.html", marks=MARKS)

    def citation(self, digest: str) -> Markup:
        return self.render("citation.html", digest=digest)

    def overview(self, boards: Mapping[str, Board], digest: str) -> Markup:
        models = [model for board in boards.values() if board.is_current for model in board.scores.models.values()]
        cells = [cell for board in boards.values() for row in board.whole.rows for cell in row.cells.values()]
        figures = {
            "videos": sum(int(model.present.sum()) for model in models),
            "metrics": sum(bool(column.signature) for column in self.spec.scored_columns),
            "verified": sum(cell.complete and not cell.self_reported for cell in cells),
            "historical": sum(cell.status == "historical" for cell in cells),
        }
        leaders = [
            {
                "suite": board.scores.suite,
                "title": self.suite_title(board.scores.suite),
                "rows": [(rank_text(row), row) for row in board.whole.rows[:_LEADERS]],
                "more": len(board.whole.rows),
            }
            for board in boards.values()
        ]
        return self.render("overview.html", figures=figures, leaders=leaders, citation=self.citation(digest))


def _shade(cells: Sequence[CellView]) -> None:
    """Within a column, among the values that rest on complete evidence; summaries are shaded only among themselves."""
    comparable = [shown for shown in cells if shown.cell.complete] or [
        shown for shown in cells if shown.cell.status == "historical"
    ]
    values = sorted(round(shown.cell.value or 0, 2) for shown in comparable)
    if values and values[0] < values[-1]:
        for shown in comparable:
            value = round(shown.cell.value or 0, 2)
            shown.heat = round(bisect_left(values, value) / bisect_left(values, values[-1]), 2)
            shown.best = value == values[-1] and shown.cell.complete
