"""What human raters made of a suite's models: ratings and wins from their votes, and mean opinion scores."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from worldatlas.metrics.files import Record
from worldatlas.site_builder.benchmark.ratings import Vote
from worldatlas.site_builder.results.agreement import RatedVideos, matched_ratings, rated_videos
from worldatlas.site_builder.results.bradley_terry import Comparisons, bradley_terry
from worldatlas.site_builder.results.intervals import cell_interval
from worldatlas.site_builder.results.scores import SuiteScores
from worldatlas.site_builder.results.spec import BenchmarkSpec

OUTCOMES = {"a": 1.0, "tie": 0.5, "b": 0.0}


class Estimate(Record):
    value: float | None
    """None for a model that no chain of votes connects to the rated ones."""
    interval: tuple[float, float] | None
    answers: int
    cases: int


class VoteResults(Record):
    ratings: dict[str, Estimate]
    """By model, best first."""
    wins: dict[str, dict[str, float]]
    """By winner and loser, with a tie as half a win."""
    is_regularised: bool
    votes: int
    cases: int
    raters: int


class RaterResults(Record):
    """Each is by question."""

    votes: dict[str, VoteResults]
    opinion_scores: dict[str, dict[str, Estimate]]


class MatchedVote(NamedTuple):
    vote: Vote
    position: int
    sides: tuple[RatedVideos | None, RatedVideos | None]
    """None where the model has no such video here."""


def matched_votes(spec: BenchmarkSpec, scores: SuiteScores) -> Iterator[MatchedVote]:
    """A vote from a study counts only while both models still have the very videos that the rater saw."""
    for vote in (vote for vote in spec.votes if vote.suite == scores.suite.name and vote.sample_id in scores.positions):
        first, second = (
            rated_videos(scores, model, vote.sample_id, vote.seed, sha256)
            for model, sha256 in zip(vote.models, vote.videos or (None, None), strict=True)
        )
        if not vote.videos or (first and second):
            yield MatchedVote(vote, scores.positions[vote.sample_id], (first, second))


class SuiteRaters:
    """A suite's votes and ratings as arrays, from which the results on any of its cases follow."""

    def __init__(self, spec: BenchmarkSpec, scores: SuiteScores) -> None:
        by_question = defaultdict(list)
        for matched in matched_votes(spec, scores):
            by_question[matched.vote.question].append(matched)
        self._votes = {question: _VoteArrays(matched) for question, matched in by_question.items()}
        self._ratings = _ratings_by_case(spec, scores)

    def results(self, cases: np.ndarray) -> RaterResults | None:
        votes = {question: found for question, arrays in self._votes.items() if (found := arrays.results(cases))}
        opinions = {question: means for question, of in self._ratings.items() if (means := _opinion_scores(of, cases))}
        return RaterResults(votes=votes, opinion_scores=opinions) if votes or opinions else None


class _VoteArrays:
    def __init__(self, matched: Sequence[MatchedVote]) -> None:
        votes = [found.vote for found in matched]
        self._models = np.array([vote.models for vote in votes])
        self._outcomes = np.array([OUTCOMES[vote.winner] for vote in votes])
        self._raters = np.array([vote.rater for vote in votes])
        self._positions = np.array([found.position for found in matched])

    def results(self, cases: np.ndarray) -> VoteResults | None:
        if not (kept := cases[self._positions]).any():
            return None
        names, numbers = np.unique(self._models[kept], return_inverse=True)
        models = names.tolist()
        votes = Comparisons(numbers[:, 0], numbers[:, 1], self._outcomes[kept], self._positions[kept])
        fitted, wins = bradley_terry(votes, len(models)), votes.wins(len(models))
        order = np.argsort(-fitted.ratings.round(4), kind="stable")
        ratings = {}
        for number in order:
            rating, margin, takes_part = fitted.ratings[number], fitted.margins[number], (numbers == number).any(axis=1)
            interval = (rating - margin, rating + margin) if np.isfinite(margin) else None
            ratings[models[number]] = _estimate(rating, interval, takes_part.sum(), len(set(votes.case[takes_part])))
        met = wins + wins.T > 0
        return VoteResults(
            ratings=ratings,
            wins={
                models[one]: {models[other]: wins[one, other] for other in order if met[one, other]} for one in order
            },
            is_regularised=fitted.is_regularised,
            votes=len(votes.case),
            cases=len(set(votes.case)),
            raters=len(set(self._raters[kept])),
        )


def _ratings_by_case(spec: BenchmarkSpec, scores: SuiteScores) -> dict[str, dict[str, np.ndarray]]:
    """By question and model, a row for each case: its position, its mean rating, and how many ratings it has."""
    answers: dict[tuple[str, str, int], list[float]] = defaultdict(list)
    for rated, rating in matched_ratings(spec, scores):
        for question, answer in rating.marks.items():
            answers[question, rated.model, rated.position].append(answer)
    rows: dict[str, dict[str, list[tuple[int, float, int]]]] = defaultdict(lambda: defaultdict(list))
    for (question, model, position), of_case in answers.items():
        rows[question][model].append((position, sum(of_case) / len(of_case), len(of_case)))
    return {question: {model: np.array(of[model]) for model in sorted(of)} for question, of in rows.items()}


def _opinion_scores(by_model: dict[str, np.ndarray], cases: np.ndarray) -> dict[str, Estimate]:
    estimates = {}
    for model, rows in by_model.items():
        _, means, counts = rows[cases[rows[:, 0].astype(int)]].T
        if len(means):
            estimates[model] = _estimate(means.mean(), cell_interval(means, -np.inf, np.inf), counts.sum(), len(means))
    return estimates


def _estimate(value: float, interval: tuple[float, float] | None, answers: float, cases: int) -> Estimate:
    return Estimate(
        value=round(float(value), 6) + 0.0 if np.isfinite(value) else None,  # adding 0 turns -0.0 into 0.0
        interval=interval and (round(interval[0], 4), round(interval[1], 4)),
        answers=int(answers),
        cases=cases,
    )
