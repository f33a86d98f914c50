"""Every kind of video behind one interface."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Protocol

import numpy as np

from worldatlas.metrics.errors import VideoError
from worldatlas.metrics.limits import MAX_FRAMES
from worldatlas.metrics.media.container import ContainerVideo
from worldatlas.metrics.media.images import IMAGE_SUFFIXES, check_size, is_animated_png, open_image, read_image, to_rgb
from worldatlas.metrics.media.truncation import is_cut_off

# With some that are not read, so that they fail with a reason and are not taken for logs.
VIDEO_SUFFIXES = frozenset(
    ".mp4 .m4v .mov .mkv .webm .avi .gif .webp .apng .ts .mts .mpg .mpeg .flv .ogv .wmv .ivf .y4m".split()  # noqa: SIM905
)
ARRAY_SUFFIXES = frozenset({".npy", ".npz"})


class Video(Protocol):
    count: int
    """How many frames to expect. Only decoding them all proves it."""
    fps: float | None

    def decode(self) -> Iterator[Callable[[], np.ndarray]]:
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
    # FFmpeg cannot decode animated WebP.
    return AnimatedWebp(path) if head[8:] == b"WEBP" else ContainerVideo(path)


def check_count(count: int) -> None:
    if count < 2:
        raise VideoError("too_short", f"{count} frame(s) decode, and scoring needs 2")
    if count > MAX_FRAMES:
        raise VideoError("too_large", f"over the limit of {MAX_FRAMES:,} frames")


def frame_files(folder: Path) -> list[Path]:
    """A folder's numbered images, 2 before 10."""

    def numbers(path: Path) -> list[int]:
        return [int(digits) for digits in re.findall(r"\d+", path.stem)]

    images = (path for path in folder.iterdir() if path.suffix.lower() in IMAGE_SUFFIXES)
    numbered = (path for path in images if numbers(path) and not path.name.startswith("."))
    return sorted(numbered, key=lambda path: (numbers(path), path.name))


class FrameFolder:
    def __init__(self, folder: Path) -> None:
        self.files = frame_files(folder)
        self.count = len(self.files)
        self.fps: float | None = None
        series = sorted({re.sub(r"\d+", "#", path.name).lower() for path in self.files})
        if len(series) > 1:
            raise VideoError("undecodable", f"the folder mixes series of images: {series[0]} and {series[1]}")

    def decode(self) -> Iterator[Callable[[], np.ndarray]]:
        # Every file is decoded, as in a video: a damaged frame fails the clip whether or not it is sampled.
        for path in self.files:
            yield partial(np.asarray, read_image(path))


class AnimatedWebp:
    def __init__(self, path: Path) -> None:
        if is_cut_off(path):
            raise VideoError("truncated", "the file ends before its container does")
        self.path = path
        with open_image(path) as image:
            image.load()
            self.count = getattr(image, "n_frames", 1)
            self.fps = round(1000 / image.info["duration"], 3) if image.info.get("duration") else None

    def decode(self) -> Iterator[Callable[[], np.ndarray]]:
        with open_image(self.path) as image:
            for index in range(self.count):
                image.seek(index)
                image.load()
                yield partial(to_rgb, image)


class ArrayVideo:
    def __init__(self, pictures: Sequence[np.ndarray] | np.ndarray, fps: float | None = None) -> None:
        self.pictures = pictures
        self.count = len(pictures)
        self.fps = fps

    def decode(self) -> Iterator[Callable[[], np.ndarray]]:
        for picture in self.pictures:
            check_size(picture.shape[1], picture.shape[0])
            yield partial(np.ascontiguousarray, picture)
