"""How much of what a frame shows is still there a few seconds later, by DINOv2's patch features."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from worldatlas.metrics.features.base import Context, Feature, Frame, Watching, measure_each
from worldatlas.metrics.networks.catalogue import Weights

_PATCH = 14  # pixels
_GRID = (18, 11)  # patches along the long side and the short one
_BATCH = 4  # frames, which suits a CPU's cache best
ASSUMED_FPS = 16
# The view has moved if this many matches agree on how, each to within so many patches.
_LEAST_INLIERS = 15
_INLIER_DISTANCE = 1.2
# A frame is compared with no frame that shares less of its view, or that is rolled further from it.
_LEAST_OVERLAP = 0.5
_MOST_ROLL = math.radians(30)
_NEW_SHOT_BELOW = 0.7
# In grey levels. They are added to brightness and to contrast, so that a ratio of two faint things is not large.
_BLACK_LEVEL = 8
_FAINT = 2
_FLICKER_LAGS = (1, 2, 3)  # frames


class SceneComparison(NamedTuple):
    """How a frame compares with earlier ones."""

    similarity: float
    """Its similarity to the earliest frame of the window that shares its view."""
    to_previous: float
    fading: float
    """The logarithm of how many times more contrast the shared view had in that earliest frame."""
    asked_cut: float = 0


class _View:
    """One frame's patches."""

    def __init__(self, second: float, picture: np.ndarray, patches: np.ndarray) -> None:
        rows, columns = (side // _PATCH for side in picture.shape[:2])
        self.second, self.patches = second, patches
        self.brightness = picture.reshape(rows, _PATCH, columns, _PATCH, 3).mean(axis=(1, 3, 4)).ravel()
        places = np.dstack(np.meshgrid(np.arange(columns), np.arange(rows))).reshape(-1, 2)
        self.centres = places - places.mean(axis=0)  # from the middle of the picture
        self.to_latest = np.eye(3)  # from this frame's coordinates to those of the latest frame


@dataclass(frozen=True)
class Persistence(Feature):
    """A comparison for each sampled frame after the first. With `cuts`, a cut starts afresh."""

    weights: Weights
    window: float
    cuts: bool

    def watch_frames(self, context: Context) -> Watching:
        fps = context.timeline.fps or ASSUMED_FPS
        views: list[_View] = []
        comparisons: list[SceneComparison] = []
        for start in range(0, len(context.indices), _BATCH):
            batch = context.indices[start : start + _BATCH]
            pictures = yield from measure_each(batch, _network_input)
            embedded = context.infer(self.weights, np.stack(pictures))
            for index, picture, patches in zip(batch, pictures, embedded, strict=True):
                latest = _View(index / fps, picture, patches)
                if views:
                    comparisons.append(self._compare(views, latest, comparisons))
                views.append(latest)
        return comparisons

    def _compare(self, views: list[_View], latest: _View, so_far: list[SceneComparison]) -> SceneComparison:
        """Also drops from `views` the frames that no later one can be compared with."""
        step = _view_motion(views[-1], latest)
        for view in views:
            view.to_latest = step @ view.to_latest
        to_previous = _similarity(views[-1], latest)
        # A shot lasts longer than one step, so a video that keeps changing is not excused as a run of cuts.
        shot_has_lasted = not so_far or so_far[-1].to_previous >= _NEW_SHOT_BELOW
        if self.cuts and to_previous < _NEW_SHOT_BELOW and shot_has_lasted:
            views.clear()
            return SceneComparison(1, to_previous, 0, asked_cut=1)
        while len(views) > 1 and not self._is_comparable(views[0], latest):
            del views[0]
        return SceneComparison(_similarity(views[0], latest), to_previous, _fading(views[0], latest))

    def _is_comparable(self, earlier: _View, latest: _View) -> bool:
        roll = math.atan2(earlier.to_latest[1, 0], earlier.to_latest[0, 0])
        overlap = min(shared.mean() for shared in _shared_patches(earlier))
        return latest.second - earlier.second <= self.window and overlap >= _LEAST_OVERLAP and abs(roll) < _MOST_ROLL


def _network_input(frame: Frame) -> np.ndarray:
    height, width = frame.rgb.shape[:2]
    columns, rows = _GRID if width >= height else _GRID[::-1]
    return frame.resampled((columns * _PATCH, rows * _PATCH), cubic=False)


def _view_motion(earlier: _View, latest: _View) -> np.ndarray:
    """The shift, zoom and roll between two frames. It is the identity where the matches do not agree on one."""
    cosines = earlier.patches @ latest.patches.T
    nearest = cosines.argmax(axis=1)
    # Two patches match if each is the other's nearest.
    (mutual,) = np.nonzero(cosines.argmax(axis=0)[nearest] == np.arange(len(nearest)))
    motion = np.eye(3)
    if len(mutual) >= _LEAST_INLIERS:
        before, after = earlier.centres[mutual], latest.centres[nearest[mutual]]
        fit, inliers = cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=_INLIER_DISTANCE)
        if fit is not None and inliers.sum() >= _LEAST_INLIERS:
            motion[:2] = fit
    return motion


def _shared_patches(earlier: _View) -> tuple[np.ndarray, np.ndarray]:
    """Which patches of an earlier frame are still in view, and which of the latest were in view then."""
    edges = earlier.centres.max(axis=0) + 0.5

    def stay_inside(motion: np.ndarray) -> np.ndarray:
        return (np.abs(earlier.centres @ motion[:2, :2].T + motion[:2, 2]) <= edges).all(axis=1)

    return stay_inside(earlier.to_latest), stay_inside(np.linalg.inv(earlier.to_latest))


def _similarity(earlier: _View, latest: _View) -> float:
    cosines = earlier.patches @ latest.patches.T
    best_cosines = cosines.max(axis=1), cosines.max(axis=0)
    means = [
        best[shared].mean() if shared.any() else best.mean()
        for best, shared in zip(best_cosines, _shared_patches(earlier), strict=True)
    ]
    return float(np.mean(means))


def _fading(earlier: _View, latest: _View) -> float:
    """DINOv2 knows a scene even at a tenth of its contrast, so it would not notice a fade to black, white or grey."""
    before, after = _shared_patches(earlier)
    if not (before.any() and after.any()):
        return 0
    return math.log((earlier.brightness[before].std() + _FAINT) / (latest.brightness[after].std() + _FAINT))


class Flicker(Feature):
    """Its mean between each two sampled frames. Every frame is measured, as flicker hides between samples."""

    def watch_frames(self, context: Context) -> Watching:
        every_frame = range(context.timeline.frame_count)
        levels = yield from measure_each(every_frame, lambda frame: sum(cv2.mean(frame.rgb)) / 3)
        flicker = _flicker(np.array([math.log(level + _BLACK_LEVEL) for level in levels]))
        return [flicker[start + 1 : end + 1].mean() for start, end in pairwise(context.indices)]


def _flicker(brightness: np.ndarray) -> np.ndarray:
    """How far each frame lies outside the range of a frame before and one after. A fade or a cut never does."""
    excursions = np.zeros(len(brightness))
    for lag in _FLICKER_LAGS:
        before, frames, after = brightness[: -2 * lag], brightness[lag:-lag], brightness[2 * lag :]
        outside = np.abs(frames - np.median([before, frames, after], axis=0))
        excursions[lag:-lag] = np.maximum(excursions[lag:-lag], outside)
    return excursions
