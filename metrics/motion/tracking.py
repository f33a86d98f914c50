"""Following corners through a video: dense optical flow says roughly where each went, and Lucas-Kanade exactly."""

from typing import NamedTuple

import cv2
import numpy as np

LEAST_TRACKS = 12
"""Fewer say nothing about the camera."""
MOST_CORNERS = 240
_SPACINGS = 28  # along the long side; evenly spaced corners keep one busy object from outvoting the scene
_CORNER_QUALITY = 0.0005
WINDOW = 13
_ROUND_TRIP_PX = 0.8
_MOST_DIFFERENCE = 0.9  # of a patch's contrast
_BLUR = 0.7  # pixels
_LEAST_SIGNAL = 0.4  # times the variance of the picture's noise
_LEAST_STRENGTH = 0.2  # compression leaves weaker corners in a blank sky, and they stay put
_CONTRAST_WINDOW, _LEAST_CONTRAST, _DETAIL_GAIN = (21, 21), 2.5, 40
_LEAST_DENSE_SIDE = 16  # OpenCV refuses a thinner picture
_NOISE_KERNEL = np.array([1.0, -2, 1])
_FLOW = {
    "winSize": (WINDOW, WINDOW),
    "maxLevel": 1,
    "criteria": (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 0.02),
    "flags": cv2.OPTFLOW_USE_INITIAL_FLOW,
}


class Corners(NamedTuple):
    """Those of one keyframe."""

    ids: np.ndarray
    """Ascending. A corner keeps its id until it is lost."""
    points: np.ndarray
    structure: np.ndarray
    """The 2x2 structure tensor around each, which says how well it is held in each direction."""

    def select(self, chosen: np.ndarray) -> "Corners":
        return Corners(*(column[chosen] for column in self))


class _Picture(NamedTuple):
    detail: np.ndarray
    """Less its local mean, over its local contrast: light may change, and a bold edge must not drown faint texture."""
    coarse: np.ndarray
    """At a quarter of the size."""


