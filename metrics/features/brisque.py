"""BRISQUE as OpenCV defines it, with its LIVE regressor and a dead zone that keeps it stable."""

from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np

from worldatlas.metrics.features.base import Frame, FrameFeature, NetworkFeature


@dataclass(frozen=True)
class Brisque(FrameFeature):
    """Lower is better; NaN where the frame is too flat to be fitted."""

    dead_zone: float

    def measure(self, frame: Frame) -> float:
        height, width = frame.grey.shape
        if min(height, width) < 4:
            return np.nan
        # Centring changes nothing but the float32 rounding in blur(I²) - μ², which it shrinks.
        full = cv2.subtract(frame.grey, round(cv2.mean(frame.grey)[0]), dtype=cv2.CV_32F)
        half = cv2.resize(full, (width // 2, height // 2), interpolation=cv2.INTER_CUBIC)
        return _regress(np.concatenate([_scene_statistics(picture, self.dead_zone) for picture in (full, half)]))


class PiqBrisque(NetworkFeature):
    batch = 1

    def prepare(self, frame: Frame) -> np.ndarray:
        return frame.rgb


def _scene_statistics(picture: np.ndarray, dead_zone: float) -> np.ndarray:
    """18 figures of asymmetric generalised Gaussians, fitted to the normalised picture and its four products."""
    from worldatlas.metrics.features.brisque_kernel import moments  # numba is slow to import

    blur = partial(cv2.GaussianBlur, ksize=(7, 7), sigmaX=7 / 6, borderType=cv2.BORDER_REPLICATE)
    sums = moments(picture, blur(picture), blur(picture * picture), np.float32(dead_zone))
    left_count, right_count, left_squares, right_squares, magnitudes = sums.T
    if not (left_count.all() and right_count.all()):
        return np.full(18, np.nan)
    left, right = np.sqrt(left_squares / left_count), np.sqrt(right_squares / right_count)
    skew = left / right
    ratio = magnitudes**2 / (picture.size * (left_squares + right_squares))
    ratio *= (skew**3 + 1) * (skew + 1) / (skew**2 + 1) ** 2
    shapes, ratios = _shape_table()
    midpoints = (ratios[1:] + ratios[:-1]) / 2
    nearest = np.searchsorted(midpoints, ratio)
    means = (right - left) * np.sqrt(ratios[nearest])
    own_fit, *product_fits = np.column_stack([shapes[nearest], means, left**2, right**2])
    shape, _, left_variance, right_variance = own_fit
    return np.concatenate([[shape, (left_variance + right_variance) / 2], *product_fits])


@cache
def _shape_table() -> tuple[np.ndarray, np.ndarray]:
    """Each candidate shape, and the (E|x|)² / E[x²] of a generalised Gaussian with it."""
    from scipy.special import gamma

    shapes = np.arange(200, 10001) / 1000
    return shapes, gamma(2 / shapes) ** 2 / (gamma(1 / shapes) * gamma(3 / shapes))


@cache
def regressor() -> dict[str, np.ndarray]:
    with np.load(Path(__file__).with_name("brisque_live.npz")) as arrays:
        return {name: arrays[name].astype(np.float64) for name in arrays}


def _regress(statistics: np.ndarray) -> float:
    model = regressor()
    low, high = model["ranges"]
    scaled = 2 * (statistics - low) / (high - low) - 1
    distances = np.square(model["vectors"] - scaled).sum(axis=1)
    closeness = np.exp(-model["gamma"] * distances)
    score = (closeness * model["coefficients"]).sum() - model["rho"]
    return float(np.clip(score, 0, 100))
