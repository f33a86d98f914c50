"""A feature watches frames go by and keeps a little of each, so memory does not grow with a video's length."""

import io
import pickle
from collections.abc import Callable, Generator, Hashable, Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import cv2
import numpy as np

from worldatlas.metrics.errors import case_file
from worldatlas.metrics.media.case_cache import cached
from worldatlas.metrics.networks.catalogue import Weights
from worldatlas.metrics.sampling import Timeline

Infer = Callable[[Weights, np.ndarray], np.ndarray]
Compare = Callable[[Weights, np.ndarray, np.ndarray], Callable[[], np.ndarray]]
"""See `SharedPasses.compare`."""


class Frame:
    """One decoded frame. Its grey copy and its measurements are made once, for all the features that ask."""

    def __init__(self, index: int, rgb: np.ndarray, time: float | None = None) -> None:
        self.index = index
        self.rgb = rgb
        self.time = time
        """Seconds since the first frame; None where the video has no frame rate."""
        self._measured: dict[Hashable, Any] = {}

    @cached_property
    def grey(self) -> np.ndarray:
        return cv2.cvtColor(self.rgb, cv2.COLOR_RGB2GRAY)

    def resampled(self, size: tuple[int, int], cubic: bool, centre: int | None = None) -> np.ndarray:
        from worldatlas.metrics.features.resampling import resample  # numba is slow to import

        return resample(self.rgb, size, cubic, centre)

    def measured(self, feature: "FrameFeature") -> Any:
        """Another feature's value for this frame, which is worked out once."""
        key = identity(feature)
        if key not in self._measured:
            self._measured[key] = feature.measure(self)
        return self._measured[key]


@dataclass(frozen=True)
class Context:
    """What a feature knows about the video before it sees a frame."""

    root: Path
    """What a case's paths are relative to."""
    timeline: Timeline
    indices: tuple[int, ...]
    """The frames that the metric samples, in order."""
    infer: Infer
    compare: Compare
    receivers: list[Callable[[Any], None]] = field(default_factory=list)
    """For a `Receiver`'s sender: the functions to call with each item that it makes, and then with None."""

    def case_file(self, name: str) -> AbstractContextManager[Path]:
        """Read a case's file inside this, so that a fault counts as the case's and not the video's."""
        return case_file(self.root, name)


Watching = Generator[int, Frame, Any]
"""It asks for frames in order, with `frame = yield index`. A frame that nobody asks for is not converted to RGB."""
Receiving = Generator[None, Any, Any]
"""It takes items with `item = yield`, and gets None after the last."""


def measure_each(indices: Iterable[int], measure: Callable[[Frame], Any]) -> Watching:
    """Gives a list of these frames' values, to `yield from`."""
    values = []
    for index in indices:
        values.append(measure((yield index)))
    return values


class Feature:
    """Its attributes are its parameters. What it gathers from one video goes into a state that `start` makes."""

    def watch_frames(self, context: Context) -> Watching:
        """Gives the state for `compute`. A feature that overrides this needs no `start` or `update`."""
        state = self.start(context)
        for index in context.indices:
            self.update(state, (yield index))
        return state

    def start(self, context: Context) -> Any:
        return []

    def update(self, state: Any, frame: Frame) -> None:
        """Called for each sampled frame, in order."""

    def compute(self, state: Any, context: Context) -> Any:
        """Called after the last frame. Gives what the feature found."""
        return state


def identity(feature: Feature) -> Hashable:
    """A key that is equal only for features of one class with the same parameters, whatever its `__eq__` says."""
    pickled = io.BytesIO()
    pickler = pickle.Pickler(pickled)
    pickler.fast = True  # without back references, equal values give equal bytes
    try:
        pickler.dump(feature)
    except Exception:  # it holds a lambda or the like, so it shares with nobody
        return feature.start  # a bound method equals only its own object's, and keeps that object alive
    kind: type = type(feature)  # a plugin that is loaded again has new classes under the old names
    return kind, pickled.getvalue()


class FrameFeature(Feature):
    """One value for each sampled frame."""

    def measure(self, frame: Frame) -> Any:
        raise NotImplementedError

    def update(self, values: list[Any], frame: Frame) -> None:
        values.append(frame.measured(self))


class PairFeature(Feature):
    """One value for each two neighbouring sampled frames."""

    def prepare(self, frame: Frame) -> Any:
        return frame.rgb

    def compare(self, earlier: Any, later: Any) -> Any:
        raise NotImplementedError

    def watch_frames(self, context: Context) -> Watching:
        values, earlier = [], None
        for index in context.indices:
            later = self.prepare((yield index))
            if earlier is not None:
                values.append(self.compare(earlier, later))
            earlier = later
        return values


class FramelessFeature(Feature):
    """It is shown no frames, and works from the case's files or from other features."""

    def watch_frames(self, context: Context) -> Watching:
        yield from ()
        return self.start(context)


class CaseFeature(FramelessFeature):
    """Worked out from the case's files or prompt alone, once for all models."""

    def measure(self, context: Context) -> Any:
        raise NotImplementedError

    def find(self, context: Context) -> Any:
        """Gives the result to another feature. It is shared, and must not be changed."""
        return cached(identity(self), lambda: self.measure(context))

    def compute(self, state: Any, context: Context) -> Any:
        return self.find(context)


class DerivedFeature(FramelessFeature):
    """Worked out from what other features found on the same frames."""

    def sources(self) -> Mapping[str, Feature]:
        raise NotImplementedError

    def derive(self, found: Mapping[str, Any], context: Context) -> Any:
        raise NotImplementedError


@dataclass(frozen=True)
class NetworkFeature(Feature):
    """One vector for each sampled frame. Batches are cut per video, so other work cannot move a score."""

    weights: Weights
    batch: ClassVar[int] = 12

    def prepare(self, frame: Frame) -> np.ndarray:
        """The network's input for this frame, of one shape throughout a video."""
        raise NotImplementedError

    def watch_frames(self, context: Context) -> Watching:
        vectors = np.empty(0)
        for start in range(0, len(context.indices), self.batch):
            rows = slice(start, start + self.batch)
            inputs = yield from measure_each(context.indices[rows], self.prepare)
            found = context.infer(self.weights, np.stack(inputs))
            if start == 0:  # one array, as many small ones would pin the heap between the forward passes' buffers
                vectors = np.empty((len(context.indices), *found.shape[1:]), found.dtype)
            vectors[rows] = found
        return vectors


def columns(records: list[Any]) -> dict[str, list[float]]:
    """Turns named tuples, one for each frame, into a term for each field."""
    return {name: [getattr(record, name) for record in records] for name in records[0]._fields}


@dataclass(frozen=True)
class Receiver(Feature):
    """In place of frames, it is given what `sender` makes of them, so that several features share that work.

    A metric lists the sender first, so that the sender's error is the one reported.
    """

    sender: Feature

    def receive(self, context: Context) -> Receiving:
        raise NotImplementedError
