"""The tracks of one video."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from worldatlas.metrics.motion.tracking import Corners

_WIDE = 0.45  # of the picture's width
_STRAYS = 0.08  # of the points, at either side
_SUBJECT_SIZE = 0.3, 0.55  # of the width and the height
_SPARSE = 0.25  # of a cell's even share of the points
_CELLS, _MOST_COVERED = 7, 1 / 3


@dataclass(frozen=True, eq=False)
class Tracks:
    keyframes: Sequence[Corners]
    size: tuple[int, int]
    """The width and height of the tracker's pictures, in whose pixels the points are."""

    def __len__(self) -> int:
        return len(self.keyframes)

    def __getitem__(self, part: slice) -> "Tracks":
        return Tracks(self.keyframes[part], self.size)

    def through(self, *keyframes: int) -> list[Corners]:
        """The corners that last through these keyframes, as each of them shows them."""
        shown = [self.keyframes[keyframe] for keyframe in keyframes]
        # Ids ascend with the corners' birth, so all that the last keyframe has up to the first's newest are old.
        lasting = shown[-1].ids[shown[-1].ids <= shown[0].ids.max(initial=-1)]
        return [corners.select(np.searchsorted(corners.ids, lasting)) for corners in shown]

    @cached_property
    def steps(self) -> list[list[Corners]]:
        """For each two neighbouring keyframes, the corners that both show."""
        return [self.through(step, step + 1) for step in range(len(self) - 1)]

    def table(self) -> tuple[np.ndarray, Corners]:
        """Each sighting's keyframe, and the sightings, in the order of time."""
        keyframes = np.repeat(np.arange(len(self)), [len(corners.ids) for corners in self.keyframes])
        return keyframes, Corners(*map(np.concatenate, zip(*self.keyframes, strict=True)))

    def without(self, ids: np.ndarray) -> "Tracks":
        is_kept = np.ones(max(corners.ids.max(initial=0) for corners in self.keyframes) + 1, bool)
        is_kept[ids] = False
        return Tracks([corners.select(is_kept[corners.ids]) for corners in self.keyframes], self.size)

    def cells(self, points: np.ndarray, count: int) -> np.ndarray:
        """Each point's cell in a grid of `count` by `count`, as one number."""
        return (points / self.size * count).astype(int).clip(0, count - 1) @ (1, count)

    def area_weights(self, points: np.ndarray) -> np.ndarray:
        """Less where the points are crowded, so that a busy subject does not outvote a plain scene. Their mean is 1."""
        cells = self.cells(points, _CELLS)
        weights = 1 / (np.bincount(cells)[cells] + _SPARSE * len(points) / _CELLS**2)
        return weights / weights.mean()

    def are_local(self, points: np.ndarray) -> bool:
        """Whether these points leave most of the picture free, as a HUD or a subject does."""
        return len(set(self.cells(points, _CELLS))) <= _MOST_COVERED * _CELLS**2

    def centrality(self, points: np.ndarray) -> np.ndarray:
        """For each point, from nearly 0 in the picture's corners to 1 in its middle, where subjects are."""
        return np.exp(-np.square((points / self.size - 0.5) / _SUBJECT_SIZE).sum(axis=1))

    def are_wide(self, points: np.ndarray) -> bool:
        """Whether these points spread across the picture as a scene does, and one subject does not."""
        if len(points) < 2:
            return False
        across, strays = np.sort(points[:, 0]), int(_STRAYS * len(points))
        return bool(across[-1 - strays] - across[strays] > _WIDE * self.size[0])