class Tracker:
    """Holds one picture, whatever the video's length."""

    def __init__(self) -> None:
        self.keyframes: list[Corners] = []
        self.size = 0, 0
        self.survival = 1.0
        """The share of the corners that lasted from one keyframe to the latest."""
        self._picture: _Picture | None = None
        self._ids = np.empty(0, int)
        self._points = np.empty((0, 2), np.float32)
        self._next_id = 0

    def show(self, grey: np.ndarray, is_keyframe: bool) -> None:
        noise = _noise(grey) if is_keyframe else 0
        grey = cv2.GaussianBlur(grey, (0, 0), _BLUR)
        picture = _prepared(grey)
        if self._picture and len(self._points):
            points, followed = _follow(self._picture, picture, self._points)
            self._ids, self._points = self._ids[followed], points[followed]
        self._picture, self.size = picture, (grey.shape[1], grey.shape[0])
        if is_keyframe:
            if self.keyframes and len(self.keyframes[-1].ids):
                self.survival = len(self._ids) / len(self.keyframes[-1].ids)
            self._add_corners(grey, noise)
            self.keyframes.append(Corners(self._ids, self._points, _structure_tensors(grey, self._points)))

    def _add_corners(self, grey: np.ndarray, noise: float) -> None:
        wanted = MOST_CORNERS - len(self._points)
        if wanted < MOST_CORNERS / 10:
            return
        spacing = max(grey.shape) // _SPACINGS
        free = np.zeros_like(grey)
        free[WINDOW // 2 : -(WINDOW // 2), WINDOW // 2 : -(WINDOW // 2)] = 255
        for centre in self._points.astype(int).tolist():
            cv2.circle(free, centre, spacing, 0, cv2.FILLED)
        corners = cv2.goodFeaturesToTrack(grey, wanted, _CORNER_QUALITY, spacing, mask=free, blockSize=5)
        if corners is None:
            return
        # On a plain wall, the best corners are made of noise.
        points = corners.reshape(-1, 2)
        least = max(_LEAST_SIGNAL * noise**2, _LEAST_STRENGTH)
        points = points[strength(_structure_tensors(grey, points)) > least]
        self._ids = np.concatenate([self._ids, self._next_id + np.arange(len(points))])
        self._points = np.concatenate([self._points, points])
        self._next_id += len(points)


def _prepared(grey: np.ndarray) -> _Picture:
    detail = cv2.subtract(grey, cv2.blur(grey, _CONTRAST_WINDOW), dtype=cv2.CV_32F)
    contrast = cv2.blur(np.abs(detail), _CONTRAST_WINDOW) + _LEAST_CONTRAST
    detail = cv2.add(cv2.divide(detail, contrast, scale=_DETAIL_GAIN), 128, dtype=cv2.CV_8U)
    return _Picture(detail, cv2.pyrDown(cv2.pyrDown(grey)))


def _noise(picture: np.ndarray) -> float:
    """Its standard deviation, by Immerkaer's filter with a median in place of the mean."""
    response = cv2.sepFilter2D(picture, cv2.CV_16S, _NOISE_KERNEL, _NOISE_KERNEL)[::5, ::5]
    return float(np.median(np.abs(response))) / (6 * 0.6745)


def strength(structure: np.ndarray) -> np.ndarray:
    """The smaller eigenvalue of each structure tensor: Shi and Tomasi's measure of a corner."""
    across, down, mixed = structure[:, 0, 0], structure[:, 1, 1], structure[:, 0, 1]
    return (across + down) / 2 - np.hypot((across - down) / 2, mixed)


def _structure_tensors(picture: np.ndarray, points: np.ndarray) -> np.ndarray:
    around = np.arange(-5, 6)
    columns = np.clip(points[:, :1].astype(int) + around, 0, picture.shape[1] - 1)
    rows = np.clip(points[:, 1:].astype(int) + around, 0, picture.shape[0] - 1)
    patches = picture.ravel()[rows[:, :, None] * picture.shape[1] + columns[:, None]].astype(np.float32)
    across, down = patches[:, 1:-1, 2:] - patches[:, 1:-1, :-2], patches[:, 2:, 1:-1] - patches[:, :-2, 1:-1]
    gradients = np.stack([across, down], axis=1).reshape(len(points), 2, 81) / 2
    return gradients @ gradients.swapaxes(1, 2) / 81


def _follow(earlier: _Picture, later: _Picture, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where the points went, and which of them could be followed."""
    columns, rows = points.astype(int).T
    limits = _MOST_DIFFERENCE * cv2.blur(cv2.absdiff(earlier.detail, 128), (WINDOW, WINDOW))[rows, columns]
    guess = 4 * _dense_flow(earlier.coarse, later.coarse)[rows // 4, columns // 4]
    there, followed = _refined(earlier.detail, later.detail, points, guess, limits)
    lost = np.flatnonzero(~followed)
    if 0 < len(lost) < len(points):
        # Coarse flow follows whatever is large. A lost corner may have moved as its neighbour did.
        distances = np.square(points[lost, None] - points[followed]).sum(axis=2)
        guess = (there - points)[followed][distances.argmin(axis=1)]
        there[lost], followed[lost] = _refined(earlier.detail, later.detail, points[lost], guess, limits[lost])
    return there, followed


def _dense_flow(earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
    if min(earlier.shape) < _LEAST_DENSE_SIDE:
        return np.zeros((*earlier.shape, 2), np.float32)
    dense = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    dense.setFinestScale(0)
    return dense.calc(earlier, later, None)


def _refined(
    earlier: np.ndarray, later: np.ndarray, points: np.ndarray, guess: np.ndarray, limits: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    there, found, difference = cv2.calcOpticalFlowPyrLK(earlier, later, points, points + guess, **_FLOW)
    back, returned, _ = cv2.calcOpticalFlowPyrLK(later, earlier, there, there - guess, **_FLOW)
    came_back = (found & returned).ravel().astype(bool) & (np.hypot(*(back - points).T) < _ROUND_TRIP_PX)
    inside = ((there >= 3) & (there < np.array(later.shape[::-1]) - 4)).all(axis=1)
    # In noise, or across a cut, the flow finds nothing to follow, stays put, and so comes back too.
    alike = np.where(found, difference, np.float32(255)).ravel() < limits
    return there, came_back & inside & alike
