"""The part of a site that follows from one model alone. It is made again only when that model's evidence changes."""

import hashlib
from collections.abc import Mapping
from typing import NamedTuple

from pydantic_core import from_json, to_json

from worldatlas.metrics.surface.evidence import (
    Evidence,
    ModelCache,
    Records,
    Row,
    VideoId,
    VideoRecord,
    fingerprint,
    serialise,
    source_fingerprint,
)
from worldatlas.site_builder.publish.explorer_views import WithDetailViews, model_view
from worldatlas.site_builder.publish.views import pack_view, view_path
from worldatlas.site_builder.resources import PACKAGE
from worldatlas.site_builder.results.evidence_files import as_published, lines_in, unpacked_name
from worldatlas.site_builder.results.model_scores import ModelScores
from worldatlas.site_builder.results.scores import read_model
from worldatlas.site_builder.results.sources import FolderSource, Source
from worldatlas.site_builder.results.spec import BenchmarkSpec, Suite

_SCORES, _DIGESTS = "scores.json", "digests.json"


class ModelFiles(NamedTuple):
    scores: ModelScores
    files: dict[str, bytes]
    """Its evidence and the views of its rows, by their paths in the site."""
    digests: dict[str, str]
    """Of its evidence, for the checksums."""


class ModelFileMaker:
    def __init__(self, evidence: Evidence, spec: BenchmarkSpec) -> None:
        self._spec, self._source = spec, FolderSource(evidence, spec)
        self._cache = ModelCache(evidence, "models")
        measured = [column for column in spec.columns if column.measured]
        self._for_every_model = fingerprint(source_fingerprint(PACKAGE), measured, spec.gzipped_evidence)

    def files_of(self, suite: Suite, model: str) -> ModelFiles:
        view_name, earlier = model_view(self._spec, suite, model), suite.earlier.get(model)
        inputs = self._for_every_model, view_name, earlier, suite.settings.seeds
        files = self._cache.files(suite.name, model, inputs, lambda: self._make(suite, model))
        path = self._spec.videos_file(suite.name, model)
        scores = ModelScores(suite, lines_in(VideoRecord, path, files.get(path, b"")))
        scores.load(files.pop(_SCORES))
        digests = from_json(files.pop(_DIGESTS))
        return ModelFiles(scores, files, digests)

    def _make(self, suite: Suite, model: str) -> dict[str, bytes]:
        copy = _Copy(self._source, self._spec)
        scores = read_model(self._spec, suite, model, WithDetailViews(copy, self._spec, copy))
        return copy.files | {_SCORES: scores.dump(), _DIGESTS: to_json(copy.digests)}


class _Copy:
    """A source that keeps the evidence as the site will hold it, and a sink for the views made from that."""

    def __init__(self, source: Source, spec: BenchmarkSpec) -> None:
        self._source, self._spec = source, spec
        self.files: dict[str, bytes] = {}
        self.digests: dict[str, str] = {}

    def videos(self, suite: str, model: str) -> Records:
        records = self._source.videos(suite, model)
        self._keep(self._spec.videos_file(suite, model), records)
        return records

    def rows(self, suite: str, model: str, metric_id: str) -> Mapping[VideoId, Row]:
        rows = self._source.rows(suite, model, metric_id)
        self._keep(self._spec.evidence_file(suite, model, metric_id), rows)
        return rows

    def _keep(self, path: str | None, lines: Mapping[VideoId, Row | VideoRecord]) -> None:
        if path and lines:
            content = serialise(lines.values())
            self.file(path, as_published(path, content))
            self.digests[unpacked_name(path)] = hashlib.sha256(content).hexdigest()

    def file(self, path: str, content: bytes) -> None:
        self.files[path] = content

    def view(self, name: str, content: bytes, about: str) -> None:
        self.file(view_path(name), pack_view(name, content))
