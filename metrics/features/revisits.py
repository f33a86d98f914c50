"""Where a path of poses comes back to an earlier view, and what the video shows on both visits."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from worldatlas.metrics.features.alignment import Aligner, Alignment
from worldatlas.metrics.features.base import Context, Feature, Watching
from worldatlas.metrics.features.targets import TargetTrajectory
from worldatlas.metrics.poses.paths import Poses, degrees
from worldatlas.metrics.sampling import frame_indices, spread

# Two poses are 1 apart at this turn, or at this share of the path's reach.
_FAR_DEGREES, _FAR_REACH = 10, 0.2
_NEAR = 0.35
_LEAST_SECONDS = 1
_MOST_RETURNS = 8
_LEAST_TRIED, _MOST_TRIED, _FRAMES_APART = 25, 400, 4


class Return(NamedTuple):
    earlier: int
    later: int
    gap: float
    """How far apart the two poses are."""


def find_returns(poses: Poses, seconds: list[float] | None) -> list[Return]:
    """Pairs of positions in `poses`: one, and the nearest earlier one from which the camera went far in between."""
    tried = spread(len(poses), min(len(poses), _MOST_TRIED))
    returns = [found for later in tried if (found := _return_at(poses, later))]
    if seconds is not None:
        # A video that plays the whole path faster must not escape the test.
        returns = [pair for pair in returns if seconds[pair.later] - seconds[pair.earlier] >= _LEAST_SECONDS] or returns
    if len(returns) <= _MOST_RETURNS:
        return returns
    runs = np.array_split(np.arange(len(returns)), _MOST_RETURNS)
    return [min((returns[position] for position in run[::-1]), key=lambda pair: pair.gap) for run in runs]


def _return_at(poses: Poses, later: int) -> Return | None:
    angles = degrees(poses.rotations[later].T @ poses.rotations[:later])
    distances = np.linalg.norm(poses.centres[:later] - poses.centres[later], axis=1)
    gaps = np.hypot(angles / _FAR_DEGREES, distances / (_FAR_REACH * (poses.reach or 1))).round(3)
    far = np.flatnonzero(gaps >= 1)
    if not len(far) or far[-1] == 0:
        return None
    earlier = int(gaps[: far[-1]].argmin())
    return Return(earlier, later, float(gaps[earlier])) if gaps[earlier] <= _NEAR else None


class Revisit(NamedTuple):
    earlier: int
    later: int
    """Frames."""
    seconds_away: float | None
    alignment: Alignment


@dataclass(frozen=True)
class Revisits(Feature):
    """Each return to a view, aligned with its first visit. Only the frames of those first visits are held."""

    aligner: Aligner
    path: TargetTrajectory | None = None
    """None for moves that lead back to the start: the last frame then returns to the first."""

    def watch_frames(self, context: Context) -> Watching:
        first_visits = _first_visits(self.path, context) if self.path else {context.timeline.frame_count - 1: 0}
        views, revisits, fps = {}, [], context.timeline.fps
        for index in sorted({*first_visits, *first_visits.values()}):
            view = self.aligner.view((yield index).rgb)
            if index in first_visits.values():
                views[index] = view
            if index in first_visits:
                earlier = first_visits[index]
                seconds_away = index / fps - earlier / fps if fps else None
                revisits.append(Revisit(earlier, index, seconds_away, self.aligner.align(views[earlier], view)))
        return revisits


def _first_visits(path: TargetTrajectory, context: Context) -> dict[int, int]:
    """For each frame at which the poses return to a view, the frame of the first visit."""
    poses, spanned = path.read(context)
    frame_count, fps = context.timeline
    in_both = min(frame_count, spanned)
    indices = frame_indices(in_both, max(_LEAST_TRIED, in_both // _FRAMES_APART))
    returns = find_returns(poses.at(indices, spanned), [index / fps for index in indices] if fps else None)
    return {indices[pair.later]: indices[pair.earlier] for pair in returns}
