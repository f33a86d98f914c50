"""Which frames of a video are scored."""

import hashlib
from functools import lru_cache
from typing import Literal, NamedTuple


class Timeline(NamedTuple):
    """A video's frames as a player shows them, evenly spaced in time."""

    frame_count: int
    fps: float | None = None
    """None for frames that come without a rate."""

    @property
    def duration(self) -> float | None:
        """In seconds, to the end of the last frame."""
        return self.time(self.frame_count)

    def lasts(self, seconds: float) -> bool:
        return (self.duration or 0) >= seconds

    def time(self, index: int) -> float | None:
        return index / self.fps if self.fps else None


def spread(count: int, taken: int) -> list[int]:
    """`taken` indices spread evenly over `count`, both ends included."""
    return list(_spread(count, taken))


@lru_cache(maxsize=256)  # an audit asks for every case and metric
def _spread(count: int, taken: int) -> tuple[int, ...]:
    return tuple(round(step * (count - 1) / max(taken - 1, 1)) for step in range(taken))


def frame_indices(count: int, frames: int | Literal["all"]) -> list[int]:
    return spread(count, count if frames == "all" else min(frames, count))


def seeded_anchors(count: int, anchors: int, sample_id: str, seed: int) -> list[int]:
    """WorldAtlas's rule: one position from each of `anchors` runs, drawn by a hash of the case's id."""
    runs = min(anchors, count)
    positions = []
    for run in range(runs):
        start, end = run * count // runs, (run + 1) * count // runs
        draw = int.from_bytes(hashlib.sha256(f"{sample_id}:{seed}:{run}".encode()).digest()[:8], "big")
        positions.append(start + (draw * (end - start) >> 64))
    return positions
