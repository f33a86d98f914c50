"""Model against model, and metric against metric."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from worldatlas.site_builder.results.board import Board
from worldatlas.site_builder.results.intervals import paired_interval
from worldatlas.site_builder.results.model_scores import OVERALL
from worldatlas.site_builder.results.scores import SuiteScores
from worldatlas.site_builder.results.spec import BenchmarkSpec

_LEAST_VIDEOS = 8
_LEAST_CASES = 6  # with fewer, one model wins every case by chance more often than 1 time in 20
_SAME = 1e-12  # a mean over seeds is not exact


@dataclass(frozen=True)
class Duel:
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


def head_to_head(board: Board) -> dict[str, dict[str, dict[str, Duel]]]:
    """By model, other model and metric."""
    models, earlier = board.scores.models, board.scores.suite.earlier
    standings = {row.model: row.standing for row in board.whole.rows}
    duels: dict[str, dict[str, dict[str, Duel]]] = {model: {} for model in models}
    for model, other in permutations(models, 2):
        duels[model][other] = {}
        for name in (OVERALL, *(name for name in board.whole.columns if name in board.scores.applicable)):
            own, theirs = (models[side].case_scores(name)[0] for side in (model, other))
            shared = board.cases & np.isfinite(own) & np.isfinite(theirs)
            if not shared.any():
                continue
            duel = _duel(own[shared], theirs[shared])
            rests_on = board.scores.rule.metrics if name == OVERALL else [name]
            if any(earlier.get(model, {}).get(part) != earlier.get(other, {}).get(part) for part in rests_on):
                duel = replace(duel, verdict="incomparable", interval=None)
            elif name == OVERALL and other in standings[model]:
                duel = _as_ranked(duel, standings[model][other])
            duels[model][other][name] = duel
    return duels


def _as_ranked(duel: Duel, standing: int) -> Duel:
    """Between ranked rows, the verdict on Overall is the leaderboard's."""
    if standing:
        return replace(duel, verdict="ahead" if standing > 0 else "behind")
    return replace(duel, verdict="tied_in_ranking") if duel.verdict in ("ahead", "behind") else duel


def _duel(own: np.ndarray, other: np.ndarray) -> Duel:
    def points(value: float) -> float:
        return round(100 * float(value), 4)

    differences = own - other
    interval, verdict = None, "too_few"
    if len(differences) >= _LEAST_CASES:
        low, high = paired_interval(differences)
        interval = points(low), points(high)
        verdict = "ahead" if interval[0] > 0 else "behind" if interval[1] < 0 else "tied"
    own_mean, other_mean, difference = (points(values.mean()) for values in (own, other, differences))
    won, lost = int((differences > _SAME).sum()), int((differences < -_SAME).sum())
    return Duel(len(differences), own_mean, other_mean, difference, interval, won, lost, verdict)


def correlations(spec: BenchmarkSpec, suites: Iterable[SuiteScores]) -> dict[str, dict[str, float | None]]:
    """Spearman's rank correlation over every scored video."""
    import pandas as pd

    models = [model for scores in suites for model in scores.models.values()]
    if not models:
        return {}
    scores = pd.DataFrame(
        {column.id: np.concatenate([model.scores[column.id] for model in models]) for column in spec.scored_columns}
    )
    matrix = scores.corr("spearman", min_periods=_LEAST_VIDEOS).round(3).dropna(how="all").dropna(how="all", axis=1)
    return {
        one: {other: None if np.isnan(value) else value for other, value in row.items()}
        for one, row in matrix.to_dict().items()
    }
