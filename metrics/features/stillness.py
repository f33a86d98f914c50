"""How much of a picture changes, once noise and overall brightness are set aside."""

from dataclasses import dataclass

import cv2
import numpy as np

from worldatlas.metrics.features.base import Context, Feature, Frame, Watching
from worldatlas.metrics.features.pixels import Thumbnail

_BLUR = 1.5


class _Baseline:
    """The float32 RGB picture that later ones are compared with."""

    def __init__(self, picture: np.ndarray) -> None:
        self._picture, self._smooth = picture, cv2.GaussianBlur(picture, (0, 0), _BLUR)
        samples = _samples(self._smooth)
        self._mean, self._variance = samples.mean(), samples.var()
        self._deviations = samples - self._mean

    def change_and_noise(self, picture: np.ndarray) -> tuple[np.ndarray, float]:
        """How far each pixel differs, and the level of the two pictures' fine noise."""
        smooth = cv2.GaussianBlur(picture, (0, 0), _BLUR)
        # A change of exposure is the gain and offset that best turn the baseline's samples into these.
        samples = _samples(smooth)
        mean = samples.mean()
        covariance = np.mean(self._deviations * (samples - mean))
        gain = max(float(covariance / self._variance), 0.0) if self._variance > 1 else 1.0
        offset = float(mean - gain * self._mean)
        change = smooth - gain * self._smooth - offset
        # Noise lives in the detail that the blur removes; motion survives the blur.
        detail = _sparse(picture) - gain * _sparse(self._picture) - offset - _sparse(change)
        red, green, blue = cv2.split(np.abs(change))
        return np.maximum(np.maximum(red, green), blue), float(np.median(np.abs(detail)))


def _sparse(picture: np.ndarray) -> np.ndarray:
    """Every third pixel of every third row. NumPy is slow over such a view, with only three values side by side."""
    return picture[::3].take(range(0, picture.shape[1], 3), axis=1)


def _samples(picture: np.ndarray) -> np.ndarray:
    return _sparse(picture).astype(np.float64).ravel()


@dataclass(frozen=True)
class ChangedShare(Feature):
    """For each frame after the baseline, the share of its pixels that differ from it."""

    long_side: int
    least_change: float
    noise_factor: float

    def watch_frames(self, context: Context) -> Watching:
        # Many models paste the input as the first frame and redraw it in the second. That step is not motion.
        first, *later = context.indices[1:] if len(context.indices) > 3 else context.indices
        baseline, shares = _Baseline(self._picture((yield first))), []
        for index in later:
            change, noise = baseline.change_and_noise(self._picture((yield index)))
            shares.append(float(np.mean(change > self.least_change + self.noise_factor * noise)))
        return shares

    def _picture(self, frame: Frame) -> np.ndarray:
        is_large = max(frame.rgb.shape[:2]) > self.long_side
        return (frame.measured(Thumbnail(self.long_side)) if is_large else frame.rgb).astype(np.float32)
