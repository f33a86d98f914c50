"""The display table with a caption and notes, in plain text, for Markdown, LaTeX and the terminal to set."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from worldatlas.metrics.surface.model import LISTED
from worldatlas.site_builder.publish import formatting
from worldatlas.site_builder.publish.display_table import (
    DisplayCell,
    DisplayRow,
    TableColumn,
    display_rows,
    sources,
    table_columns,
)
from worldatlas.site_builder.publish.formatting import with_and
from worldatlas.site_builder.publish.overall_text import overall_note
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.resources import catalogue
from worldatlas.site_builder.results.board import Choice, Table
from worldatlas.site_builder.results.cells import MARKS
from worldatlas.site_builder.results.spec import BenchmarkSpec


@dataclass(frozen=True)
class ExportOptions:
    filters: tuple[Choice, ...] = ()
    """The filters that the tables were made with, which their titles name."""
    metrics: tuple[str, ...] | None = None
    """By default all, or in LaTeX as many as fit."""
    parts: bool = True
    decimals: int | None = None
    intervals: bool = False
    rank: bool = True
    overall: bool = True
    notes: bool = True
    only_raters: bool = False

    def key(self, table: str) -> str:
        """The table's name and the filters, by their ids."""
        return " ".join(chain([table], *self.filters))

    @property
    def filter_text(self) -> str:
        return " and ".join(f"{tag} = {value}" for tag, value in self.filters)


class Series(NamedTuple):
    """A column with its cells."""

    column: TableColumn
    cells: list[DisplayCell]

    def subheading(self) -> str:
        column = self.column
        unit = column.metric.unit if column.metric else ""
        if column.kind == "part" and column.part != LISTED:
            unit = "part"
        elif unit and column.scale == "score":
            unit = "score"  # under a bare "PSNR", it would be taken for decibels
        bracketed = f"({unit})" if unit and unit not in column.short.split() else ""
        return f"{bracketed} {column.arrow if column.scale != 'score' else ''}".strip()


@dataclass
class Sheet:
    key: str
    title: str
    names: dict[str, str]
    """By model, in the order of the rows."""
    series: list[Series]
    table_notes: list[str]
    options: ExportOptions
    noun: str = "Model"
    ranks: Sequence[str] = ()
    """Empty where no row has one."""
    row_notes: dict[str, list[str]] = field(default_factory=dict)
    """Each with the models that it is about."""
    warnings: Sequence[str] = ()
    """Why a figure is absent, or is not what the notes say. They are given even without the notes."""
    of_raters: bool = False

    @property
    def cells(self) -> list[DisplayCell]:
        return [cell for series in self.series for cell in series.cells]

    def interval(self, cell: DisplayCell) -> str:
        if not (cell.interval and self.options.intervals):
            return ""
        return f"[{formatting.interval(cell.interval, cell.column.decimals, ', ')}]"

    def notes(self, with_verified: bool = False) -> list[str]:
        """The notes that hold whichever rows are shown. The raters' tables need none on scales or provenance."""
        if self.of_raters:
            return [*(self.table_notes if self.options.notes else []), *self.warnings]
        notes = [*self._reading_notes(), *self.table_notes] if self.options.notes else []
        if self.options.notes and not with_verified and any(cell.status == "verified" for cell in self.cells):
            notes.append("Unmarked figures rest on current evidence for every case.")
        return notes

    def legend(self, with_verified: bool = False) -> dict[str, list[str]]:
        """What each mark means, with the models whose rows have it. It is given even without the other notes."""
        words = catalogue("en")
        cells = [pair for series in self.series for pair in zip(self.names, series.cells, strict=True)]
        marked = [(model, marks) for model, cell in cells if (marks := cell.marks(with_verified))]
        bare = [model for model, cell in cells if cell.is_bare_score]
        legend = {"A figure in round brackets was published only as a score from 0 to 100.": bare}
        for status, mark in MARKS.items():
            meaning = f"{mark} {words[f'status.{status}'].lower()}: {words[f'status.{status}_text']}."
            legend[meaning] = [model for model, marks in marked if mark in marks]
        return {meaning: models for meaning, models in legend.items() if models}

    def _reading_notes(self) -> list[str]:
        own_scale = [series.column.short for series in self.series if series.column.scale != "score"]
        undirected = [series.column.short for series in self.series if not series.column.arrow]
        notes = ["Scores run from 0 to 100, and higher is better."] if len(own_scale) < len(self.series) else []
        if own_scale:
            notes.append(f"In their own units, with any arrow pointing the better way: {with_and(own_scale)}.")
        for series in self.series:
            if sizes := sorted({cell.result.set_sizes for cell in series.cells if cell.result.set_sizes}):
                videos, real = (" or ".join(map(str, sorted({*counts}))) for counts in zip(*sizes, strict=True))
                notes.append(f"{series.column.short} compares {videos} videos of each model with {real} real ones.")
        if undirected:
            notes.append(catalogue("en")["board.undirected"].format(metrics=with_and(undirected)))
        if any(map(self.interval, self.cells)):
            notes.append("Square brackets hold 95% intervals over cases.")
        if any("(" in rank for rank in self.ranks):
            notes.append("Beside a rank by Overall is the range that noise allows.")
        return notes


