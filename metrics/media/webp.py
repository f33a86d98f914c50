"""Animated WebP, through Pillow, as FFmpeg cannot decode it."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from worldatlas.metrics.errors import VideoError
from worldatlas.metrics.media.damage import check_container
from worldatlas.metrics.media.images import open_image, to_rgb
from worldatlas.metrics.media.timing import Pixels, find_holds, repeated

_UNSTATED_MILLISECONDS = 100  # as browsers show a frame of no duration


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

    def decode(self) -> Iterator[Pixels]:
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
