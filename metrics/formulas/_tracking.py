from collections.abc import Sequence
from itertools import pairwise

from pydantic import Field

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Metric, Pixels, Positive
from worldatlas.metrics.features.tracks import tracked_frames
from worldatlas.metrics.maths import mean
from worldatlas.metrics.sampling import Timeline, spread


class TrackingMetric(Metric):
    """A metric of tracked corners. It watches more frames than it lists, and all such metrics watch the same ones."""

    preprocessing = "corner-tracks"
    tolerance = 0.02

    frames: int = Field(12, ge=2, le=240)
    track_side: Pixels = 512
    per_second: Positive = 4

    def watched(self, timeline: Timeline, case: Case) -> list[int]:
        return tracked_frames(timeline, self.per_second, self.frames)

    def indices(self, timeline: Timeline, case: Case) -> list[int]:
        watched = self.watched(timeline, case)
        return [watched[place] for place in spread(len(watched), min(self.frames, len(watched)))]

    def _runs(self, values: Sequence[float]) -> list[Sequence[float]]:
        """The values of each gap between two listed frames."""
        edges = spread(len(values) + 1, min(self.frames, len(values) + 1))
        return [values[start:end] for start, end in pairwise(edges)]

    def _means(self, values: Sequence[float]) -> list[float]:
        return [round(mean(run), 3) for run in self._runs(values)]
