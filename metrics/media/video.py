"""Every kind of video behind one interface."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Protocol

import numpy as np

from worldatlas.metrics.errors import VideoError
from worldatlas.metrics.limits import MAX_FRAMES
from worldatlas.metrics.media.array_file import NPY_MAGIC, NPZ_MAGIC, ArrayFile
from worldatlas.metrics.media.container import ContainerVideo
from worldatlas.metrics.media.frame_folder import AnimatedWebp, FrameFolder
from worldatlas.metrics.media.images import check_size, is_animated_png
from worldatlas.metrics.media.timing import LazyFrame

_READ_SUFFIXES = {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".gif", ".webp", ".apng", ".ts", ".mts"}
# Listed so that such a file fails with a reason, and is not passed over like a log.
_REFUSED_SUFFIXES = {".mpg", ".mpeg", ".flv", ".ogv", ".wmv", ".ivf", ".y4m"}
VIDEO_SUFFIXES = frozenset(_READ_SUFFIXES | _REFUSED_SUFFIXES)
ARRAY_SUFFIXES = frozenset({".npy", ".npz"})
_PICKLE_MAGIC = b"\x80"


class Video(Protocol):
    """Frames evenly spaced in time. One that a player would hold is repeated."""

    count: int
    """How many frames to expect. Only decoding them all proves it."""
    fps: float | None

    def decode(self) -> Iterator[LazyFrame]:
        """For each frame, a function that gives its RGB pixels; call it before asking for the next."""


def is_video_file(path: Path) -> bool:
    """Whether a file is meant as a video. Its name decides, except that a PNG has to be animated."""
    suffix = path.suffix.lower()
    if suffix == ".png":
        return is_animated_png(path)
    return suffix in VIDEO_SUFFIXES or suffix in ARRAY_SUFFIXES


def open_video(path: Path, fps: float | None = None) -> Video:
    """`fps` is the rate of frames that come without one. A file's own rate wins."""
    video = FrameFolder(path) if path.is_dir() else _open_file(path)
    video.fps = video.fps or fps
    return video


def _open_file(path: Path) -> Video:
    with path.open("rb") as file:
        head = file.read(12)
    if not head:
        raise VideoError("undecodable", "the file is empty")
    if head.startswith((NPY_MAGIC, NPZ_MAGIC)):
        return ArrayFile(path, zipped=head.startswith(NPZ_MAGIC))
    if head[8:] == b"WEBP":
        return AnimatedWebp(path)
    if path.suffix.lower() in ARRAY_SUFFIXES and head.startswith(_PICKLE_MAGIC):
        raise VideoError("undecodable", "the file is a pickle, which is never loaded; save the frames with numpy.save")
    return ContainerVideo(path)


def check_count(count: int) -> None:
    if count < 2:
        raise VideoError("too_short", f"{count} frame(s) decode, and scoring needs 2")
    if count > MAX_FRAMES:
        raise VideoError("too_large", f"over the limit of {MAX_FRAMES:,} frames")


class ArrayVideo:
    def __init__(self, pictures: Sequence[np.ndarray] | np.ndarray, fps: float | None = None) -> None:
        self.pictures = pictures
        self.count = len(pictures)
        self.fps = fps

    def decode(self) -> Iterator[LazyFrame]:
        for picture in self.pictures:
            check_size(picture.shape[1], picture.shape[0])
            yield partial(np.ascontiguousarray, picture)
