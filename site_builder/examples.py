"""Example pairs: one case under two models, a higher score beside a lower.

The maintainer's picks come first, and then wide gaps below otherwise good videos. Of a case's seeds, only the lowest
can be shown: the widest gap among seeds would be picked by luck.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.files import write_atomically
from worldatlas.metrics.surface.evidence import Row
from worldatlas.metrics.surface.model import FIRST_FRAME, STANDARD_TAGS, STILL, mean
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.benchmark.manifest import Manifest, Pick, Veto
from worldatlas.site_builder.resources import MANIFEST
from worldatlas.site_builder.results.loading import folder_results
from worldatlas.site_builder.results.raters import matched_ratings
from worldatlas.site_builder.results.scores import OVERALL, ModelScores, SuiteScores
from worldatlas.site_builder.results.site_evidence import read_published
from worldatlas.site_builder.results.spec import BenchmarkSpec, Column

CASE_FIELDS = ("suite", "sample_id", "input_image", "input_video", "prompt", "prompt_source", *STANDARD_TAGS)
_UNPACKING_THREADS = 4
_ROW_FIELDS = {"seed", "video_sha256", "score", "raw", "verdict", "frames", "terms"}

PAIRS_PER_METRIC = 3
# Why a metric has no pair, from the least progress towards one to the most.
_OBSTACLES = ("unmeasured", "one_model", "unverified", "small_gap", "raters", "vetoed")
_VETOED, _FULL, _TWICE = "it is vetoed", f"the metric has {PAIRS_PER_METRIC} picks already", "it is listed twice"


class Pair(NamedTuple):
    metric: str
    suite: str
    sample_id: str
    high: str
    low: str


class ExamplePool:
    """One suite's videos that could be examples. Its arrays are models x cases."""

    def __init__(self, spec: BenchmarkSpec, scores: SuiteScores) -> None:
        self.scores, self.models = scores, list(scores.models)
        has_input = self._by_case(lambda model: model.applies[FIRST_FRAME])
        unverified = self._by_case(lambda model: model.verdicts[FIRST_FRAME] != "verified")
        self.exclusions = {
            "the first frame of {model} is not verified against the input": np.logical_and(has_input, unverified),
            "the video of {model} is still": self._by_case(lambda model: model.scores[STILL] != 1),
            "the score of {model} is self-reported": self._by_case(lambda model: model.reported),
        }
        self.overalls = np.nan_to_num(self.values(OVERALL), nan=-1)
        self.ratings = self._mean_ratings(spec)

    def _by_case(self, by_slot: Callable[[ModelScores], np.ndarray]) -> np.ndarray:
        return np.array([by_slot(model)[model.first_slots] for model in self.scores.models.values()])

    def values(self, metric_id: str) -> np.ndarray:
        """Each video's score. It is NaN for an earlier revision, whose scores are no examples of today's formula."""
        values = self._by_case(lambda model: model.scores[metric_id])
        values[[metric_id in self.scores.suite.earlier.get(name, {}) for name in self.models]] = np.nan
        return values

    def _mean_ratings(self, spec: BenchmarkSpec) -> np.ndarray:
        """Each video's mean rating, as models x cases x questions. It is NaN where nobody rated the video."""
        scores, answers = self.scores, defaultdict(list)
        questions: dict[str, int] = {}
        for rated, rating in matched_ratings(spec, scores):
            if scores.models[rated.model].first_slots[rated.position] in rated.slots:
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


class Selection(NamedTuple):
    pairs: list[Pair]
    picked: set[Pair]
    """Those of them that the manifest lists."""
    dropped: list[str]
    why_none: dict[str, str]


class _Candidates:
    """One suite's scores on one metric, as models x cases, NaN where a video may not be an example."""

    def __init__(self, column: Column, pool: ExamplePool, vetoes: Sequence[Veto] = ()) -> None:
        self.column, self.pool = column, pool
        self.vetoed = np.zeros(pool.overalls.shape, bool)
        for veto in vetoes:
            if veto.metric in (None, column.id) and veto.suite in (None, pool.scores.suite.name):
                models = [veto.model in (None, model) for model in pool.models]
                self.vetoed |= np.outer(models, [veto.sample_id in (None, name) for name in pool.scores.positions])
        barred = np.any([self.vetoed, *pool.exclusions.values()], axis=0)
        self.values = np.where(barred, np.nan, pool.values(column.id))

    def obstacle(self) -> str:
        """Why no pair was chosen. Call it on candidates made without vetoes: if they hold a pair, it was vetoed."""
        most_measured = np.isfinite(self.pool.values(self.column.id)).sum(axis=0).max(initial=0)
        if most_measured < 2:
            return "one_model" if most_measured else "unmeasured"
        if np.isfinite(self.values).sum(axis=0).max() < 2:
            return "unverified"
        if any(self.best_first()):
            return "vetoed"
        lowest, highest = np.fmin.reduce(self.values), np.fmax.reduce(self.values)
        return "raters" if (highest - lowest >= self.column.min_gap).any() else "small_gap"

    def best_first(self, not_low: Sequence[str] = ()) -> Iterator[tuple[Pair, bool, float]]:
        """Each case's lowest video, against the best by Overall of those far enough above it and rated no lower.

        Each pair comes with whether its high video is the case's best, and with its gap.
        The very highest on one metric is often faulty in another way: a clip that fades to black hardly flickers.
        """
        pool = self.pool
        lows = np.where(np.isnan(self.values), np.inf, self.values)
        lows[[model in not_low for model in pool.models]] = np.inf
        gaps = self.values - lows.min(axis=0)
        low_ratings = pool.ratings[lows.argmin(axis=0), np.arange(lows.shape[1])]
        far_enough = (gaps >= self.column.min_gap) & ~raters_disagree(pool.ratings, low_ratings)
        overalls = np.where(far_enough, pool.overalls, -np.inf)
        best_overall = far_enough & (overalls == overalls.max(axis=0))
        gaps = np.where(best_overall, gaps, -np.inf)
        is_best_of_case = overalls.max(axis=0) >= np.where(np.isnan(self.values), -np.inf, pool.overalls).max(axis=0)
        widths, suite = gaps.max(axis=0), pool.scores.suite
        for position in np.lexsort((-widths, ~is_best_of_case)):
            if np.isfinite(widths[position]):
                high, low = pool.models[gaps[:, position].argmax()], pool.models[lows[:, position].argmin()]
                pair = Pair(self.column.id, suite.name, suite.cases[position].sample_id, high, low)
                yield pair, is_best_of_case[position], widths[position]


