"""What the networks see in frames and prompts."""

from dataclasses import dataclass

import numpy as np

from worldatlas.metrics.features.base import Context, Feature, Frame, FramelessFeature, NetworkFeature, Watching
from worldatlas.metrics.networks.catalogue import Weights
from worldatlas.metrics.sampling import spread

_SIDE = 224


def _with_short_side(frame: Frame, pixels: int) -> tuple[int, int]:
    """The width and height that give this short side, rounded down as in torchvision's Resize."""
    height, width = frame.rgb.shape[:2]
    short_side = min(width, height)
    return pixels * width // short_side, pixels * height // short_side


@dataclass(frozen=True)
class Embeddings(NetworkFeature):
    """Unit vectors of the centre 224 pixels, after a bicubic resize of the short side."""

    short_side: int = _SIDE

    def prepare(self, frame: Frame) -> np.ndarray:
        return frame.resampled(_with_short_side(frame, self.short_side), cubic=True, centre=_SIDE)


@dataclass(frozen=True)
class ClipEmbedding(Feature):
    """One vector for the whole video, from a network whose batches are B x T x H x W x 3, in uint8.

    Each frame's short side is resized bilinearly, and its centre is kept. A short video has its frames repeated.
    """

    weights: Weights
    frames: int
    short_side: int
    side: int

    def update(self, pictures: list[np.ndarray], frame: Frame) -> None:
        pictures.append(frame.resampled(_with_short_side(frame, self.short_side), cubic=False, centre=self.side))

    def compute(self, pictures: list[np.ndarray], context: Context) -> np.ndarray:
        clip = np.stack([pictures[position] for position in spread(len(pictures), self.frames)])
        return context.infer(self.weights, clip[None])[0]


@dataclass(frozen=True)
class TextEmbeddings(FramelessFeature):
    weights: Weights
    texts: tuple[str, ...]

    def compute(self, state: object, context: Context) -> np.ndarray:
        return context.infer(self.weights, np.array(self.texts))


@dataclass(frozen=True)
class GramDistances(Feature):
    """The style distance of each later frame from the first."""

    weights: Weights
    size: int
    keep_aspect: bool

    def watch_frames(self, context: Context) -> Watching:
        first, distances = None, []
        for index in context.indices:
            frame = yield index
            size = _with_short_side(frame, self.size) if self.keep_aspect else (self.size, self.size)
            picture = frame.resampled(size, cubic=False)
            (grams,) = context.infer(self.weights, picture[None]).astype(np.float64)
            if first is None:
                first = grams
            else:
                distances.append(float(np.square(grams - first).sum()))
        return distances
