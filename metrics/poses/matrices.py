"""What every format of pose file is read into, and the steps that the formats share."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from worldatlas.metrics.errors import InputError

_MATRIX_SHAPES = ((3, 4), (4, 4), (12,), (16,))
_DIRECTIONS = {"w2c": r"w2c|world_?(?:to|2)_?cam(?:era)?", "c2w": r"c2w|cam(?:era)?_?(?:to|2)_?world"}


class RawPoses(NamedTuple):
    matrices: np.ndarray
    """One 3x4 or 4x4 matrix for each pose."""
    convention: str | None = None
    """It is None unless the format fixes it."""
    intrinsics: np.ndarray | None = None
    """fx, fy, cx and cy for each pose, as shares of the width and the height."""
    stamps: np.ndarray | None = None
    """When each pose is held, in any unit."""
    distortion: np.ndarray | None = None
    """OpenCV's k1, k2, p1, p2 and k3 for each pose."""


def is_matrices(shape: tuple[int, ...]) -> bool:
    if len(shape) == 4 and shape[0] == 1:  # a batch of one path
        shape = shape[1:]
    return shape[1:] in _MATRIX_SHAPES and shape[0] > 0


def as_matrices(array: np.ndarray) -> np.ndarray:
    return array.astype(float).reshape(array.shape[1 if array.ndim == 4 else 0], -1, 4)


def as_numbers(value: Any) -> np.ndarray:
    """The value as an array of numbers, or an empty array if it is none."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "iuf":
        return value
    try:
        return np.array(value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        return np.empty(0)


def as_shares(lenses: np.ndarray) -> np.ndarray:
    """Intrinsics in pixels come without the picture's size, so the principal point is taken for its centre."""
    centres = lenses[:, 2:]
    in_pixels = (centres > 1).all()
    return lenses / np.tile(2 * centres, 2) if in_pixels else lenses


def in_right_handed_world(matrices: np.ndarray, convention: str) -> np.ndarray:
    """Where a format fixes the camera's axes and every pose mirrors, the world is left-handed, and is flipped."""
    if not (np.isfinite(matrices).all() and (np.linalg.det(matrices[:, :3, :3]) < 0).all()):
        return matrices
    mirror = np.diag([-1.0, 1, 1, 1])
    return matrices @ mirror if convention.startswith("w2c") else mirror @ matrices


def named_direction(name: str, whole_word: bool = False) -> str | None:
    """Either w2c or c2w, if a name says one of them and not the other."""
    around = r"(?<![a-z0-9])(?:{})s?(?![a-z0-9])" if whole_word else "{}"
    said = [way for way, pattern in _DIRECTIONS.items() if re.search(around.format(pattern), name.lower())]
    return said[0] if len(said) == 1 else None


def check_direction(path: Path, array_name: str, setting: str) -> None:
    """A file's name may hold a random id, so only a whole word of it counts."""
    if direction := named_direction(array_name):
        named = f"the array {array_name!r}"
    else:
        direction, named = named_direction(path.stem, whole_word=True), "by its name, the file"
    if direction and setting and not setting.startswith(direction):
        raise contradiction(path, named, direction, setting)


def contradiction(path: Path, what: str, said: str, setting: str) -> InputError:
    return InputError(f"{path}: {what} is {said}, but pose_convention is {setting}; correct whichever is wrong")
