"""The camera's path through a video, beside the one that the case's poses ask for."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from worldatlas.metrics.features.base import Context, Feature, Frame
from worldatlas.metrics.media.images import with_long_side
from worldatlas.metrics.odometry.tracking import Tracker
from worldatlas.metrics.poses import Poses, poses_for_scoring
from worldatlas.metrics.sampling import frame_indices, spread

_LONGEST_GAP = 8  # frames between keyframes; optical flow cannot follow a long video from a dozen frames


def keyframes(frame_count: int, frames: int | Literal["all"]) -> list[int]:
    """The frames whose pose is solved."""
    needed = math.ceil((frame_count - 1) / _LONGEST_GAP) + 1
    return frame_indices(frame_count, frames if frames == "all" else max(frames, needed))


def tracked_frames(frame_count: int, frames: int | Literal["all"]) -> list[int]:
    """The keyframes, and a frame between each two."""
    solved = keyframes(frame_count, frames)
    return sorted({*solved, *spread(frame_count, 2 * len(solved) - 1)})


class Paths(NamedTuple):
    """At each keyframe."""

    asked: Poses
    measured: Poses
    """Its unit of length is the distance of the median corner."""
    tracked: np.ndarray
    """For each keyframe after the first, whether the camera could be followed into it."""


class _Tracking(NamedTuple):
    asked: Poses
    keyframes: frozenset[int]
    tracker: Tracker


@dataclass(frozen=True)
class CameraPath(Feature):
    """To be shown the `tracked_frames`. It takes the lens from the poses, and never the path."""

    camera_poses: str
    convention: str
    frames: int | Literal["all"]
    long_side: int

    def start(self, context: Context) -> _Tracking:
        with context.case_file(self.camera_poses) as path:
            poses = poses_for_scoring(path, self.convention)
        solved = keyframes(context.timeline.frame_count, self.frames)
        return _Tracking(poses.at(solved, context.timeline.frame_count), frozenset(solved), Tracker())

    def update(self, tracking: _Tracking, frame: Frame) -> None:
        tracking.tracker.show(with_long_side(frame.grey, self.long_side), frame.index in tracking.keyframes)

    def compute(self, tracking: _Tracking, context: Context) -> Paths:
        from worldatlas.metrics.odometry.solving import solve  # SciPy is slow to import

        height, width = tracking.tracker.picture.shape
        path = solve(tracking.tracker.sightings, (width, height), tracking.asked.intrinsics)
        return Paths(tracking.asked, Poses(path.rotations, path.centres), path.tracked)
