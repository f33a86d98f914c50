"""Choosing pairs, and checking each against current evidence."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from worldatlas.site_builder.examples.manifest import Manifest, Pick, Veto
from worldatlas.site_builder.results.scores import Run, SuiteScores
from worldatlas.site_builder.results.spec import Column

PAIRS_PER_METRIC = 3


class Pair(NamedTuple):
    metric: str
    suite: str
    sample_id: str
    high: str
    low: str


class Selection(NamedTuple):
    pairs: list[Pair]
    picked: set[Pair]
    """Those of them that the maintainer chose."""
    dropped: list[str]
    why_none: dict[str, str]


def objection(pair: Pair, column: Column, suites: dict[str, SuiteScores]) -> str | None:
    """Why the pair does not hold, if it does not."""
    scores = suites.get(pair.suite)
    if scores is None or pair.sample_id not in scores.positions:
        return "there is no such case"
    if pair.high == pair.low:
        return "both sides are the same model"
    position, values = scores.positions[pair.sample_id], []
    for model in (pair.high, pair.low):
        run = scores.runs.get(model)
        if run is None or np.isnan(run.scores[pair.metric][position]):
            return f"{model} has no current score"
        if run.first_frames[position] != "verified":
            return f"the first frame of {model} is not verified against the input"
        if not run.moving[position]:
            return f"the video of {model} is still"
        if run.reported[position]:
            return f"the score of {model} is self-reported"
        values.append(run.scores[pair.metric][position])
    gap = values[0] - values[1]
    return f"the gap is {gap:.4f}, under {column.min_gap:g}" if gap < column.min_gap else None


def select(columns: Sequence[Column], suites: dict[str, SuiteScores], manifest: Manifest) -> Selection:
    selection = Selection([], set(), [], {})
    known = {column.id for column in columns}
    for pick in manifest.picks:
        if pick.metric and pick.metric not in known:
            selection.dropped.append(
                f"{pick.metric}, case {pick.sample_id}: this benchmark does not measure that metric"
            )
    for column in columns:
        fields = [_Field(column, scores, manifest.vetoes) for scores in suites.values() if scores.runs]
        chosen: list[Pair] = []
        for pick in (pick for pick in manifest.picks if pick.metric == column.id):
            pair, reason = _resolve(pick, column, suites, fields, chosen)
            if pair:
                chosen.append(pair)
            else:
                selection.dropped.append(f"{column.id}, case {pick.sample_id}: {reason}")
        selection.picked.update(chosen)
        while len(chosen) < PAIRS_PER_METRIC and (pair := _propose(fields, chosen)):
            chosen.append(pair)
        selection.pairs.extend(chosen)
        if not chosen:
            stages = [field.stage for field in fields]
            selection.why_none[column.id] = _STAGES[max(stages, default=0)]
    return selection


# How far a metric got towards a pair.
_STAGES = ("unmeasured", "one_model", "unverified", "small_gap", "vetoed")


class _Field:
    """One suite's scores on one metric, as models x cases, NaN where a video may not be an example."""

    def __init__(self, column: Column, scores: SuiteScores, vetoes: Sequence[Veto]) -> None:
        self.column, self.scores, self.models = column, scores, list(scores.runs)
        measured = np.array([run.scores[column.id] for run in scores.runs.values()])
        self.values = np.where([_may_be_example(run) for run in scores.runs.values()], measured, np.nan)
        most = [np.isfinite(values).sum(axis=0).max(initial=0) for values in (measured, self.values)]
        self.stage = int(min(most[0], 2) + (most[1] > 1) + any(self.candidates()))
        self.vetoed = np.zeros(measured.shape, bool)
        for veto in vetoes:
            if veto.metric in (None, column.id) and veto.suite in (None, scores.suite.name):
                models = [veto.model in (None, model) for model in self.models]
                self.vetoed |= np.outer(models, [veto.sample_id in (None, name) for name in scores.positions])
        self.values[self.vetoed] = np.nan

    def candidates(self, not_low: Sequence[str] = ()) -> Iterator[tuple[float, Pair]]:
        """Each case's widest pair, widest first."""
        highs = np.nan_to_num(self.values, nan=-np.inf)
        lows = np.nan_to_num(self.values, nan=np.inf)
        lows[[model in not_low for model in self.models]] = np.inf
        with np.errstate(over="ignore"):
            gaps = highs.max(axis=0) - lows.min(axis=0)
        for position in np.argsort(-gaps, kind="stable")[: np.count_nonzero(gaps >= self.column.min_gap)]:
            models = self.models[highs[:, position].argmax()], self.models[lows[:, position].argmin()]
            suite = self.scores.suite
            yield gaps[position], Pair(self.column.id, suite.name, suite.cases[position].sample_id, *models)


def _may_be_example(run: Run) -> np.ndarray:
    return (run.first_frames == "verified") & run.moving & ~run.reported


def _propose(fields: Sequence[_Field], chosen: Sequence[Pair]) -> Pair | None:
    """The widest pair on a new case; if possible with a new low model, which shows another way to fail."""
    used = {(pair.suite, pair.sample_id) for pair in chosen}
    for not_low in ([pair.low for pair in chosen], []):
        widest = [
            next(((gap, pair) for gap, pair in field.candidates(not_low) if pair[1:3] not in used), None)
            for field in fields
        ]
        if found := [candidate for candidate in widest if candidate]:
            return max(found)[1]
    return None


def _resolve(
    pick: Pick, column: Column, suites: dict[str, SuiteScores], fields: Sequence[_Field], chosen: Sequence[Pair]
) -> tuple[Pair | None, str]:
    holders = [name for name, scores in suites.items() if pick.sample_id in scores.positions]
    suite = holders[0] if len(holders) == 1 and "suite" not in pick.model_fields_set else pick.suite
    field = next((field for field in fields if field.scores.suite.name == suite), None)
    if field is None or suite not in holders:
        return None, "there is no such case with evidence"
    widest = next((pair for _, pair in field.candidates() if pair.sample_id == pick.sample_id), None)
    high, low = pick.high or (widest and widest.high), pick.low or (widest and widest.low)
    if not (high and low):
        return None, "the case has no valid pair"
    pair = Pair(column.id, suite, pick.sample_id, high, low)
    if reason := objection(pair, column, suites):
        return None, reason
    if field.vetoed[[field.models.index(high), field.models.index(low)], field.scores.positions[pick.sample_id]].any():
        return None, "it is vetoed"
    if pair in chosen:
        return None, "it is listed twice"
    return (pair, "") if len(chosen) < PAIRS_PER_METRIC else (None, f"the metric has {PAIRS_PER_METRIC} picks already")
