from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Metric, Pixels, Positive
from worldatlas.metrics.explanation import Curve
from worldatlas.metrics.features.motion import LEAST_KEYFRAMES, MotionModel
from worldatlas.metrics.maths import mean
from worldatlas.metrics.sampling import Timeline, frame_indices


class MotionMetric(Metric):
    """A metric that reads the motion model. The model sees more frames than the metric lists."""

    preprocessing = "lk-tracks-bundle"
    tolerance = 0.02
    switches = ("actions", "action_text", "frames_per_action")

    track_side: Pixels = 512
    per_second: Positive = 4

    def model(self, case: Case) -> MotionModel:
        least = self.frames if self.frames == "all" else max(self.frames, LEAST_KEYFRAMES)
        return MotionModel(self.track_side, self.per_second, least, case.has_actions)

    def case_values(self, case: Case) -> list[Any]:
        return [*super().case_values(case), *self._tracking_values(case)]

    def features(self, case: Case) -> Features:
        return {"motion": self.model(case)}

    def watched(self, timeline: Timeline, case: Case) -> list[int]:
        return list(range(timeline.frame_count))

    def indices(self, timeline: Timeline, case: Case) -> list[int]:
        keyframes = self.model(case).keyframes(timeline)
        return [keyframes[number] for number in frame_indices(len(keyframes), self.frames)]

    def _tracking_values(self, case: Case) -> list[Any]:
        """A case with actions is tracked at its full frame rate, which moves every score a little."""
        return ["full_rate"] if case.has_actions else []

    def _runs(self, values: Any) -> list[Any]:
        """From a value for each step, those of each gap between two listed frames."""
        return [values[start:end] for start, end in pairwise(frame_indices(len(values) + 1, self.frames))]

    def _means(self, values: Sequence[float]) -> list[float]:
        return [round(mean(run), 3) for run in self._runs(values)]


def with_gaps(values: Sequence[float], tracked: Sequence[float]) -> Curve:
    """A curve with no value where the camera was not tracked at all."""
    if len(values) == len(tracked) and all(tracked):
        return values
    return [value if share else None for value, share in zip(values, tracked, strict=True)]
