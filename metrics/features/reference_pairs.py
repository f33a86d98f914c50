"""A video's frames, each beside the frame of the reference that it predicts."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from worldatlas.metrics.features.base import Context, Feature, Receiver, Receiving, Watching
from worldatlas.metrics.matching.conditioning import read_conditioning
from worldatlas.metrics.matching.framing import Box
from worldatlas.metrics.matching.reference import Pairing, ReferenceVideo, read_reference
from worldatlas.metrics.matching.shared_view import SharedView
from worldatlas.metrics.media.case_cache import cached_arrays
from worldatlas.metrics.media.images import resize
from worldatlas.metrics.sampling import frame_indices


@dataclass
class FramePair:
    frame: np.ndarray
    reference: np.ndarray
    """The reference's frame, or what `ReferencePairs.references` made of it."""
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


@dataclass(frozen=True)
class ReferencePairs(Feature):
    """Sends its receivers a FramePair for each compared frame. It picks those frames itself."""

    reference_video: str
    input_video: str
    input_image: str
    pairing: Pairing
    frames: int | Literal["all"]

    def watch_frames(self, context: Context) -> Watching:
        """Gives the reference's index for each compared frame, and the share of its picture that is compared."""
        conditioning = read_conditioning(context.root, self.input_video, self.input_image)
        reference = read_reference(context.root, self.reference_video, conditioning)
        opening: dict[int, np.ndarray] = {}
        # The reference's frame count is verified only afterwards, so that one decode gives both frames and count.
        while True:
            needed = reference.frames_to_align(context.timeline, self.pairing)
            for index in range(len(opening), needed):
                opening[index] = (yield index).rgb
            try:
                pairs, view = reference.align([*opening.values()][:needed], context.timeline, self.pairing)
                compared = dict(pairs[position] for position in frame_indices(len(pairs), self.frames))
                references = self.references(reference, frozenset(compared.values()))
            except Exception:  # a wrong frame count can cause any error
                if reference.verified() is reference:
                    raise
            if reference.verified() is reference:
                break
            reference = reference.verified()

        box = view.reference.box(*reference.size)
        opening = {index: rgb for index, rgb in opening.items() if index in compared}  # the rest can be freed
        for index in compared:
            rgb = opening.pop(index) if index in opening else (yield index).rgb
            pair = FramePair(rgb, next(references), view, box)
            for receive in context.receivers:
                receive(pair)
        for receive in context.receivers:
            receive(None)
        return compared, box.area

    def references(self, reference: ReferenceVideo, wanted: frozenset[int]) -> Iterator[np.ndarray]:
        """Each pair's `reference`, from these frames of the reference video."""
        frames, total_bytes = reference.frames(wanted), len(wanted) * math.prod(reference.size) * 3
        return frames if self.frames == "all" else cached_arrays((reference, wanted), frames, total_bytes)


@dataclass(frozen=True)
class PairMeasure(Receiver):
    """A function of the prediction and the truth, for each pair."""

    measure: Callable[[np.ndarray, np.ndarray], float]

    def receive(self, context: Context) -> Receiving:
        values = []
        while pair := (yield):
            values.append(self.measure(pair.prediction, pair.truth))
        return values
