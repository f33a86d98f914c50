"""What the networks see in frames and prompts."""

from dataclasses import dataclass

import numpy as np

from worldatlas.metrics.features.base import Collector, Context, Feature, Frame, NetworkFeature
from worldatlas.metrics.networks.catalogue import Weights

_SIDE = 224


def _with_short_side(frame: Frame, pixels: int) -> tuple[int, int]:
    """Rounded down, as in torchvision's Resize."""
    height, width = frame.rgb.shape[:2]
    return pixels * width // min(width, height), pixels * height // min(width, height)


@dataclass(frozen=True)
class Embeddings(NetworkFeature):
    """Unit vectors of the centre 224 pixels, after a bicubic resize of the short side."""

    short_side: int = _SIDE

    def prepare(self, frame: Frame) -> np.ndarray:
        return frame.resampled(_with_short_side(frame, self.short_side), cubic=True, centre=_SIDE)


@dataclass(frozen=True)
class TextEmbedding(Feature):
    weights: Weights
    text: str

    def collect(self, context: Context) -> Collector:
        while (yield):
            pass
        return context.infer(self.weights, np.array([self.text]))[0]


@dataclass(frozen=True)
class GramDistances(Feature):
    """The style distance of each later frame from the first."""

    weights: Weights
    size: int
    keep_aspect: bool

    def collect(self, context: Context) -> Collector:
        first, distances = None, []
        while frame := (yield):
            size = _with_short_side(frame, self.size) if self.keep_aspect else (self.size, self.size)
            grams = context.infer(self.weights, frame.resampled(size, cubic=False)[None])[0].astype(np.float64)
            if first is None:
                first = grams
            else:
                distances.append(float(np.square(grams - first).sum()))
        return distances
