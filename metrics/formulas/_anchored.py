from typing import Literal

from pydantic import Field

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Metric
from worldatlas.metrics.sampling import Timeline, frame_indices, seeded_anchors, spread


class AnchoredMetric(Metric):
    """A metric that looks at a few anchors among the sampled frames."""

    anchors: Literal["even", "seeded"] = "even"
    anchor_count: int = Field(4, ge=2)
    anchor_seed: int = 17

    def indices(self, timeline: Timeline, case: Case) -> list[int]:
        sampled = frame_indices(timeline.frame_count, self.frames)
        return [sampled[position] for position in self._positions(len(sampled), case)]

    def _positions(self, sampled: int, case: Case) -> list[int]:
        if self.anchors == "seeded":
            return seeded_anchors(sampled, self.anchor_count, case.sample_id, self.anchor_seed)
        return spread(sampled, min(self.anchor_count, sampled))

    def case_fields(self) -> tuple[str, ...]:
        return (*self.reads, "sample_id") if self.anchors == "seeded" else self.reads
