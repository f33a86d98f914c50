"""Spearman correlations of the scores with human ratings, and of each rater with the others."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from worldatlas.metrics.files import Record
from worldatlas.site_builder.results.intervals import CHUNK, RESAMPLES, SEED
from worldatlas.site_builder.results.raters import MatchedRating, RatedVideos, matched_ratings, rated_score
from worldatlas.site_builder.results.scores import OVERALL, SuiteScores
from worldatlas.site_builder.results.spec import BenchmarkSpec

LEAST_VIDEOS = 5
LEAST_CASES = 3
"""Fewer cases give no interval."""
_DIGITS = 9  # so that equal means tie, in whatever order they were summed


class Correlation(Record):
    """Spearman's rank correlation."""

    value: float
    interval: tuple[float, float] | None
    videos: int


class QuestionCorrelations(Record):
    scores: dict[str, Correlation]
    """By metric and OVERALL. There is none for too few videos, or where either side never varies."""
    raters: Correlation | None
    """Each rater against the mean of the rest, averaged over the raters."""


class SuiteCorrelations(Record):
    videos: int
    cases: int
    raters: int
    questions: dict[str, QuestionCorrelations]


class RatingCorrelations(Record):
    suites: dict[str, SuiteCorrelations]
    unmatched: int
    """Ratings that name no video here, or could mean one in each of several suites."""


class _Pairs(NamedTuple):
    one: np.ndarray
    other: np.ndarray
    cases: np.ndarray


def rating_correlations(spec: BenchmarkSpec, suites: Iterable[SuiteScores]) -> RatingCorrelations:
    names = [OVERALL, *(column.id for column in spec.per_video_columns)]
    found, unmatched = {}, len(spec.ratings)
    for scores in suites:
        if matched := list(matched_ratings(spec, scores)):
            found[scores.suite.name] = _of_suite(scores, matched, names)
            unmatched -= len(matched)
    return RatingCorrelations(suites=found, unmatched=unmatched)


def _of_suite(scores: SuiteScores, ratings: Sequence[MatchedRating], names: Sequence[str]) -> SuiteCorrelations:
    answers: dict[str, dict[RatedVideos, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    for rated, rating in ratings:
        for question, answer in rating.answers.items():
            answers[question][rated][rating.rater] = answer
    videos = sorted({rated for rated, _ in ratings})
    values = {name: {rated: rated_score(scores, name, rated) for rated in videos} for name in names}
    return SuiteCorrelations(
        videos=len(videos),
        cases=len({rated.position for rated in videos}),
        raters=len({rating.rater for _, rating in ratings}),
        questions={question: _of_question(of_question, values) for question, of_question in answers.items()},
    )


def _of_question(
    ratings: Mapping[RatedVideos, dict[str, float]], values: dict[str, dict[RatedVideos, float]]
) -> QuestionCorrelations:
    """`ratings` are by video and rater, and `values` by metric and video."""
    videos = sorted(ratings)
    cases = np.array([rated.position for rated in videos])
    means = np.array([np.mean(list(ratings[rated].values())) for rated in videos])
    scores = {name: correlation([of_name[rated] for rated in videos], means, cases) for name, of_name in values.items()}
    return QuestionCorrelations(
        scores={name: found for name, found in scores.items() if found},
        raters=rater_correlation([ratings[rated] for rated in videos], cases),
    )


def rater_correlation(ratings: Sequence[Mapping[str, float]], cases: np.ndarray) -> Correlation | None:
    """Each rater against the mean of the rest. `ratings` has each video's, by rater."""
    against_the_rest = defaultdict(list)
    for by_rater, case in zip(ratings, cases, strict=True):
        for rater, rating in by_rater.items():
            if rest := [other for name, other in by_rater.items() if name != rater]:
                against_the_rest[rater].append((rating, sum(rest) / len(rest), case))
    of_raters = [_Pairs(*np.array(rows).T) for _, rows in sorted(against_the_rest.items())]
    return _mean_correlation(of_raters, sum(len(by_rater) > 1 for by_rater in ratings))


def correlation(scores: Sequence[float] | np.ndarray, ratings: np.ndarray, cases: np.ndarray) -> Correlation | None:
    """Over the videos that have a score."""
    known = np.isfinite(scores)
    return _mean_correlation([_Pairs(np.asarray(scores)[known], ratings[known], cases[known])], int(known.sum()))


def _mean_correlation(samples: Sequence[_Pairs], videos: int) -> Correlation | None:
    """The interval is a percentile bootstrap over cases, since the videos of one case are alike."""
    samples = [pairs for pairs in samples if len(pairs.cases) >= LEAST_VIDEOS]
    if not samples:
        return None
    cases = np.unique(np.concatenate([pairs.cases for pairs in samples]))

    def means(times_drawn: np.ndarray) -> np.ndarray:
        """Of the draws where some sample varies."""
        each = np.array([_spearman(pairs, times_drawn[:, np.searchsorted(cases, pairs.cases)]) for pairs in samples])
        return np.nanmean(each[:, np.isfinite(each).any(axis=0)], axis=0)

    value = means(np.ones((1, len(cases))))
    if not len(value):
        return None
    interval = None
    if len(cases) >= LEAST_CASES:
        drawn = np.concatenate([means(chunk) for chunk in _times_drawn(len(cases))])
        low, high = np.quantile(drawn, [0.025, 0.975]).round(4).tolist()
        interval = low, high
    return Correlation(value=round(float(value[0]), 4), interval=interval, videos=videos)


@lru_cache(maxsize=2)
def _times_drawn(cases: int) -> np.ndarray:
    """Chunks x resamples x cases. RandomState's streams are frozen, so an audit draws the same under any NumPy."""
    random = np.random.RandomState(SEED)
    draws = (np.bincount(random.randint(cases, size=cases, dtype=np.int64), minlength=cases) for _ in range(RESAMPLES))
    return np.array([draw.astype(np.uint8) for draw in draws]).reshape(-1, CHUNK, cases)


def _spearman(pairs: _Pairs, times: np.ndarray) -> np.ndarray:
    """For each row of `times`, which says how often each pair counts. NaN where either side never varies."""
    times = times.astype(float)
    one, other = _centred_ranks(pairs.one, times), _centred_ranks(pairs.other, times)
    spreads = np.sqrt((times * one * one).sum(axis=1) * (times * other * other).sum(axis=1))
    return (times * one * other).sum(axis=1) / np.where(spreads > 0, spreads, np.nan)


def _centred_ranks(values: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Ties share their mean rank."""
    values = values.round(_DIGITS)
    _, levels, sizes = np.unique(values, return_inverse=True, return_counts=True)
    at_level = np.add.reduceat(times[:, np.argsort(values)], np.cumsum(sizes) - sizes, axis=1)
    up_to_level = np.cumsum(at_level, axis=1)
    return (up_to_level - at_level / 2 - up_to_level[:, -1:] / 2)[:, levels]
