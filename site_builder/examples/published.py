"""The published manifest: each pair with the figures that verified it."""

from collections.abc import Callable
from typing import Any

from worldatlas.metrics.evidence.rows import Row
from worldatlas.metrics.registry import FIRST_FRAME
from worldatlas.site_builder.examples.pairs import Pair
from worldatlas.site_builder.results.scores import SuiteScores

CASE_FIELDS = ("suite", "sample_id", "input_image", "prompt", "prompt_source", "style", "environment", "scene")
ReadRow = Callable[[str, str, str, str], Row]
"""By suite, model, metric and sample id."""


def describe(pair: Pair, scores: SuiteScores, read_row: ReadRow, hide_names: bool) -> dict[str, Any]:
    position = scores.positions[pair.sample_id]
    case = scores.suite.cases[position]

    def side(model: str) -> dict[str, Any]:
        row, guard = (read_row(pair.suite, model, metric, pair.sample_id) for metric in (pair.metric, FIRST_FRAME))
        figures = {name: values[0] for name, values in (guard.terms or {}).items()}
        return {
            **({} if hide_names else {"model": model}),
            **row.model_dump(include={"video_sha256", "score", "raw", "verdict", "frames", "terms"}, exclude_none=True),
            "motion": float(scores.runs[model].motion[position]),
            "first_frame": {"verdict": guard.verdict, **figures},
        }

    high, low = side(pair.high), side(pair.low)
    return {
        "metric": pair.metric,
        **{name: getattr(case, name) for name in CASE_FIELDS},
        "input_digest": scores.input_digests[position],
        "gap": round(high["score"] - low["score"], 9),
        "high": high,
        "low": low,
    }
