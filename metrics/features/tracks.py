"""Corners followed through a video. Motion, geometry and camera moves are all read from these."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import cv2
import numpy as np

from worldatlas.metrics.features.base import Context, Feature, Frame, FrameFeature
from worldatlas.metrics.media.images import with_long_side
from worldatlas.metrics.sampling import Timeline, frame_indices, spread

LEAST_TRACKS = 20
"""Fewer say nothing about the camera."""

_PICTURE_SIDE = 320  # the still guard's, so that one resizing serves both
_LEAST_STRETCHES = 11
_MOST_STEPS = 176
_MOST_TRACKS = 200
_CORNERS_ALONG_LONG_SIDE = 32
_ROUND_TRIP_PX = 1.0
_PATCH = np.mgrid[-4:5, -4:5].reshape(2, -1).T
_CARRIED = 0.7
_TRACKER: dict[str, Any] = {
    "winSize": (15, 15),
    "maxLevel": 4,
    "criteria": (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 0.02),
}


def tracked_frames(timeline: Timeline, per_second: float, at_least: int) -> list[int]:
    """A multiple of 22 steps, so that the usual 12 frames are among them and are converted only once."""
    round_of_steps = 2 * _LEAST_STRETCHES
    wanted = min(per_second * (timeline.duration or 0), _MOST_STEPS)
    steps = round_of_steps * max(1, math.ceil(wanted / round_of_steps))
    return frame_indices(timeline.frame_count, max(steps + 1, at_least))


@dataclass(frozen=True)
class Small(FrameFeature):
    long_side: int

    def measure(self, frame: Frame) -> np.ndarray:
        return with_long_side(frame.rgb, self.long_side)


class Corners(NamedTuple):
    """Those that one picture shows."""

    numbers: np.ndarray
    """A corner keeps its number until it is lost."""
    places: np.ndarray


@dataclass(frozen=True, eq=False)
class Tracks:
    pictures: Sequence[np.ndarray]
    """The frames, small."""
    indices: Sequence[int]
    """Each picture's place in the video."""
    corners: Sequence[Corners]

    @property
    def size(self) -> tuple[int, int]:
        height, width = self.pictures[0].shape[:2]
        return width, height

    def through(self, *pictures: int) -> list[np.ndarray]:
        """Where the corners that last through these pictures lie in each, in their pixels."""
        shown = [self.corners[picture] for picture in pictures]
        lasting = np.intersect1d(shown[0].numbers, shown[-1].numbers, assume_unique=True)
        return [places[np.searchsorted(numbers, lasting)] for numbers, places in shown]

    def carried(
        self, earlier: int, later: int, start: np.ndarray, end: np.ndarray, otherwise: np.ndarray
    ) -> np.ndarray:
        """For each corner, whether its surroundings are found at `end` rather than at `otherwise`.

        Corners also slide where a picture only dissolves or changes colour, but they take nothing with them.
        """
        original = _patches(self.pictures[earlier], start)
        moved, unmoved = (np.std(_patches(self.pictures[later], at) - original, axis=0) for at in (end, otherwise))
        return moved.sum(axis=1) < _CARRIED * unmoved.sum(axis=1)

    def stretches(self) -> list[int]:
        """The pictures that end stretches of about two steps, in which slow motion stands clear of the noise."""
        count = len(self.pictures)
        return spread(count, min(count, max(_LEAST_STRETCHES, count // 2) + 1))


def _patches(picture: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Pixels x centres x colours: NumPy sums along the first axis ten times as fast as along the second."""
    places = (_PATCH[:, None] + centres).astype(np.float32)
    return cv2.remap(picture, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).astype(np.float32)


@dataclass
class _Tracking:
    pictures: list[np.ndarray] = field(default_factory=list)
    corners: list[Corners] = field(default_factory=list)
    """In the tracker's own pixels."""
    grey: np.ndarray = field(default_factory=lambda: np.empty(0))
    picked: int = 0


@dataclass(frozen=True)
class TrackedCorners(Feature):
    long_side: int

    def start(self, context: Context) -> _Tracking:
        return _Tracking()

    def update(self, tracking: _Tracking, frame: Frame) -> None:
        # A small video enlarged much further leaves the tracker's window too little to hold on to.
        long_side = min(self.long_side, max(*frame.grey.shape, _PICTURE_SIDE))
        grey = levelled(with_long_side(frame.grey, long_side))
        numbers, places = np.empty(0, int), np.empty((0, 2), np.float32)
        if tracking.corners and len(tracking.corners[-1].numbers):
            landed, kept = follow(tracking.grey, grey, tracking.corners[-1].places)
            numbers, places = tracking.corners[-1].numbers[kept], landed[kept]
        fresh = _new_corners(grey, places)
        numbers = np.concatenate([numbers, tracking.picked + np.arange(len(fresh))])
        tracking.corners.append(Corners(numbers, np.concatenate([places, fresh])))
        tracking.pictures.append(frame.measured(Small(_PICTURE_SIDE)))
        tracking.grey = grey
        tracking.picked += len(fresh)

    def compute(self, tracking: _Tracking, context: Context) -> Tracks:
        scale = np.divide(tracking.pictures[0].shape[1::-1], tracking.grey.shape[::-1])
        corners = [Corners(numbers, (places + 0.5) * scale - 0.5) for numbers, places in tracking.corners]
        return Tracks(tracking.pictures, context.indices, corners)


def levelled(grey: np.ndarray) -> np.ndarray:
    """The tracker takes a change of brightness for motion, so fades are evened out first."""
    mean, deviation = (float(value[0, 0]) for value in cv2.meanStdDev(grey))
    gain = 48 / max(deviation, 4)
    return cv2.addWeighted(grey, gain, grey, 0, 128 - gain * mean)


def follow(one: np.ndarray, other: np.ndarray, corners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where the corners land, and which of them come home when followed back."""
    there, found, _ = cv2.calcOpticalFlowPyrLK(one, other, corners, None, **_TRACKER)
    back, returned, _ = cv2.calcOpticalFlowPyrLK(other, one, there, None, **_TRACKER)
    came_home = np.linalg.norm(back - corners, axis=-1) < _ROUND_TRIP_PX
    return there, (found & returned).ravel().astype(bool) & came_home.ravel()


def _new_corners(grey: np.ndarray, followed: np.ndarray) -> np.ndarray:
    """Corners away from those that are being followed."""
    room = _MOST_TRACKS - len(followed)
    if room < _MOST_TRACKS / 10:
        return np.empty((0, 2), np.float32)
    spacing = max(grey.shape) // _CORNERS_ALONG_LONG_SIDE
    free = np.full(grey.shape, 255, np.uint8)
    for x, y in followed.round().astype(int).tolist():
        cv2.circle(free, (x, y), spacing, 0, cv2.FILLED)
    corners = cv2.goodFeaturesToTrack(grey, room, 0.003, spacing, mask=free)
    return np.empty((0, 2), np.float32) if corners is None else corners.reshape(-1, 2)
