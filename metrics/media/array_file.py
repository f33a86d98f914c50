"""Frames and other arrays saved with NumPy, as .npy or .npz. Nothing is ever unpickled."""

import errno
import math
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tokenize import TokenError
from typing import IO, NamedTuple
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.lib import format as npy

from worldatlas.metrics.errors import InputError, VideoError
from worldatlas.metrics.limits import MAX_FILE_BYTES
from worldatlas.metrics.media.arrays import to_picture
from worldatlas.metrics.media.damage import check_disk
from worldatlas.metrics.media.images import check_size
from worldatlas.metrics.media.timing import LazyFrame

NPY_MAGIC, NPZ_MAGIC = npy.MAGIC_PREFIX, b"PK"
# An .npz has to be read into memory, and a small one can unpack to any size.
_MAX_UNPACKED_BYTES = 4 << 30
_LARGEST_MATRIX_SIDE = 4
_FORMS = "save RGB frames as THWC or TCHW, or grey ones as THW, in uint8 or as floats in 0..1"
# RuntimeError is zipfile's for an encrypted entry, or a compression that it lacks. A damaged offset gives OSError.
_UNREADABLE = (ValueError, EOFError, SyntaxError, TokenError, BadZipFile, zlib.error, RuntimeError, OSError)


class ArrayHeader(NamedTuple):
    shape: tuple[int, ...]
    dtype: np.dtype

    @property
    def bytes(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize


class ArrayFile:
    def __init__(self, path: Path, zipped: bool) -> None:
        try:
            arrays = _read_npz(path, _frames_and_rate) if zipped else {"": _map_npy(path)}
        except _UNREADABLE:
            check_disk(path)
            raise VideoError("undecodable", "not a readable NumPy file: damaged or cut off") from None
        self.fps = _rate(arrays.pop("fps")) if "fps" in arrays else None
        (array,) = arrays.values()
        self._frames = _with_four_axes(array)
        self.count = len(self._frames)
        if self.count:
            longest, second_longest = sorted(self._frames.shape[1:], reverse=True)[:2]
            check_size(longest, second_longest)  # the channels are the shortest axis, wherever they are
            self._picture(0)

    def decode(self) -> Iterator[LazyFrame]:
        # Every frame's range is checked, whether or not it is sampled.
        for index in range(self.count):
            yield partial(np.array, self._picture(index), order="C")

    def _picture(self, index: int) -> np.ndarray:
        try:
            return to_picture(self._frames[index], f"frame {index} of an array of shape {self._frames.shape}")
        except InputError as error:
            cause = str(error).partition(";")[0]  # the advice that follows is for callers in Python
            raise VideoError("undecodable", f"{cause}; {_FORMS}") from None


def _read_header(file: IO[bytes]) -> ArrayHeader:
    read = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = read(file)
    return ArrayHeader(shape, dtype)


def _map_npy(path: Path) -> np.ndarray:
    with path.open("rb") as file:
        header = _read_header(file)
        stored_bytes = path.stat().st_size - file.tell()
    if header.dtype.hasobject:
        raise VideoError("undecodable", f"the file holds pickled objects, which are never loaded; {_FORMS}")
    if stored_bytes < header.bytes:
        raise VideoError("truncated", "the file ends before its array does")
    return npy.open_memmap(path, "r")


def _read_npz(path: Path, choose: Callable[[dict[str, ArrayHeader]], list[str]]) -> dict[str, np.ndarray]:
    """Only the members that `choose` picks, from their shapes and types, are unpacked."""
    with path.open("rb") as file, ZipFile(file) as archive:
        entries = [entry for entry in archive.namelist() if entry.endswith(".npy")]
        headers = {entry.removesuffix(".npy"): _read_header(archive.open(entry)) for entry in entries}
        return {name: npy.read_array(archive.open(f"{name}.npy"), allow_pickle=False) for name in choose(headers)}


def read_arrays(path: Path, is_wanted: Callable[[str, ArrayHeader], bool]) -> dict[str, np.ndarray]:
    """A case's poses or actions: the wanted members of an .npz by name, or the one array of an .npy under ""."""

    def choose(headers: dict[str, ArrayHeader]) -> list[str]:
        wanted = [name for name, header in headers.items() if is_wanted(name, header)]
        if sum(headers[name].bytes for name in wanted) > MAX_FILE_BYTES:
            raise InputError(f"{path}: its arrays unpack to more than the limit of {MAX_FILE_BYTES >> 20} MB")
        return wanted

    try:
        with path.open("rb") as file:
            is_archive = file.read(len(NPZ_MAGIC)) == NPZ_MAGIC
        return _read_npz(path, choose) if is_archive else {"": np.load(path, mmap_mode="r", allow_pickle=False)}
    except _UNREADABLE as error:
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):  # a damaged offset gives EINVAL
            raise InputError(f"{path}: {error.strerror}") from None
        raise InputError(f"{path}: not a readable {path.suffix} file: it is damaged, or is pickled") from None


def _frames_and_rate(headers: dict[str, ArrayHeader]) -> list[str]:
    shapes = {name: header.shape for name, header in headers.items() if 3 <= len(header.shape) <= 5}
    # Camera matrices, one for each frame, are often saved beside the frames.
    candidates = [name for name, shape in shapes.items() if max(shape[-2:]) > _LARGEST_MATRIX_SIDE]
    if len(candidates) > 1:
        names = ", ".join(map(repr, candidates))
        raise VideoError("undecodable", f"several arrays could be the frames: {names}; save only one of them")
    if not candidates:
        raise VideoError("undecodable", f"no array in the file has the shape of frames; {_FORMS}")
    wanted = ["fps", *candidates] if "fps" in headers else candidates
    for name in wanted:
        if headers[name].dtype.hasobject:
            raise VideoError("undecodable", f"{name!r} holds pickled objects, which are never loaded")
        if headers[name].bytes > _MAX_UNPACKED_BYTES:
            raise VideoError("too_large", f"{name!r} is over {_MAX_UNPACKED_BYTES >> 30} GiB; save it as .npy")
    return wanted


def _rate(entry: np.ndarray) -> float:
    is_one_number = entry.size == 1 and entry.dtype.kind in "iuf"
    fps = round(float(entry.item()), 3) if is_one_number else math.nan
    if not 0 < fps < math.inf:
        raise VideoError("undecodable", "'fps' should be one positive number")
    return fps


def _with_four_axes(array: np.ndarray) -> np.ndarray:
    shape = array.shape
    if array.ndim == 5 and shape[0] == 1:
        return array[0]
    if array.ndim == 4:
        return array
    if array.ndim == 5:
        cause = f"the shape {shape} is a batch of {shape[0]} videos; save each in a file of its own"
    elif array.ndim != 3:
        cause = f"the shape {shape} is not that of a video; {_FORMS}"
    elif shape[0] == 3 or shape[-1] in (1, 3, 4):
        cause = f"the shape {shape} may be one picture or grey frames; give grey frames a channel axis"
    else:
        return array[..., np.newaxis]
    raise VideoError("undecodable", cause)
