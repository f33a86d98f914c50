"""All that is concluded from the table of scores. A build publishes it, and an audit works it out again."""

from typing import NamedTuple

from worldatlas.site_builder.results.board import Board, boards_of
from worldatlas.site_builder.results.comparisons import correlations
from worldatlas.site_builder.results.rating_correlations import RatingCorrelations, rating_correlations
from worldatlas.site_builder.results.scores import SuiteScores
from worldatlas.site_builder.results.spec import BenchmarkSpec
from worldatlas.site_builder.results.vote_accuracy import VoteAccuracies, vote_accuracies


class Analysis(NamedTuple):
    suites: dict[str, SuiteScores]
    boards: dict[str, Board]
    """A suite's current version goes by the suite's name, and any other by <suite>@<version>."""
    correlations: dict[str, dict[str, float | None]]
    with_ratings: RatingCorrelations
    with_votes: VoteAccuracies | None


def analyse(spec: BenchmarkSpec, suites: dict[str, SuiteScores]) -> Analysis:
    boards = {board.name: board for scores in suites.values() for board in boards_of(spec, scores)}
    with_votes = vote_accuracies(spec, suites.values()) if spec.votes else None
    with_ratings = rating_correlations(spec, suites.values())
    return Analysis(suites, boards, correlations(spec, suites.values()), with_ratings, with_votes)
