"""Format 1 had rows and no records. Whatever opens it makes the records from the rows, which stay as they are.

Its rows' other fields are today's, so nothing that reads them later needs to know the format.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from worldatlas.metrics.case import Case
from worldatlas.metrics.evidence.rows import Row, VideoRecord
from worldatlas.metrics.measurement import VideoFacts


def video_records(still_rows: Iterable[Row]) -> list[VideoRecord]:
    """Each keeps `format: 1` until its video has been checked against today's decoding."""
    records = []
    for row in (row for row in still_rows if row.format == 1):
        facts = row.video and VideoFacts(**row.video.replace(file=None).as_dict())
        record = VideoRecord(format=1, sample_id=row.sample_id, video_sha256=row.video_sha256)
        records.append(record.replace(facts=facts, file=row.video and row.video.file))
    return records


def input_digests(cases: Sequence[Case], first_frame_rows: Iterable[Row]) -> dict[str, str]:
    """By file name. Where rows disagree, the image was replaced, and nothing says which one is today's."""
    names = {case.sample_id: case.input_image for case in cases}
    seen: dict[str, set[str]] = defaultdict(set)
    for row in first_frame_rows:
        if row.format == 1 and row.files_digest and names.get(row.sample_id):
            seen[names[row.sample_id]].add(row.files_digest)
    return {name: digests.pop() for name, digests in seen.items() if len(digests) == 1}
