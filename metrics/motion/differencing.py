"""Frame differencing, which sees what holds no corner: rain, steam, water, or a ball too small or quick to track."""

from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

_BLUR = 1.0
_LEAST_CHANGE = 3  # in 8-bit levels
_NOISE_FACTOR = 2
_MISALIGNMENT_PX = 0.5
_BORDER_PX = 8
_LEAST_PIXELS = 4
_REGION = 9  # pixels
_SAME_VIEW, _SAME_PICTURE = 0.5, 0.2
"""How much two pictures may differ, as shares of what one stretch changes."""


class ChangedPixels(NamedTuple):
    """Where a picture differs from both of its neighbours in time."""

    pixels: float = 0
    """Their share of the picture."""
    region: float = 0
    """The share that lies within 4 pixels of them."""
    centre: tuple[float, float] = (np.nan, np.nan)
    """Their centroid, in shares of the long side."""


def changes(pictures: list[np.ndarray], homographies: list[np.ndarray]) -> list[ChangedPixels]:
    """For each RGB picture but the first and last. A homography takes the scene from one picture to the next.

    A pixel counts only if it lies outside the range of its values before and after, so a cut, a dissolve or a fade
    changes nothing.
    """
    smooth = [cv2.GaussianBlur(picture, (5, 5), _BLUR) for picture in pictures]
    found = []
    for at in range(1, len(pictures) - 1):
        views = {at - 1: homographies[at - 1], at + 1: np.linalg.inv(homographies[at])}
        neighbours = [smooth[other] for other in views]
        shift = max(_largest_shift(view, smooth[at].shape) for view in views.values())
        if shift > _MISALIGNMENT_PX / 2:  # the unaligned pictures stay in, so that an overlay is no change either
            neighbours += [_aligned(smooth[other], view, smooth[at]) for other, view in views.items()]
        beyond = _beyond_range(smooth[at], neighbours)
        allowed = _LEAST_CHANGE + _NOISE_FACTOR * _noise(pictures[at], smooth[at], pictures[at - 1], smooth[at - 1])
        allowed += max(abs(sum(cv2.mean(smooth[at])) - sum(cv2.mean(smooth[other]))) for other in views) / 2
        edges = _brightest_channel(cv2.morphologyEx(smooth[at], cv2.MORPH_GRADIENT, None))
        changed = beyond > allowed + edges * np.float32(min(shift, _MISALIGNMENT_PX) / 2)
        found.append(_summary(changed[_BORDER_PX:-_BORDER_PX, _BORDER_PX:-_BORDER_PX].astype(np.uint8)))
    return found


def _largest_shift(homography: np.ndarray, shape: tuple[int, ...]) -> float:
    corners = np.array([[(0, 0), (shape[1], 0), (0, shape[0]), (shape[1], shape[0])]], float)
    return float(np.abs(cv2.perspectiveTransform(corners, homography) - corners).max())


def _aligned(picture: np.ndarray, homography: np.ndarray, onto: np.ndarray) -> np.ndarray:
    """What has just come into view keeps the other picture's pixels, and so is no change."""
    return cv2.warpPerspective(picture, homography, onto.shape[1::-1], onto.copy(), borderMode=cv2.BORDER_TRANSPARENT)


def _beyond_range(picture: np.ndarray, others: list[np.ndarray]) -> np.ndarray:
    above, below = cv2.subtract(picture, np.max(others, axis=0)), cv2.subtract(np.min(others, axis=0), picture)
    return _brightest_channel(cv2.max(above, below))


def _brightest_channel(picture: np.ndarray) -> np.ndarray:
    red, green, blue = cv2.split(picture)
    return cv2.max(cv2.max(red, green), blue)


def _noise(picture: np.ndarray, smooth: np.ndarray, earlier: np.ndarray, smooth_earlier: np.ndarray) -> float:
    """Noise lives in the detail that the blur removes, and is everywhere; motion survives the blur."""
    now, now_smooth, then, then_smooth = (
        one[::4, ::4].astype(np.int16) for one in (picture, smooth, earlier, smooth_earlier)
    )
    return float(np.median(np.abs(now - now_smooth - then + then_smooth)))


def _summary(changed: np.ndarray) -> ChangedPixels:
    if changed.sum() < _LEAST_PIXELS:
        return ChangedPixels()
    moments, side = cv2.moments(changed), max(changed.shape)
    centre = moments["m10"] / moments["m00"] / side, moments["m01"] / moments["m00"] / side
    region = cv2.dilate(changed, np.ones((_REGION, _REGION), np.uint8))
    return ChangedPixels(moments["m00"] / changed.size, cv2.countNonZero(region) / changed.size, centre)


def earlier_visits(previews: list[np.ndarray], ends: list[int]) -> np.ndarray:
    """For the end of each stretch, how many unbroken runs of keyframes have shown its view before the stretch.

    A ball that bounces also comes back to where it was, but only a loop ever shows the very same picture again.
    """
    rows = np.array([preview.ravel() for preview in previews], np.float32)
    rows = (rows - rows.mean(axis=1, keepdims=True)) / np.maximum(rows.std(axis=1, keepdims=True), 1)
    visits, replays = [], False
    for start, end in pairwise(ends):
        distances = np.linalg.norm(rows[:end] - rows[end], axis=1)
        earlier, change = distances[:start], distances[start:].max()
        alike = earlier < _SAME_VIEW * change
        replays = replays or (earlier < _SAME_PICTURE * change).any()
        visits.append(np.count_nonzero(np.diff(alike.astype(int), prepend=0) == 1))
    return np.array(visits) * replays
