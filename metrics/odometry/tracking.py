"""Following corners through a video."""

from typing import NamedTuple

import cv2
import numpy as np

from worldatlas.metrics.matching.keypoints import detect, match

LEAST_TRACKS = 12
_CORNERS = 220
_SPACINGS = 32  # along the long side; spaced corners keep one busy object from outvoting the scene
_ROUND_TRIP_PX = 0.7
_LIFE = 12  # keyframes; a track drifts as it ages
_WINDOW = (11, 11)
_FLOW = {"winSize": _WINDOW, "criteria": (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 0.02)}


class Sighting(NamedTuple):
    """The corners in one keyframe. Their numbers ascend."""

    numbers: np.ndarray
    points: np.ndarray
    certainty: np.ndarray
    """For each, a 2x2 matrix that shrinks a miss along an edge, where a track may slide, and keeps one across it."""


class Tracker:
    """Holds one picture, whatever the video's length."""

    def __init__(self) -> None:
        self.sightings: list[Sighting] = []
        self.picture = np.empty((0, 0), np.uint8)
        self._numbers = np.empty(0, int)
        self._points = np.empty((0, 2), np.float32)
        self._last_keyframes = np.empty(0, int)
        """For each corner ever found, the keyframe where it retires."""

    def show(self, grey: np.ndarray, is_keyframe: bool) -> None:
        picture = _evenly_lit(grey)
        if len(self._points):
            points, followed = _follow(self.picture, picture, self._points)
            self._numbers, self._points = self._numbers[followed], points[followed]
        self.picture = picture
        if is_keyframe:
            self._add_corners()
            young = self._last_keyframes[self._numbers] > len(self.sightings)
            self.sightings.append(Sighting(self._numbers, self._points, _certainty(picture, self._points)))
            self._numbers, self._points = self._numbers[young], self._points[young]

    def _add_corners(self) -> None:
        wanted = _CORNERS - len(self._points)
        if wanted < _CORNERS / 10:
            return
        spacing = max(self.picture.shape) // _SPACINGS
        free = np.full_like(self.picture, 255)
        for centre in self._points.astype(int).tolist():
            cv2.circle(free, centre, spacing, 0, cv2.FILLED)
        corners = cv2.goodFeaturesToTrack(self.picture, wanted, 0.002, spacing, mask=free)
        if corners is None:
            return
        numbers = len(self._last_keyframes) + np.arange(len(corners))
        # Corners retire at different times, so that some always carry the scale on.
        retirements = len(self.sightings) + _LIFE + numbers % _LIFE
        self._last_keyframes = np.concatenate([self._last_keyframes, retirements])
        self._numbers = np.concatenate([self._numbers, numbers])
        self._points = np.concatenate([self._points, corners[:, 0]])


def _certainty(picture: np.ndarray, points: np.ndarray) -> np.ndarray:
    """A root of the structure tensor around each point, scaled so that it stretches nothing."""
    gradients = np.dstack(cv2.spatialGradient(picture))
    around = np.arange(-4, 5)
    columns = np.clip(points[:, :1].astype(int) + around, 0, picture.shape[1] - 1)
    rows = np.clip(points[:, 1:].astype(int) + around, 0, picture.shape[0] - 1)
    patches = gradients[rows[:, :, None], columns[:, None]].reshape(len(points), len(around) ** 2, 2).astype(float)
    strengths, directions = np.linalg.eigh(patches.swapaxes(1, 2) @ patches + np.eye(2))
    return (strengths / strengths[:, 1:])[:, :, None] ** 0.5 * directions.swapaxes(1, 2)


def _evenly_lit(grey: np.ndarray) -> np.ndarray:
    """The tracker takes a change of brightness for motion."""
    width = max(grey.shape) // 8 | 1
    return cv2.addWeighted(grey, 1, cv2.blur(grey, (width, width)), -1, 128)


def _follow(earlier: np.ndarray, later: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where the points went, and which of them could be followed."""
    there, followed = _flow(earlier, later, points)
    if LEAST_TRACKS <= followed.sum() < len(points):
        # The pyramid's coarse levels follow whatever is large. A lost corner may have moved as its neighbour did.
        lost = np.flatnonzero(~followed)
        neighbours = np.square(points[lost, None] - points[followed]).sum(axis=2).argmin(axis=1)
        there[lost], followed[lost] = _flow(earlier, later, points[lost], (there - points)[followed][neighbours])
    if followed.mean() < 0.25 and (leap := _leap(earlier, later)) is not None:
        warped = cv2.warpPerspective(earlier, leap, later.shape[::-1], borderValue=128)
        there_after, followed_after = _flow(warped, later, cv2.perspectiveTransform(points[None], leap)[0])
        if followed_after.sum() > followed.sum():
            there, followed = there_after, followed_after
    return there, followed & (followed.sum() >= LEAST_TRACKS)


def _flow(
    earlier: np.ndarray, later: np.ndarray, points: np.ndarray, guess: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    settings = _FLOW | {"maxLevel": 3 if guess is None else 1, "flags": cv2.OPTFLOW_USE_INITIAL_FLOW}
    shift = np.float32(0) if guess is None else guess
    there, found, difference = cv2.calcOpticalFlowPyrLK(earlier, later, points, points + shift, **settings)
    back, returned, _ = cv2.calcOpticalFlowPyrLK(later, earlier, there, there - shift, **settings)
    came_back = (found & returned).ravel().astype(bool) & (np.hypot(*(back - points).T) < _ROUND_TRIP_PX)
    inside = ((there >= 2) & (there < np.array(later.shape[::-1]) - 3)).all(axis=1)
    # In noise, or across a cut, the flow finds nothing to follow, stays put, and so comes back too.
    contrast = cv2.blur(cv2.absdiff(earlier, 128), _WINDOW)
    columns, rows = np.clip(points, 0, np.array(earlier.shape[::-1]) - 1).astype(int).T
    alike = np.where(found, difference, np.float32(255)).ravel() < 0.8 * contrast[rows, columns]
    return there, came_back & inside & alike


def _leap(earlier: np.ndarray, later: np.ndarray) -> np.ndarray | None:
    """The homography of a step that is too long for optical flow."""
    source, target = match(detect(cv2.pyrDown(earlier), 300), detect(cv2.pyrDown(later), 300), 0.75)
    return cv2.findHomography(2 * source, 2 * target, cv2.RANSAC, 4)[0] if len(source) >= LEAST_TRACKS else None
