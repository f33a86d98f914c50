"""Poses as arrays: in .npy or .npz, or as plain lists in JSON."""

import io
import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.media.array_file import ArrayHeader
from worldatlas.metrics.poses.matrices import (
    PoseFile,
    as_matrices,
    as_numbers,
    as_shares,
    check_direction,
    contradiction,
    is_matrices,
    named_direction,
)

_LENS_NAMES = ("intrinsics", "intrinsic", "K", "Ks", "Ks_all", "K_key_frames")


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
        self.arrays = {name: array for name, array in arrays.items() if is_read(name, array)}
        if not any(is_matrices(array.shape) for array in self.arrays.values()):
            raise InputError(f"{path}: holds no array of N 3x4 or 4x4 matrices")

    def poses(self, setting: str) -> PoseFile:
        for layout in _LAYOUTS:
            present = {layout.poses, *layout.beside} <= self.arrays.keys()
            if not (present and is_matrices(self.arrays[layout.poses].shape)):
                continue
            if layout.convention.startswith(setting):
                return self._with_lens(layout.poses, layout.convention)
            if layout.is_distinctive:
                raise contradiction(self.path, f"{layout.tool}'s {layout.poses!r}", layout.convention, setting)
        name = self._chosen(setting)
        check_direction(self.path, name, setting)
        return self._with_lens(name, None)

    def to_bytes(self) -> bytes:
        bare = self.arrays.get("")
        if self.path.suffix.lower() == ".json":
            named = {name: array.tolist() for name, array in self.arrays.items()}
            return json.dumps(named if bare is None else named[""]).encode()
        content = io.BytesIO()
        if bare is None:
            np.savez(content, **self.arrays)  # type: ignore[arg-type]
        else:
            np.save(content, bare)
        return content.getvalue()

    def _chosen(self, setting: str) -> str:
        names = [name for name, array in self.arrays.items() if is_matrices(array.shape) and name not in _LENS_NAMES]
        names = [name for name in names if named_direction(name) == setting[:3]] or names
        if len(names) != 1:
            listed = ", ".join(names[:5])
            raise InputError(f"{self.path}: holds {len(names)} arrays of matrices ({listed}); keep only the poses")
        return names[0]

    def _with_lens(self, name: str, convention: str | None) -> PoseFile:
        matrices = as_matrices(self.arrays[name])
        lens_name = next((name for name in _LENS_NAMES if name in self.arrays), None)
        if lens_name is None:
            return PoseFile(matrices, convention)
        lenses, count = self.arrays[lens_name].astype(float), len(matrices)
        lenses = (lenses[-1:] if lens_name == "K_key_frames" else lenses).squeeze()  # GEN3C renders with the last
        if lenses.shape in ((3, 3), (count, 3, 3)):
            if np.abs(lenses[..., 2, :] - (0, 0, 1)).max() > 1e-3:
                raise InputError(f"{self.path}: the intrinsics' last row is not 0 0 1; are they transposed?")
            lenses = lenses[..., (0, 1, 0, 1), (0, 1, 2, 2)]
        if lenses.shape not in ((4,), (count, 4)):
            forms = "a pinhole's, as a 3x3 matrix or fx, fy, cx, cy; once, or for each pose"
            raise InputError(f"{self.path}: the intrinsics should be {forms}")
        return PoseFile(matrices, convention, as_shares(np.broadcast_to(lenses, (count, 4))))


def is_read(name: str, array: np.ndarray | ArrayHeader) -> bool:
    """Only what could be poses or lenses: trackers save every frame beside them."""
    return not array.dtype.hasobject and (name in (*_LENS_NAMES, "pose_enc") or is_matrices(array.shape))
