"""The camera's motion between neighbouring frames, from tracked corners."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from worldatlas.metrics.features.base import Frame, PairFeature
from worldatlas.metrics.media.images import with_long_side

_LEAST_TRACKS = 20
_ROUND_TRIP_PX = 1.0


class CameraStep(NamedTuple):
    """Lengths are shares of the long side."""

    tracked: float = 0.0
    """1 if enough corners could be followed, else 0."""
    shift_x: float = 0.0
    shift_y: float = 0.0
    """How far the picture moved right and down."""
    zoom: float = 0.0
    """Its relative growth."""
    keystone: float = 0.0
    """The k of the vertical flow k·x·y, which only a turn of the camera causes. Positive when it turns left."""
    parallax: float = 0.0
    """The spread of horizontal flow that no turn or zoom explains."""


@dataclass(frozen=True)
class CameraSteps(PairFeature):
    long_side: int

    def prepare(self, frame: Frame) -> np.ndarray:
        grey = with_long_side(frame.grey, self.long_side)
        # The tracker takes a change of brightness for motion, so fades are evened out first.
        mean, deviation = (float(value[0, 0]) for value in cv2.meanStdDev(grey))
        gain = 48 / max(deviation, 4)
        return cv2.addWeighted(grey, gain, grey, 0, 128 - gain * mean)

    def compare(self, earlier: np.ndarray, later: np.ndarray) -> CameraStep:
        # Tracking both ways makes a reversed video give exactly the opposite step.
        forward, backward = _track(earlier, later), _track(later, earlier)
        start, end = np.concatenate([forward[0], backward[1]]), np.concatenate([forward[1], backward[0]])
        if len(start) < _LEAST_TRACKS:
            return CameraStep()
        centre = (np.array(earlier.shape[::-1]) - 1) / 2
        return _explain(((start + end) / 2 - centre) / self.long_side, (end - start) / self.long_side)


def _track(one: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    corners = cv2.goodFeaturesToTrack(one, 250, 0.003, max(one.shape) / 36)
    if corners is None:
        return np.empty((0, 2)), np.empty((0, 2))
    settings = {
        "winSize": (15, 15),
        "maxLevel": 4,
        "criteria": (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 0.02),
    }
    there, found, _ = cv2.calcOpticalFlowPyrLK(one, other, corners, None, **settings)
    back, returned, _ = cv2.calcOpticalFlowPyrLK(other, one, there, None, **settings)
    start, end, back = (points.reshape(-1, 2).astype(np.float64) for points in (corners, there, back))
    kept = (found & returned).ravel().astype(bool) & (np.hypot(*(back - start).T) < _ROUND_TRIP_PX)
    return start[kept], end[kept]


def _explain(points: np.ndarray, flow: np.ndarray) -> CameraStep:
    (x, y), (u, v) = points.T, flow.T
    one = np.ones_like(x)
    # Sideways travel adds nothing to the vertical flow, whatever the depth, so turns are read from that.
    shift_y, growth_y, roll, keystone, pitch = _robust_fit(np.column_stack([one, y, x, x * y, y * y]), v)
    across = u + roll * y - keystone * x * x - pitch * x * y
    shift_x, growth_x = _robust_fit(np.column_stack([one, x]), across)
    # A slanted surface stretches along the travel only; a zoom stretches both ways.
    zoom = min(growth_x, growth_y, key=abs) if growth_x * growth_y > 0 else 0.0
    low, high = np.percentile(across - growth_y * x, (4, 96))
    return CameraStep(1.0, *map(float, (shift_x, shift_y, zoom, keystone, high - low)))


def _robust_fit(design: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Least absolute deviations, by reweighting, so that moving objects and bad tracks count little."""
    weights = np.ones(len(values))
    for _ in range(15):
        weighted = design.T * weights
        solution = np.linalg.lstsq(weighted @ design, weighted @ values, rcond=None)[0]
        weights = 1 / np.maximum(np.abs(values - design @ solution), 1e-4)
    return solution
