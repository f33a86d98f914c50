"""Poses as lines of numbers: RealEstate10K, TUM, and bare matrices."""

import re
from pathlib import Path

import numpy as np

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.files import numbered_lines, read_text
from worldatlas.metrics.poses.matrices import PoseFile, as_numbers, as_shares, check_direction, in_right_handed_world

_TUM_COLUMNS = "timestamp tx ty tz qx qy qz qw"


class PoseTable:
    def __init__(self, path: Path) -> None:
        text = read_text(path)
        table, heading = _numbers_and_heading(text, path)
        fills_matrices = table.shape[1] == 4 and len(table) % _rows_per_matrix(table) == 0
        if table.shape[1] == 8 and np.allclose(np.linalg.norm(table[:, 4:], axis=1), 1, atol=0.01):
            table, heading = _in_tum_order(table, text, path), f"# {_TUM_COLUMNS}"
        elif not (fills_matrices or table.shape[1] in (12, 16, 18, 19)):
            raise InputError(
                f"{path}: has {len(table)} lines of {table.shape[1]} numbers; a pose should be a line of 19 or 18 "
                "(RealEstate10K), 8 with a unit quaternion (TUM), 12 or 16 numbers, or three or four lines of 4"
            )
        self.path, self.rows, self.heading = path, table, heading

    def poses(self, setting: str) -> PoseFile:
        rows, columns = self.rows, self.rows.shape[1]
        if columns in (18, 19):
            matrices = in_right_handed_world(rows[:, -12:].reshape(-1, 3, 4), "w2c")
            return PoseFile(matrices, "w2c_opencv", as_shares(rows[:, -18:-14]), rows[:, 0] if columns == 19 else None)
        if columns == 8:
            from scipy.spatial.transform import Rotation  # slow to import

            matrices = np.dstack([Rotation.from_quat(rows[:, 4:]).as_matrix(), rows[:, 1:4]])
            return PoseFile(matrices, "c2w_opencv", stamps=rows[:, 0])
        check_direction(self.path, "", setting)
        return PoseFile(rows.reshape(-1, _rows_per_matrix(rows) if columns == 4 else columns // 4, 4))

    def to_bytes(self) -> bytes:
        separator = "," if self.path.suffix.lower() == ".csv" else " "
        lines = [separator.join(repr(value).removesuffix(".0") for value in row) for row in self.rows.tolist()]
        return "".join(f"{line}\n" for line in (self.heading, *lines) if line).encode()


def _numbers_and_heading(text: str, path: Path) -> tuple[np.ndarray, str]:
    """The heading is a harmless stand-in for the first line, which other programs expect to skip."""
    rows: list[np.ndarray] = []
    heading = ""
    for position, (number, line) in enumerate(numbered_lines(text, str(path))):
        words = line.partition("#")[0].replace(",", " ").split()
        row = as_numbers(words)
        if position == 0 and not len(row):  # RealEstate10K starts with the video's address
            heading = "# poses" if line.startswith("#") else "poses"
        elif words and not len(row):
            raise InputError(f"{path}, line {number}: should hold only numbers")
        elif words and rows and len(row) != len(rows[0]):
            raise InputError(f"{path}, line {number}: has {len(row)} numbers, and earlier lines {len(rows[0])}")
        elif words:
            rows.append(row)
    if not rows:
        raise InputError(f"{path}: holds no poses")
    return np.array(rows), heading


def _rows_per_matrix(table: np.ndarray) -> int:
    return 4 if len(table) >= 4 and np.allclose(table[3], (0, 0, 0, 1)) else 3


def _in_tum_order(table: np.ndarray, text: str, path: Path) -> np.ndarray:
    """TUM has a quaternion's real part last. Some tools put it first."""
    named = re.findall(r"q_?([wxyz])\b", text.lower())
    if named[:4] == list("wxyz"):
        return table[:, [0, 1, 2, 3, 5, 6, 7, 4]]
    if not named and abs(table[0, 4]) > 0.999:
        raise InputError(
            f"{path}: its first quaternion is close to 1 0 0 0, so qw may come first, where TUM has it last; "
            f"name the columns in a first line, such as: # {_TUM_COLUMNS}"
        )
    return table
