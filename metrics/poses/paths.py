"""A case's camera poses, in one convention whatever file they came in."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from worldatlas.metrics.errors import InputError, require_known
from worldatlas.metrics.poses.formats import RECAMMASTER_CAMERA, read_pose_file
from worldatlas.metrics.poses.matrices import RawPoses

CONVENTIONS = ("c2w_opencv", "w2c_opencv", "c2w_opengl", "w2c_opengl")

_RIGID_WITHIN = 0.01  # matrices are often printed with three decimals
_OPENGL_TO_OPENCV = np.diag([1.0, -1.0, -1.0])


@dataclass(frozen=True, eq=False)
class Poses:
    """Camera-to-world, where the world is the first camera: x right, y down, z forward."""

    rotations: np.ndarray
    centres: np.ndarray
    """In the file's unit of length."""
    intrinsics: np.ndarray | None = None
    """fx, fy, cx and cy for each pose, as shares of the width and the height."""
    stamps: np.ndarray | None = None
    """When each pose is held, in any unit; None for evenly."""
    distortion: np.ndarray | None = None
    """OpenCV's k1, k2, p1, p2 and k3 for each pose."""

    def __len__(self) -> int:
        return len(self.rotations)

    @property
    def turns(self) -> np.ndarray:
        """How far each pose is turned from the first, in degrees."""
        return degrees(self.rotations)

    @property
    def reach(self) -> float:
        """How far the camera gets from where it began."""
        return float(np.linalg.norm(self.centres, axis=1).max())

    def at(self, indices: list[int] | tuple[int, ...], frame_count: int) -> "Poses":
        """The poses of these frames, where the whole path takes `frame_count`. Later frames get the last pose."""
        from scipy.spatial.transform import Rotation, Slerp  # slow to import

        one_for_each = frame_count == len(self)
        stamps = np.arange(len(self)) if one_for_each or self.stamps is None else self.stamps
        moments = np.linspace(stamps[0], stamps[-1], frame_count)[np.minimum(indices, frame_count - 1)]

        def between(table: np.ndarray) -> np.ndarray:
            return np.column_stack([np.interp(moments, stamps, column) for column in table.T])

        rotations = Slerp(stamps, Rotation.from_matrix(self.rotations))(moments).as_matrix()
        intrinsics = None if self.intrinsics is None else between(self.intrinsics)
        distortion = None if self.distortion is None else between(self.distortion)
        return Poses(rotations, between(self.centres), intrinsics, distortion=distortion)


def degrees(rotations: np.ndarray) -> np.ndarray:
    """The angle of each rotation. The arc cosine of the trace would lose the small ones."""
    twice_sine = np.linalg.norm(rotations - rotations.swapaxes(-1, -2), axis=(-1, -2)) / np.sqrt(2)
    twice_cosine = np.trace(rotations, axis1=-1, axis2=-2) - 1
    return np.degrees(np.arctan2(twice_sine, twice_cosine))


def read_poses(path: Path, convention: str = "") -> Poses:
    """A format that fixes its own convention keeps it, so that one suite can mix formats."""
    convention = convention.strip().lower()
    names_a_camera = RECAMMASTER_CAMERA.fullmatch(convention)
    if convention and not names_a_camera:
        require_known([convention], CONVENTIONS, f"{path}: unknown pose_convention")
    raw = read_pose_file(path).poses(convention)
    _check(raw, path)
    if not (raw.convention or convention in CONVENTIONS):
        raise InputError(
            f"{path}: bare matrices do not say whether they are camera-to-world (c2w) or world-to-camera (w2c), nor "
            "whether the camera looks along +z with y down (opencv) or along -z with y up (opengl); "
            f"set pose_convention to one of {', '.join(CONVENTIONS)}"
        )
    return interpret(raw, raw.convention or convention)


def interpret(raw: RawPoses, convention: str) -> Poses:
    left, _, right = np.linalg.svd(raw.matrices[:, :3, :3])
    rotations, centres = left @ right, raw.matrices[:, :3, 3]
    if convention.startswith("w2c"):
        rotations = rotations.swapaxes(1, 2)
        centres = -np.einsum("nij,nj->ni", rotations, centres)
    if convention.endswith("opengl"):
        rotations = rotations @ _OPENGL_TO_OPENCV
    travel = centres - centres[0]
    # Far from the origin, the rounding of a world-to-camera matrix moves a camera that only turns.
    rounding = max(_skew(raw.matrices).max() if convention.startswith("w2c") else 0, 1e-7)
    if np.linalg.norm(travel, axis=1).max() <= 4 * rounding * max(np.linalg.norm(centres, axis=1).max(), 1):
        travel = np.zeros_like(travel)
    is_timed = raw.stamps is not None and (np.diff(raw.stamps) > 0).all()
    stamps = raw.stamps if is_timed else None
    return Poses(rotations[0].T @ rotations, travel @ rotations[0], raw.intrinsics, stamps, raw.distortion)


def _skew(matrices: np.ndarray) -> np.ndarray:
    """How far each matrix's 3x3 part is from orthonormal."""
    rotations = matrices[:, :3, :3]
    return np.abs(rotations @ rotations.swapaxes(1, 2) - np.eye(3)).max(axis=(1, 2))


def _check(raw: RawPoses, path: Path) -> None:
    matrices = raw.matrices
    if len(matrices) < 2:
        raise InputError(f"{path}: holds one pose, and a path needs 2")

    def refuse(faulty: np.ndarray, cause: str) -> None:
        if faulty.any():
            raise InputError(f"{path}: pose {faulty.argmax() + 1} {cause}")

    refuse(~(np.abs(matrices) < 1e15).all(axis=(1, 2)), "holds a value that is not a finite number")
    last_row_is_off = np.abs(matrices[:, 3:] - (0, 0, 0, 1)) > _RIGID_WITHIN
    refuse(last_row_is_off.any(axis=(1, 2)), "is not rigid: its last row is not 0 0 0 1; is it transposed?")
    refuse(_skew(matrices) > _RIGID_WITHIN, "is not rigid: it scales or shears; does it include the intrinsics?")
    refuse(np.linalg.det(matrices[:, :3, :3]) < 0, "is not rigid: it mirrors, as when one axis alone is flipped")
    if raw.intrinsics is not None:
        usable = np.isfinite(raw.intrinsics).all(axis=1) & (raw.intrinsics[:, :2] > 0).all(axis=1)
        refuse(~usable, "has a focal length that is not a positive number")
    if raw.distortion is not None:
        refuse(~np.isfinite(raw.distortion).all(axis=1), "has a distortion that is not a finite number")
