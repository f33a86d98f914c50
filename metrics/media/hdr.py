"""HDR video, PQ or HLG, as 8-bit BT.709."""

from functools import cache

import cv2
import numpy as np

_REFERENCE_WHITE_NITS = 203  # ITU-R BT.2408
_PEAK = 1000 / _REFERENCE_WHITE_NITS
_BT2020_TO_BT709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])


@cache
def _light(hybrid_log_gamma: bool) -> np.ndarray:
    """Each 16-bit code's light, where 1 is reference white; the curves are those of ITU-R BT.2100."""
    signal = np.linspace(0, 1, 65536)
    nits = _hlg_nits(signal) if hybrid_log_gamma else _pq_nits(signal)
    return (nits / _REFERENCE_WHITE_NITS).astype(np.float32)


def _hlg_nits(signal: np.ndarray) -> np.ndarray:
    """On a display of 1,000 nits. The constants have the standard's names."""
    a, b, c, gamma = 0.17883277, 0.28466892, 0.55991073, 1.2
    shadows = signal**2 / 3
    highlights = (np.exp((signal - c) / a) + b) / 12
    return 1000 * np.where(signal <= 0.5, shadows, highlights) ** gamma


def _pq_nits(signal: np.ndarray) -> np.ndarray:
    """The constants have the standard's names."""
    m1, m2, c1, c2, c3 = 0.1593017578125, 78.84375, 0.8359375, 18.8515625, 18.6875
    root = signal ** (1 / m2)
    return 10000 * (np.maximum(root - c1, 0) / (c2 - c3 * root)) ** (1 / m1)


def tone_map(rgb48: np.ndarray, hybrid_log_gamma: bool, wide_gamut: bool) -> np.ndarray:
    light = _light(hybrid_log_gamma)[rgb48]
    if wide_gamut:
        light = np.maximum(cv2.transform(light, _BT2020_TO_BT709), 0)
    # Reinhard's curve, on the brightest channel so that hues stay.
    brightest = light.max(axis=2, keepdims=True)
    light *= (1 + brightest / _PEAK**2) / (1 + brightest)
    return np.rint(255 * np.minimum(light, 1) ** (1 / 2.4)).astype(np.uint8)
