"""The lens in a video's own pixels, though the video may be a crop or a squeeze of what the poses were made for."""

import math

import cv2
import numpy as np

from worldatlas.metrics.matching.framing import Framing


def candidates(
    intrinsics: np.ndarray, original: tuple[int, int], framing: Framing, size: tuple[int, int]
) -> list[np.ndarray]:
    """For a video of `size` that shows an original so. Each is fx, fy, cx and cy by pose, the likeliest first."""
    (source_start, source_end), (start, end) = np.reshape(framing, (2, 2, 2))
    scale = size * (end - start) / (source_end - source_start)  # from shares of the original to pixels
    middle = size * start + scale * (0.5 - source_start) - 0.5
    from_centre = intrinsics - (0, 0, 0.5, 0.5)
    shares = [np.divide(full, original) for full in _full_sizes(intrinsics, original)]
    return [from_centre * np.tile(scale * share, 2) + (0, 0, *middle) for share in shares]


def undistorted(points: np.ndarray, lens: np.ndarray, distortion: np.ndarray) -> np.ndarray:
    """Where a pinhole camera with the same fx, fy, cx and cy would have seen these pixels."""
    if not len(points):
        return points
    matrix = np.array([[lens[0], 0, lens[2]], [0, lens[1], lens[3]], [0, 0, 1]])
    return cv2.undistortPoints(points[:, None], matrix, distortion, P=matrix)[:, 0]


def _full_sizes(intrinsics: np.ndarray, size: tuple[int, int]) -> list[tuple[float, float]]:
    """Of the picture that the poses were made for: if this one is a centre crop of it, and if it is a squeeze."""
    width, height = size
    shape = intrinsics[0, 1] / intrinsics[0, 0]  # width over height, as a lens's pixels are square
    if math.isclose(shape, width / height, rel_tol=0.03):
        return [size]
    covering_height = max(height, width / shape)
    return [(covering_height * shape, covering_height), size]
