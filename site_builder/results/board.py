"""A suite's table: its rows and their ranks, on all its cases and on each slice of them."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from itertools import compress, product
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from worldatlas.metrics.files import validate
from worldatlas.metrics.surface.evidence import short_digest
from worldatlas.metrics.surface.model import OverallRule, builtin
from worldatlas.site_builder.benchmark.summaries import Summary
from worldatlas.site_builder.results.cells import (
    Cell,
    OverallCell,
    add_interval,
    aggregated,
    beside_summaries,
    distance_cell,
    from_evidence,
    overall_from_evidence,
    use_summaries,
    without_a_figure,
)
from worldatlas.site_builder.results.intervals import cell_interval, permutation_test
from worldatlas.site_builder.results.raters import RaterResults, SuiteRaters
from worldatlas.site_builder.results.remarks import Remarks, remarks_by_model
from worldatlas.site_builder.results.scores import OVERALL, SuiteScores
from worldatlas.site_builder.results.spec import AGGREGATES_FILE, SPEC_FILE, BenchmarkSpec, Column, Suite, real_set_file

# Every slice is ranked at build time, so a tag that is nearly an id is not offered.
MOST_VALUES = 40

Summaries = Mapping[tuple[str, str], list[Summary]]
"""By model and metric."""


class Choice(NamedTuple):
    """What a reader can filter a table to: one value of one tag."""

    tag: str
    value: str


def slices(suite: Suite, counted: np.ndarray) -> dict[Choice, np.ndarray]:
    """For each choice, which of the counted cases it holds."""
    members: dict[Choice, np.ndarray] = {}
    for tag in suite.filters if suite.models else ():
        column = suite.tag_values(tag)
        values = set(column[counted])
        if 1 < len(values) <= MOST_VALUES:
            members |= {Choice(tag, value): (column == value) & counted for value in sorted(values - {""})}
    return members


class TableRow(BaseModel):
    model: str
    name: str
    """As readers see it."""
    rank: int | None = None
    rank_range: tuple[int, int] | None = None
    unranked: str | None = None
    """Why: Overall's status, or rescore, zeroed or copy."""
    self_reported: bool
    overall: float | None
    overall_cell: OverallCell
    remarks: Remarks
    cells: dict[str, Cell]
    leads: dict[str, int] = Field({}, exclude=True)
    """Against each other ranked model: 1 ahead, -1 behind, 0 within noise."""


class Table(BaseModel):
    suite: str
    version: str | None
    cases: int
    cases_digest: str
    """Of the cases' ids, prompts and files. With the version's name, it says what was ranked."""
    columns: list[str]
    overall_rule: OverallRule
    overall_metrics: list[str]
    """Those of the rule that have a column."""
    overall_left_out: list[str]
    earlier_revisions: list[str] = []
    """The metrics of Overall on whose earlier revision the ranks rest."""
    rows: list[TableRow]
    raters: RaterResults | None = Field(None, exclude_if=lambda results: results is None)


