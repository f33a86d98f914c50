"""Model against model, and metric against metric."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from worldatlas.site_builder.results.board import Board
from worldatlas.site_builder.results.model_scores import OVERALL
from worldatlas.site_builder.results.scores import SuiteScores
from worldatlas.site_builder.results.spec import BenchmarkSpec

_LEAST_VIDEOS = 8


def head_to_head(board: Board) -> dict[str, dict[str, dict[str, list[float]]]]:
    """For each model, other model and metric, on the cases both have: both means, cases won and lost, and cases."""
    models = board.scores.models
    names = [OVERALL, *(name for name in board.whole.columns if name in board.scores.applicable)]
    matrices = {
        name: np.array([model.case_scores(name)[0][board.cases] for model in models.values()]) for name in names
    }
    results: dict[str, Any] = {model: {other: {} for other in models if other != model} for model in models}
    for name, scores in matrices.items() if models else ():
        known = np.isfinite(scores).astype(float)
        shared = known @ known.T
        means = (100 * (np.nan_to_num(scores) @ known.T) / np.maximum(shared, 1)).round(4)
        wins = np.array([np.count_nonzero(row > scores, axis=1) for row in scores])
        figures = np.dstack([means, means.T, wins, wins.T, shared]).tolist()
        for model, row in zip(models, figures, strict=True):
            for other, values in zip(models, row, strict=True):
                if other != model and values[-1]:
                    results[model][other][name] = values
    return results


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
