"""Full-reference measures."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from worldatlas.metrics.features.base import Context, Feature, Frame
from worldatlas.metrics.media.images import resize
from worldatlas.metrics.media.video import check_count, open_video
from worldatlas.metrics.similarity import psnr, ssim


class Fidelity(NamedTuple):
    psnr: float
    ssim: float


@dataclass(frozen=True)
class AgainstReference(Feature):
    """Each sampled frame, at the reference's size, against the frame equally far through the reference."""

    reference_video: str

    def start(self, context: Context) -> tuple[Iterator[np.ndarray], list[Fidelity]]:
        return self._references(context), []

    def update(self, state: tuple[Iterator[np.ndarray], list[Fidelity]], frame: Frame) -> None:
        references, found = state
        reference = next(references)
        picture = resize(frame.rgb, reference.shape[1], reference.shape[0])
        found.append(Fidelity(psnr(picture, reference), ssim(picture, reference)))

    def compute(self, state: tuple[Iterator[np.ndarray], list[Fidelity]], context: Context) -> list[Fidelity]:
        return state[1]

    def _references(self, context: Context) -> Iterator[np.ndarray]:
        with context.case_file(self.reference_video) as path:
            last = _decoded_count(path, path.stat().st_ctime_ns) - 1
            wanted = Counter(round(index * last / context.indices[-1]) for index in context.indices)
            for index, pixels in enumerate(open_video(path).decode()):
                for _ in range(wanted[index]):
                    yield pixels()


@lru_cache(maxsize=8)
def _decoded_count(path: Path, _changed: int) -> int:
    video = open_video(path)
    check_count(video.count)
    count = sum(1 for _ in video.decode())
    check_count(count)
    return count