@lru_cache(maxsize=8192)
def one_line(text: str) -> str:
    return "".join(character for character in " ".join(text.split()) if character.isprintable())


def in_blocks(series: Sequence[Series], width: Callable[[Series], float], room: float) -> list[list[Series]]:
    """The columns in the fewest blocks that each fit the room, spread as evenly as that allows."""

    def filled_to(limit: float) -> list[list[Series]]:
        blocks: list[list[Series]] = [[]]
        for column in series:
            if blocks[-1] and sum(widths[id(other)] for other in (*blocks[-1], column)) > limit:
                blocks.append([])
            blocks[-1].append(column)
        return blocks

    widths = {id(column): width(column) for column in series}
    fewest = len(filled_to(room))
    tighter = (filled_to(room * percent / 100) for percent in range(50, 101, 5))
    return next(blocks for blocks in tighter if len(blocks) == fewest)


def sheets(spec: BenchmarkSpec, tables: Mapping[str, Table], options: ExportOptions) -> list[Sheet]:
    site = Templates(spec, "en")
    return [sheet_of(site, name, table, table_columns(site, table), options) for name, table in tables.items()]


def sheet_of(site: Templates, name: str, table: Table, columns: Sequence[TableColumn], options: ExportOptions) -> Sheet:
    """`columns` are in English. The sheet has the metrics that `table` holds, and Overall as the options ask."""
    spec, controls = site.spec, site.spec.suite(table.suite).settings.controls
    wanted = {"overall": options.overall, "part": options.parts, "penalty": options.parts}
    chosen = [column for column in columns if wanted.get(column.kind, column.key in table.columns)]
    if options.decimals is not None:
        chosen = [replace(column, decimals=options.decimals) for column in chosen]
    rows = display_rows(site, table, chosen)
    series = [Series(column, [row.cells[column.key] for row in rows]) for column in chosen]
    unfilled = [column.key for column, cells in series if not any(cell.text for cell in cells)]
    empty = unfilled if options.metrics is None else []
    notes = ["The rows are synthetic controls with known faults, not models."] if controls else []
    if options.overall:
        notes.append(overall_note(spec, table))
    if options.overall and table.overall_left_out:
        notes.append(f"Left out of Overall, as no row has it: {_short_titles(spec, table.overall_left_out)}.")
    if table.earlier_revisions:
        notes.append(site.t("board.earlier_revisions", metrics=_short_titles(spec, table.earlier_revisions)))
    unmentioned = [name for name in empty if not (options.overall and name in table.overall_left_out)]
    if unmentioned and table.cases:
        notes.append(f"No row has a figure for {_short_titles(spec, unmentioned)}.")
    if options.filters and any(summary.suite == table.suite for summary in spec.summaries):
        notes.append(site.t("board.history_not_filtered"))
    is_ranked = options.rank and any(row.rank for row in table.rows)
    return Sheet(
        key=options.key(name),
        title=table_title(spec, table, options),
        noun="Control" if controls else "Model",
        names={row.result.model: row.name for row in rows},
        ranks=[_rank(row) for row in rows] if is_ranked else [],
        series=[found for found in series if found.column.key not in empty],
        options=options,
        table_notes=notes,
        row_notes=_row_notes(rows, why_unranked=bool(table.cases)) if options.notes else {},
    )


def _rank(row: DisplayRow) -> str:
    return f"{row.result.rank} ({row.rank_range})" if row.rank_range else str(row.result.rank or formatting.NOTHING)


def table_title(spec: BenchmarkSpec, table: Table, options: ExportOptions) -> str:
    suite = spec.suite(table.suite)
    name = suite.settings.title["en"] or ("" if suite.name == "default" else suite.name)
    cases = f"{table.cases:,} {'case' if table.cases == 1 else 'cases'}" if table.cases else "published figures"
    if options.filters:
        cases += f" with {options.filter_text}"
    details = filter(None, [name, table.version and f"version {table.version}", cases])
    return f"{spec.title['en']}: {', '.join(details)}"


def _short_titles(spec: BenchmarkSpec, metrics: Sequence[str]) -> str:
    return with_and([spec.column(name).short["en"] for name in metrics])


def _row_notes(rows: Sequence[DisplayRow], why_unranked: bool) -> dict[str, list[str]]:
    """Rows of which the same is said share a note."""
    models_by_note = defaultdict(list)
    for row in rows:
        notes = [note for kind, of_kind in row.notes.items() if why_unranked or kind != "rank" for note in of_kind]
        for note in filter(None, [" ".join(notes), " ".join(_source_notes(row))]):
            models_by_note[note].append(row.result.model)
    return models_by_note


def _source_notes(row: DisplayRow) -> Iterator[str]:
    """Where the row's historical figures were published, and when."""
    titles_by_source = defaultdict(list)
    for cell in (cell for cell in row.cells.values() if cell.status == "historical"):
        for source, date in sources(cell.result):
            titles_by_source[source, date].append(cell.column.short)
    for (source, date), titles in titles_by_source.items():
        which = f" of {with_and(titles)}" if len(titles_by_source) > 1 else ""
        yield f"Source{which}: {source or 'not given'} ({date or 'no date'})."
