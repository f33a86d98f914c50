"""Exports for programs and spreadsheets: CSV and JSON."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import orjson
from pydantic_core import to_json

from worldatlas.metrics.surface.model import LISTED
from worldatlas.site_builder.benchmark.tables import csv_text
from worldatlas.site_builder.publish.display_table import sources
from worldatlas.site_builder.publish.exports.document import Document, RowTexts, TableText
from worldatlas.site_builder.publish.row_notes import row_notes
from worldatlas.site_builder.publish.sheet import ExportOptions
from worldatlas.site_builder.results.board import Table, TableRow
from worldatlas.site_builder.results.raters import Estimate, RaterResults
from worldatlas.site_builder.results.scores import OVERALL
from worldatlas.site_builder.results.spec import BenchmarkSpec

CsvRow = dict[str, object]
UTF8_MARK = "\ufeff"
"""A byte-order mark tells Excel that a file is UTF-8."""
_LINES = "\0"
"""Marks where a block of lines belongs in a JSON text, which cannot otherwise hold this character."""


def as_json(tables: Mapping[str, Table], options: ExportOptions) -> str:
    if options.only_raters:
        content = {"suites": {name: table.raters.model_dump() for name, table in tables.items() if table.raters}}
    else:
        content = _json_file({name: table.model_dump() for name, table in tables.items()}, options)
    return to_json(_rounded(content, options.decimals), indent=1).decode()


def _json_file(suites: dict[str, Any], options: ExportOptions) -> dict[str, Any]:
    """In the form of data/leaderboard.json."""
    filters = {"filter": dict(options.filters)} if options.filters else {}
    return {"format": 2, **filters, "suites": suites}


def json_document(name: str, table: Table, options: ExportOptions) -> Document:
    """Whatever is about one model is on one line, which a page can leave out."""
    blocks = [_json_lines({row.model: row.model_dump_json() for row in table.rows}, sortable=True)]

    def set_aside(by_model: Mapping[str, Any]) -> orjson.Fragment:
        members = {model: f"{to_json(model).decode()}: {to_json(value).decode()}" for model, value in by_model.items()}
        blocks.append(_json_lines(members, sortable=False))
        return orjson.Fragment(f"{{{_LINES}}}")

    fields = table.model_copy(update={"rows": []}).model_dump()
    fields["rows"] = orjson.Fragment(f"[{_LINES}]")
    if raters := fields.get("raters"):
        for votes in raters["votes"].values():
            votes["ratings"], votes["wins"] = set_aside(votes["ratings"]), set_aside(votes["wins"])
        raters["opinion_scores"] = {question: set_aside(of) for question, of in raters["opinion_scores"].items()}
    outline = orjson.dumps(_json_file({name: fields}, options), option=orjson.OPT_INDENT_2).decode()
    *openings, closing = outline.split(_LINES)
    pairs: Iterator[Sequence[str | TableText]] = zip(openings, blocks, strict=True)
    return [*chain.from_iterable(pairs), f"{closing}\n"]


def _json_lines(by_model: dict[str, str], sortable: bool) -> TableText:
    return TableText(list(by_model), [RowTexts(by_model, between=",\n", before="\n")], sortable)


def csv_document(spec: BenchmarkSpec, tables: Mapping[str, Table], options: ExportOptions) -> Document:
    if options.only_raters:
        return [*_csv_lines([list(_vote_records(tables))], options.decimals)]
    rows = [(name, table, row) for name, table in tables.items() for row in table.rows]
    scores = [_scores(name, row) for name, _, row in rows]
    explanations = [_explanation(spec, table, row, options) for _, table, row in rows]
    of_raters = [_rater_fields(table.raters, row.model) if table.raters else {} for _, table, row in rows]
    of_sources = [_sources(row) for _, _, row in rows]
    lines = iter(_csv_lines([scores, explanations, of_raters, of_sources], options.decimals))
    document: Document = [UTF8_MARK + next(lines)]
    for table in tables.values():
        by_model = {row.model: next(lines) for row in table.rows}
        document.append(TableText(list(by_model), [RowTexts(by_model, between="", after="")]))
    return document


def _csv_lines(groups: Sequence[list[CsvRow]], decimals: int | None) -> list[str]:
    """The header, and a line for each row. Each group has a record for every row, and its columns stay together."""
    columns = [
        [name, *(record.get(name) for record in records)]
        for records in _rounded(groups, decimals)
        for name in dict.fromkeys(chain.from_iterable(records))
    ]
    return [csv_text([cells]) for cells in zip(*columns, strict=True)] or ["\n"]


def frame_as_csv(frame: Any) -> str:
    with_blanks = frame.astype(object).where(frame.notna(), None)
    return csv_text([frame.columns, *with_blanks.itertuples(index=False, name=None)])


def _scores(suite: str, row: TableRow) -> CsvRow:
    best, worst = row.rank_range or (None, None)
    record: CsvRow = {"suite": suite, "model": row.model, "rank": row.rank, "best_rank": best, "worst_rank": worst}
    record["self_reported"] = row.self_reported
    for name, cell in [(OVERALL, row.overall_cell), *row.cells.items()]:
        low, high = cell.interval or (None, None)
        record |= {name: cell.value, f"{name}_status": cell.status, f"{name}_low": low, f"{name}_high": high}
    return record


def _explanation(spec: BenchmarkSpec, table: Table, row: TableRow, options: ExportOptions) -> CsvRow:
    """The figures in customary units, and how Overall and the rank came about."""
    record: CsvRow = {}
    for name, cell in row.cells.items():
        column = spec.column(name)
        if column.dimension == "other":
            record |= {f"{name}_unit": column.unit, f"{name}_direction": column.direction}
        elif column.unit:
            low, high = cell.raw_interval or (None, None)
            record |= {f"{name}_raw": cell.raw, f"{name}_raw_low": low, f"{name}_raw_high": high}
    overall = row.overall_cell
    parts = [part for part in table.overall_rule.parts if options.parts and part != LISTED]
    record |= {f"overall_part_{part}": overall.parts.get(part) for part in parts}
    record["overall_before_losses"] = overall.how_well
    record["overall_lost"] = overall.points_lost
    record |= {"model_name": row.name, "suite_version": table.version, "case_count": table.cases}
    if options.filters:
        record["filter"] = options.filter_text
    record |= {"why_unranked": row.unranked, "to_rescore": " ".join(overall.to_rescore)}
    return record | {"notes": " ".join(row_notes(row, spec, "en", why_unranked=bool(table.cases)))}


def _sources(row: TableRow) -> CsvRow:
    """The source and date of each historical figure. An Overall can have several, listed in the same order."""
    record: CsvRow = {}
    for name, cell in [(OVERALL, row.overall_cell), *row.cells.items()]:
        if cell.status == "historical" and (cited := sources(cell)):
            record[f"{name}_source"], record[f"{name}_date"] = ("; ".join(words) for words in zip(*cited, strict=True))
    return record


def _rater_fields(results: RaterResults, model: str) -> CsvRow:
    """A model's further columns in the leaderboard's CSV."""
    fields: CsvRow = {}
    for question, votes in results.votes.items():
        fields |= _figures(f"rating_{question}", votes.ratings.get(model))
        fields |= {f"wins_{question}_over_{loser}": votes.wins.get(model, {}).get(loser) for loser in votes.wins}
    for question, by_model in results.opinion_scores.items():
        fields |= _figures(f"mos_{question}", by_model.get(model))
    return fields


def _figures(name: str, estimate: Estimate | None) -> CsvRow:
    low, high = (estimate and estimate.interval) or (None, None)
    return {name: estimate and estimate.value, f"{name}_low": low, f"{name}_high": high}


def _vote_records(tables: Mapping[str, Table]) -> Iterator[CsvRow]:
    """A row for each table, question and model."""
    for name, table in tables.items():
        for question, votes in table.raters.votes.items() if table.raters else ():
            for model, rating in votes.ratings.items():
                low, high = rating.interval or (None, None)
                record = {"model": model, "rating": rating.value, "low": low, "high": high}
                record |= {"suite": name, "question": question, "votes": rating.answers, "cases": rating.cases}
                yield record | {f"wins_over_{loser}": votes.wins[model].get(loser) for loser in votes.wins}


def _rounded(value: Any, decimals: int | None) -> Any:
    if decimals is None:
        return value
    if isinstance(value, dict):
        return {key: item if key == "overall_rule" else _rounded(item, decimals) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(item, decimals) for item in value]
    return round(value, decimals) if isinstance(value, float) else value
