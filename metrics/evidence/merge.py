"""The union of evidence folders, whatever their order."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations
from pathlib import Path

from worldatlas.metrics.definition import Metric
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.evidence import format_1
from worldatlas.metrics.evidence.folder import Evidence
from worldatlas.metrics.evidence.journal import recover
from worldatlas.metrics.evidence.real_sets import REAL_SET_FILE, RealVideo, serialise_real
from worldatlas.metrics.evidence.rows import CaseFileRecord, Records, Row, VideoId, VideoRecord, read_lines
from worldatlas.metrics.evidence.store import Key, Store, agreed_digests, case_files_path, short_digest, videos_path
from worldatlas.metrics.files import read_text, write_atomically
from worldatlas.metrics.networks.catalogue import Weights
from worldatlas.metrics.registry import STILL

_lines = partial(read_lines, despite_conflicts=True)


def merge(evidence: Evidence, others: Sequence[Store]) -> "Merge":
    store, stores = evidence.store, [evidence.store, *others]
    for each in stores:
        recover(each)
    with store.locked():
        digests = _weight_digests(stores)
        # A dry pass first, so that a refusal leaves everything as it was.
        if conflicts := Merge(evidence, stores).run(write=False).conflicts:
            raise InputError(*conflicts)
        merged = Merge(evidence, stores).run(write=True)
        pattern = f"*/*/*/{REAL_SET_FILE}"
        for path in {path.relative_to(each.root) for each in stores for path in each.root.glob(pattern)}:
            write_atomically(store.root / path, serialise_real(_real_videos([each.root / path for each in stores])))
    store.remember_weights(digests)
    for run in (path for other in others for path in other.root.glob("runs/*.json")):
        store.record_run(json.loads(read_text(run)))
    return merged


def _real_videos(copies: Sequence[Path]) -> list[RealVideo]:
    """The first copy that there is says which videos belong, and any may have embedded them."""
    sets = [videos for path in copies if (videos := _lines(RealVideo, path))]
    embeddings = {video.digest: video.embedding for videos in reversed(sets) for video in videos if video.embedding}
    members = {video.digest: video for videos in sets[:1] for video in videos}
    return [video.replace(embedding=embeddings.get(digest)) for digest, video in members.items()]


def _weight_digests(stores: Sequence[Store]) -> dict[Weights, str]:
    seen: dict[Weights, tuple[str, Store]] = {}
    for store in stores:
        for weights, digest in store.weight_digests().items():
            first, holder = seen.setdefault(weights, (digest, store))
            if first != digest:
                copies = f"{holder.root} and {store.root}"
                raise InputError(f"{copies} were scored with different weights as {weights.source}")
    return {weights: digest for weights, (digest, _) in seen.items()}


@dataclass
class Merge:
    evidence: Evidence
    stores: Sequence[Store]
    rows: int = 0
    to_rescore: int = 0
    """Rows that disagreed and were dropped: the video on disk decides, at the next `evaluate`."""
    conflicts: list[str] = field(default_factory=list)

    def run(self, write: bool) -> "Merge":
        target = self.evidence.store
        keys: dict[tuple[str, str], set[Key]] = defaultdict(set)
        for key in (key for store in self.stores for key in store.keys()):  # noqa: SIM118
            keys[key.suite, key.model].add(key)
        for suite in sorted({suite for store in self.stores for suite in store.suites()}):
            case_files = self._case_files(suite)
            if write and case_files:
                target.write_case_files(suite, case_files)
            for model in sorted({model for store in self.stores for model in store.models(suite)}):
                records = self._records(suite, model, keys[suite, model])
                if write:
                    target.write_videos(suite, model, records.values())
                for key in sorted(keys[suite, model]):
                    rows = self._rows(key, records, set(case_files.values()))
                    self.rows += len(rows)
                    if write:
                        target.write_rows(key, rows)
        return self

    def _case_files(self, suite: str) -> dict[str, str]:
        copies = [store.root / case_files_path(suite) for store in self.stores]
        records = [line for path in copies for line in _lines(CaseFileRecord, path)]
        agreed = agreed_digests(records)
        disputed = {record.name_digest for record in records} - agreed.keys()
        for name in sorted({name for case in self.evidence.suites.get(suite, ()) for name in case.file_names}):
            if short_digest(name) in disputed and not (self.evidence.root / name).exists():
                cause = "the copies were scored on different files, and it is not here to decide"
                self.conflicts.append(f"{name}: {cause}")
        return agreed

    def _records(self, suite: str, model: str, keys: set[Key]) -> Records:
        claims: dict[VideoId, list[tuple[VideoRecord, Store]]] = defaultdict(list)
        for store in self.stores:
            for record in _records_in(store, suite, model, keys):
                claims[record.video_id].append((record, store))
        records = {}
        for video, claimed in claims.items():
            candidates = [record for record, _ in claimed]
            if len({record.video_sha256 for record in candidates}) > 1:
                on_disk = self.evidence.video_hashes(suite, model).get(video)
                candidates = [record for record in candidates if record.video_sha256 == on_disk]
                if not on_disk:
                    sides = [f"{store.root} (video {record.video_sha256[:12]})" for record, store in claimed]
                    self._conflict(model, video, sides)
            if candidates:
                records[video] = max(candidates, key=_completeness)
        return records

    def _rows(self, key: Key, records: Records, file_digests: set[str]) -> list[Row]:
        claims: dict[VideoId, list[tuple[Row, Store]]] = defaultdict(list)
        for store in self.stores:
            for row in _lines(Row, store.root / key.path):
                claims[row.video_id].append((row, store))
        metric = next((metric for metric in self.evidence.metrics if metric.id == key.metric), None)

        def is_for_todays_case(row: Row) -> bool:
            case = self.evidence.cases.get(key.suite, {}).get(row.sample_id)
            same_files = set(row.files_digest.split("+")) <= file_digests if row.files_digest else True
            return bool(case and metric and same_files and row.case_digest == metric.case_digest(case))

        kept = []
        for video, claimed in claims.items():
            rows = [row for row, _ in claimed]
            if video in records:
                rows = [row for row in rows if row.video_sha256 == records[video].video_sha256] or rows[:1]
            rows = list(filter(is_for_todays_case, rows)) or rows
            if winner := _agreed(rows, type(metric) if metric else Metric):
                kept.append(winner)
            elif video in self.evidence.video_hashes(key.suite, key.model):
                self.to_rescore += 1
            elif video in records:
                sides = [f"{store.root / key.path} (score {row.score})" for row, store in claimed]
                self._conflict(key.model, video, sides)
        return kept

    def _conflict(self, model: str, video: VideoId, sides: Sequence[str]) -> None:
        self.conflicts.append(f"{model}, {video}: {' and '.join(sides)} disagree, and the video is not here to decide")


def _completeness(record: VideoRecord) -> tuple[bool, int, bytes]:
    """The line itself breaks a tie, so that the order of the folders does not matter."""
    return bool(record.facts), record.format, record.as_line()


def _records_in(store: Store, suite: str, model: str, keys: set[Key]) -> list[VideoRecord]:
    """Records are also made for format 1's rows that lack one, which a branch from before the upgrade brings."""
    records = _lines(VideoRecord, store.root / videos_path(suite, model))
    recorded = {record.sample_id for record in records}
    still_rows = (row for key in sorted(keys) if key.metric == STILL for row in _lines(Row, store.root / key.path))
    return records + format_1.video_records(row for row in still_rows if row.sample_id not in recorded)


def _agreed(rows: list[Row], metric: type[Metric]) -> Row | None:
    """The row that stands for all of these, if they agree."""
    if len({(row.video_sha256, row.case_digest, row.files_digest) for row in rows}) > 1:
        return None

    def weakness(row: Row) -> tuple[bool, bool]:
        """Any result outranks a passing error, and our own scoring outranks an author's report."""
        return row.will_retry, bool(row.self_reported)

    least = min(map(weakness, rows))
    peers = [row for row in rows if weakness(row) == least]
    if not all(one.agrees_with(other, metric.tolerance, metric.arrays) for one, other in combinations(peers, 2)):
        return None
    return min(peers, key=Row.as_line)
