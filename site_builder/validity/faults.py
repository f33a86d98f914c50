"""Graded faults. Each takes a frame, how far through the clip it is (0 to 1), and a strength (0 to 1)."""

from collections.abc import Callable
from functools import lru_cache

import cv2
import numpy as np

from worldatlas.metrics.surface.media import scale

Fault = Callable[[np.ndarray, float, float], np.ndarray]


def blur(rgb: np.ndarray, progress: float, strength: float) -> np.ndarray:
    sigma = 0.008 * max(rgb.shape[:2]) * strength * progress
    return cv2.GaussianBlur(rgb, (0, 0), sigma) if sigma else rgb


def soft_start(rgb: np.ndarray, progress: float, strength: float) -> np.ndarray:
    """The opening is blurred, and clears within a third of the clip."""
    return blur(rgb, max(0.0, 1 - 3 * progress), strength)


def noise(rgb: np.ndarray, progress: float, strength: float) -> np.ndarray:
    grain = np.random.default_rng(round(progress * 1e6)).standard_normal(rgb.shape, np.float32)
    return cv2.add(rgb, grain * (40 * strength * progress), dtype=cv2.CV_8U)


def hue_drift(rgb: np.ndarray, progress: float, strength: float) -> np.ndarray:
    hsv = cv2.cvtColor(rgb.astype(np.float32), cv2.COLOR_RGB2HSV)
    hsv[..., 0] = (hsv[..., 0] + 120 * strength * progress) % 360
    return cv2.convertScaleAbs(cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB))


def fade(rgb: np.ndarray, progress: float, strength: float) -> np.ndarray:
    return cv2.convertScaleAbs(rgb, alpha=1 - 0.85 * strength * progress)


def flicker(rgb: np.ndarray, progress: float, strength: float) -> np.ndarray:
    swing = np.random.RandomState(round(progress * 1e6)).uniform(-1, 1) if progress else 0
    return cv2.convertScaleAbs(rgb, alpha=1 + 0.5 * strength * swing)


def style_drift(rgb: np.ndarray, progress: float, strength: float) -> np.ndarray:
    """Towards an embossed, hatched print in the same colours."""
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    height, width = grey.shape
    period = max(height, width) / 70
    hatching = np.sin((np.arange(height)[:, None] + np.arange(width)) * (2 * np.pi / period), dtype=np.float32)
    ink = np.where(grey > 110 + 90 * hatching, 1.5, 0.35).astype(np.float32)
    amount = strength * progress
    return cv2.convertScaleAbs(rgb * (1 - amount + amount * ink)[..., None])


def cut(rgb: np.ndarray, progress: float, strength: float) -> np.ndarray:
    """Another scene replaces up to four separate tenths of the clip."""
    tenth = int(progress * 10)
    return other_scene(*rgb.shape[:2]) if tenth in (4, 8, 2, 6)[: round(4 * strength)] else rgb


def warp(rgb: np.ndarray, progress: float, strength: float) -> np.ndarray:
    """A wobble that no rigid scene could make."""
    height, width = rgb.shape[:2]
    rows, columns = np.ogrid[:height, :width]  # a float32 sine would depend on the processor
    reach, wave = 0.012 * width * strength * min(1.0, 10 * progress), 8 * np.pi / width
    across = columns + reach * np.sin(wave * rows + 17 * progress)
    down = rows + reach * np.sin(wave * columns + 23 * progress)
    return cv2.remap(rgb, np.float32(across), np.float32(down), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


def black_out(rgb: np.ndarray, progress: float, strength: float) -> np.ndarray:
    """The end of the clip is black; at full strength, all but the first frame."""
    return np.zeros_like(rgb) if progress > 1 - strength else rgb


@lru_cache(maxsize=4)
def other_scene(height: int, width: int) -> np.ndarray:
    from skimage import data

    picture = data.immunohistochemistry()
    return np.ascontiguousarray(scale(picture, max(height, width) / len(picture))[:height, :width])


PIXEL_FAULTS: dict[str, Fault] = {
    fault.__name__: fault
    for fault in (blur, noise, hue_drift, fade, flicker, style_drift, cut, warp, black_out, soft_start)
}
