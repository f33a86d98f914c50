"""The camera's path through a video, beside the one that the case's poses ask for."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import cv2
import numpy as np

from worldatlas.metrics.features.base import Context, DerivedFeature, Feature
from worldatlas.metrics.features.motion import MotionModel
from worldatlas.metrics.features.targets import TargetTrajectory
from worldatlas.metrics.matching.framing import Framing, GreyThumbnail, fitted_framing
from worldatlas.metrics.media.images import read_image
from worldatlas.metrics.motion.camera import Camera
from worldatlas.metrics.motion.model import Motion
from worldatlas.metrics.motion.tracks import Tracks
from worldatlas.metrics.poses.paths import Poses

_CLEARLY_BETTER = 0.8  # of the reprojection error, for a less likely lens to replace a likelier one


class Paths(NamedTuple):
    keyframes: list[int]
    asked: Poses
    measured: Poses
    """Its unit of length is the distance of the near scene."""
    tracked: np.ndarray
    """For each keyframe after the first, whether the camera could be followed into it."""


@dataclass(frozen=True)
class CameraPath(DerivedFeature):
    path: TargetTrajectory
    input_image: str
    model: MotionModel

    def sources(self) -> Mapping[str, Feature]:
        return {"motion": self.model}

    def derive(self, found: Mapping[str, Any], context: Context) -> Paths:
        poses, spanned = self.path.read(context)
        picture = None
        if self.input_image:
            with context.case_file(self.input_image) as path:
                picture = read_image(path)
        return compare_paths(found["motion"], poses, spanned, picture)


def compare_paths(motion: Motion, poses: Poses, spanned: int, input_image: np.ndarray | None = None) -> Paths:
    """Over the frames that the video has, of the `spanned` that the whole path takes."""
    last = min(motion.timeline.frame_count, spanned) - 1
    solved = motion.frames[: np.searchsorted(motion.frames, last) + 1]
    keyframes = np.minimum(solved, last).tolist()  # the path may end between two keyframes
    asked = poses.at(keyframes, spanned)
    if asked.intrinsics is None:
        camera = replace(motion.camera, steps=motion.camera.steps[: len(solved) - 1])
    else:
        camera = _with_given_lens(motion, asked, input_image)
    measured = replace(camera.poses(), stamps=solved).at(keyframes, solved[-1] + 1)
    return Paths(keyframes, asked, measured, camera.tracked)


def _with_given_lens(motion: Motion, asked: Poses, input_image: np.ndarray | None) -> Camera:
    """The solver takes the lens from the poses, and never the path."""
    from worldatlas.metrics.motion.odometry import solve_camera  # numba and SciPy are slow to import

    tracks, original, framing = motion.tracks[: len(asked)], motion.tracks.size, None
    if input_image is not None:
        framing = fitted_framing(GreyThumbnail(input_image), GreyThumbnail(motion.thumbnails[0]))
        original = (input_image.shape[1], input_image.shape[0]) if framing else original
    assert asked.intrinsics is not None
    lenses = _lenses(asked.intrinsics, original, framing or Framing(), tracks.size)
    if asked.distortion is not None:
        each = zip(tracks.keyframes, lenses[0], asked.distortion, strict=True)
        tracks = Tracks([one._replace(points=_undistorted(one.points, *lens)) for one, *lens in each], tracks.size)

    cameras = [solve_camera(tracks, lens, free_focal=False) for lens in lenses]
    best = _likeliest(cameras)
    if framing:
        return cameras[best]
    # Without the input image to match, a crop may be tighter than its shape tells.
    both = [cameras[best], solve_camera(tracks, lenses[best], free_focal=True)]
    return both[_likeliest(both)]


def _likeliest(cameras: list[Camera]) -> int:
    """The first, unless another is clearly better."""
    errors = [camera.error for camera in cameras]
    return errors.index(min(errors)) if min(errors) < _CLEARLY_BETTER * errors[0] else 0


def _lenses(
    intrinsics: np.ndarray, original: tuple[int, int], framing: Framing, size: tuple[int, int]
) -> list[np.ndarray]:
    """For a video of `size` that shows an original so. Each is fx, fy, cx and cy by pose, the likeliest first."""
    (source_start, source_end), (start, end) = np.reshape(framing, (2, 2, 2))
    scale = size * (end - start) / (source_end - source_start)  # from shares of the original to pixels
    middle = size * start + scale * (0.5 - source_start) - 0.5
    from_centre = intrinsics - (0, 0, 0.5, 0.5)
    shares = [np.divide(full, original) for full in _full_sizes(intrinsics, original)]
    return [from_centre * np.tile(scale * share, 2) + (0, 0, *middle) for share in shares]


def _undistorted(points: np.ndarray, lens: np.ndarray, distortion: np.ndarray) -> np.ndarray:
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
