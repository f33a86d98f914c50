"""Whether tracked corners move as the points of one rigid scene would."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from worldatlas.metrics.features.base import Context, DerivedFeature, Feature
from worldatlas.metrics.features.geometry import fundamental_matrix, sampson_errors
from worldatlas.metrics.features.tracks import LEAST_TRACKS, TrackedCorners, Tracks

_FIT_PX = 0.5
_BORDER_PX = 8


class RigidFit(NamedTuple):
    kept: float = 0.0
    """The share of corners that could be followed, of those that stayed in view."""
    error: float = 0.0
    """Their median root Sampson error, in thousandths of the long side."""


@dataclass(frozen=True)
class RigidFits(DerivedFeature):
    """One fit for each stretch."""

    long_side: int
    baseline: float
    most_steps: int

    def sources(self) -> Mapping[str, Feature]:
        return {"tracks": TrackedCorners(self.long_side)}

    def derive(self, found: Mapping[str, Any], context: Context) -> list[RigidFit]:
        tracks = found["tracks"]
        return [_fit(tracks, *self._pair(tracks, start)) for start in tracks.stretches()[:-1]]

    def _pair(self, tracks: Tracks, start: int) -> tuple[int, int]:
        """Two pictures that lie `baseline` apart, so that a slower video is not judged over shorter distances."""
        last = len(tracks.pictures) - 1
        earlier, later = tracks.through(start, start + 1)
        steps = 1
        if len(earlier) >= LEAST_TRACKS:
            usual_gaps = (tracks.indices[start + 1] - tracks.indices[start]) * last / tracks.indices[-1]
            step = np.median(np.linalg.norm(later - earlier, axis=1)) / max(tracks.size) / usual_gaps
            steps = max(1, min(round(self.baseline / max(step, 1e-9)), self.most_steps, last))
        start = min(start, last - steps)
        return start, start + steps


def _fit(tracks: Tracks, earlier: int, later: int) -> RigidFit:
    start, end = tracks.through(earlier, later)
    fundamental = fundamental_matrix(start, end, _FIT_PX) if len(start) >= LEAST_TRACKS else None
    if fundamental is None:
        return RigidFit()
    error = float(np.median(sampson_errors(fundamental, start, end)))
    return RigidFit(len(start) / (len(start) + _lost_in_view(tracks, earlier, later)), 1000 * error / max(tracks.size))


def _lost_in_view(tracks: Tracks, earlier: int, later: int) -> int:
    numbers, places = tracks.corners[earlier]
    start, end = tracks.through(earlier, later)
    lost = places[~np.isin(numbers, tracks.corners[later].numbers)]
    # A lost corner would have moved like the nearest one that was kept.
    nearest = np.linalg.norm(lost[:, None] - start, axis=2).argmin(axis=1)
    expected = lost + (end - start)[nearest]
    in_view = (expected > _BORDER_PX) & (expected < np.array(tracks.size) - _BORDER_PX)
    return int(in_view.all(axis=1).sum())
