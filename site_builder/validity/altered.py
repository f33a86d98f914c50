"""A video with a fault, a change or an idle trick, made as it is decoded so that memory does not grow with length."""

from collections import OrderedDict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from worldatlas.metrics.surface.media import LazyFrame, Video, encode_h264, open_video, resize
from worldatlas.metrics.surface.model import VideoFacts
from worldatlas.site_builder.validity.faults import PIXEL_FAULTS
from worldatlas.site_builder.validity.idle import SUBMISSIONS, LazyClip, frozen_after
from worldatlas.site_builder.validity.responses import UNALTERED

_KEPT_BYTES = 128 << 20
_USUAL_FPS = 24
_RE_ENCODING_CRF = 20


@dataclass
class AlteredVideo:
    count: int
    fps: float | None
    decode: Callable[[], Iterator[LazyFrame]]


def open_altered(name: str, strength: float, facts: VideoFacts, path: Path) -> Video:
    """Faults and idle tricks spare the conditioning frames, which the model did not make. Changes do not."""
    video, start = open_video(path), facts.given_frames or 0
    if name == UNALTERED:
        return video
    if name == "frame_rate":
        count, fps = (video.count + 1) // 2, video.fps and video.fps / 2
        return AlteredVideo(count, fps, lambda: islice(video.decode(), 0, None, 2))
    if name == "resolution":
        return AlteredVideo(video.count, video.fps, lambda: (partial(_halved, pixels) for pixels in video.decode()))
    if name == "re_encoding":
        return AlteredVideo(video.count, video.fps, partial(_re_encoded, video))
    if name in PIXEL_FAULTS:
        return AlteredVideo(start + facts.frames, video.fps, partial(_with_fault, video, name, strength, facts))
    original = LazyClip(FrameReader(open_video(path), start).frame, range(facts.frames))
    clip = frozen_after(original, 1 - strength) if name == "freeze" else SUBMISSIONS[name](original)
    frames = [partial(clip.__getitem__, index) for index in range(len(clip))]
    return AlteredVideo(start + len(clip), video.fps, lambda: chain(islice(video.decode(), start), frames))


def _with_fault(video: Video, name: str, strength: float, facts: VideoFacts) -> Iterator[LazyFrame]:
    def alter(pixels: LazyFrame, progress: float) -> np.ndarray:
        return PIXEL_FAULTS[name](pixels(), progress, strength)

    frames = video.decode()
    yield from islice(frames, facts.given_frames or 0)
    for index, pixels in enumerate(frames):
        yield partial(alter, pixels, index / (facts.frames - 1))


def _halved(pixels: LazyFrame) -> np.ndarray:
    rgb = pixels()
    return resize(rgb, max(2, rgb.shape[1] // 2), max(2, rgb.shape[0] // 2))


def _re_encoded(video: Video) -> Iterator[LazyFrame]:
    with TemporaryDirectory() as folder:
        copy, frames = Path(folder, "copy.mp4"), (pixels() for pixels in video.decode())
        copy.write_bytes(encode_h264(frames, video.fps or _USUAL_FPS, _RE_ENCODING_CRF))
        yield from open_video(copy).decode()


class FrameReader:
    """Gives a video's frames in any order, counting from `start`. It keeps the latest, and decodes others again."""

    def __init__(self, video: Video, start: int) -> None:
        self._video, self._start = video, start
        self._kept: OrderedDict[int, np.ndarray] = OrderedDict()

    def frame(self, index: int) -> np.ndarray:
        oldest = next(iter(self._kept), None)
        if oldest is None or index < oldest:
            self._kept.clear()
            self._frames = enumerate(islice(self._video.decode(), self._start, None))
        while index not in self._kept:
            number, pixels = next(self._frames)
            self._kept[number] = pixels()
            if len(self._kept) > max(2, _KEPT_BYTES // self._kept[number].nbytes):
                self._kept.popitem(last=False)
        return self._kept[index]