class Board:
    """Makes the table of a suite, or of one of its versions, for all its cases and for each slice of them."""

    def __init__(self, spec: BenchmarkSpec, scores: SuiteScores, version: str | None = None) -> None:
        suite, settings = scores.suite, scores.suite.settings
        self.spec, self.scores = spec, scores
        self.version = version or settings.current_version
        self.is_current = self.version == settings.current_version
        self.name = suite.name if self.is_current else f"{suite.name}@{self.version}"
        self.cases = suite.in_version(self.version)
        summaries: dict[tuple[str, str], list[Summary]] = defaultdict(list)
        for summary in spec.summaries:
            if summary.suite == suite.name and self.is_current:
                summaries[summary.model, summary.metric].append(summary)
        published = {metric for _, metric in summaries}
        shown = [column for column in spec.columns if column.id in published or self._is_measured(column)]
        self._columns = [column for column in shown if column.dimension != "guard"]
        self._raters = SuiteRaters(spec, scores)
        self.whole = self._table(self.cases, summaries, {})

    def _is_measured(self, column: Column) -> bool:
        if not column.measured:
            return False
        if not self.scores.models:
            return bool(self.scores.applicable[column.id][self.cases].any()) and not column.least_duration
        return any(model.case_scores(column.id)[1][self.cases].any() for model in self.scores.models.values())

    @cached_property
    def slices(self) -> dict[Choice, Table]:
        return {choice: self.sliced(cases) for choice, cases in slices(self.scores.suite, self.cases).items()}

    def sliced(self, cases: np.ndarray) -> Table:
        """Summaries cannot be sliced, and a slice ranks no row that the whole table does not."""
        return self._table(cases, {}, {row.model: row.unranked for row in self.whole.rows})

    def _table(self, cases: np.ndarray, summaries: Summaries, unranked: Mapping[str, str | None]) -> Table:
        scores = self.scores
        remarks = remarks_by_model(scores, cases)
        models = sorted({*scores.models, *(model for model, _ in summaries)})
        rows = [self._row(model, cases, summaries, remarks.get(model, Remarks())) for model in models]
        self._rank(_rankable_rows(rows, scores, unranked), cases)
        for row in (row for row in rows if row.rank or row.overall_cell.complete):
            add_interval(row.overall_cell, scores.models[row.model], OVERALL, cases)
        rest_on = {name for row in rows if row.rank for name in scores.suite.earlier.get(row.model, ())}
        return Table(
            suite=scores.suite.name,
            version=self.version or None,
            cases=int(cases.sum()),
            cases_digest=self._digest(cases),
            columns=[column.id for column in self._columns],
            overall_rule=scores.rule,
            overall_metrics=[name for name in scores.rule.metrics if name not in scores.guards],
            overall_left_out=scores.left_out,
            earlier_revisions=[name for name in scores.rule.metrics if name in rest_on],
            rows=sorted(rows, key=lambda row: _place(row, self.spec)),
            raters=self._raters.results(cases),
        )

    def _digest(self, cases: np.ndarray) -> str:
        suite = self.scores.suite
        asked = compress(suite.prompt_digests.items(), cases)
        return short_digest(
            repr([(sample_id, prompt, suite.file_digests.get(sample_id)) for sample_id, prompt in asked])
        )

    def _row(self, model: str, cases: np.ndarray, summaries: Summaries, remarks: Remarks) -> TableRow:
        cells = {
            column.id: beside_summaries(self._cell(model, column, cases), column, summaries.get((model, column.id), ()))
            for column in self._columns
        }
        measured = self.scores.models.get(model)
        if measured:
            overall = overall_from_evidence(self.scores, model, cases)
        else:
            overall = OverallCell(expected=int((cases & self.scores.has_overall).sum()), why="no_evidence")
        use_summaries(overall, self.scores, cells)
        return TableRow(
            model=model,
            name=self.spec.display_name(model),
            self_reported=bool(measured and measured.reported[cases[measured.case_of]].any()),
            overall=overall.value,
            overall_cell=overall,
            remarks=remarks,
            cells=cells,
        )

    def _cell(self, name: str, column: Column, cases: np.ndarray) -> Cell:
        model = self.scores.models.get(name)
        if not (model and column.measured):
            return Cell(expected=int((cases & self.scores.applicable.get(column.id, True)).sum()))
        cell = from_evidence(self.scores, name, column.id, cases)
        scored = cases & np.isfinite(model.case_scores(column.id)[0])
        if column.own_aggregate and cell.scored:
            return self._own_cell(cell, name, column, cases, scored)
        if cell.complete:
            add_interval(cell, model, column.id, cases)
        if column.unit and cell.scored:
            raws = model.by_case(model.raws[column.id], model.applies[column.id])[scored]
            cell.raw = round(float(raws.mean()), 6)
            lowest = 0 if raws.min() >= 0 else -np.inf
            if cell.complete and (interval := cell_interval(raws, lowest, np.inf)):
                cell.raw_interval = round(interval[0], 6), round(interval[1], 6)
        return cell

    def _own_cell(self, cell: Cell, name: str, column: Column, cases: np.ndarray, scored: np.ndarray) -> Cell:
        """The cell of a metric with its own aggregate. Without a plugin's code, the site's published cell stands."""
        metric, model, suite = column.metric, self.scores.models[name], self.scores.suite
        if not metric:
            if published := self.spec.aggregates.get(aggregate_key(self.name, self._digest(cases), name, column.id)):
                return validate(Cell, published, AGGREGATES_FILE)
            if column.id not in builtin():
                return without_a_figure(cell)
            metric = validate(builtin()[column.id], column.parameters, SPEC_FILE)
        if metric.real_array:
            real = self.spec.real_sets.get(real_set_file(suite.name, column.signature or ""), [])
            return distance_cell(cell, metric, model, scored, suite, real)
        return aggregated(cell, metric, model, scored)

    def _rank(self, rows: list[TableRow], cases: np.ndarray) -> None:
        if not rows:
            return
        counted = self.scores.has_overall & cases
        leads = permutation_test(
            np.column_stack([self.scores.models[row.model].case_scores(OVERALL)[0][counted] for row in rows])
        )
        values = np.array([row.overall for row in rows])
        for row, lead in zip(rows, leads, strict=True):
            row.rank = 1 + int((values > row.overall).sum())
            row.rank_range = 1 + int((lead < 0).sum()), len(rows) - int((lead > 0).sum())
            row.leads = dict(zip((other.model for other in rows), lead.tolist(), strict=True))


