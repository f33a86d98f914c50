"""Small copies of videos and inputs. They are named by hash, and carry none of their source's metadata."""

import math
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from worldatlas.metrics.files import write_atomically
from worldatlas.metrics.surface.media import LazyFrame, encode_h264, open_video, read_image, resize, scale
from worldatlas.metrics.surface.model import VideoFacts, spread

VIDEO_FILES = (".mp4", ".jpg", ".strip.jpg")
IMAGE_FILES = (".input.jpg",)
SHOWN_CASE_FILES = {"input_image": False, "input_video": True, "reference_video": True}
"""Whether each is a video."""
WORST_VIDEOS = 8
"""How many of a model's lowest-scoring videos its page shows."""
UNKNOWN_FPS = 16
"""The rate at which frames that come without one are played."""
_LONG_SIDE = 512
_MOST_FRAMES = 160
_STRIP_FRAMES = 6
_STRIP_HEIGHT = 90


class Preview(NamedTuple):
    name: str
    is_video: bool
    source: Path | None
    folder: Path

    @property
    def files(self) -> list[str]:
        return [f"{self.name}{suffix}" for suffix in (VIDEO_FILES if self.is_video else IMAGE_FILES)]


def preview_name(digest: str) -> str:
    return digest[:16]


def repeated_share(facts: VideoFacts | None) -> float:
    """How much of a video's preview repeats the clip that its model was given. Players start after that."""
    if facts is None or not facts.given_frames:
        return 0
    return round(facts.given_frames / (facts.given_frames + facts.frames), 4)


def make_preview(preview: Preview) -> None:
    assert preview.source
    source = preview.source
    contents = _video_files(source) if preview.is_video else [jpeg(shrunk(read_image(source), _LONG_SIDE))]
    for name, content in zip(preview.files, contents, strict=True):
        write_atomically(preview.folder / name, content)


def _video_files(path: Path) -> list[bytes]:
    video = open_video(path)
    step = math.ceil(video.count / _MOST_FRAMES)
    in_strip, strip = {index // step * step for index in spread(video.count, _STRIP_FRAMES)}, []

    def pictures() -> Iterator[np.ndarray]:
        for number, picture in enumerate(shrunk_frames(islice(video.decode(), 0, None, step), _LONG_SIDE)):
            if number * step in in_strip:
                strip.append(picture)
            yield picture

    movie = encode_h264(pictures(), (video.fps or UNKNOWN_FPS) / step, 27)
    return [movie, jpeg(strip[0]), jpeg(np.hstack([scale(frame, _STRIP_HEIGHT / len(frame)) for frame in strip]))]


def shrunk(picture: np.ndarray, long_side: int) -> np.ndarray:
    return scale(picture, min(1, long_side / max(picture.shape[:2])))


def shrunk_frames(frames: Iterable[LazyFrame], long_side: int) -> Iterator[np.ndarray]:
    """All at the size that the first one gets."""
    size = None
    for pixels in frames:
        picture = resize(pixels(), *size) if size else shrunk(pixels(), long_side)
        size = picture.shape[1::-1]
        yield picture


def jpeg(rgb: np.ndarray) -> bytes:
    return cv2.imencode(".jpg", rgb[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()
