"""What human raters made of a suite's models: ratings and wins from their votes, and mean opinion scores."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from worldatlas.metrics.files import Record
from worldatlas.site_builder.benchmark.ratings import Vote
from worldatlas.site_builder.results.bradley_terry import Comparisons, bradley_terry
from worldatlas.site_builder.results.intervals import cell_interval
from worldatlas.site_builder.results.rated_videos import matched_ratings, matched_votes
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
