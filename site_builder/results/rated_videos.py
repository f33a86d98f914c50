"""Which of a suite's videos each human rating and vote is about."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from worldatlas.site_builder.benchmark.ratings import Rating, Vote
from worldatlas.site_builder.results.scores import SuiteScores
from worldatlas.site_builder.results.spec import BenchmarkSpec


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
