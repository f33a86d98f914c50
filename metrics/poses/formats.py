"""The formats of pose files.

Arrays, in .npy or .npz or as plain lists in JSON; the JSON of Nerfstudio and ReCamMaster; and lines of numbers, as
RealEstate10K and TUM write them.
"""

import io
import json
import math
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.files import numbered_lines, read_json, read_text
from worldatlas.metrics.media.array_file import ArrayHeader, read_arrays
from worldatlas.metrics.poses.matrices import (
    RawPoses,
    as_matrices,
    as_numbers,
    as_shares,
    check_direction,
    contradiction,
    in_right_handed_world,
    is_matrices,
    named_direction,
)

_LENS_NAMES = ("intrinsics", "intrinsic", "K", "Ks", "Ks_all", "K_key_frames")

RECAMMASTER_CAMERA = re.compile(r"cam\d+")
_DISTORTION = ("k1", "k2", "p1", "p2", "k3")
_HIGHER_DISTORTION = ("k4", "k5", "k6")
_NERFSTUDIO_LENS = ("fl_x", "fl_y", "cx", "cy", "w", "h", "camera_angle_x", "camera_angle_y", *_DISTORTION)
_PINHOLE_MODELS = ("OPENCV", "FULL_OPENCV", "PINHOLE", "SIMPLE_PINHOLE", "RADIAL", "SIMPLE_RADIAL", "PERSPECTIVE")
_OTHER_LENS_FLAGS = ("is_fisheye", "latlong", "equirectangular", "ftheta_p1")  # Instant NGP's

_TUM_COLUMNS = "timestamp tx ty tz qx qy qz qw"


class _Layout(NamedTuple):
    """The archive of a well-known tool."""

    tool: str
    poses: str
    beside: tuple[str, ...]
    convention: str
    is_distinctive: bool = True
    """Otherwise other tools use these names too, and `pose_convention` may give other axes."""


_LAYOUTS = (
    _Layout("VGGT", "extrinsic", ("intrinsic", "pose_enc"), "w2c_opencv"),
    _Layout("MegaSaM", "cam_c2w", ("intrinsic",), "c2w_opencv"),
    _Layout("GEN3C", "w2cs_all", ("K_key_frames",), "w2c_opencv"),
    _Layout("GEN3C", "w2c", ("intrinsics",), "w2c_opencv", is_distinctive=False),
)


class PoseArrays:
    """NumPy's files, and JSON that holds plain arrays. An array without a name is under ""."""

    def __init__(self, path: Path, values: dict[str, Any]) -> None:
        arrays = {name: as_numbers(value) for name, value in values.items()}
        self.path = path
        self.arrays = {name: array for name, array in arrays.items() if _is_wanted(name, array)}
        if not any(is_matrices(array.shape) for array in self.arrays.values()):
            raise InputError(f"{path}: holds no array of N 3x4 or 4x4 matrices")

    def poses(self, setting: str) -> RawPoses:
        for layout in _LAYOUTS:
            present = {layout.poses, *layout.beside} <= self.arrays.keys()
            if not (present and is_matrices(self.arrays[layout.poses].shape)):
                continue
            if layout.convention.startswith(setting):
                return self._with_lens(layout.poses, layout.convention)
            if layout.is_distinctive:
                raise contradiction(self.path, f"{layout.tool}'s {layout.poses!r}", layout.convention, setting)
        names = [name for name, array in self.arrays.items() if is_matrices(array.shape) and name not in _LENS_NAMES]
        names = [name for name in names if named_direction(name) == setting[:3]] or names
        if len(names) != 1:
            listed = ", ".join(names[:5])
            raise InputError(f"{self.path}: holds {len(names)} arrays of matrices ({listed}); keep only the poses")
        check_direction(self.path, names[0], setting)
        return self._with_lens(names[0], None)

    def rewritten(self) -> bytes:
        bare = self.arrays.get("")
        if self.path.suffix.lower() == ".json":
            return json.dumps(self.arrays if bare is None else bare, default=np.ndarray.tolist).encode()
        content = io.BytesIO()
        if bare is None:
            np.savez(content, **self.arrays)  # type: ignore[arg-type]
        else:
            np.save(content, bare)
        return content.getvalue()

    def _with_lens(self, name: str, convention: str | None) -> RawPoses:
        matrices = as_matrices(self.arrays[name])
        lens_name = next((name for name in _LENS_NAMES if name in self.arrays), None)
        if lens_name is None:
            return RawPoses(matrices, convention)
        lenses, count = self.arrays[lens_name].astype(float), len(matrices)
        lenses = (lenses[-1:] if lens_name == "K_key_frames" else lenses).squeeze()  # GEN3C renders with the last
        if lenses.shape in ((3, 3), (count, 3, 3)):
            if np.abs(lenses[..., 2, :] - (0, 0, 1)).max() > 1e-3:
                raise InputError(f"{self.path}: the intrinsics' last row is not 0 0 1; are they transposed?")
            lenses = lenses[..., (0, 1, 0, 1), (0, 1, 2, 2)]
        if lenses.shape not in ((4,), (count, 4)):
            forms = "a pinhole's, as a 3x3 matrix or fx, fy, cx, cy; once, or for each pose"
            raise InputError(f"{self.path}: the intrinsics should be {forms}")
        return RawPoses(matrices, convention, as_shares(np.broadcast_to(lenses, (count, 4))))


