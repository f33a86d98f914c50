"""Histograms, gradients and differences."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from worldatlas.metrics.features.base import Frame, FrameFeature, PairFeature
from worldatlas.metrics.media.images import with_long_side


@dataclass(frozen=True)
class Thumbnail(FrameFeature):
    long_side: int

    def measure(self, frame: Frame) -> np.ndarray:
        return with_long_side(frame.rgb, self.long_side)


@dataclass(frozen=True)
class GreyShares(FrameFeature):
    mid_from: int
    bright_from: int

    def measure(self, frame: Frame) -> list[float]:
        edges = self.mid_from, self.bright_from
        below = [cv2.countNonZero(cv2.compare(frame.grey, edge, cv2.CMP_LT)) for edge in edges]
        return (np.diff([0, *below, frame.grey.size]) / frame.grey.size).tolist()


@dataclass(frozen=True)
class HueShares(FrameFeature):
    bins: int

    def measure(self, frame: Frame) -> list[float]:
        hsv = cv2.cvtColor(frame.rgb, cv2.COLOR_RGB2HSV)
        counts = cv2.calcHist([hsv], [0, 1], None, [180, 256], [0, 180, 0, 256]).astype(np.int64)
        weights = np.bincount(np.arange(180) * self.bins // 180, counts @ np.arange(256), self.bins)
        return (weights / weights.sum()).tolist() if weights.any() else [1 / self.bins] * self.bins


class Gradient(NamedTuple):
    sums: tuple[float, float]
    energy: float


class Sobel(FrameFeature):
    def measure(self, frame: Frame) -> Gradient:
        across, down = (cv2.Sobel(frame.grey, cv2.CV_16S, *order, ksize=3) for order in ((1, 0), (0, 1)))
        energy = (cv2.norm(across, cv2.NORM_L2SQR) + cv2.norm(down, cv2.NORM_L2SQR)) / (255**2 * frame.grey.size)
        return Gradient((cv2.norm(across, cv2.NORM_L1), cv2.norm(down, cv2.NORM_L1)), energy)


class MeanDifference(PairFeature):
    def compare(self, earlier: np.ndarray, later: np.ndarray) -> float:
        return cv2.norm(earlier, later, cv2.NORM_L1) / earlier.size
