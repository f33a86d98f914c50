"""Model against model, and metric against metric."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from worldatlas.site_builder.results.board import Board
from worldatlas.site_builder.results.spec import BenchmarkSpec

_LEAST_VIDEOS = 8


def head_to_head(board: Board) -> dict[str, dict[str, dict[str, list[float]]]]:
    """For each model, other model and metric, on the cases both have: both means, cases won and lost, and cases."""
    runs = board.scores.runs
    matrices = {"overall": np.array([board.video_overall[model][0] for model in runs])}
    matrices |= {
        name: np.array([run.scores[name] for run in runs.values()])
        for name in board.whole.columns
        if name in board.scores.applicable
    }
    results: dict[str, Any] = {model: {other: {} for other in runs if other != model} for model in runs}
    for name, scores in matrices.items() if runs else ():
        known = np.isfinite(scores).astype(float)
        shared = known @ known.T
        means = (100 * (np.nan_to_num(scores) @ known.T) / np.maximum(shared, 1)).round(4)
        wins = np.array([np.count_nonzero(row > scores, axis=1) for row in scores])
        figures = np.dstack([means, means.T, wins, wins.T, shared]).tolist()
        for model, row in zip(runs, figures, strict=True):
            for other, values in zip(runs, row, strict=True):
                if other != model and values[-1]:
                    results[model][other][name] = values
    return results


def correlations(spec: BenchmarkSpec, boards: Iterable[Board]) -> dict[str, dict[str, float | None]]:
    """Spearman's rank correlation over every scored video."""
    import pandas as pd

    runs = [run for board in boards for run in board.scores.runs.values()]
    if not runs:
        return {}
    scores = pd.DataFrame(
        {column.id: np.concatenate([run.scores[column.id] for run in runs]) for column in spec.scored_columns}
    )
    matrix = scores.corr("spearman", min_periods=_LEAST_VIDEOS).round(3).dropna(how="all").dropna(how="all", axis=1)
    return {
        one: {other: None if np.isnan(value) else value for other, value in row.items()}
        for one, row in matrix.to_dict().items()
    }
