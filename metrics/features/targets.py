"""How much motion, and how long a video, a case's reference and poses ask for."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from worldatlas.metrics.case import Case
from worldatlas.metrics.errors import case_file
from worldatlas.metrics.features.base import CaseFeature, Context, FramelessFeature
from worldatlas.metrics.features.motion import MotionModel, motion_of
from worldatlas.metrics.matching.conditioning import TrimmedVideo, read_conditioning
from worldatlas.metrics.media.case_cache import cached_case_file, case_stamp
from worldatlas.metrics.media.video import Video, open_video
from worldatlas.metrics.motion.activity import Activity
from worldatlas.metrics.poses.paths import Poses, read_poses
from worldatlas.metrics.sampling import Timeline, frame_indices

POSE_COLUMNS = ("camera_poses", "pose_convention", "duration")
"""What a metric that uses the poses `reads`."""

_USUAL_FOCAL = 0.6  # of the long side: a wide view, so that poses without intrinsics never ask too much
_AT_REST = 0.02  # of the path's mean speed


@dataclass(frozen=True)
class ReferenceFeature(CaseFeature):
    """Something small that is measured on a reference. A repeat of the input image stays in, as in a model's video."""

    reference_video: str
    input_video: str

    def measure_video(self, video: Video) -> Any:
        raise NotImplementedError

    def find(self, context: Context) -> Any:
        return _measured(self, context.root, case_stamp(context.root, self.reference_video, self.input_video))


@lru_cache(maxsize=4096)  # across cases, as a training loop comes back to the same references
def _measured(feature: ReferenceFeature, root: Path, _stamp: Hashable) -> Any:
    conditioning = read_conditioning(root, feature.input_video)
    with case_file(root, feature.reference_video) as path:
        return feature.measure_video(TrimmedVideo(open_video(path), conditioning))


class ReferenceTimeline(ReferenceFeature):
    def measure_video(self, video: Video) -> Timeline:
        return Timeline(video.count, video.fps)


@dataclass(frozen=True)
class ReferenceActivity(ReferenceFeature):
    model: MotionModel

    def measure_video(self, video: Video) -> Activity:
        return motion_of(video, self.model).activity


def share_of_reference(video: Timeline, reference: Timeline) -> float:
    """How long the video is, as a multiple of its reference. Equal counts match, give or take the input image."""
    if abs(video.frame_count - reference.frame_count) <= 1:
        return 1
    if video.duration and reference.duration:
        return video.duration / reference.duration
    return video.frame_count / reference.frame_count


class VideoTimeline(FramelessFeature):
    def compute(self, state: Any, context: Context) -> Timeline:
        return context.timeline


class TargetTrajectory(NamedTuple):
    """A case's poses, and what tells how long the camera should take over them."""

    camera_poses: str
    convention: str
    duration: float | None
    reference: ReferenceTimeline | None

    @classmethod
    def of(cls, case: Case) -> "TargetTrajectory":
        reference = ReferenceTimeline(case.reference_video, case.input_video) if case.reference_video else None
        return cls(case.camera_poses, case.column("pose_convention"), case.duration, reference)

    @property
    def is_timed(self) -> bool:
        return bool(self.duration or self.reference)

    @property
    def case_values(self) -> list[Any]:
        """What evidence depends on, files aside."""
        return [self.convention, self.duration] if self.camera_poses and self.duration else [self.convention]

    def read(self, context: Context) -> tuple[Poses, int]:
        """The poses, and how many of the video's frames they span."""
        poses = _read_poses(context.root, self.camera_poses, self.convention)
        reference = self.reference.find(context) if self.reference else None
        return poses, frames_spanned(len(poses), context.timeline, self.duration, reference)


_read_poses = cached_case_file(read_poses)


def frames_spanned(pose_count: int, video: Timeline, duration: float | None, reference: Timeline | None) -> int:
    """How many frames the whole path takes in this video: fewer than it has if it runs long, more if it stops early.

    Counts that differ by one are equal, as models differ on whether the input image is a frame.
    """
    if abs(video.frame_count - pose_count) <= 1:
        return video.frame_count
    one_for_each_reference_frame = reference and abs(reference.frame_count - pose_count) <= 1
    if duration and video.fps and not one_for_each_reference_frame:
        spanned = duration * video.fps
    elif reference:
        spanned = video.frame_count / share_of_reference(video, reference)
    else:
        return video.frame_count
    if abs(spanned - video.frame_count) <= 1:
        return video.frame_count
    if abs(spanned - pose_count) <= 1:
        return pose_count
    if reference and reference.fps and video.fps and one_for_each_reference_frame:
        spanned = 1 + (reference.frame_count - 1) / reference.fps * video.fps  # up to its last frame's start
    return max(round(spanned), 2)


class PosedMotion(NamedTuple):
    """For each step between the poses of the frames that are watched."""

    travels: np.ndarray
    """Whether the camera changes its place. How far that moves the picture depends on depths that nobody states."""
    turn: np.ndarray
    """How far its turn alone would shift the picture, as a share of the long side."""
    sure_shift: np.ndarray
    """The same, but 0 where it travels against the turn, as an orbit does to hold its subject in place."""


@dataclass(frozen=True)
class MotionOfPoses(FramelessFeature):
    path: TargetTrajectory

    def compute(self, state: Any, context: Context) -> PosedMotion:
        poses, spanned = self.path.read(context)
        return posed_motion(poses.at(frame_indices(context.timeline.frame_count, 12), spanned))


def posed_motion(poses: Poses) -> PosedMotion:
    to_earlier_camera = poses.rotations[:-1].swapaxes(1, 2)
    turns = np.array([cv2.Rodrigues(turn)[0].ravel() for turn in to_earlier_camera @ poses.rotations[1:]])
    moves = np.einsum("nij,nj->ni", to_earlier_camera, np.diff(poses.centres, axis=0))
    # The smaller focal length is the one that is a share of the long side.
    focal = _USUAL_FOCAL if poses.intrinsics is None else poses.intrinsics[0, :2].min()
    looking = focal * np.column_stack([turns[:, 1], -turns[:, 0]])  # right and down
    turn = np.linalg.norm(looking, axis=1)
    against = (looking * moves[:, :2]).sum(axis=1) < 0
    distances = np.linalg.norm(moves, axis=1)
    return PosedMotion(distances > _AT_REST * distances.mean(), turn, np.where(against, 0, turn))
