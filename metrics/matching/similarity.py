"""PSNR and SSIM of two 8-bit pictures of one size, grey or in colour."""

import math

import cv2
import numpy as np

from worldatlas.metrics.media.images import resize

_WINDOW = 11
_SIGMA = 1.5
_C1, _C2 = (0.01 * 255) ** 2, (0.03 * 255) ** 2
_MIDDLE = 128


def psnr(one: np.ndarray, other: np.ndarray) -> float:
    """In dB. Equal pictures give 80 and not infinity, so that a mean over frames exists."""
    error = cv2.norm(one, other, cv2.NORM_L2SQR) / one.size / 255**2
    return -10 * math.log10(max(error, 1e-8))


def ssim(one: np.ndarray, other: np.ndarray) -> float:
    """Wang et al.'s, over every position where the window fits, averaged over the channels."""
    height, width = (max(side, _WINDOW) for side in one.shape[:2])
    channels = (cv2.split(resize(picture, width, height)) for picture in (one, other))
    return float(np.mean([_channel_ssim(*pair) for pair in zip(*channels, strict=True)]))


def _channel_ssim(one: np.ndarray, other: np.ndarray) -> float:
    # Centred on mid-grey, so that float32 keeps the small variances of bright, flat areas.
    x, y = (np.subtract(channel, _MIDDLE, dtype=np.float32) for channel in (one, other))
    mean_x, mean_y = _local_mean(x), _local_mean(y)
    covariance = _local_mean(x * y) - mean_x * mean_y
    variances = _local_mean(x * x + y * y) - (mean_x * mean_x + mean_y * mean_y)
    structure = (2 * covariance + _C2) / (variances + _C2)
    mean_x, mean_y = mean_x + _MIDDLE, mean_y + _MIDDLE
    luminance = (2 * mean_x * mean_y + _C1) / (mean_x * mean_x + mean_y * mean_y + _C1)
    return float(np.mean(luminance * structure, dtype=np.float64))


def _local_mean(values: np.ndarray) -> np.ndarray:
    rim = _WINDOW // 2
    return cv2.GaussianBlur(values, (_WINDOW, _WINDOW), _SIGMA)[rim:-rim, rim:-rim]
