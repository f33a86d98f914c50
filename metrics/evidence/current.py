"""Which stored rows are current, given the cases, the metrics and the files on disk.

What is seen on disk is written into records, and rows are judged by the records alone. So the same evidence gives the
same table with or without the files.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Metric
from worldatlas.metrics.evidence.case_files import CaseFiles
from worldatlas.metrics.evidence.hashes import Hashes
from worldatlas.metrics.evidence.layout import Key, videos_path
from worldatlas.metrics.evidence.revisions import earlier_signatures
from worldatlas.metrics.evidence.rows import Row, VideoId, VideoRecord
from worldatlas.metrics.evidence.store import Store
from worldatlas.metrics.evidence.weight_files import WeightFiles

Videos = Mapping[tuple[str, str], Mapping[VideoId, Path]]
"""By suite and model."""
Records = dict[VideoId, VideoRecord]


class Demand(NamedTuple):
    """What a row must say of its case to be current."""

    case_digest: str | None
    files_digest: str | None


class Census(NamedTuple):
    """What is asked of every model's records at the start of a run, so that they are parsed once for all of it."""

    hashes: dict[VideoId, str]
    for_another_prompt: list[VideoId]
    stored_cases: set[str]
    is_saved: bool
    has_format_1: bool


@dataclass
class Evidence:
    root: Path
    suites: Mapping[str, Sequence[Case]]
    metrics: Sequence[Metric]
    videos: Videos
    store: Store
    hashes: Hashes
    cache_folder: Path
    plugins: tuple[Path, ...] = ()
    unreadable: dict[Path, str] = field(default_factory=dict, init=False)
    """Videos that are listed but cannot be read, and why. They count as away."""
    _demands: dict[tuple[str, str], dict[str, Demand]] = field(default_factory=dict, init=False)
    _video_hashes: dict[tuple[str, str], dict[VideoId, str]] = field(default_factory=dict, init=False)
    _censuses: dict[tuple[str, str], tuple[str | None, Census]] = field(default_factory=dict, init=False)

    @cached_property
    def weight_files(self) -> WeightFiles:
        return WeightFiles(self.metrics, self.root, self.hashes, self.store.weight_digests())

    @cached_property
    def cases(self) -> dict[str, dict[str, Case]]:
        return {suite: {case.sample_id: case for case in cases} for suite, cases in self.suites.items()}

    @cached_property
    def case_files(self) -> dict[str, CaseFiles]:
        return {
            suite: CaseFiles(self.root, cases, self.metrics, self.store, self.hashes)
            for suite, cases in self.suites.items()
        }

    @cached_property
    def prompt_digests(self) -> dict[str, dict[str, str]]:
        return {suite: {case.sample_id: case.prompt_digest for case in cases} for suite, cases in self.suites.items()}

    def keep_shard(self, number: int, shards: int) -> None:
        """Forget the other shards' videos. Cases are dealt in turn, so a shard is the same on every machine."""
        cases = sorted((suite, case.sample_id) for suite in self.suites for case in self.suites[suite])
        ours = set(cases[number - 1 :: shards])
        self.videos = {
            (suite, model): {video: path for video, path in videos.items() if (suite, video.sample_id) in ours}
            for (suite, model), videos in self.videos.items()
        }

    def models(self, suite: str) -> list[str]:
        return sorted({model for within, model in self.videos if within == suite} | self.store.models(suite))

    def suites_and_models(self) -> Iterator[tuple[str, str]]:
        return ((suite, model) for suite in self.suites for model in self.models(suite))

    def video_hashes(self, suite: str, model: str) -> dict[VideoId, str]:
        """Of the videos at hand."""
        if (suite, model) not in self._video_hashes:
            hashes = self._video_hashes[suite, model] = {}
            videos = self.videos.get((suite, model), {}).items()
            for video, path in tqdm(videos, f"Hashing {model}", unit="video", delay=2, leave=False, disable=None):
                try:
                    hashes[video] = self.hashes.of(path)
                except OSError as error:
                    self.unreadable[path] = str(error.strerror)
        return self._video_hashes[suite, model]

    def demands(self, suite: str, metric: Metric) -> dict[str, Demand]:
        """For each case that the metric applies to."""
        if (suite, metric.id) not in self._demands:
            self._demands[suite, metric.id] = {
                case.sample_id: Demand(metric.case_digest(case), self.case_files[suite].joined(metric.case_files(case)))
                for case in self.suites[suite]
                if metric.applies(case)
            }
        return self._demands[suite, metric.id]

    def records(self, suite: str, model: str) -> Records:
        """The model's videos for today's cases."""
        return self._of_todays_cases(suite, self._brought_up_to_date(suite, model, self.store.videos(suite, model)))

    def _of_todays_cases(self, suite: str, records: Records) -> Records:
        return {video: record for video, record in records.items() if video.sample_id in self.cases[suite]}

    def census(self, suite: str, model: str) -> Census:
        path = self.store.root / videos_path(suite, model)
        digest = self.hashes.of(path) if path.exists() else None
        if (known := self._censuses.get((suite, model))) and digest and known[0] == digest:
            return known[1]
        stored = self.store.videos(suite, model)
        up_to_date = self._brought_up_to_date(suite, model, stored)
        records = self._of_todays_cases(suite, up_to_date)
        census = Census(
            hashes={video: record.video_sha256 for video, record in records.items()},
            for_another_prompt=[video for video in records if self.is_for_another_prompt(suite, records[video])],
            stored_cases={video.sample_id for video in stored},
            is_saved=bool(digest) and up_to_date == stored,
            has_format_1=any(record.format == 1 for record in records.values()),
        )
        self._censuses[suite, model] = digest, census
        return census

    def current(self, suite: str, model: str, metric: Metric, records: Records) -> dict[VideoId, Row]:
        signature, demands = self.weight_files.signature(metric), self.demands(suite, metric)
        if not (signature and demands):
            return {}
        rows = self._about(records, Key(suite, signature, model))
        return {
            video: row
            for video, row in rows.items()
            if (row.case_digest, row.files_digest) == demands.get(video.sample_id)
        }

    def earlier_signature(self, suite: str, model: str, metric: Metric) -> str | None:
        """That of an earlier revision, if it has scores for more of the videos than today's has."""
        signature = self.weight_files.signature(metric)
        candidates = earlier_signatures(self.store.signatures(suite, metric.id), signature) if signature else []
        if not (candidates and self.demands(suite, metric)):
            return None
        records = self.records(suite, model)
        current = self.current(suite, model, metric, records)
        if all(video in current for video in self.expected(suite, metric, records)):
            return None
        counts = {found: len(self.earlier(Key(suite, found, model), metric, records)) for found in candidates}
        fullest = max(candidates, key=counts.__getitem__)
        return fullest if counts[fullest] > len(current) else None

    def earlier(self, key: Key, metric: Metric, records: Records) -> dict[VideoId, Row]:
        """An earlier revision read cases in its own way, so its rows stand unless the case is known to have changed."""
        files, rows = self.case_files[key.suite], {}
        for video, row in self._about(records, key).items():
            digests = files.joined(metric.case_files(self.cases[key.suite][video.sample_id]))
            other_files = digests and row.files_digest and not {*row.files_digest.split("+")} <= {*digests.split("+")}
            other_text = row.case_digest and self.is_for_another_prompt(key.suite, records[video])
            if not (other_files or other_text):
                rows[video] = row
        return rows

    def expected(self, suite: str, metric: Metric, records: Records) -> list[VideoId]:
        """The videos that the metric should have a row for."""
        demands, least = self.demands(suite, metric), metric.least_duration()
        return [
            video
            for video, record in records.items()
            if video.sample_id in demands and not (least and record.facts and not record.facts.timeline.lasts(least))
        ]

    def is_for_another_prompt(self, suite: str, record: VideoRecord) -> bool:
        return record.prompt_digest != self.prompt_digests[suite][record.sample_id]

    def save_records(self, accept_edits: bool = False) -> None:
        """Write down what is on disk. With `accept_edits`, every video answers its prompt as it now reads."""
        for suite in self.suites:
            self.case_files[suite].save()
            outdated = [model for model in self.models(suite) if accept_edits or not self.census(suite, model).is_saved]
            if not any(self._changed_records(suite, model, accept_edits) for model in outdated):
                continue
            with self.store.locked():
                # Read before any is written, so that of two models that come together, neither counts as the copy.
                held = self.hashes_on_record(suite)
                for model in outdated:
                    if records := self._changed_records(suite, model, accept_edits):
                        self.store.write_videos(suite, model, (mark_copy(record, model, held) for record in records))

    def hashes_on_record(self, suite: str) -> dict[str, set[str]]:
        """The models that have each video."""
        held: dict[str, set[str]] = {}
        for model in self.store.models(suite):
            for record in self.store.videos(suite, model).values():
                held.setdefault(record.video_sha256, set()).add(model)
        return held

    def _changed_records(self, suite: str, model: str, accept_edits: bool) -> list[VideoRecord]:
        """All the model's records, if they differ from those stored."""
        stored = self.store.videos(suite, model)
        records = self._brought_up_to_date(suite, model, stored, accept_edits)
        is_saved = records == stored and (self.store.root / videos_path(suite, model)).exists()
        return [] if is_saved else list(records.values())

    def _brought_up_to_date(self, suite: str, model: str, stored: Records, accept_edits: bool = False) -> Records:
        prompts, at_hand = self.prompt_digests[suite], self.video_hashes(suite, model)
        records = _without_superseded(stored, self.videos.get((suite, model), {}))
        for video, sha256 in at_hand.items():
            record = records.get(video)
            if record is None or record.video_sha256 != sha256:
                record = VideoRecord(sample_id=video.sample_id, seed=video.seed, video_sha256=sha256)
            file, elsewhere = self._public_place(model, self.videos[suite, model][video])
            moved = (record.file, record.elsewhere) != (file, elsewhere)
            records[video] = record.model_copy(update={"file": file, "elsewhere": elsewhere}) if moved else record
        for video, record in records.items():
            if video.sample_id in prompts and (accept_edits or record.prompt_digest is None):
                records[video] = record.model_copy(update={"prompt_digest": prompts[video.sample_id]})
        return records

    def _public_place(self, model: str, path: Path) -> tuple[str, bool | None]:
        """A path outside outputs/ is private."""
        folder, place = f"{self.root.as_posix()}/outputs/{model}/", path.as_posix()
        return (place.removeprefix(folder), None) if place.startswith(folder) else (path.name, True)

    def _about(self, records: Records, key: Key) -> dict[VideoId, Row]:
        """The rows that are about these very videos. An author's word holds only for the prompt it was given on."""
        return {
            video: row
            for video, row in self.store.rows(key).items()
            if (record := records.get(video))
            and record.video_sha256 == row.video_sha256
            and not (row.self_reported and self.is_for_another_prompt(key.suite, record))
        }


def mark_copy(record: VideoRecord, model: str, held: Mapping[str, set[str]]) -> VideoRecord:
    holders = held.get(record.video_sha256)
    return record.model_copy(update={"copied": True}) if holders and model not in holders else record


def _without_superseded(stored: Records, listed: Mapping[VideoId, Path]) -> Records:
    """A case's one video gives way to seeds, and its seeds to one video. A seed that is merely away stays."""
    kinds = {(video.sample_id, video.seed is None) for video in listed}
    cases = {sample_id for sample_id, _ in kinds}
    return {
        video: record
        for video, record in stored.items()
        if video.sample_id not in cases or (video.sample_id, video.seed is None) in kinds
    }