def _is_wanted(name: str, array: np.ndarray | ArrayHeader) -> bool:
    """Only what could be poses or lenses: trackers save every frame beside them."""
    return not array.dtype.hasobject and (name in (*_LENS_NAMES, "pose_enc") or is_matrices(array.shape))


class Nerfstudio:
    """transforms.json."""

    def __init__(self, path: Path, content: dict[str, Any]) -> None:
        frames = content["frames"]
        matrices = as_numbers([frame.get("transform_matrix") if isinstance(frame, dict) else None for frame in frames])
        if not is_matrices(matrices.shape) or matrices.ndim == 4:
            raise InputError(f"{path}: should have frames, each with a transform_matrix of 3x4 or 4x4 numbers")
        order, self.stamps = _filmed_order([str(frame.get("file_path", "")) for frame in frames])
        self.frames = [{"transform_matrix": matrices[row].tolist(), **_lens_fields(frames[row], path)} for row in order]
        self.lens = _lens_fields(content, path)

    def poses(self, setting: str) -> RawPoses:
        matrices = as_matrices(np.array([frame["transform_matrix"] for frame in self.frames]))
        stamps = np.array(self.stamps, float) if self.stamps else None
        cameras = [self.lens | frame for frame in self.frames]
        lenses = [_nerfstudio_lens(camera) for camera in cameras]
        if not all(lenses):
            return RawPoses(matrices, "c2w_opengl", stamps=stamps)
        distortion = np.array([[camera.get(name, 0) for name in _DISTORTION] for camera in cameras], float)
        return RawPoses(matrices, "c2w_opengl", np.array(lenses), stamps, distortion if distortion.any() else None)

    def rewritten(self) -> bytes:
        stamped = zip(self.stamps, self.frames, strict=True) if self.stamps else ()
        named = [{"file_path": f"frame_{stamp:05}.png", **frame} for stamp, frame in stamped]
        return json.dumps({**self.lens, "frames": named or self.frames}, indent=1).encode()


def _filmed_order(file_names: list[str]) -> tuple[list[int], list[int]]:
    """The frames' positions in the order of filming, and their stamps, if the numbers in their names tell those.

    Nerfstudio lists frames as COLMAP gave them, and leaves out those it could not place.
    """
    numbers = [[int(digits) for digits in re.findall(r"\d{1,18}", name)] for name in file_names]
    positions = list(range(len(numbers)))
    if not all(numbers):
        return positions, []
    stamps = [of_name[-1] for of_name in sorted(numbers)]
    stamps_rise = stamps == sorted(set(stamps))  # or they count within something larger, and only their order is known
    return sorted(positions, key=numbers.__getitem__), stamps if stamps_rise else positions


def _lens_fields(camera: dict[str, Any], path: Path) -> dict[str, float]:
    model = str(camera.get("camera_model", "OPENCV"))[:40]
    other = model if model.upper() not in _PINHOLE_MODELS else next(filter(camera.get, _OTHER_LENS_FLAGS), None)
    if other:
        raise InputError(f"{path}: its lens ({other}) is not a pinhole; undistort the footage, and give that lens")
    try:
        listed = dict(zip(("k1", "k2", "k3", "k4", "p1", "p2"), camera.get("distortion_params", ()), strict=False))
        stated = camera | listed
        fields = {name: float(stated[name]) for name in (*_NERFSTUDIO_LENS, *_HIGHER_DISTORTION) if name in stated}
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{path}: fl_x, fl_y, cx, cy, w, h and the distortion should be numbers") from None
    if any(fields.get(name) for name in _HIGHER_DISTORTION):
        raise InputError(f"{path}: a distortion beyond k3 is not modelled; undistort the footage, and give that lens")
    if not all(0 < fields.get(name, 1) < math.inf for name in ("w", "h", "camera_angle_x", "camera_angle_y")):
        raise InputError(f"{path}: w, h and the camera's angles should be positive numbers")
    return {name: int(value) if value.is_integer() else value for name, value in fields.items()}


def _nerfstudio_lens(camera: dict[str, Any]) -> tuple[float, ...]:
    if {"fl_x", "w", "h"} <= camera.keys():
        width, height = camera["w"], camera["h"]
        centre = camera.get("cx", width / 2) / width, camera.get("cy", height / 2) / height
        return camera["fl_x"] / width, camera.get("fl_y", camera["fl_x"]) / height, *centre
    if {"camera_angle_x", "camera_angle_y"} <= camera.keys():
        return *(0.5 / math.tan(camera[f"camera_angle_{axis}"] / 2) for axis in "xy"), 0.5, 0.5
    return ()


