"""Where the evidence that a table shows is read from: a benchmark folder, or a published site."""

from collections.abc import Mapping
from functools import lru_cache, partial
from pathlib import Path
from typing import Protocol

from worldatlas.metrics.surface.evidence import (
    Evidence,
    Records,
    Row,
    VideoId,
    VideoLine,
    VideoRecord,
)
from worldatlas.site_builder.results.evidence_files import lines_in
from worldatlas.site_builder.results.spec import BenchmarkSpec


class Source(Protocol):
    def videos(self, suite: str, model: str) -> Records: ...

    def rows(self, suite: str, model: str, metric_id: str) -> Mapping[VideoId, Row]: ...


class FolderSource:
    def __init__(self, evidence: Evidence, spec: BenchmarkSpec) -> None:
        self._evidence, self._spec = evidence, spec
        self._metrics = {metric.id: metric for metric in evidence.metrics}
        self._records = lru_cache(maxsize=1)(evidence.records)

    def videos(self, suite: str, model: str) -> Records:
        return self._records(suite, model)

    def rows(self, suite: str, model: str, metric_id: str) -> Mapping[VideoId, Row]:
        metric, records = self._metrics[metric_id], self.videos(suite, model)
        key = self._spec.evidence_key(suite, model, metric_id)
        if key and key.signature != self._spec.column(metric_id).signature:
            return self._evidence.earlier(key, metric, records)
        return self._evidence.current(suite, model, metric, records)


class SiteSource:
    def __init__(self, site: Path, spec: BenchmarkSpec) -> None:
        self._site, self._spec = site, spec
        self._rows_in = lru_cache(maxsize=8)(partial(self._lines, Row))

    def videos(self, suite: str, model: str) -> Records:
        return self._lines(VideoRecord, self._spec.videos_file(suite, model))

    def rows(self, suite: str, model: str, metric_id: str) -> Mapping[VideoId, Row]:
        return self._rows_in(self._spec.evidence_file(suite, model, metric_id))

    def rows_about(self, suite: str, model: str, metric_id: str, video_sha256: str) -> Mapping[VideoId, Row]:
        """Without parsing the file's other lines."""
        return self._lines(Row, self._spec.evidence_file(suite, model, metric_id), holding=video_sha256)

    def _lines(self, kind: type[VideoLine], name: str | None, holding: str = "") -> dict[VideoId, VideoLine]:
        if not (name and (path := self._site / name).exists()):
            return {}
        return lines_in(kind, str(path), path.read_bytes(), holding)
