"""Scoring one video: one decode, every feature, every metric."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Metric, Score, Terms
from worldatlas.metrics.errors import VideoError, WeightsError
from worldatlas.metrics.evidence.rows import Measurement, VideoFacts
from worldatlas.metrics.features.base import Collector, Context, Feature, Frame, Infer
from worldatlas.metrics.maths import significant
from worldatlas.metrics.media.images import resize
from worldatlas.metrics.media.video import Video, check_count

TERM_DIGITS = 7
SCORE_DIGITS = 9

_Key = tuple[Feature, tuple[int, ...]]


@dataclass
class Outcome:
    facts: VideoFacts | None = None
    measurements: dict[str, Measurement] = field(default_factory=dict)
    bad_weights: dict[str, str] = field(default_factory=dict)
    """Metrics that stopped without a measurement, and why."""

    @classmethod
    def failure(cls, metric_ids: Sequence[str], error: Exception) -> "Outcome":
        return cls(measurements=dict.fromkeys(metric_ids, _failed(error)))


def score(opener: Callable[[], Video], case: Case, metrics: Sequence[Metric], root: Path, infer: Infer) -> Outcome:
    try:
        video = opener()
        count = video.count
        while True:
            check_count(count)
            found, facts = _extract(video, count, case, metrics, root, infer)
            if facts.frames == count:
                break
            if count != video.count:
                raise VideoError("changed", "two decodes gave different numbers of frames")
            count = facts.frames  # the packets misled us, so the wrong frames were sampled
    except Exception as error:
        return Outcome.failure([metric.id for metric in metrics], error)
    outcome = Outcome(facts)
    for metric in metrics:
        try:
            outcome.measurements[metric.id] = _measure(metric, count, case, found)
        except WeightsError as error:
            outcome.bad_weights[metric.id] = str(error)
        except Exception as error:
            outcome.measurements[metric.id] = _failed(error)
    return outcome


def _rounded_score(metric: Metric, terms: Terms) -> Score:
    raw, value, verdict = metric.reduce(terms)
    if not (math.isfinite(raw) and 0 <= value <= 1):
        raise ValueError(f"the score must lie in [0, 1] and raw must be finite, not {value} and {raw}")
    return Score(significant(raw, SCORE_DIGITS), significant(value, SCORE_DIGITS), verdict)


def _measure(metric: Metric, count: int, case: Case, found: dict[_Key, Any]) -> Measurement:
    indices, watched = metric.indices(count, case), tuple(metric.watched(count, case))
    features = {name: found[feature, watched] for name, feature in metric.features(case).items()}
    for value in features.values():
        if isinstance(value, Exception):
            raise value
    # The score comes from the terms as stored, so that an audit arrives at the very same number.
    terms = {
        name: [significant(value, TERM_DIGITS) for value in values]
        for name, values in metric.terms(features, case).items()
    }
    return Measurement(status="ok", frames=indices, terms=terms, **_rounded_score(metric, terms)._asdict())


def _failed(error: Exception) -> Measurement:
    if isinstance(error, VideoError):
        return Measurement(status="failed", reason=error.reason, detail=error.detail)
    message = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
    words = ("<path>" if "/" in word or "\\" in word else word for word in message.split())
    return Measurement(status="failed", reason="error", detail=f"{type(error).__name__}: {' '.join(words)}"[:300])


def _extract(
    video: Video, count: int, case: Case, metrics: Sequence[Metric], root: Path, infer: Infer
) -> tuple[dict[_Key, Any], VideoFacts]:
    """What each feature found, or the error that stopped it."""
    running: dict[_Key, _Running] = {}
    watching: dict[int, list[_Running]] = defaultdict(list)

    for metric in metrics:
        indices = tuple(metric.watched(count, case))
        for feature in metric.features(case).values():
            if (feature, indices) not in running:
                started = running[feature, indices] = _Running(feature.collect(Context(root, indices, infer)))
                for index in indices:
                    watching[index].append(started)

    decoded = width = height = 0
    for index, pixels in enumerate(video.frames()):
        decoded += 1
        if index == 0 or index in watching:
            rgb = pixels()
            if index == 0:
                height, width = rgb.shape[:2]
            frame = Frame(index, resize(rgb, width, height))
            for watcher in watching[index]:
                watcher.send(frame)
    for watcher in running.values():
        watcher.send(None)
    facts = VideoFacts(frames=decoded, width=width, height=height, fps=video.fps)
    return {key: watcher.found for key, watcher in running.items()}, facts


class _Running:
    """A feature under way. Its error stops the metrics that need it, and no others."""

    def __init__(self, collector: Collector) -> None:
        self.collector: Collector | None = collector
        self.found: Any = None
        self.send(None)

    def send(self, frame: Frame | None) -> None:
        try:
            if self.collector:
                self.collector.send(frame)
        except StopIteration as done:
            self.collector, self.found = None, done.value
        except Exception as error:
            self.collector, self.found = None, error