def aggregate_key(board: str, cases_digest: str, model: str, metric_id: str) -> str:
    return f"{board}/{cases_digest}/{model}/{metric_id}"


def boards_of(spec: BenchmarkSpec, scores: SuiteScores) -> list[Board]:
    """The current version's first, and then the others', newest first."""
    settings = scores.suite.settings
    others = [version for version in reversed(settings.versions) if version != settings.current_version]
    return [Board(spec, scores), *(Board(spec, scores, version) for version in others if scores.positions)]


def columns_in_use(spec: BenchmarkSpec, boards: Mapping[str, Board]) -> list[Column]:
    """The metrics that some table shows."""
    shown = {name for board in boards.values() for name in board.whole.columns}
    return [column for column in spec.scored_columns if column.id in shown]


def _rankable_rows(rows: list[TableRow], scores: SuiteScores, barred: Mapping[str, str | None]) -> list[TableRow]:
    """Also says on each other row why it is unranked. An earlier revision's rows rank only if all rest on that one."""
    whole = [
        row for row in rows if _has_every_case(row.overall_cell) and not (barred.get(row.model) or _disqualified(row))
    ]
    revisions: dict[str, set[str | None]] = defaultdict(set)
    for row, name in product(whole, scores.rule.metrics):
        if scores.models[row.model].has_rows(name):
            revisions[name].add(scores.suite.earlier.get(row.model, {}).get(name))
    comparable = all(len(found) == 1 for found in revisions.values())
    ranked = {row.model: row for row in whole if comparable or row.overall_cell.complete}
    for row in (row for row in rows if row.model not in ranked):
        row.unranked = barred.get(row.model) or _why_unranked(row)
    return list(ranked.values())


def _has_every_case(cell: Cell) -> bool:
    return cell.complete or (cell.status == "earlier_revision" and cell.scored == cell.expected)


def _disqualified(row: TableRow) -> str | None:
    if 2 * row.overall_cell.zeroed > row.overall_cell.videos:
        return "zeroed"
    return "copy" if 2 * row.remarks.not_its_own > row.remarks.videos else None


def _why_unranked(row: TableRow) -> str | None:
    overall = row.overall_cell
    if overall.complete:
        return _disqualified(row)
    return "rescore" if overall.to_rescore and overall.status in ("missing", "earlier_revision") else overall.status


def _place(row: TableRow, spec: BenchmarkSpec) -> tuple[bool, bool, float, int, float]:
    """Ranked rows, then others by Overall, then those without one by how many figures they have, and how good."""
    if row.overall is not None:
        return row.rank is None, False, -row.overall, 0, 0
    figures = []
    for name, cell in row.cells.items():
        column = spec.column(name)
        sign = {"higher": 1, "lower": -1, "unknown": 0}[column.direction]
        if cell.value is not None:
            figures.append(sign * cell.value if column.dimension == "other" else cell.value)
        elif cell.raw is not None:
            figures.append(sign * cell.raw)
    return True, True, 0, -len(figures), -sum(figures)
