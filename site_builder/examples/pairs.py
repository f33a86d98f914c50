"""Example pairs: checking each against current evidence, and describing it for the published manifest.

Of a case's seeds, only the lowest can be shown: the widest gap among seeds would be picked by luck.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from worldatlas.metrics.surface.evidence import Row
from worldatlas.metrics.surface.model import FIRST_FRAME, STANDARD_TAGS, STILL, mean
from worldatlas.site_builder.results.rated_videos import rated_videos
from worldatlas.site_builder.results.scores import OVERALL, ModelScores, SuiteScores
from worldatlas.site_builder.results.site_evidence import read_published
from worldatlas.site_builder.results.spec import BenchmarkSpec, Column

CASE_FIELDS = ("suite", "sample_id", "input_image", "input_video", "prompt", "prompt_source", *STANDARD_TAGS)
_UNPACKING_THREADS = 4
_ROW_FIELDS = {"seed", "video_sha256", "score", "raw", "verdict", "frames", "terms"}


class Pair(NamedTuple):
    metric: str
    suite: str
    sample_id: str
    high: str
    low: str


class ExamplePool:
    """One suite's videos that could be examples. Its arrays are models x cases."""

    def __init__(self, scores: SuiteScores) -> None:
        self.scores, self.models = scores, list(scores.models)
        has_input = self._by_case(lambda model: model.applies[FIRST_FRAME])
        unverified = self._by_case(lambda model: model.verdicts[FIRST_FRAME] != "verified")
        self.exclusions = {
            "the first frame of {model} is not verified against the input": np.logical_and(has_input, unverified),
            "the video of {model} is still": self._by_case(lambda model: model.scores[STILL] != 1),
            "the score of {model} is self-reported": self._by_case(lambda model: model.reported),
        }
        self.overalls = np.nan_to_num(self.values(OVERALL), nan=-1)
        self.ratings = self._mean_ratings()

    def _by_case(self, by_slot: Callable[[ModelScores], np.ndarray]) -> np.ndarray:
        return np.array([by_slot(model)[model.first_slots] for model in self.scores.models.values()])

    def values(self, metric_id: str) -> np.ndarray:
        """Each video's score. It is NaN for an earlier revision, whose scores are no examples of today's formula."""
        values = self._by_case(lambda model: model.scores[metric_id])
        values[[metric_id in self.scores.suite.earlier.get(name, {}) for name in self.models]] = np.nan
        return values

    def _mean_ratings(self) -> np.ndarray:
        """Each video's mean rating, as models x cases x questions. It is NaN where nobody rated the video."""
        scores, answers = self.scores, defaultdict(list)
        questions: dict[str, int] = {}
        for rating in scores.ratings:
            rated = rated_videos(scores, rating.model, rating.sample_id, rating.seed)
            if rated and scores.models[rated.model].first_slots[rated.position] in rated.slots:
                for question, answer in rating.answers.items():
                    column = questions.setdefault(question, len(questions))
                    answers[self.models.index(rated.model), rated.position, column].append(answer)
        means = np.full((len(self.models), len(scores.positions), len(questions)), np.nan)
        for place, of_video in answers.items():
            means[place] = round(mean(of_video), 9)  # so that equal means tie
        return means

    def objection(self, pair: Pair, column: Column) -> str | None:
        """Why the pair does not hold, if it does not."""
        if pair.high == pair.low:
            return "both sides are the same model"
        values, position = self.values(column.id), self.scores.positions[pair.sample_id]
        for model in (pair.high, pair.low):
            if model not in self.models or np.isnan(values[self.models.index(model), position]):
                return f"{model} has no current score"
            for reason, excluded in self.exclusions.items():
                if excluded[self.models.index(model), position]:
                    return reason.format(model=model)
        high, low = ((self.models.index(model), position) for model in (pair.high, pair.low))
        if raters_disagree(self.ratings[high], self.ratings[low]):
            return f"the raters put {pair.low} above {pair.high}"
        gap = values[high] - values[low]
        return f"the gap is {gap:.4f}, under {column.min_gap:g}" if gap < column.min_gap else None


def raters_disagree(high: np.ndarray, low: np.ndarray) -> np.ndarray:
    """Given mean ratings, whether the lower video is rated above the higher on any question."""
    return np.asarray((low > high).any(axis=-1))


def described(pairs: Sequence[Pair], suites: Mapping[str, SuiteScores], spec: BenchmarkSpec, site: Path) -> list[Any]:
    with ThreadPoolExecutor(_UNPACKING_THREADS) as pool:  # nearly all of the work is unpacking evidence
        return list(pool.map(lambda pair: _describe(pair, suites[pair.suite], spec, site), pairs))


def _describe(pair: Pair, scores: SuiteScores, spec: BenchmarkSpec, site: Path) -> dict[str, Any]:
    """Where the case has no input, `first_frame` is None on both sides: they only share a prompt."""
    position = scores.positions[pair.sample_id]
    case = scores.suite.cases[position]

    def side(name: str) -> dict[str, Any]:
        model = scores.models[name]
        slot = model.first_slots[position]
        video = model.videos[slot]
        assert video
        files = (spec.evidence_file(pair.suite, name, metric_id) for metric_id in (pair.metric, FIRST_FRAME))
        rows, guards = (read_published(Row, site, file, holding=video.sha256) for file in files)
        row, guard = rows[video.id], guards.get(video.id)
        figures = {term: values[0] for term, values in ((guard and guard.terms) or {}).items()}
        return {
            **({} if spec.hide_model_names else {"model": name}),
            **{name: value for name, value in row.as_dict().items() if name in _ROW_FIELDS},
            "facts": video.facts and video.facts.as_dict(),
            "motion": float(model.raws[STILL][slot]),
            "first_frame": guard and {"verdict": guard.verdict, **figures},
        }

    high, low = side(pair.high), side(pair.low)
    return {
        "metric": pair.metric,
        **{name: case.column(name) for name in CASE_FIELDS},
        "input_digest": scores.file_digest(position, "input_image"),
        "input_video_digest": scores.file_digest(position, "input_video"),
        "reference_digest": scores.file_digest(position, "reference_video"),
        "gap": round(high["score"] - low["score"], 9),
        "high": high,
        "low": low,
    }
