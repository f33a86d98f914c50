"""The leaderboard as CSV, JSON, Markdown and LaTeX: for `export`, the site's files and its download buttons."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from worldatlas.site_builder.publish.display_table import DisplayTable, column_sets
from worldatlas.site_builder.publish.exports.document import Document, as_text
from worldatlas.site_builder.publish.exports.latex import latex_document
from worldatlas.site_builder.publish.exports.markdown import markdown_document
from worldatlas.site_builder.publish.exports.records import as_json, csv_document, json_document
from worldatlas.site_builder.publish.rater_tables import RaterTables
from worldatlas.site_builder.publish.sheet import ExportOptions, Sheet, sheet_of, sheets, table_title
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.results.board import Table, TableRow
from worldatlas.site_builder.results.cells import Cell, OverallCell
from worldatlas.site_builder.results.spec import BenchmarkSpec

FORMATS = {"csv": "CSV", "json": "JSON", "md": "Markdown", "tex": "LaTeX"}
"""By suffix."""


def export_text(suffix: str, spec: BenchmarkSpec, tables: Mapping[str, Table], options: ExportOptions) -> str:
    if options.metrics is not None:
        tables = {name: _narrowed(table, options.metrics, with_raters=False) for name, table in tables.items()}
    if suffix == "json":
        return as_json(tables, options)
    if suffix == "csv":
        return as_text(csv_document(spec, tables, options))
    of_scores = [] if options.only_raters else sheets(spec, tables, options)
    all_sheets = [*of_scores, *_rater_sheets(spec, tables, options)]
    return as_text(latex_document(all_sheets) if suffix == "tex" else markdown_document(all_sheets))


def exports(spec: BenchmarkSpec, tables: Mapping[str, Table]) -> dict[str, str]:
    """The files that a site offers beside leaderboard.json, by suffix."""
    return {suffix: export_text(suffix, spec, tables, ExportOptions()) for suffix in ("csv", "md", "tex")}


def downloads(shown: DisplayTable) -> dict[str, Any]:
    """What a table's buttons give, for each choice of columns that a reader can make. `shown` is in English.

    `verified` is for "Verified only". It is None where that switch hides whole rows, and no single figure.
    """
    site, name, table, columns = shown.site, shown.board.name, shown.table, shown.columns
    options = ExportOptions(filters=(shown.choice,) if shown.choice else ())
    of_raters = list(_rater_sheets(site.spec, {name: table}, options))

    def documents(table: Table) -> dict[str, dict[str, Document]]:
        by_column_set = {}
        for key, metrics in column_sets(columns).items():
            chosen, narrowed = replace(options, metrics=tuple(metrics)), _narrowed(table, metrics, with_raters=True)
            all_sheets = [sheet_of(site, name, narrowed, columns, chosen), *of_raters]
            by_column_set[key] = {
                "csv": csv_document(site.spec, {name: narrowed}, chosen),
                "json": json_document(name, narrowed, chosen),
                "md": markdown_document(all_sheets),
                "tex": latex_document(all_sheets),
            }
        return by_column_set

    kept = [row for row in shown.rows if row.verified]
    if not any(cell.text and not cell.verified for row in kept for cell in row.cells.values()):
        return {"every": documents(table), "verified": None}
    blanked = table.model_copy(update={"rows": [_verified_figures(row) for row in table.rows]})
    return {"every": documents(table), "verified": documents(blanked)}


def _rater_sheets(spec: BenchmarkSpec, tables: Mapping[str, Table], options: ExportOptions) -> Iterator[Sheet]:
    """In an export, each says which table of scores it belongs to."""
    for name, table in tables.items():
        key, title = options.key(name), table_title(spec, table, options)
        for sheet in RaterTables(Templates(spec, "en"), table, options):
            yield replace(sheet, key=f"{key} {sheet.key}", title=f"{title}. {sheet.title}")


def _verified_figures(row: TableRow) -> TableRow:
    """The row with its incomplete figures blanked. Their cells keep a status, which says why they are blank."""
    kept = {"status", "scored", "expected", "self_reported", "why", "to_rescore"}
    cells = {name: cell if cell.complete else Cell(**cell.model_dump(include=kept)) for name, cell in row.cells.items()}
    if row.overall_cell.complete:
        return row.model_copy(update={"cells": cells})
    overall = OverallCell(**row.overall_cell.model_dump(include=kept))
    return row.model_copy(update={"cells": cells, "overall": None, "overall_cell": overall})


def _narrowed(table: Table, metrics: Sequence[str], with_raters: bool) -> Table:
    """The table with only these metrics, in this order."""
    columns, raters = [name for name in metrics if name in table.columns], table.raters if with_raters else None
    rows = [row.model_copy(update={"cells": {name: row.cells[name] for name in columns}}) for row in table.rows]
    return table.model_copy(update={"columns": columns, "rows": rows, "raters": raters})
