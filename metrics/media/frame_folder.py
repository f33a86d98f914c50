"""Videos that Pillow reads: a folder of numbered images, and animated WebP, which FFmpeg cannot decode."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from stat import S_ISDIR

import numpy as np

from worldatlas.metrics.errors import VideoError
from worldatlas.metrics.media.damage import check_container
from worldatlas.metrics.media.images import IMAGE_SUFFIXES, open_image, read_image, to_rgb
from worldatlas.metrics.media.timing import LazyFrame, find_holds, repeated

_UNSTATED_MILLISECONDS = 100  # as browsers show a frame of no duration


def frame_files(folder: Path) -> list[Path]:
    """A folder's numbered images, 2 before 10."""
    images = (path for path in folder.iterdir() if path.suffix.lower() in IMAGE_SUFFIXES)
    numbered = (path for path in images if _numbers(path) and not path.name.startswith("."))
    return sorted(numbered, key=lambda path: (_numbers(path), path.name))


class FrameFolder:
    def __init__(self, folder: Path) -> None:
        self.files = frame_files(folder)
        self.count = len(self.files)
        self.fps: float | None = None
        for path in self.files:
            path.open("rb").close()  # a missing or forbidden frame is an OSError, whatever else is wrong
        series = sorted({re.sub(r"\d+", "#", path.name).lower() for path in self.files})
        if len(series) > 1:
            raise VideoError("undecodable", f"the folder mixes series of images: {series[0]} and {series[1]}")
        _check_numbering(self.files)

    def decode(self) -> Iterator[LazyFrame]:
        # Every file is decoded, as in a video: a damaged frame fails the clip whether or not it is sampled.
        for path in self.files:
            yield partial(np.asarray, read_image(path))


def _numbers(path: Path) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", path.stem)]


def _check_numbering(files: list[Path]) -> None:
    """A name may hold several counters, as chunk2_frame07 does. Each has to advance evenly."""
    steps_by_counter = defaultdict(list)
    for earlier, later in pairwise(files):
        neighbours = f"{earlier.name} and {later.name}"
        changes = [after - before for before, after in zip(_numbers(earlier), _numbers(later), strict=False)]
        if not any(changes):
            raise VideoError("undecodable", f"two frames have the same number: {neighbours}")
        counter = next(index for index, change in enumerate(changes) if change)
        steps_by_counter[counter].append((changes[counter], neighbours))
    for steps in steps_by_counter.values():
        stride = min(step for step, _ in steps)
        for step, neighbours in steps:
            # Frames named by their time, or picked at a fractional stride, advance a little unevenly: 0, 33, 67, 100.
            rounded_up = stride > 1 and step == stride + 1
            if step >= 1.5 * stride and not rounded_up:
                raise VideoError("truncated", f"frames are missing between {neighbours}")


class AnimatedWebp:
    def __init__(self, path: Path) -> None:
        check_container(path)
        self.path = path
        with open_image(path) as image:
            stored = getattr(image, "n_frames", 1)
        durations = list(_milliseconds(path))
        if stored > 1 and stored != len(durations):
            raise VideoError("undecodable", "the file is damaged: a frame cannot be read")
        self.holds = find_holds([duration or _UNSTATED_MILLISECONDS for duration in durations], tick=0.001)
        self.fps = round(1000 / durations[0], 3) if durations and durations[0] else None
        self._repeats = [1] * stored
        if self.holds:
            self.fps, self._repeats = self.holds.fps, self.holds.repeats
        self.count = sum(self._repeats)

    def decode(self) -> Iterator[LazyFrame]:
        with open_image(self.path) as image:
            for index, times in enumerate(self._repeats):
                image.seek(index)
                image.load()
                yield from repeated(partial(to_rgb, image), times)


def _milliseconds(path: Path) -> Iterator[int]:
    """How long each frame lasts. Pillow tells only after decoding it."""
    with path.open("rb") as file:
        end = 8 + int.from_bytes(file.read(12)[4:8], "little")
        while file.tell() < end and len(header := file.read(8)) == 8:
            kind, length = header[:4], int.from_bytes(header[4:], "little")
            next_chunk = file.tell() + length + length % 2
            if not kind.isascii() or not kind.decode().isprintable():
                raise VideoError("undecodable", "the file is damaged: a chunk cannot be read")
            if kind == b"ANMF":
                file.seek(12, os.SEEK_CUR)  # the frame's position and size
                yield int.from_bytes(file.read(3), "little")
            file.seek(next_chunk)


def file_stats(path: Path) -> list[os.stat_result]:
    """The stat of a file, or of each frame in a folder."""
    own = path.stat()
    return [file.stat() for file in frame_files(path)] if S_ISDIR(own.st_mode) else [own]