def select(spec: BenchmarkSpec, suites: Mapping[str, SuiteScores], manifest: Manifest) -> Selection:
    selection = Selection([], set(), [], {})
    measured = {None, "", *(column.id for column in spec.scored_columns)}
    for pick in (pick for pick in manifest.picks if pick.metric not in measured):
        selection.dropped.append(f"{pick.metric}, case {pick.sample_id}: this benchmark does not measure that metric")
    pools = {name: ExamplePool(spec, scores) for name, scores in suites.items() if scores.models}
    own_first = sorted(manifest.picks, key=lambda pick: pick.proposed)
    for column in spec.scored_columns:
        by_suite = {name: _Candidates(column, pool, manifest.vetoes) for name, pool in pools.items()}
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
            obstacles = (_Candidates(column, pool).obstacle() for pool in pools.values())
            selection.why_none[column.id] = max(obstacles, key=_OBSTACLES.index, default="unmeasured")
    return selection


def _propose(suites: Sequence[_Candidates], chosen: Sequence[Pair]) -> Pair | None:
    """A pair on a new case. It prefers the case's best video above, then a new model below, then a wide gap."""
    used, shown_low = {(pair.suite, pair.sample_id) for pair in chosen}, [pair.low for pair in chosen]
    offers = []
    for candidates, not_low in product(suites, (shown_low, [])):
        for pair, high_is_best, gap in candidates.best_first(not_low):
            if (pair.suite, pair.sample_id) not in used:
                offers.append((high_is_best, pair.low not in shown_low, gap, pair))
                break
    return max(offers)[-1] if offers else None


def _resolve(pick: Pick, by_suite: Mapping[str, _Candidates], chosen: Sequence[Pair]) -> Pair | str:
    """The pair that a pick stands for, or why there is none."""
    holders = [name for name, candidates in by_suite.items() if pick.sample_id in candidates.pool.scores.positions]
    suite = holders[0] if len(holders) == 1 and "suite" not in pick.model_fields_set else pick.suite
    if suite not in holders:
        return "there is no such case with evidence"
    candidates, pool = by_suite[suite], by_suite[suite].pool
    best = next((pair for pair, _, _ in candidates.best_first() if pair.sample_id == pick.sample_id), None)
    high, low = pick.high or (best and best.high), pick.low or (best and best.low)
    if not (high and low):
        return "the case has no valid pair"
    pair = Pair(candidates.column.id, suite, pick.sample_id, high, low)
    if reason := pool.objection(pair, candidates.column):
        return reason
    sides = [pool.models.index(high), pool.models.index(low)]
    if candidates.vetoed[sides, pool.scores.positions[pick.sample_id]].any():
        return _VETOED
    if pair in chosen:
        return _TWICE
    return pair if len(chosen) < PAIRS_PER_METRIC else _FULL


def curate(benchmark: Benchmark, other_manifest: Path | None = None) -> tuple[Path, Selection]:
    """Adds to the manifest and removes nothing: a pick that fails today may hold again, and may define a case."""
    benchmark.require_writable()
    manifest, (spec, suites) = benchmark.manifest, folder_results(benchmark)
    selection = select(spec, suites, manifest)
    listed = selection.picked
    if other_manifest:
        if not other_manifest.is_file():
            raise InputError(f"{other_manifest}: no such file")
        others = Manifest(other_manifest, benchmark.root, benchmark.docs).picks
        manifest.picks += [pick for pick in others if pick not in manifest.picks]
        selection = select(spec, suites, manifest)
    for pair in selection.pairs:
        if pair not in listed:
            case = benchmark.evidence.cases[pair.suite][pair.sample_id]
            fields = {name: getattr(case, name) for name in CASE_FIELDS if getattr(case, name)}
            sides = {"high": {"model": pair.high}, "low": {"model": pair.low}}
            origin = {} if pair in selection.picked else {"proposed": True}
            manifest.document["examples"].append({"metric": pair.metric, **fields, **sides, **origin})
    path = benchmark.docs / MANIFEST
    write_atomically(path, (json.dumps(manifest.document, indent=2, ensure_ascii=False) + "\n").encode())
    return path, selection
