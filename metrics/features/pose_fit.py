"""Whether a case's poses can be read, and describe the camera of its reference video."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from worldatlas.metrics.case import Case
from worldatlas.metrics.errors import InputError, VideoError
from worldatlas.metrics.features.camera_path import Paths, compare_paths
from worldatlas.metrics.features.motion import MotionModel, motion_of
from worldatlas.metrics.features.targets import frames_spanned
from worldatlas.metrics.media.video import open_video
from worldatlas.metrics.poses.formats import read_pose_file
from worldatlas.metrics.poses.paths import CONVENTIONS, Poses, degrees, interpret, read_poses

_FITS_WITHIN = 0.5  # of the error of a camera that stays put
_LEAST_TURN = 4  # degrees; the solver's own error must not raise an alarm
_LEAST_TRAVEL = 0.05  # of the scene's distance, for the video to tell a direction


class _Gap(NamedTuple):
    angle: float
    distance: float
    share: float
    """The larger of the two, each as a share of the video's own motion."""


def misfit(case: Case, root: Path) -> str | None:
    """What is wrong with the case's poses. A reference video that cannot be read or tracked tells nothing of them."""
    if not case.camera_poses:
        return None
    path, setting = root / case.camera_poses, case.column("pose_convention")
    try:
        poses = read_poses(path, setting)
    except InputError as error:
        return str(error)
    if not case.reference_video:
        return None
    try:
        motion = motion_of(open_video(root / case.reference_video), MotionModel())
        spanned = frames_spanned(len(poses), motion.timeline, case.duration, None)
        paths = compare_paths(motion, poses, spanned)
    except (VideoError, OSError):
        return None
    gap = _gap(paths.asked, paths.measured)
    if not paths.tracked.all() or gap.share <= _FITS_WITHIN:
        return None
    return (
        f"{path}: the poses do not fit {case.reference_video}: on average, its camera is {gap.angle:.1f}° and "
        f"{gap.distance:.0%} of the path's reach from them; {_advice(path, setting, paths, spanned)}"
    )


def _gap(asked: Poses, measured: Poses) -> _Gap:
    angle = float(degrees(asked.rotations.swapaxes(1, 2) @ measured.rotations).mean())
    turn_share = angle / max(float(measured.turns.mean()), _LEAST_TURN)
    if measured.reach < _LEAST_TRAVEL:
        return _Gap(angle, 0, turn_share)
    seen = measured.centres / measured.reach
    distance = float(np.linalg.norm(asked.centres / (asked.reach or 1) - seen, axis=1).mean())
    return _Gap(angle, distance, max(turn_share, distance / float(np.linalg.norm(seen, axis=1).mean())))


def _advice(path: Path, setting: str, paths: Paths, spanned: int) -> str:
    file = read_pose_file(path).poses(setting.strip().lower())
    shares = {
        name: _gap(interpret(file, name).at(paths.keyframes, spanned), paths.measured).share for name in CONVENTIONS
    }
    best = min(shares, key=shares.__getitem__)
    if shares[best] > _FITS_WITHIN:
        spread = f"its {len(file.matrices)} poses are spread over {spanned} frames"
        return f"no pose_convention fits, so check that they are this video's, from its start to its end: {spread}"
    if file.convention:
        return (
            f"they would fit as {best}, but this format is always {file.convention}: "
            f"convert them, or save the bare matrices and set pose_convention to {best}"
        )
    return f"they fit with pose_convention set to {best}"
