"""Whether a row that someone else wrote is true to its own terms."""

import math
from collections import defaultdict
from collections.abc import Mapping

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Metric
from worldatlas.metrics.evidence.current import Requirements
from worldatlas.metrics.evidence.rows import Row, VideoRecord
from worldatlas.metrics.measurement import SCORE_DIGITS, VideoFacts

_SHORT_TERM = 64
_RELATIVE_TOLERANCE = 10 ** (1 - SCORE_DIGITS)


class RowChecker:
    """For one metric's rows in one suite. Without the metric, less can be checked."""

    def __init__(self, cases: Mapping[str, Case], metric: Metric | None = None, required: Requirements | None = None):
        self._cases, self.metric, self._required = cases, metric, required
        self._sampled: dict[tuple[int, float | None], dict[str, list[int]]] = defaultdict(dict)
        self._distinct: dict[tuple[int, ...], list[int]] = {}
        self._of_any_length = {*metric.axes, *metric.arrays} if metric else set()
        self._samples_by_case = metric is not None and type(metric).indices is not Metric.indices

    def fault(self, row: Row, record: VideoRecord | None) -> str | None:
        metric, required, sample_id = self.metric, self._required, row.sample_id
        if sample_id not in self._cases:
            return "there is no such case"
        if record is None or (row.status == "ok" and record.facts is None):
            return "its video's record is missing or incomplete"
        if record.video_sha256 != row.video_sha256:
            return "it is about another video than the case's other rows"
        if metric is None or required is None:
            return None
        if row.case_digest != required.case_digests.get(sample_id, False):
            return "it was scored for another version of the case"
        if row.frames and row.terms and record.facts:
            if row.frames != self._sampled_frames(metric, sample_id, record.facts):
                return f"its frames are not those that the metric samples from {record.facts.frames}"
            for name, values in row.terms.items():
                if len(values) > _SHORT_TERM and len(values) > len(row.frames) and name not in self._of_any_length:
                    return "it has more terms than frames"
            if discrepancy := _discrepancy(metric, row):
                return discrepancy
        if row.files_digest != required.files_digests[sample_id]:
            return "it was scored against another input or reference"
        return None

    def _sampled_frames(self, metric: Metric, sample_id: str, facts: VideoFacts) -> list[int] | None:
        """Remembered, as most models' videos of a case have the same length. None if it is too short to score."""
        by_case, key = self._sampled[facts.frames, facts.fps], sample_id if self._samples_by_case else ""
        if (frames := by_case.get(key)) is None and facts.timeline.lasts(metric.least_duration()):
            frames = metric.indices(facts.timeline, self._cases[sample_id])
            frames = by_case[key] = self._distinct.setdefault(tuple(frames), frames)
        return frames


def _discrepancy(metric: Metric, row: Row) -> str | None:
    if row.terms is None or row.raw is None or row.score is None:
        return None
    try:
        raw, score, verdict = metric.reduce(row.terms)
    except Exception as error:
        return f"its terms give no score ({type(error).__name__})"
    if not math.isclose(row.score, score, rel_tol=_RELATIVE_TOLERANCE, abs_tol=1e-12):
        return f"score is {row.score}, but its per-frame terms give {score:.{SCORE_DIGITS}g}"
    if not math.isclose(row.raw, raw, rel_tol=_RELATIVE_TOLERANCE, abs_tol=1e-12):
        return f"raw is {row.raw}, but its per-frame terms give {raw:.{SCORE_DIGITS}g}"
    return None if row.verdict == verdict else f"its verdict is {row.verdict}, but its terms give {verdict}"
