"""What human raters made of a suite's models: ratings and wins from their votes, and mean opinion scores.

Each rating and vote is first matched with the videos that it is about.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from worldatlas.metrics.files import Record
from worldatlas.site_builder.benchmark.ratings import Rating, Vote
from worldatlas.site_builder.results.bradley_terry import Comparisons, bradley_terry
from worldatlas.site_builder.results.intervals import cell_interval
from worldatlas.site_builder.results.scores import SuiteScores
from worldatlas.site_builder.results.spec import BenchmarkSpec

OUTCOMES = {"a": 1.0, "tie": 0.5, "b": 0.0}


class RatedVideos(NamedTuple):
    """One video, or all of a case's where no seed is given."""

    model: str
    position: int
    slots: tuple[int, ...]


MatchedRating = tuple[RatedVideos, Rating]
MatchedVote = tuple[Vote, RatedVideos | None, RatedVideos | None]
"""With the videos of its two models. None where a model has no such video here."""


def rated_videos(
    scores: SuiteScores, name: str, sample_id: str, seed: int | None, sha256: str | None = None
) -> RatedVideos | None:
    """Those of a model's videos for a case that have this seed and hash, where either is given."""
    model, position = scores.models.get(name), scores.positions.get(sample_id)
    if model is None or position is None:
        return None
    videos = [(slot, video) for slot in model.slots_of(position) if (video := model.videos[slot])]
    slots = tuple(slot for slot, video in videos if seed in (None, video.id.seed) and sha256 in (None, video.sha256))
    return RatedVideos(name, position, slots) if slots else None


def matched_ratings(spec: BenchmarkSpec, scores: SuiteScores) -> Iterator[MatchedRating]:
    """A rating that names no suite is left out where it could mean another suite's video."""
    others = [suite for suite in spec.suites if suite.name != scores.suite.name]
    for rating in scores.ratings:
        in_others = (rating.model in suite.models and rating.sample_id in suite.prompt_digests for suite in others)
        rated = rated_videos(scores, rating.model, rating.sample_id, rating.seed)
        if rated and (rating.suite or not any(in_others)):
            yield rated, rating


def matched_votes(spec: BenchmarkSpec, scores: SuiteScores) -> Iterator[MatchedVote]:
    """A vote from a study counts only while both models still have the very videos that the rater saw."""
    for vote in (vote for vote in spec.votes if vote.suite == scores.suite.name and vote.sample_id in scores.positions):
        first, second = (
            rated_videos(scores, model, vote.sample_id, vote.seed, sha256)
            for model, sha256 in zip(vote.models, vote.videos or (None, None), strict=True)
        )
        if not vote.videos or (first and second):
            yield vote, first, second


def rated_score(scores: SuiteScores, name: str, rated: RatedVideos) -> float:
    """The videos' mean on a metric or OVERALL. NaN for an earlier revision's, which say nothing of today's metric."""
    model = scores.models[rated.model]
    counted = [model.scores[name][slot] for slot in rated.slots if model.applies[name][slot]]
    return sum(counted) / len(counted) if counted and not scores.earlier_revisions(rated.model, name) else np.nan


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


class SuiteRaters:
    """The votes and ratings that count in a suite, from which the results on any of its cases follow."""

    def __init__(self, spec: BenchmarkSpec, scores: SuiteScores) -> None:
        self._votes: dict[str, list[tuple[int, Vote]]] = defaultdict(list)
        """By question, each after its case's position."""
        for vote, _, _ in matched_votes(spec, scores):
            self._votes[vote.question].append((scores.positions[vote.sample_id], vote))
        self._ratings: dict[str, dict[str, dict[int, list[float]]]] = {}
        """By question, model and the case's position."""
        for rated, rating in matched_ratings(spec, scores):
            for question, answer in rating.answers.items():
                by_case = self._ratings.setdefault(question, {}).setdefault(rated.model, {})
                by_case.setdefault(rated.position, []).append(answer)

    def results(self, cases: np.ndarray) -> RaterResults | None:
        votes = {question: found for question, cast in self._votes.items() if (found := _vote_results(cast, cases))}
        opinions = {question: means for question, of in self._ratings.items() if (means := _opinion_scores(of, cases))}
        return RaterResults(votes=votes, opinion_scores=opinions) if votes or opinions else None


def _vote_results(cast: Sequence[tuple[int, Vote]], cases: np.ndarray) -> VoteResults | None:
    kept = [(*vote.models, OUTCOMES[vote.winner], position, vote.rater) for position, vote in cast if cases[position]]
    if not kept:
        return None
    firsts, seconds, outcomes, positions, raters = zip(*kept, strict=True)
    names, numbers = np.unique([firsts, seconds], return_inverse=True)
    models, votes = names.tolist(), Comparisons(numbers[0], numbers[1], np.array(outcomes), np.array(positions))
    fitted, wins = bradley_terry(votes, len(models)), votes.wins(len(models))
    order = np.argsort(-fitted.ratings.round(4), kind="stable")
    ratings = {}
    for number in order:
        rating, margin, takes_part = fitted.ratings[number], fitted.margins[number], (numbers == number).any(axis=0)
        interval = (rating - margin, rating + margin) if np.isfinite(margin) else None
        ratings[models[number]] = _estimate(rating, interval, takes_part.sum(), len(set(votes.case[takes_part])))
    met = wins + wins.T > 0
    return VoteResults(
        ratings=ratings,
        wins={models[one]: {models[other]: wins[one, other] for other in order if met[one, other]} for one in order},
        is_regularised=fitted.is_regularised,
        votes=len(kept),
        cases=len(set(positions)),
        raters=len(set(raters)),
    )


def _opinion_scores(by_model: dict[str, dict[int, list[float]]], cases: np.ndarray) -> dict[str, Estimate]:
    """Each case weighs the same, however many ratings it has."""
    estimates = {}
    for model, by_case in sorted(by_model.items()):
        if kept := [answers for position, answers in by_case.items() if cases[position]]:
            means = np.array([sum(answers) / len(answers) for answers in kept])
            interval = cell_interval(means, -np.inf, np.inf)
            estimates[model] = _estimate(means.mean(), interval, sum(map(len, kept)), len(kept))
    return estimates


def _estimate(value: float, interval: tuple[float, float] | None, answers: float, cases: int) -> Estimate:
    return Estimate(
        value=round(float(value), 6) + 0.0 if np.isfinite(value) else None,  # adding 0 turns -0.0 into 0.0
        interval=interval and (round(interval[0], 4), round(interval[1], 4)),
        answers=int(answers),
        cases=cases,
    )
