"""A suite's table: its cells, its Overall and its ranks."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np
from pydantic import BaseModel, Field

from worldatlas.metrics.maths import mean
from worldatlas.metrics.registry import GUARDS
from worldatlas.site_builder.benchmark.summaries import Summary
from worldatlas.site_builder.results.cells import Cell, OverallCell, beside_summaries, from_evidence, percent
from worldatlas.site_builder.results.intervals import intervals, standings
from worldatlas.site_builder.results.scores import Run, SuiteScores
from worldatlas.site_builder.results.spec import BenchmarkSpec


class TableRow(BaseModel):
    model: str
    rank: int | None = None
    rank_range: tuple[int, int] | None = None
    unranked: str | None = None
    """Why."""
    self_reported: bool
    overall: float | None
    overall_cell: OverallCell
    cells: dict[str, Cell]
    standing: dict[str, int] = Field({}, exclude=True)
    """Against each other ranked model: 1 ahead, -1 behind, 0 within noise."""


class Table(BaseModel):
    cases: int
    columns: list[str]
    overall_metrics: list[str]
    overall_left_out: list[str]
    rows: list[TableRow]


class Board:
    """Makes one suite's table, for all its cases or for a slice of them."""

    def __init__(self, spec: BenchmarkSpec, scores: SuiteScores) -> None:
        self.scores = scores
        self._summaries: dict[tuple[str, str], list[Summary]] = defaultdict(list)
        for summary in spec.summaries:
            if summary.suite == scores.suite.name:
                self._summaries[summary.model, summary.metric].append(summary)
        published = {
            metric for (_, metric), rows in self._summaries.items() if any(row.score is not None for row in rows)
        }
        listed = {metric for _, metric in self._summaries} | {
            name for name, cases in scores.applicable.items() if cases.any()
        }
        self._columns = [
            column
            for column in spec.columns
            if column.dimension != "guard"
            and (column.id in listed or (column.id in spec.overall and not scores.positions))
        ]
        scored = {
            name for run in scores.runs.values() for name, values in run.scores.items() if np.isfinite(values).any()
        }
        self.overall_metrics = [name for name in spec.overall if name in published | scored]
        self._left_out = [name for name in spec.overall if name not in self.overall_metrics]
        self.video_overall = {model: scores.overall(run, self.overall_metrics) for model, run in scores.runs.items()}
        self.whole = self._table(np.ones(len(scores.positions), bool), None)

    def slice(self, cases: np.ndarray) -> Table:
        """Summaries cannot be sliced, and a slice ranks no row that the whole table does not."""
        return self._table(cases, {row.model: row.unranked for row in self.whole.rows})

    def _table(self, cases: np.ndarray, unranked: dict[str, str | None] | None) -> Table:
        summaries = self._summaries if unranked is None else {}
        models = sorted({*self.scores.runs, *(model for model, _ in summaries)})
        samples: list[tuple[Cell, np.ndarray, np.ndarray]] = []
        rows = [self._row(model, cases, summaries, samples) for model in models]
        _add_intervals(samples)
        for row in rows:
            row.unranked = (unranked or {}).get(row.model) or _why_unranked(row.overall_cell)
        self._rank([row for row in rows if not row.unranked], cases)
        return Table(
            cases=int(cases.sum()),
            columns=[column.id for column in self._columns],
            overall_metrics=self.overall_metrics,
            overall_left_out=self._left_out,
            rows=sorted(rows, key=lambda row: (row.rank is None, row.overall is None, -(row.overall or 0))),
        )

    def _row(
        self,
        model: str,
        cases: np.ndarray,
        summaries: dict[tuple[str, str], list[Summary]],
        samples: list[tuple[Cell, np.ndarray, np.ndarray]],
    ) -> TableRow:
        run = self.scores.runs.get(model)
        reported = bool(run and run.reported.any())
        nothing = np.full(len(cases), np.nan)
        cells = {}
        for column in self._columns:
            counted = cases & self.scores.applicable.get(column.id, True)
            values = run.scores.get(column.id, nothing) if run else nothing
            cell = from_evidence(values[counted], _gaps(run, [column.id] * column.measured, values, counted))
            cells[column.id] = beside_summaries(cell, column, summaries.get((model, column.id), ()))
            samples.append((cell, values, counted))
        values, counted = self.video_overall.get(model, (nothing, cases))
        counted = counted & cases
        overall = OverallCell(
            **dict(from_evidence(values[counted], _gaps(run, [*GUARDS, *self.overall_metrics], values, counted)))
        )
        if run:
            still, different = (flags & counted for flags in self.scores.zeroed(run))
            overall.still, overall.different, overall.zeroed = (
                int(flags.sum()) for flags in (still, different, still | different)
            )
        _use_summaries(overall, [cells[name] for name in self.overall_metrics if name in cells])
        samples.append((overall, values, counted))
        for cell in (*cells.values(), overall):
            cell.self_reported = reported and cell.status not in ("historical", "missing")
        return TableRow(model=model, self_reported=reported, overall=overall.value, overall_cell=overall, cells=cells)

    def _rank(self, rows: list[TableRow], cases: np.ndarray) -> None:
        if not rows:
            return
        counted = self.video_overall[rows[0].model][1] & cases
        leads = standings(np.column_stack([self.video_overall[row.model][0][counted] for row in rows]))
        values = np.array([row.overall for row in rows])
        for row, lead in zip(rows, leads, strict=True):
            row.rank = 1 + int((values > row.overall).sum())
            row.rank_range = 1 + int((lead < 0).sum()), len(rows) - int((lead > 0).sum())
            row.standing = dict(zip((other.model for other in rows), lead.tolist(), strict=True))


def _gaps(run: Run | None, metric_ids: list[str], values: np.ndarray, counted: np.ndarray) -> Counter[str]:
    if not (run and metric_ids):
        return Counter()

    def why(position: int) -> str:
        failed = (run.failures[name][position] for name in metric_ids if position in run.failures[name])
        return next(failed, "unscored" if run.hashes[position] else "no_video")

    return Counter(map(why, np.flatnonzero(counted & np.isnan(values)).tolist()))


def _use_summaries(overall: OverallCell, parts: list[Cell]) -> None:
    """Where any part is only a summary, Overall is the mean of the parts, and is historical too."""
    if any(part.status == "historical" for part in parts):
        values = [part.value for part in parts if part.value is not None]
        overall.value, overall.status, overall.averaged = round(mean(values), 6), "historical", len(values)
        overall.bounds = overall.why = None
        overall.summary = max((part.summary for part in parts if part.summary), key=lambda summary: summary.date)
    elif overall.status == "missing" and not parts:
        overall.why = "no_overall"


def _why_unranked(overall: OverallCell) -> str | None:
    if not overall.complete:
        return overall.status
    return "zeroed" if 2 * overall.zeroed > overall.expected else None


def _add_intervals(samples: Iterable[tuple[Cell, np.ndarray, np.ndarray]]) -> None:
    by_cases = defaultdict(list)
    for cell, values, counted in samples:
        if cell.complete:
            by_cases[counted.tobytes()].append((cell, values[counted]))
    for group in by_cases.values():
        for (cell, _), (low, high) in zip(
            group, intervals(np.column_stack([values for _, values in group])), strict=True
        ):
            cell.interval = round(percent(low), 4), round(percent(high), 4)
