"""Scoring a video: one decode, every feature, every metric."""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Metric
from worldatlas.metrics.errors import VideoError, WeightsError
from worldatlas.metrics.features.base import Compare, Infer
from worldatlas.metrics.features.extraction import Extraction, RunningFeature
from worldatlas.metrics.features.shared_passes import SharedPasses
from worldatlas.metrics.matching.conditioning import without_input_video
from worldatlas.metrics.maths import significant
from worldatlas.metrics.measurement import SCORE_DIGITS, TERM_DIGITS, Measurement, VideoFacts
from worldatlas.metrics.media.case_cache import case_stamp, switch_case
from worldatlas.metrics.media.video import Video, check_count
from worldatlas.metrics.sampling import Timeline


@dataclass
class Outcome:
    facts: VideoFacts | None = None
    measurements: dict[str, Measurement] = field(default_factory=dict)
    bad_weights: dict[str, str] = field(default_factory=dict)
    """Metrics that stopped without a measurement, and why."""

    @classmethod
    def failure(cls, metric_ids: Sequence[str], error: Exception) -> "Outcome":
        return cls(measurements=dict.fromkeys(metric_ids, _failed(error)))

    @contextmanager
    def keeping_errors_of(self, metric: Metric) -> Iterator[None]:
        """An error in the block stops this metric, and no other."""
        try:
            yield
        except WeightsError as error:
            self.bad_weights[metric.id] = str(error)
        except Exception as error:
            self.measurements[metric.id] = _failed(error)


class Unscored(NamedTuple):
    opener: Callable[[], Video]
    case: Case
    metrics: Sequence[Metric]
    root: Path


def score_together(videos: Sequence[Unscored], infer: Infer, weight_files: Hashable = None) -> list[Outcome]:
    """Scores the videos in turn. Metrics that share forward passes are measured after the last video."""
    passes, outcomes = SharedPasses(infer), []
    postponed: list[Callable[[], None]] = []
    for video in videos:
        switch_case((weight_files, video.case.prompt, _file_stamps(video)))
        passes.more_videos_follow = video is not videos[-1]
        outcomes.append(_scored(video, infer, passes.compare, postponed))
    for measure in postponed:
        measure()
    return outcomes


def _file_stamps(video: Unscored) -> Hashable:
    """A file that cannot be read fails only the metrics that read it."""
    names = {*video.case.file_names, *(name for metric in video.metrics for name in metric.case_files(video.case))}
    stamps = set()
    for name in names:
        with suppress(VideoError, OSError):
            stamps.add(case_stamp(video.root, name))
    return frozenset(stamps)


def _scored(unscored: Unscored, infer: Infer, compare: Compare, postponed: list[Callable[[], None]]) -> Outcome:
    opener, case, metrics, root = unscored
    try:
        video = without_input_video(opener(), case, root)
        timeline = Timeline(video.count, video.fps)
        while True:
            check_count(timeline.frame_count)
            outcome, extraction, requested = Outcome(), Extraction(timeline, root, infer, compare), []
            for metric in metrics:
                with outcome.keeping_errors_of(metric):
                    if timeline.lasts(metric.least_duration()):
                        requested.append((metric, _request(metric, timeline, case, extraction)))
            frames, width, height = extraction.run(video)
            if frames == timeline.frame_count:
                break
            if timeline.frame_count != video.count:
                raise VideoError("changed", "two decodes gave different numbers of frames")
            # The packets misled us, so the wrong frames were sampled.
            timeline = Timeline(frames, video.fps)
    except Exception as error:
        return Outcome.failure([metric.id for metric in metrics], error)
    given_frames = video.skipped or None
    outcome.facts = VideoFacts(frames=frames, width=width, height=height, fps=video.fps, given_frames=given_frames)

    def measure(metric: Metric, features: Mapping[str, RunningFeature]) -> None:
        with outcome.keeping_errors_of(metric):
            outcome.measurements[metric.id] = _measurement(metric, timeline, case, features)

    for metric, features in requested:
        if metric.shares_passes:
            postponed.append(partial(measure, metric, features))
        else:
            measure(metric, features)
    return outcome


def _request(metric: Metric, timeline: Timeline, case: Case, extraction: Extraction) -> dict[str, RunningFeature]:
    watched = tuple(metric.watched(timeline, case))
    return {name: extraction.request(feature, watched) for name, feature in metric.features(case).items()}


def _measurement(metric: Metric, timeline: Timeline, case: Case, features: Mapping[str, RunningFeature]) -> Measurement:
    found = {name: feature.result() for name, feature in features.items()}
    unrounded = metric.terms(found, case)
    # The score comes from the terms as stored, so that an audit arrives at the very same number.
    terms = {name: [significant(value, TERM_DIGITS) for value in values] for name, values in unrounded.items()}
    raw, score, verdict = metric.reduce(terms)
    if not (math.isfinite(raw) and 0 <= score <= 1):
        raise ValueError(f"the score must lie in [0, 1] and raw must be finite, not {score} and {raw}")
    if unbounded := [name for name, values in terms.items() if not all(map(math.isfinite, values))]:
        raise ValueError(f"every term must be finite, and {unbounded[0]} is not")
    raw, score = significant(raw, SCORE_DIGITS), significant(score, SCORE_DIGITS)
    frames = [int(index) for index in metric.indices(timeline, case)]
    return Measurement(status="ok", raw=raw, score=score, verdict=verdict, frames=frames, terms=terms)


def _failed(error: Exception) -> Measurement:
    if isinstance(error, VideoError):
        return Measurement(status="failed", reason=error.reason, detail=error.detail)
    message = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
    message = message.encode(errors="replace").decode()  # it may name a file whose name is not UTF-8
    # The detail is published, and a path is private.
    words = ("<path>" if "/" in word or "\\" in word else word for word in message.split())
    return Measurement(status="failed", reason="error", detail=f"{type(error).__name__}: {' '.join(words)}"[:300])
