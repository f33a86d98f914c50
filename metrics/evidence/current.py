"""Which of a model's stored rows are current.

What is seen on disk is written into records, and rows are judged by the records alone. So the same evidence gives the
same table with or without the files. Nothing here writes, and all that it depends on comes as plain data.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Metric, table_terms
from worldatlas.metrics.evidence.rows import ByVideo, Records, Row, Rows, VideoId, VideoRecord
from worldatlas.metrics.evidence.store import Key, Store, earlier_signatures, short_digest, videos_path


class Requirements(NamedTuple):
    """What a metric's rows in a suite must say to be current."""

    signature: str | None
    """None until the digest of its weights is known."""
    case_digests: dict[str, str | None]
    """For each case that the metric applies to."""
    files_digests: dict[str, str | None]
    least_duration: float
    table_terms: list[str]


def requirements_of(metric: Metric, cases: Sequence[Case], digests: Mapping[str, Mapping[str, str]]) -> Requirements:
    """`digests` are those of each case's files, by column. The caller adds the signature."""

    def files_digest(case: Case) -> str | None:
        known = digests.get(case.sample_id, {})
        if not (known and metric.case_files(case)):
            return None
        parts = metric.case_files(case.model_copy(update=known))  # each digest stands in for its file's name
        return "+".join(parts) if set(parts) <= set(known.values()) else None

    return Requirements(
        signature=None,
        case_digests={case.sample_id: metric.case_digest(case) for case in cases if metric.applies(case)},
        files_digests={case.sample_id: files_digest(case) for case in cases},
        least_duration=metric.least_duration(),
        table_terms=table_terms(type(metric).curve, metric.axes, metric.arrays),
    )


@dataclass(frozen=True)
class VideosOnDisk:
    """The video files of one model in one suite."""

    outputs: str
    """Its folder in outputs/, with a slash at the end."""
    paths: dict[VideoId, str]
    hashes: dict[VideoId, str]
    """A video that cannot be read has none, and counts as away."""

    @cached_property
    def digest(self) -> str:
        listing = [(*video, path, self.hashes.get(video)) for video, path in self.paths.items()]
        return short_digest(repr((self.outputs, listing)), 64)


class ModelState(NamedTuple):
    """All that is on disk for one model in one suite."""

    store: Path
    suite: str
    model: str
    stored_digests: dict[str, str]
    videos: VideosOnDisk

    @property
    def owner(self) -> tuple[str, str]:
        return self.suite, self.model


class ModelEvidence:
    """One model's records and rows in one suite."""

    def __init__(self, state: ModelState, prompt_digests: Mapping[str, str], accept_edits: bool = False) -> None:
        self.store, self.suite, self.model = Store(state.store), state.suite, state.model
        self.prompts = prompt_digests
        self._files: dict[str, ByVideo[Row]] = {}
        self._current: dict[str, Rows] = {}
        self.stored = self.store.videos(self.suite, self.model)
        self.updated = _updated(self.stored, state.videos, prompt_digests, accept_edits)
        """The records as they should be stored."""
        self.records = {video: record for video, record in self.updated.items() if video.sample_id in prompt_digests}
        """The updated records of the cases that the suite has today."""

    def is_saved(self) -> bool:
        return self.updated == self.stored and (self.store.root / videos_path(self.suite, self.model)).exists()

    def key(self, signature: str) -> Key:
        return Key(self.suite, signature, self.model)

    def rows(self, signature: str) -> ByVideo[Row]:
        """The rows as stored, current or not. Each file is read once, whatever is made of it."""
        if signature not in self._files:
            self._files[signature] = self.store.rows(self.key(signature))
        return self._files[signature]

    def current(self, required: Requirements) -> Rows:
        cases, files = required.case_digests, required.files_digests
        if not (required.signature and cases):
            return {}
        if required.signature not in self._current:
            self._current[required.signature] = {
                video: row
                for video, row in self._about_these_videos(required.signature).items()
                if row.case_digest == cases.get(row.sample_id, False) and row.files_digest == files[row.sample_id]
            }
        return self._current[required.signature]

    def is_complete(self, required: Requirements, current: Rows) -> bool:
        """Whether every video that the metric applies to has a row."""
        lacking = self.records.keys() - current.keys() if len(current) < len(self.records) else ()
        unscored = (self.records[video].facts for video in lacking if video.sample_id in required.case_digests)
        # Only a video that is known to be too short may lack one.
        return all(facts and not facts.timeline.lasts(required.least_duration) for facts in unscored)

    def shown(self, required: Requirements) -> tuple[str | None, Rows]:
        """The signature and rows for the table: today's, unless an earlier revision scored more of the videos."""
        today, current = required.signature, self.current(required)
        if not (today and required.case_digests) or self.is_complete(required, current):
            return today, current
        stored = self.store.signatures(self.suite, self.key(today).metric)
        earlier = [(signature, self._earlier(signature, required)) for signature in earlier_signatures(stored, today)]
        return max([(today, current), *earlier], key=lambda found: len(found[1]))

    def _earlier(self, signature: str, required: Requirements) -> Rows:
        """An earlier revision read cases in its own way, so its rows stand unless the case is known to have changed."""
        rows = {}
        for video, row in self._about_these_videos(signature).items():
            digests = required.files_digests[video.sample_id]
            other_files = digests and row.files_digest and not {*row.files_digest.split("+")} <= {*digests.split("+")}
            other_text = row.case_digest and self._is_for_another_prompt(self.records[video])
            if not (other_files or other_text):
                rows[video] = row
        return rows

    def _about_these_videos(self, signature: str) -> Rows:
        """A self-reported row counts only while its case's prompt is unchanged."""
        return {
            video: row
            for video, row in self.rows(signature).items()
            if (record := self.records.get(video))
            and record.video_sha256 == row.video_sha256
            and not (row.self_reported and self._is_for_another_prompt(record))
        }

    def _is_for_another_prompt(self, record: VideoRecord) -> bool:
        return record.prompt_digest != self.prompts[record.sample_id]


def _updated(stored: Records, on_disk: VideosOnDisk, prompts: Mapping[str, str], accept_edits: bool) -> Records:
    # Videos with seeds replace a case's unseeded one, and the reverse. A seed whose file is only absent stays.
    kinds = {(video.sample_id, video.seed is None) for video in on_disk.paths}
    superseded = {(sample_id, not unseeded) for sample_id, unseeded in kinds} - kinds
    records = {video: old for video, old in stored.items() if (video.sample_id, video.seed is None) not in superseded}
    for video, sha256 in on_disk.hashes.items():
        record, path = records.get(video), on_disk.paths[video]
        if record is None or record.video_sha256 != sha256:
            record = VideoRecord(sample_id=video.sample_id, seed=video.seed, video_sha256=sha256)
        if path.startswith(on_disk.outputs):
            records[video] = record.replace(file=path.removeprefix(on_disk.outputs), elsewhere=None)
        else:  # a path outside outputs/ is private
            records[video] = record.replace(file=path.rpartition("/")[2], elsewhere=True)
    for video, record in records.items():
        if video.sample_id in prompts and (accept_edits or record.prompt_digest is None):
            records[video] = record.replace(prompt_digest=prompts[video.sample_id])
    return records
