"""A video with a fault, a change or an idle trick, made as it is decoded so that memory does not grow with length."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from worldatlas.metrics.surface.media import Pixels, Video, encode_h264, open_video, resize
from worldatlas.metrics.surface.model import VideoFacts
from worldatlas.site_builder.validity.faults import PIXEL_FAULTS
from worldatlas.site_builder.validity.idle import SUBMISSIONS

_KEPT_BYTES = 128 << 20
_USUAL_FPS = 24
_RE_ENCODING_CRF = 20


class SeekableFrames(Sequence[np.ndarray]):
    """A run of a video's frames in any order. The latest are kept, and an earlier one is decoded again."""

    def __init__(self, video: Video, start: int, count: int) -> None:
        self._video, self._start, self._count = video, start, count
        self._rewind()
        self._first = self._decode_next()
        self._most_kept = max(2, _KEPT_BYTES // self._first.nbytes)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, place: Any) -> Any:
        index = range(self._count)[place]
        if isinstance(index, range):
            return [self[each] for each in index]
        if index == 0:
            return self._first
        if index < self._decoded - len(self._kept):
            self._rewind()
        while self._decoded <= index:
            self._decode_next()
            if len(self._kept) > self._most_kept:
                self._kept.popleft()
        return self._kept[index - self._decoded]

    def _rewind(self) -> None:
        self._frames = islice(self._video.decode(), self._start, None)
        self._kept: deque[np.ndarray] = deque()
        self._decoded = 0

    def _decode_next(self) -> np.ndarray:
        self._kept.append(next(self._frames)())
        self._decoded += 1
        return self._kept[-1]


class IdleVideo:
    """Frames that repeat the case's input video stay as they are, since they are not the model's work."""

    def __init__(self, name: str, facts: VideoFacts, path: Path) -> None:
        self._video, self._conditioning_frames = open_video(path), facts.given_frames or 0
        self._made = SUBMISSIONS[name](SeekableFrames(open_video(path), self._conditioning_frames, facts.frames))
        self.fps, self.count = self._video.fps, self._conditioning_frames + len(self._made)

    def decode(self) -> Iterator[Pixels]:
        made = (partial(self._made.__getitem__, index) for index in range(len(self._made)))
        return chain(islice(self._video.decode(), self._conditioning_frames), made)


class DegradedVideo:
    """The fault starts with the first frame that is scored."""

    def __init__(self, name: str, strength: float, facts: VideoFacts, path: Path) -> None:
        self._name, self._strength, self._video = name, strength, open_video(path)
        self._conditioning_frames, self._last = facts.given_frames or 0, facts.frames - 1
        self.fps, self.count = self._video.fps, self._conditioning_frames + facts.frames

    def decode(self) -> Iterator[Pixels]:
        frames = self._video.decode()
        yield from islice(frames, self._conditioning_frames)
        if self._name == "freeze":
            yield from self._freeze(frames)
        else:
            for index, pixels in enumerate(frames):
                yield partial(self._alter, pixels, index / self._last)

    def _freeze(self, frames: Iterator[Pixels]) -> Iterator[Pixels]:
        moving = round((1 - self._strength) * self._last)
        yield from islice(frames, moving)
        held = next(frames)()
        for _ in range(moving, self._last + 1):
            yield lambda: held

    def _alter(self, pixels: Pixels, progress: float) -> np.ndarray:
        return PIXEL_FAULTS[self._name](pixels(), progress, self._strength)


class ResavedVideo:
    """The whole video, saved in another way."""

    def __init__(self, name: str, path: Path) -> None:
        self._name, self._video = name, open_video(path)
        self.fps, self.count = self._video.fps, self._video.count
        if name == "frame_rate":
            self.fps, self.count = self.fps and self.fps / 2, (self.count + 1) // 2

    def decode(self) -> Iterator[Pixels]:
        frames = self._video.decode()
        if self._name == "frame_rate":
            yield from islice(frames, 0, None, 2)
        elif self._name == "resolution":
            yield from (partial(_halved, pixels) for pixels in frames)
        else:
            with TemporaryDirectory() as folder:
                copy = Path(folder, "copy.mp4")
                copy.write_bytes(encode_h264((pixels() for pixels in frames), self.fps or _USUAL_FPS, _RE_ENCODING_CRF))
                yield from open_video(copy).decode()


def _halved(pixels: Pixels) -> np.ndarray:
    rgb = pixels()
    return resize(rgb, max(2, rgb.shape[1] // 2), max(2, rgb.shape[0] // 2))
