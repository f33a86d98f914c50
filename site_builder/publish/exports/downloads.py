"""What a table's download buttons give: the exports of each choice of columns that a reader can make."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from worldatlas.site_builder.publish.display_table import DisplayRow, display_rows
from worldatlas.site_builder.publish.exports.document import Document
from worldatlas.site_builder.publish.exports.latex import latex_document
from worldatlas.site_builder.publish.exports.markdown import markdown_document
from worldatlas.site_builder.publish.exports.raters import rater_sheets
from worldatlas.site_builder.publish.exports.records import csv_document, json_document
from worldatlas.site_builder.publish.exports.sheet import ExportOptions, sheet_of
from worldatlas.site_builder.publish.table_columns import TableColumn, column_sets
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.results.board import Table, TableRow
from worldatlas.site_builder.results.cells import Cell
from worldatlas.site_builder.results.overall_cell import OverallCell
from worldatlas.site_builder.results.slices import Choice

FORMATS = {"csv": "CSV", "json": "JSON", "md": "Markdown", "tex": "LaTeX"}
"""By suffix."""


def downloads(
    site: Templates,
    name: str,
    table: Table,
    columns: Sequence[TableColumn],
    rows: Sequence[DisplayRow],
    choice: Choice | None,
) -> dict[str, Any]:
    """`verified` is for "Verified only". It is None where that switch hides whole rows, and no single figure."""
    options = ExportOptions(filters=(choice,) if choice else (), keep_raters=True)
    documents = {"every": _documents(site, name, table, columns, rows, options), "verified": None}
    if any(cell.text and not cell.verified for row in rows if row.verified for cell in row.cells.values()):
        table = table.model_copy(update={"rows": [_verified_figures(row) for row in table.rows]})
        documents["verified"] = _documents(site, name, table, columns, display_rows(site, table, columns), options)
    return documents


def _documents(
    site: Templates,
    name: str,
    table: Table,
    columns: Sequence[TableColumn],
    rows: Sequence[DisplayRow],
    options: ExportOptions,
) -> dict[str, dict[str, Document]]:
    """By the set of columns and the file's suffix."""
    documents, of_raters = {}, list(rater_sheets(site.spec, {name: table}, options))
    for key, metrics in column_sets(columns).items():
        chosen = replace(options, metrics=tuple(metrics))
        sheets = [sheet_of(site, name, table, columns, rows, chosen), *of_raters]
        documents[key] = {
            "csv": csv_document(site.spec, name, table, chosen),
            "json": json_document(name, table, chosen),
            "md": markdown_document(sheets),
            "tex": latex_document(sheets),
        }
    return documents


def _verified_figures(row: TableRow) -> TableRow:
    """Any other cell keeps its status, which says why it is blank."""
    kept = {"status", "scored", "expected", "self_reported", "why", "to_rescore"}
    cells = {name: cell if cell.complete else Cell(**cell.model_dump(include=kept)) for name, cell in row.cells.items()}
    if row.overall_cell.complete:
        return row.model_copy(update={"cells": cells})
    overall = OverallCell(**row.overall_cell.model_dump(include=kept))
    return row.model_copy(update={"cells": cells, "overall": None, "overall_cell": overall})
