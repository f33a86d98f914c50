"""All that is concluded from the table of scores. A build publishes it, and an audit works it out again."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
import polars as pl

from worldatlas.site_builder.results.board import Board, boards_of
from worldatlas.site_builder.results.intervals import NO_SPREAD, hall_intervals, one_blas_thread
from worldatlas.site_builder.results.rating_correlations import RatingCorrelations, rating_correlations
from worldatlas.site_builder.results.scores import OVERALL, SuiteScores
from worldatlas.site_builder.results.spec import BenchmarkSpec
from worldatlas.site_builder.results.vote_accuracy import VoteAccuracies, vote_accuracies

_LEAST_VIDEOS = 8
_LEAST_CASES = 6  # with fewer, one model wins every case by chance more often than 1 time in 20


@dataclass
class PairedComparison:
    """One model against another on one metric, over the cases where both have a score. Figures run to 100."""

    cases: int
    own: float
    other: float
    difference: float
    interval: tuple[float, float] | None
    won: int
    lost: int
    verdict: str
    """ahead, behind, tied, too_few or incomparable; tied_in_ranking where only the leaderboard's test sees a tie."""


HeadToHead = dict[str, dict[str, dict[str, PairedComparison]]]
"""By model, other model and metric."""


@one_blas_thread()
def head_to_head(board: Board) -> HeadToHead:
    """On Overall, and on each metric whose cell is a mean over cases."""
    models, leads = board.scores.models, {row.model: row.leads for row in board.whole.rows}
    measured = [name for name in board.whole.columns if name in board.scores.applicable]
    means = [name for name in measured if not board.spec.column(name).own_aggregate]
    found: HeadToHead = {model: {other: {} for other in models if other != model} for model in models}
    for name in (OVERALL, *means) if len(models) > 1 else ():
        revisions = {model: board.scores.earlier_revisions(model, name) for model in models}
        scores = np.array([model.case_scores(name)[0][board.cases] for model in models.values()])
        for (model, other), compared in zip(product(models, repeat=2), _all_pairs(scores), strict=True):
            if model == other or not compared.cases:
                continue
            if compared.cases < _LEAST_CASES:
                compared.verdict, compared.interval = "too_few", None
            if revisions[model] != revisions[other]:
                compared.verdict, compared.interval = "incomparable", None
            elif name == OVERALL and other in leads[model]:  # between ranked rows, the verdict is the leaderboard's
                is_tied = "tied_in_ranking" if compared.verdict in ("ahead", "behind") else compared.verdict
                compared.verdict = {1: "ahead", -1: "behind", 0: is_tied}[leads[model][other]]
            found[model][other][name] = compared
    return found


def _all_pairs(scores: np.ndarray) -> Iterator[PairedComparison]:
    """Each row against each, in turn. NaN is no score.

    The sums of the differences' powers come from matrix products, as 200 models make 40,000 pairs.
    """
    known, filled = np.isfinite(scores).astype(float), np.nan_to_num(scores)
    cases = known @ known.T
    counts = np.maximum(cases, 1)
    own = filled @ known.T / counts
    # Taking out each case's mean leaves the differences as they are, and keeps the sums below from cancelling.
    centred = known * (filled - filled.sum(axis=0) / np.maximum(known.sum(axis=0), 1))
    squared = centred * centred
    half_of_squares = squared @ known.T - centred @ centred.T
    half_of_cubes = (squared * centred) @ known.T - 3 * squared @ centred.T
    means, squares, cubes = own - own.T, half_of_squares + half_of_squares.T, half_of_cubes - half_of_cubes.T
    central_squares = np.maximum(squares - counts * means**2, 0)
    central_cubes = cubes - 3 * means * squares + 2 * counts * means**3
    ends = _points(np.dstack(hall_intervals(np.maximum(cases, 2), means, central_squares, central_cubes)).clip(-1, 1))
    won = np.array([np.count_nonzero(row - NO_SPREAD > scores, axis=1) for row in scores])
    verdicts = np.select([ends[..., 0] > 0, ends[..., 1] < 0], ["ahead", "behind"], "tied")
    figures = (column.ravel().tolist() for column in (cases.astype(int), *map(_points, (own, own.T, means))))
    outcomes = (column.ravel().tolist() for column in (won, won.T, verdicts))
    return map(PairedComparison, *figures, map(tuple, ends.reshape(-1, 2).tolist()), *outcomes)


def _points(shares: np.ndarray) -> np.ndarray:
    return (100 * shares).round(4) + 0.0  # adding 0 turns -0.0 into 0.0


@one_blas_thread()
def correlations(spec: BenchmarkSpec, suites: Iterable[SuiteScores]) -> dict[str, dict[str, float | None]]:
    """Spearman's rank correlation, over the videos that have both scores."""
    models = [model for scores in suites for model in scores.models.values()]
    names = [column.id for column in spec.scored_columns] if models else []
    scores = {name: np.concatenate([model.scores[name] for model in models]) for name in names}

    @lru_cache(maxsize=64)  # most metrics score the same videos, and are then ranked once
    def centred_ranks(name: str, videos: bytes) -> np.ndarray:
        ranks = pl.Series(scores[name][np.frombuffer(videos, bool)]).rank().to_numpy()
        return ranks - (len(ranks) + 1) / 2

    @cache
    def spearman(one: str, other: str) -> float | None:
        videos = np.isfinite(scores[one] + scores[other]).tobytes()
        first, second = centred_ranks(one, videos), centred_ranks(other, videos)
        spread = np.sqrt((first @ first) * (second @ second))
        return round(float(first @ second / spread), 3) if spread and len(first) >= _LEAST_VIDEOS else None

    varying = [name for name in names if spearman(name, name)]
    return {one: {other: spearman(*sorted((one, other))) for other in varying} for one in varying}


class Analysis(NamedTuple):
    spec: BenchmarkSpec
    suites: dict[str, SuiteScores]
    boards: dict[str, Board]
    """A suite's current version goes by the suite's name, and any other by <suite>@<version>."""
    correlations: dict[str, dict[str, float | None]]
    with_ratings: RatingCorrelations
    with_votes: VoteAccuracies | None


def analyse(spec: BenchmarkSpec, suites: dict[str, SuiteScores]) -> Analysis:
    boards = {board.name: board for scores in suites.values() for board in boards_of(spec, scores)}
    with_votes = vote_accuracies(spec, suites.values()) if spec.votes else None
    with_ratings = rating_correlations(spec, suites.values())
    return Analysis(spec, suites, boards, correlations(spec, suites.values()), with_ratings, with_votes)
