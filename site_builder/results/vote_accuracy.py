"""Pairwise accuracy: how often each score picks the video that the raters chose, and how often the raters agree."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from worldatlas.metrics.files import Record
from worldatlas.site_builder.results.intervals import cell_interval
from worldatlas.site_builder.results.raters import OUTCOMES, RatedVideos, matched_votes, rated_score
from worldatlas.site_builder.results.rating_correlations import LEAST_CASES
from worldatlas.site_builder.results.scores import OVERALL, SuiteScores
from worldatlas.site_builder.results.spec import BenchmarkSpec

_DIGITS = 9  # so that equal means tie, in whatever order they were summed
_Ballots = dict[tuple[RatedVideos, RatedVideos], dict[str, float]]
"""By pair of videos and rater, the lead in votes of the pair's first video over its second."""


class Accuracy(Record):
    value: float
    """From 0 to 1, and 0.5 by chance."""
    interval: tuple[float, float] | None
    pairs: int


class QuestionAccuracies(Record):
    scores: dict[str, Accuracy]
    """By metric and OVERALL, over the pairs that have a winner and both scores. Equal scores count as half."""
    raters: Accuracy | None
    """How often a rater who chose a video chose the winner among the rest."""


class VoteAccuracies(Record):
    suites: dict[str, dict[str, QuestionAccuracies]]
    """By suite and question."""
    unmatched: int
    """Votes on videos that are not here, or have been replaced."""


def vote_accuracies(spec: BenchmarkSpec, suites: Iterable[SuiteScores]) -> VoteAccuracies:
    names = [OVERALL, *(column.id for column in spec.scored_columns if not column.own_aggregate)]
    found, unmatched = {}, len(spec.votes)
    for scores in suites:
        ballots: dict[str, _Ballots] = defaultdict(lambda: defaultdict(lambda: defaultdict(float)))
        for vote, first, second in matched_votes(spec, scores):
            if first and second:
                pair, sign = ((first, second), 1) if first < second else ((second, first), -1)
                ballots[vote.question][pair][vote.rater] += sign * (2 * OUTCOMES[vote.winner] - 1)
                unmatched -= 1
        if ballots:
            found[scores.suite.name] = {question: _question(scores, of, names) for question, of in ballots.items()}
    return VoteAccuracies(suites=found, unmatched=unmatched)


def _question(scores: SuiteScores, ballots: _Ballots, names: Sequence[str]) -> QuestionAccuracies:
    cases = np.array([first.position for first, _ in ballots])
    choices = [np.sign(list(by_rater.values())) for by_rater in ballots.values()]
    winners = np.sign([of_pair.sum() for of_pair in choices])
    videos = {video for pair in ballots for video in pair}
    accuracies = {}
    for name in names:
        values = {video: round(rated_score(scores, name, video), _DIGITS) for video in videos}
        picks = np.sign([values[first] - values[second] for first, second in ballots])
        if accuracy := _accuracy(np.where(winners != 0, (1 + picks * winners) / 2, np.nan), cases):
            accuracies[name] = accuracy
    return QuestionAccuracies(scores=accuracies, raters=_accuracy(np.array(list(map(_with_the_rest, choices))), cases))


def _with_the_rest(choices: np.ndarray) -> float:
    """Of the raters who chose a video where the rest had a winner, the share who chose that winner."""
    products = choices * (choices.sum() - choices)
    return float((products > 0).sum() / (products != 0).sum()) if products.any() else np.nan


def _accuracy(hits: np.ndarray, cases: np.ndarray) -> Accuracy | None:
    """The mean over the pairs that have a figure. Its interval is that of a ratio of two sums over cases."""
    if not (known := np.isfinite(hits)).any():
        return None
    share, (_, case_numbers) = hits[known].mean(), np.unique(cases[known], return_inverse=True)
    residuals = np.bincount(case_numbers, hits[known] - share)
    by_case = share + residuals * len(residuals) / known.sum()
    interval = cell_interval(by_case) if len(by_case) >= LEAST_CASES else None
    rounded = interval and (round(interval[0], 4), round(interval[1], 4))
    return Accuracy(value=round(float(share), 6), interval=rounded, pairs=int(known.sum()))
