"""Whether a row that someone else wrote is true to its own terms."""

import math

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Metric
from worldatlas.metrics.evidence.rows import Row, VideoRecord
from worldatlas.metrics.measurement import SCORE_DIGITS

_SHORT_TERM = 64


def row_fault(metric: Metric | None, row: Row, case: Case | None, record: VideoRecord | None) -> str | None:
    """What is wrong with a row, given its case and its video's record. Without the metric, less can be checked."""
    if case is None:
        return "there is no such case"
    if record is None or (row.status == "ok" and record.facts is None):
        return "its video's record is missing or incomplete"
    if record.video_sha256 != row.video_sha256:
        return "it is about another video than the case's other rows"
    if metric is None:
        return None
    if not metric.applies(case) or row.case_digest != metric.case_digest(case):
        return "it was scored for another version of the case"
    if not (row.frames and row.terms and record.facts):
        return None
    timeline = record.facts.timeline
    if not timeline.lasts(metric.least_duration()) or row.frames != metric.indices(timeline, case):
        return f"its frames are not those that the metric samples from {timeline.frame_count}"
    along_frames = [values for name, values in row.terms.items() if name not in metric.axes]
    if max(map(len, along_frames), default=0) > max(len(row.frames), _SHORT_TERM):
        return "it has more terms than frames"
    return _discrepancy(metric, row)


def _discrepancy(metric: Metric, row: Row) -> str | None:
    if row.terms is None or row.raw is None or row.score is None:
        return None
    try:
        again = metric.reduce(row.terms)
    except Exception as error:
        return f"its terms give no score ({type(error).__name__})"
    for name, stored, computed in (("score", row.score, again.score), ("raw", row.raw, again.raw)):
        if not math.isclose(stored, computed, rel_tol=10 ** (1 - SCORE_DIGITS), abs_tol=1e-12):
            return f"{name} is {stored}, but its per-frame terms give {computed:.{SCORE_DIGITS}g}"
    return None if row.verdict == again.verdict else f"its verdict is {row.verdict}, but its terms give {again.verdict}"
