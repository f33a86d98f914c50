"""What the networks see in frames and prompts."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from metrics.features.base import Collector, Context, Feature, Frame, NetworkFeature
from metrics.networks.catalogue import Weights

_SIDE = 224


def with_short_side(image: Image.Image, pixels: int, resample: Image.Resampling) -> Image.Image:
    """Sizes are rounded down, as in torchvision's Resize."""
    short = min(image.size)
    return image.resize((pixels * image.width // short, pixels * image.height // short), resample)


@dataclass(frozen=True)
class Embeddings(NetworkFeature):
    """Unit vectors of the centre 224 pixels, after a bicubic resize of the short side."""

    short_side: int = _SIDE

    def prepare(self, frame: Frame) -> np.ndarray:
        image = with_short_side(frame.image, self.short_side, Image.Resampling.BICUBIC)
        left, top = (round((side - _SIDE) / 2) for side in image.size)
        return np.asarray(image.crop((left, top, left + _SIDE, top + _SIDE)))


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
            if self.keep_aspect:
                image = with_short_side(frame.image, self.size, Image.Resampling.BILINEAR)
            else:
                image = frame.image.resize((self.size, self.size), Image.Resampling.BILINEAR)
            grams = context.infer(self.weights, np.asarray(image)[None])[0].astype(np.float64)
            if first is None:
                first = grams
            else:
                distances.append(float(np.square(grams - first).sum()))
        return distances
