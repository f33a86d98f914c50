"""The raters' results in the exports: as further tables, or as CSV."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import Literal

from worldatlas.site_builder.publish.display_table import DisplayCell, TableColumn
from worldatlas.site_builder.publish.exports.sheet import ExportOptions, Series, Sheet, table_title
from worldatlas.site_builder.publish.rater_tables import RaterColumn, rater_tables, vote_warnings
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.results.board import Table
from worldatlas.site_builder.results.raters import Estimate, RaterResults
from worldatlas.site_builder.results.spec import BenchmarkSpec


def rater_sheets(spec: BenchmarkSpec, tables: Mapping[str, Table], options: ExportOptions) -> Iterator[Sheet]:
    for name, table in tables.items():
        for found in rater_tables(Templates(spec, "en"), table.raters):
            yield Sheet(
                key=" ".join(chain([name], *options.filters, [found.key])),
                title=f"{table_title(spec, table, options)}. {found.title}",
                noun="Model",
                models=found.models,
                names=found.names,
                ranks=[],
                series=[_series(column, options.decimals) for column in found.columns],
                options=replace(options, metrics=(), intervals=True),  # no column is left out for want of room
                table_notes=[*(found.notes if options.notes else []), *found.warnings],
                row_notes={},
                of_raters=True,
            )


def _series(found: RaterColumn, decimals: int | None) -> Series:
    """`decimals` applies to estimates alone, so that counts stay whole numbers."""
    if decimals is None or not any(cell.interval for cell in found.cells):
        decimals = found.decimals
    direction: Literal["higher", "unknown"] = "higher" if found.higher_is_better else "unknown"
    column = TableColumn(
        found.title, "metric", found.title, found.title, scale="published", direction=direction, decimals=decimals
    )
    cells = [
        DisplayCell(column, value, "" if value is None else column.text(value), interval, None, True, False)
        for value, interval in found.cells
    ]
    return Series(column, cells)


def rater_fields(results: RaterResults, model: str) -> dict[str, object]:
    """A model's further columns in the leaderboard's CSV."""
    fields: dict[str, object] = {}
    for question, votes in results.votes.items():
        fields |= _figures(f"rating_{question}", votes.ratings.get(model))
        fields |= {f"wins_{question}_over_{loser}": votes.wins.get(model, {}).get(loser) for loser in votes.wins}
    for question, by_model in results.opinion_scores.items():
        fields |= _figures(f"mos_{question}", by_model.get(model))
    return fields


def _figures(name: str, estimate: Estimate | None) -> dict[str, object]:
    low, high = (estimate and estimate.interval) or (None, None)
    return {name: estimate and estimate.value, f"{name}_low": low, f"{name}_high": high}


def vote_records(tables: Mapping[str, Table]) -> Iterator[dict[str, object]]:
    """A row for each table, question and model."""
    for name, table in tables.items():
        for question, votes in table.raters.votes.items() if table.raters else ():
            for model, rating in votes.ratings.items():
                low, high = rating.interval or (None, None)
                record = {"model": model, "rating": rating.value, "low": low, "high": high}
                record |= {"suite": name, "question": question, "votes": rating.answers, "cases": rating.cases}
                yield record | {f"wins_over_{loser}": votes.wins[model].get(loser) for loser in votes.wins}


def all_vote_warnings(spec: BenchmarkSpec, tables: Mapping[str, Table]) -> list[str]:
    return [
        f"{name}, {question}: {warning}"
        for name, table in tables.items()
        for question, votes in (table.raters.votes.items() if table.raters else ())
        for warning in vote_warnings(Templates(spec, "en"), votes)
    ]
