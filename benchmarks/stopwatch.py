"""Scoring one clip in this process, with the CPU time of its decoding and its forward passes told apart."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from worldatlas.metrics.media.timing import LazyFrame
from worldatlas.metrics.media.video import open_video
from worldatlas.metrics.runner.job import run_job, run_locally
from worldatlas.metrics.runner.processes import prepare_worker
from worldatlas.metrics.standalone.scorer import Parameters, Scorer


class Spent(NamedTuple):
    """Seconds of one core."""

    total: float
    decoding: float
    """Of every frame, by FFmpeg."""
    conversion: float
    """To RGB, of the frames that a metric watches."""
    forward: float

    @property
    def floor(self) -> float:
        """What no scorer could do without."""
        return self.decoding + self.conversion + self.forward

    def __str__(self) -> str:
        parts = f"decoding {self.decoding:.2f}, to RGB {self.conversion:.2f}, forward passes {self.forward:.2f}"
        return f"{self.total:.2f} s ({parts})"


class _Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)

    def call(self, stage: str, work: Callable, *arguments: object) -> Any:
        start = time.process_time()
        result = work(*arguments)
        self.seconds[stage] += time.process_time() - start
        return result


class _TimedVideo:
    def __init__(self, stopwatch: _Stopwatch, path: Path) -> None:
        self._stopwatch, self._video = stopwatch, stopwatch.call("decoding", open_video, path)
        self.count, self.fps = self._video.count, self._video.fps

    def decode(self) -> Iterator[LazyFrame]:
        frames = self._video.decode()
        while pixels := self._stopwatch.call("decoding", next, frames, None):
            yield partial(self._stopwatch.call, "conversion", pixels)


def spent(video: Path, metrics: list[str] | None, parameters: Parameters, **case: object) -> Spent:
    """The guards always run; None stands for the default metrics. A metric that gives no score is an error."""
    prepare_worker()
    stopwatch, scorer = _Stopwatch(), Scorer(metrics, parameters)
    job = replace(scorer.job(video, **case), opener=partial(_TimedVideo, stopwatch))
    outcome = stopwatch.call("total", run_job, job, partial(stopwatch.call, "forward", run_locally))
    for name, result in scorer.result(job, outcome).metrics.items():
        if result.status != "ok" and (metrics or result.status != "not_applicable"):
            raise RuntimeError(f"{name}: {result.detail}")
    return Spent(*(stopwatch.seconds[stage] for stage in Spent._fields))