class ReCamMaster:
    """camera_extrinsics.json: for each frame and camera, Unreal's camera-to-world matrix, transposed, as text."""

    def __init__(self, path: Path, content: dict[str, Any]) -> None:
        count = sum(bool(re.fullmatch(r"frame\d+", name)) for name in content)
        cameras = {}
        with suppress(KeyError, TypeError, ValueError):
            cameras = {
                camera: np.array([_unreal_matrix(content[f"frame{index}"][camera]) for index in range(count)])
                for camera in filter(RECAMMASTER_CAMERA.fullmatch, content["frame0"])
            }
        if not cameras:
            raise InputError(f"{path}: frame0, frame1 and so on should each give every camera a matrix of 16 numbers")
        self.path, self.cameras = path, cameras

    def poses(self, setting: str) -> RawPoses:
        is_only_one = len(self.cameras) == 1 and not RECAMMASTER_CAMERA.fullmatch(setting)
        camera = next(iter(self.cameras)) if is_only_one else setting
        if camera not in self.cameras:
            names = ", ".join(list(self.cameras)[:12])
            raise InputError(f"{self.path}: holds ReCamMaster's cameras {names}; set pose_convention to one of them")
        # Unreal's camera looks along x, with y to the right and z up.
        matrices = self.cameras[camera].swapaxes(1, 2)[:, :, [1, 2, 0, 3]] * (1, -1, 1, 1)
        return RawPoses(in_right_handed_world(matrices, "c2w"), "c2w_opencv")

    def rewritten(self) -> bytes:
        frames: dict[str, dict[str, str]] = {}
        for camera, matrices in self.cameras.items():
            for index, matrix in enumerate(matrices.tolist()):
                rows = (f"[{' '.join(map(repr, row))}]" for row in matrix)
                frames.setdefault(f"frame{index}", {})[camera] = " ".join(rows)
        return json.dumps(frames).encode()


def _unreal_matrix(text: str) -> np.ndarray:
    return np.array(re.sub(r"[][]", " ", text).split(), float).reshape(4, 4)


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

    def poses(self, setting: str) -> RawPoses:
        rows, columns = self.rows, self.rows.shape[1]
        if columns in (18, 19):
            matrices = in_right_handed_world(rows[:, -12:].reshape(-1, 3, 4), "w2c")
            return RawPoses(matrices, "w2c_opencv", as_shares(rows[:, -18:-14]), rows[:, 0] if columns == 19 else None)
        if columns == 8:
            from scipy.spatial.transform import Rotation  # slow to import

            matrices = np.dstack([Rotation.from_quat(rows[:, 4:]).as_matrix(), rows[:, 1:4]])
            return RawPoses(matrices, "c2w_opencv", stamps=rows[:, 0])
        check_direction(self.path, "", setting)
        return RawPoses(rows.reshape(-1, _rows_per_matrix(rows) if columns == 4 else columns // 4, 4))

    def rewritten(self) -> bytes:
        separator = "," if self.path.suffix.lower() == ".csv" else " "
        lines = [separator.join(repr(value).removesuffix(".0") for value in row) for row in self.rows.tolist()]
        return "".join(f"{line}\n" for line in (self.heading, *lines) if line).encode()


def read_pose_file(path: Path) -> PoseArrays | PoseTable | Nerfstudio | ReCamMaster:
    """Each format keeps only the fields that we read. `rewritten` gives a file of that format with nothing else in it.

    `poses` takes the case's `pose_convention`, which chooses where a file holds several paths.
    """
    suffix = path.suffix.lower()
    if suffix in (".npy", ".npz"):
        return PoseArrays(path, read_arrays(path, _is_wanted))
    if suffix in (".pt", ".pth", ".pkl", ".pickle"):
        raise InputError(f"{path}: a pickle can run code, so it is not read; save the matrices with numpy.save")
    if suffix != ".json":
        return PoseTable(path)
    content = read_json(path)
    if not isinstance(content, dict):
        return PoseArrays(path, {"": content})
    if isinstance(content.get("frames"), list):
        return Nerfstudio(path, content)
    if isinstance(content.get("frame0"), dict):
        return ReCamMaster(path, content)
    return PoseArrays(path, content)


def _numbers_and_heading(text: str, path: Path) -> tuple[np.ndarray, str]:
    """The heading is a harmless stand-in for the first line, which other programs expect to skip."""
    rows: list[np.ndarray] = []
    heading = ""
    for position, (number, line) in enumerate(numbered_lines(text, str(path))):
        words = line.partition("#")[0].replace(",", " ").split()
        row = as_numbers(words)
        # RealEstate10K starts with the video's address. A line that is mostly numbers is a damaged pose.
        if position == 0 and sum(as_numbers(word).size for word in words) <= len(words) / 2:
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
