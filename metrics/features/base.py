"""A feature watches frames go by and keeps a little of each, so memory does not grow with a video's length."""

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import cv2
import numpy as np

from worldatlas.metrics.errors import VideoError
from worldatlas.metrics.networks.catalogue import Weights

Infer = Callable[[Weights, np.ndarray], np.ndarray]


class Frame:
    """One decoded frame. Its conversions are made once, for all the features that ask."""

    def __init__(self, index: int, rgb: np.ndarray) -> None:
        self.index = index
        self.rgb = rgb
        self._resampled: dict[object, np.ndarray] = {}

    @cached_property
    def grey(self) -> np.ndarray:
        return cv2.cvtColor(self.rgb, cv2.COLOR_RGB2GRAY)

    def resampled(self, size: tuple[int, int], cubic: bool, centre: int | None = None) -> np.ndarray:
        from worldatlas.metrics.features.resampling import resample  # numba is slow to import

        if (key := (size, cubic, centre)) not in self._resampled:
            self._resampled[key] = resample(self.rgb, *key)
        return self._resampled[key]


@dataclass(frozen=True)
class Context:
    root: Path
    """What a case's paths are relative to."""
    indices: tuple[int, ...]
    """The frames that the feature will be sent."""
    infer: Infer

    @property
    def sampled(self) -> int:
        return len(self.indices)

    @contextmanager
    def case_file(self, name: str) -> Iterator[Path]:
        """A fault while reading this path is the case's, not the video's."""
        path = self.root / name
        if not path.exists():
            raise VideoError("case_file", f"{path.name} is missing")
        try:
            yield path
        except VideoError as error:
            raise VideoError("case_file", f"{path.name}: {error}") from None


# A coroutine that is sent each sampled frame and then None, and returns what it found.
Collector = Generator[None, Frame | None, Any]


@dataclass(frozen=True)
class Feature:
    def collect(self, context: Context) -> Collector:
        raise NotImplementedError


@dataclass(frozen=True)
class FrameFeature(Feature):
    """One value for each sampled frame."""

    def measure(self, frame: Frame) -> Any:
        raise NotImplementedError

    def collect(self, context: Context) -> Collector:
        values = []
        while frame := (yield):
            values.append(self.measure(frame))
        return values


@dataclass(frozen=True)
class PairFeature(Feature):
    """One value for each two neighbouring sampled frames."""

    def prepare(self, frame: Frame) -> Any:
        return frame.rgb

    def compare(self, earlier: Any, later: Any) -> Any:
        raise NotImplementedError

    def collect(self, context: Context) -> Collector:
        values, earlier = [], None
        while frame := (yield):
            later = self.prepare(frame)
            if earlier is not None:
                values.append(self.compare(earlier, later))
            earlier = later
        return values


@dataclass(frozen=True)
class NetworkFeature(Feature):
    """One vector for each sampled frame. Batches are cut per video, so other work cannot move a score."""

    weights: Weights
    batch: ClassVar[int] = 12

    def prepare(self, frame: Frame) -> np.ndarray:
        raise NotImplementedError

    def collect(self, context: Context) -> Collector:
        vectors = np.empty(0)
        for start in range(0, context.sampled, self.batch):
            waiting: list[np.ndarray] = []
            while len(waiting) < min(self.batch, context.sampled - start) and (frame := (yield)):
                waiting.append(self.prepare(frame))
            found = context.infer(self.weights, np.stack(waiting))
            if not start:  # one array, as many small ones would pin the heap between the forward passes' buffers
                vectors = np.empty((context.sampled, *found.shape[1:]), found.dtype)
            vectors[start : start + len(found)] = found
        yield
        return vectors


def columns(records: list[Any]) -> dict[str, list[float]]:
    """Named tuples, one for each frame, as terms."""
    return {name: list(values) for name, values in zip(records[0]._fields, zip(*records, strict=True), strict=True)}
