"""The JSON files of Nerfstudio and ReCamMaster."""

import json
import math
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.poses.matrices import PoseFile, as_matrices, as_numbers, in_right_handed_world, is_matrices

RECAMMASTER_CAMERA = re.compile(r"cam\d+")
_DISTORTION = ("k1", "k2", "p1", "p2", "k3")
_HIGHER_DISTORTION = ("k4", "k5", "k6")
_NERFSTUDIO_LENS = ("fl_x", "fl_y", "cx", "cy", "w", "h", "camera_angle_x", "camera_angle_y", *_DISTORTION)
_PINHOLE_MODELS = ("OPENCV", "FULL_OPENCV", "PINHOLE", "SIMPLE_PINHOLE", "RADIAL", "SIMPLE_RADIAL", "PERSPECTIVE")
_OTHER_LENS_FLAGS = ("is_fisheye", "latlong", "equirectangular", "ftheta_p1")  # Instant NGP's


class Nerfstudio:
    """transforms.json."""

    def __init__(self, path: Path, content: dict[str, Any]) -> None:
        frames = content["frames"]
        matrices = as_numbers([frame.get("transform_matrix") if isinstance(frame, dict) else None for frame in frames])
        if not is_matrices(matrices.shape) or matrices.ndim == 4:
            raise InputError(f"{path}: should have frames, each with a transform_matrix of 3x4 or 4x4 numbers")
        kept = [
            {"file_path": _frame_numbers(frame), "transform_matrix": matrix.tolist(), **_lens_fields(frame, path)}
            for frame, matrix in zip(frames, matrices, strict=True)
        ]
        self.lens, self.frames = _lens_fields(content, path), _in_filmed_order(kept)

    def poses(self, setting: str) -> PoseFile:
        matrices = as_matrices(np.array([frame["transform_matrix"] for frame in self.frames]))
        is_numbered = "file_path" in self.frames[0]
        stamps = np.array([_frame_numbers(frame)[-1] for frame in self.frames], float) if is_numbered else None
        cameras = [self.lens | frame for frame in self.frames]
        lenses = [_nerfstudio_lens(camera) for camera in cameras]
        if not all(lenses):
            return PoseFile(matrices, "c2w_opengl", stamps=stamps)
        distortion = np.array([[camera.get(name, 0) for name in _DISTORTION] for camera in cameras], float)
        return PoseFile(matrices, "c2w_opengl", np.array(lenses), stamps, distortion if distortion.any() else None)

    def to_bytes(self) -> bytes:
        return json.dumps({**self.lens, "frames": self.frames}, indent=1).encode()


def _frame_numbers(frame: dict[str, Any]) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d{1,18}", str(frame.get("file_path", "")))]


def _in_filmed_order(frames: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Nerfstudio lists frames as COLMAP gave them, and leaves out those it could not place. Their names tell."""
    if not all(frame["file_path"] for frame in frames):
        return [{name: value for name, value in frame.items() if name != "file_path"} for frame in frames]
    in_order = sorted(frames, key=lambda frame: frame["file_path"])
    stamps = [frame["file_path"][-1] for frame in in_order]
    if stamps != sorted(set(stamps)):  # they count within something larger, so only their order is known
        stamps = list(range(len(frames)))
    return [frame | {"file_path": f"frame_{stamp:05}.png"} for frame, stamp in zip(in_order, stamps, strict=True)]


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

    def poses(self, setting: str) -> PoseFile:
        is_only_one = len(self.cameras) == 1 and not RECAMMASTER_CAMERA.fullmatch(setting)
        camera = next(iter(self.cameras)) if is_only_one else setting
        if camera not in self.cameras:
            names = ", ".join(list(self.cameras)[:12])
            raise InputError(f"{self.path}: holds ReCamMaster's cameras {names}; set pose_convention to one of them")
        # Unreal's camera looks along x, with y to the right and z up.
        matrices = self.cameras[camera].swapaxes(1, 2)[:, :, [1, 2, 0, 3]] * (1, -1, 1, 1)
        return PoseFile(in_right_handed_world(matrices, "c2w"), "c2w_opencv")

    def to_bytes(self) -> bytes:
        frames: dict[str, dict[str, str]] = {}
        for camera, matrices in self.cameras.items():
            for index, matrix in enumerate(matrices.tolist()):
                rows = (f"[{' '.join(map(repr, row))}]" for row in matrix)
                frames.setdefault(f"frame{index}", {})[camera] = " ".join(rows)
        return json.dumps(frames).encode()


def _unreal_matrix(text: str) -> np.ndarray:
    return np.array(re.sub(r"[][]", " ", text).split(), float).reshape(4, 4)
