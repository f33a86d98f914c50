"""The camera's motion between neighbouring frames, from tracked corners."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import cv2
import numpy as np

from worldatlas.metrics.features.base import Context, DerivedFeature, Feature, Frame, PairFeature
from worldatlas.metrics.features.tracks import LEAST_TRACKS, TrackedCorners, Tracks, follow, levelled
from worldatlas.metrics.media.images import with_long_side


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
    roll: float = 0.0
    """How far the picture spun clockwise, in radians."""


@dataclass(frozen=True)
class CameraSteps(PairFeature):
    long_side: int

    def prepare(self, frame: Frame) -> np.ndarray:
        return levelled(with_long_side(frame.grey, self.long_side))

    def compare(self, earlier: np.ndarray, later: np.ndarray) -> CameraStep:
        # Tracking both ways makes a reversed video give exactly the opposite step.
        forward, backward = _track(earlier, later), _track(later, earlier)
        start, end = np.concatenate([forward[0], backward[1]]), np.concatenate([forward[1], backward[0]])
        return _step(start, end, earlier.shape[::-1])


@dataclass(frozen=True)
class TrackedSteps(DerivedFeature):
    """The same steps, from the tracks that other metrics share."""

    long_side: int

    def sources(self) -> Mapping[str, Feature]:
        return {"tracks": TrackedCorners(self.long_side)}

    def derive(self, found: Mapping[str, Any], context: Context) -> list[CameraStep]:
        return steps_along(found["tracks"])


def steps_along(tracks: Tracks) -> list[CameraStep]:
    pairs = (tracks.through(picture, picture + 1) for picture in range(len(tracks.pictures) - 1))
    return [_step(start, end, tracks.size) for start, end in pairs]


def _track(one: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    corners = cv2.goodFeaturesToTrack(one, 250, 0.003, max(one.shape) / 36)
    if corners is None:
        return np.empty((0, 2)), np.empty((0, 2))
    start = corners.reshape(-1, 2)
    end, kept = follow(one, other, start)
    return start[kept].astype(np.float64), end[kept].astype(np.float64)


def _step(start: np.ndarray, end: np.ndarray, size: tuple[int, ...]) -> CameraStep:
    if len(start) < LEAST_TRACKS:
        return CameraStep()
    centre = (np.array(size) - 1) / 2
    return _explain(((start + end) / 2 - centre) / max(size), (end - start) / max(size))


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
    return CameraStep(1.0, *map(float, (shift_x, shift_y, zoom, keystone, high - low, roll)))


def _robust_fit(design: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Least absolute deviations, by reweighting, so that moving objects and bad tracks count little."""
    weights = np.ones(len(values))
    for _ in range(15):
        weighted = design.T * weights
        solution = np.linalg.lstsq(weighted @ design, weighted @ values, rcond=None)[0]
        weights = 1 / np.maximum(np.abs(values - design @ solution), 1e-4)
    return solution
