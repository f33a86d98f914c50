"""A video's frames, each beside the frame of the reference that it predicts."""

import math
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from worldatlas.metrics.features.base import Context, Feature, Frame, Receiver
from worldatlas.metrics.matching.framing import Box
from worldatlas.metrics.matching.reference import Pairing, ReferenceVideo, read_reference
from worldatlas.metrics.matching.shared_view import SharedView
from worldatlas.metrics.media.case_cache import cached_arrays
from worldatlas.metrics.media.images import resize
from worldatlas.metrics.sampling import frame_indices

Shape = tuple[int, ...]


@dataclass
class FramePair:
    frame: np.ndarray
    reference: np.ndarray
    """The reference's frame, or what `ReferencePairs.prepare_references` made of it."""
    view: SharedView
    reference_box: Box
    """Where the shared view lies in the reference."""

    @cached_property
    def truth(self) -> np.ndarray:
        """The shared view, in the reference."""
        return self.view.reference.cut(self.reference)

    @cached_property
    def prediction(self) -> np.ndarray:
        """The shared view in the video, at the truth's size."""
        height, width = self.truth.shape[:2]
        return resize(self.view.video.cut(self.frame), width, height)


class ComparedFrames(NamedTuple):
    frames: list[int]
    reference_frames: list[int]
    view: float
    """The share of the reference's picture that is compared."""


@dataclass
class _PairingState:
    context: Context
    reference: ReferenceVideo
    opening: list[Frame] = field(default_factory=list)
    reference_indices: dict[int, int] = field(default_factory=dict)
    view: SharedView | None = None
    """None until the opening has shown how the two line up."""
    references: Iterator[np.ndarray] = field(default_factory=lambda: iter(()))


@dataclass(frozen=True)
class ReferencePairs(Feature):
    """Sends its receivers a FramePair for each compared frame. It picks those itself, so it must watch every frame."""

    reference_video: str
    input_video: str
    input_image: str
    pairing: Pairing
    frames: int | Literal["all"]

    def start(self, context: Context) -> _PairingState:
        reference = read_reference(context.root, self.reference_video, self.input_video, self.input_image)
        return _PairingState(context, reference)

    def wants(self, state: _PairingState, index: int) -> bool:
        return state.view is None or index in state.reference_indices

    def update(self, state: _PairingState, frame: Frame) -> None:
        ready = [frame]
        if state.view is None:
            state.opening.append(frame)
            self._align_if_ready(state)
            if state.view is None:
                return
            ready, state.opening = state.opening, []
        box = state.view.reference.box(*state.reference.size)
        for waiting in ready:
            if waiting.index in state.reference_indices:
                pair = FramePair(waiting.rgb, next(state.references), state.view, box)
                for receive in state.context.receivers:
                    receive(pair)
        if frame.index >= next(reversed(state.reference_indices)):
            state.references = iter(())  # closes the reference's decoder, while other videos are scored

    def compute(self, state: _PairingState, context: Context) -> ComparedFrames:
        assert state.view
        share = state.view.reference.box(*state.reference.size).area
        return ComparedFrames(list(state.reference_indices), list(state.reference_indices.values()), share)

    def prepare_references(self, frames: Iterator[np.ndarray], key: Hashable, shape: Shape) -> Iterator[np.ndarray]:
        """Each pair's `reference`, from these frames. `key` names them in the cache, and `shape` is their stack's."""
        return frames if self.frames == "all" else cached_arrays(key, frames, math.prod(shape))

    def _align_if_ready(self, state: _PairingState) -> None:
        """The reference's frame count is verified only afterwards, so that one decode gives both frames and count."""
        reference = state.reference
        needed = reference.frames_to_align(state.context.timeline, self.pairing)
        if len(state.opening) < needed:
            return
        try:
            self._align(state, [frame.rgb for frame in state.opening[:needed]])
        except Exception:  # a wrong frame count can cause any error
            if reference.verified() is reference:
                raise
        if reference.verified() is not reference:
            state.reference, state.view = reference.verified(), None
            self._align_if_ready(state)

    def _align(self, state: _PairingState, opening: list[np.ndarray]) -> None:
        reference = state.reference
        pairs, state.view = reference.align(opening, state.context.timeline, self.pairing)
        state.reference_indices = dict(pairs[position] for position in frame_indices(len(pairs), self.frames))
        wanted, (width, height) = frozenset(state.reference_indices.values()), reference.size
        shape = len(wanted), height, width, 3
        state.references = self.prepare_references(reference.frames(wanted), (reference, wanted), shape)


@dataclass(frozen=True)
class PairMeasure(Receiver):
    """A function of the prediction and the truth, for each pair."""

    measure: Callable[[np.ndarray, np.ndarray], float]

    def receive(self, values: list[Any], pair: FramePair) -> None:
        values.append(self.measure(pair.prediction, pair.truth))
