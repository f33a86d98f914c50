"""Format 1 had rows and no records. They say enough to make the records from, so the rows stay as they are."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from worldatlas.metrics.case import Case
from worldatlas.metrics.evidence.rows import Row, VideoId, VideoRecord
from worldatlas.metrics.measurement import VideoFacts


def video_records(still_rows: Iterable[Row]) -> dict[VideoId, VideoRecord]:
    """Each keeps `format: 1` until its video has been checked against today's decoding."""
    records: dict[VideoId, VideoRecord] = {}
    for row in still_rows:
        if row.format == 1:
            facts = row.video and VideoFacts(**row.video.model_dump(exclude={"file"}))
            file = row.video and row.video.file
            record = VideoRecord(
                format=1, sample_id=row.sample_id, video_sha256=row.video_sha256, file=file, facts=facts
            )
            records.setdefault(row.video_id, record)
    return records


def input_digests(cases: Sequence[Case], first_frame_rows: Iterable[Row]) -> dict[str, str]:
    """By file name. Where rows disagree, the image was replaced, and nothing says which one is today's."""
    names = {case.sample_id: case.input_image for case in cases}
    seen: dict[str, set[str]] = defaultdict(set)
    for row in first_frame_rows:
        if row.format == 1 and row.files_digest and names.get(row.sample_id):
            seen[names[row.sample_id]].add(row.files_digest)
    return {name: digests.pop() for name, digests in seen.items() if len(digests) == 1}
