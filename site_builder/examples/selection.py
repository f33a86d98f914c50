"""Choosing each metric's pairs: the maintainer's picks first, and then the widest gaps."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from worldatlas.site_builder.benchmark.manifest import Manifest, Pick, Veto
from worldatlas.site_builder.examples.pairs import Pair, bars, example_scores, objection
from worldatlas.site_builder.results.scores import SuiteScores
from worldatlas.site_builder.results.spec import Column

PAIRS_PER_METRIC = 3
# Why a metric has no pair, from the least progress towards one to the most.
_OBSTACLES = ("unmeasured", "one_model", "unverified", "small_gap", "vetoed")
_VETOED, _FULL, _TWICE = "it is vetoed", f"the metric has {PAIRS_PER_METRIC} picks already", "it is listed twice"


class Selection(NamedTuple):
    pairs: list[Pair]
    picked: set[Pair]
    """Those of them that the manifest lists."""
    dropped: list[str]
    why_none: dict[str, str]


class _Candidates:
    """One suite's scores on one metric, as models x cases, NaN where a video may not be an example."""

    def __init__(self, column: Column, scores: SuiteScores, vetoes: Sequence[Veto]) -> None:
        self.column, self.scores, self.models = column, scores, list(scores.models)
        measured = np.array([example_scores(scores, model, column.id) for model in self.models])
        barred = np.array([np.any(list(bars(model).values()), axis=0) for model in scores.models.values()])
        self.values = np.where(barred, np.nan, measured)
        self.obstacle = self._obstacle(measured)
        self.vetoed = np.zeros(measured.shape, bool)
        for veto in vetoes:
            if veto.metric in (None, column.id) and veto.suite in (None, scores.suite.name):
                models = [veto.model in (None, model) for model in self.models]
                self.vetoed |= np.outer(models, [veto.sample_id in (None, name) for name in scores.positions])
        self.values[self.vetoed] = np.nan

    def _obstacle(self, measured: np.ndarray) -> str:
        def most_on_one_case(values: np.ndarray) -> int:
            return int(np.isfinite(values).sum(axis=0).max(initial=0))

        if most_on_one_case(measured) == 0:
            return "unmeasured"
        if most_on_one_case(measured) == 1:
            return "one_model"
        if most_on_one_case(self.values) < 2:
            return "unverified"
        return "vetoed" if any(self.widest_first()) else "small_gap"

    def widest_first(self, not_low: Sequence[str] = ()) -> Iterator[tuple[float, Pair]]:
        """Each case's widest pair, with its gap."""
        highs = np.where(np.isnan(self.values), -np.inf, self.values)
        lows = np.where(np.isnan(self.values), np.inf, self.values)
        lows[[model in not_low for model in self.models]] = np.inf
        gaps = highs.max(axis=0) - lows.min(axis=0)
        wide_enough = np.count_nonzero(gaps >= self.column.min_gap)
        suite = self.scores.suite
        for position in np.argsort(-gaps, kind="stable")[:wide_enough]:
            high, low = self.models[highs[:, position].argmax()], self.models[lows[:, position].argmin()]
            yield gaps[position], Pair(self.column.id, suite.name, suite.cases[position].sample_id, high, low)

    def is_vetoed(self, pair: Pair) -> bool:
        sides = [self.models.index(pair.high), self.models.index(pair.low)]
        return bool(self.vetoed[sides, self.scores.positions[pair.sample_id]].any())


def select(columns: Sequence[Column], suites: Mapping[str, SuiteScores], manifest: Manifest) -> Selection:
    selection = Selection([], set(), [], {})
    known = {column.id for column in columns}
    for pick in manifest.picks:
        if pick.metric and pick.metric not in known:
            selection.dropped.append(
                f"{pick.metric}, case {pick.sample_id}: this benchmark does not measure that metric"
            )
    own_first = sorted(manifest.picks, key=lambda pick: pick.proposed)
    for column in columns:
        by_suite = {
            name: _Candidates(column, scores, manifest.vetoes) for name, scores in suites.items() if scores.models
        }
        chosen: list[Pair] = []
        for pick in (pick for pick in own_first if pick.metric == column.id):
            found = _resolve(pick, by_suite, chosen)
            if isinstance(found, Pair):
                chosen.append(found)
            elif not (pick.proposed and found in (_VETOED, _FULL, _TWICE)):  # a proposal gives way without a word
                selection.dropped.append(f"{column.id}, case {pick.sample_id}: {found}")
        selection.picked.update(chosen)
        while len(chosen) < PAIRS_PER_METRIC and (pair := _propose(list(by_suite.values()), chosen)):
            chosen.append(pair)
        selection.pairs.extend(chosen)
        if not chosen:
            obstacles = (candidates.obstacle for candidates in by_suite.values())
            selection.why_none[column.id] = max(obstacles, key=_OBSTACLES.index, default="unmeasured")
    return selection


def _propose(suites: Sequence[_Candidates], chosen: Sequence[Pair]) -> Pair | None:
    """The widest pair on a new case; if possible with a new low model, which shows another way to fail."""
    used = {(pair.suite, pair.sample_id) for pair in chosen}
    for not_low in ([pair.low for pair in chosen], []):
        widest = []
        for candidates in suites:
            for gap, pair in candidates.widest_first(not_low):
                if (pair.suite, pair.sample_id) not in used:
                    widest.append((gap, pair))
                    break
        if widest:
            return max(widest)[1]
    return None


def _resolve(pick: Pick, by_suite: Mapping[str, _Candidates], chosen: Sequence[Pair]) -> Pair | str:
    """The pair that a pick stands for, or why there is none."""
    holders = [name for name, candidates in by_suite.items() if pick.sample_id in candidates.scores.positions]
    suite = holders[0] if len(holders) == 1 and "suite" not in pick.model_fields_set else pick.suite
    if suite not in holders:
        return "there is no such case with evidence"
    candidates = by_suite[suite]
    widest = next((pair for _, pair in candidates.widest_first() if pair.sample_id == pick.sample_id), None)
    high, low = pick.high or (widest and widest.high), pick.low or (widest and widest.low)
    if not (high and low):
        return "the case has no valid pair"
    pair = Pair(candidates.column.id, suite, pick.sample_id, high, low)
    if reason := objection(pair, candidates.column, {suite: candidates.scores}):
        return reason
    if candidates.is_vetoed(pair):
        return _VETOED
    if pair in chosen:
        return _TWICE
    return pair if len(chosen) < PAIRS_PER_METRIC else _FULL
