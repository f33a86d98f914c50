"""Which videos to probe: good ones, since a fault barely lowers the scores of a video that is broken or frozen."""

from collections.abc import Collection, Iterable
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np

from worldatlas.site_builder.results.scores import OVERALL, ModelScores, SuiteScores, VideoInfo

LEAST_CREDIT = 0.9
LEAST_SCORES = {
    "background_consistency": 0.8,
    "brightness_distribution_consistency": 0.8,
    "color_temperature_constraint": 0.8,
    "rollout_drift": 0.8,
    "sharpness_energy_retention": 0.4,  # it also charges for compression, so good clips score far under 1
}
"""Where they are measured. Between them they see cuts, fading, colour drift, decay and blur."""
_AtHand = Collection[tuple[str, str, str]]
"""The suite, model and hash of each video on this machine."""


class SourceVideo(NamedTuple):
    scores: SuiteScores
    model: str
    video: VideoInfo
    overall: float


def choose(suites: Iterable[SuiteScores], at_hand: _AtHand, count: int) -> list[SourceVideo]:
    """The best videos by Overall, at most one for a case, taken from each suite in turn."""
    turns = zip_longest(*(_best_of_each_case(scores, at_hand) for scores in suites))
    return [source for source in chain.from_iterable(turns) if source][:count]


def _best_of_each_case(scores: SuiteScores, at_hand: _AtHand) -> list[SourceVideo]:
    candidates = []
    for name, model in scores.models.items():
        for slot in np.flatnonzero(_has_no_fault(scores, model)):
            video = model.videos[slot]
            if video and video.facts and (scores.suite.name, name, video.sha256) in at_hand:
                candidates.append(SourceVideo(scores, name, video, model.scores[OVERALL][slot]))
    candidates.sort(key=lambda source: (-np.nan_to_num(source.overall), source.video.id.sample_id, source.model))
    best: dict[str, SourceVideo] = {}
    for source in candidates:
        best.setdefault(source.video.id.sample_id, source)
    return list(best.values())


def _has_no_fault(scores: SuiteScores, model: ModelScores) -> np.ndarray:
    """For each slot, whether the video passes the guards, earns its credit and has the least scores."""
    passes = scores.rule.apply(model.scores, model.applies).credit >= LEAST_CREDIT
    for guard in scores.guards:
        passes &= ~model.applies[guard] | (model.scores[guard] > 0)
    for name, least in LEAST_SCORES.items():
        if name in model.scores and model.has_rows(name):
            passes &= ~model.applies[name] | (model.scores[name] >= least)
    return passes
