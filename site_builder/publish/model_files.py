"""The part of a site that follows from one model alone. It is made again only when that model's evidence changes."""

import hashlib
from collections.abc import Mapping
from typing import NamedTuple

from pydantic_core import from_json, to_json

from worldatlas.metrics.surface.evidence import (
    Evidence,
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
from worldatlas.site_builder.results.evidence_files import as_published, unpacked_name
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
        self._evidence, self._spec, self._source = evidence, spec, FolderSource(evidence, spec)
        self._cache = evidence.cache("models")
        self._cache.keep_only(evidence.suites_and_models())
        measured = [column for column in spec.columns if column.measured]
        self._for_every_model = fingerprint(source_fingerprint(PACKAGE), measured, spec.gzipped_evidence)

    def files_of(self, suite: Suite, model: str) -> ModelFiles:
        owner, state = (suite.name, model), self._state(suite, model)
        if files := self._cache.get(owner, state):
            scores = ModelScores(suite, self._source.videos(*owner))
            scores.load(files.pop(_SCORES))
            digests = from_json(files.pop(_DIGESTS))
            return ModelFiles(scores, files, digests)
        copy = _Copy(self._source, self._spec)
        scores = read_model(self._spec, suite, model, WithDetailViews(copy, self._spec, copy))
        if state == self._state(suite, model):  # another run may have written meanwhile
            self._cache.put(owner, state, copy.files | {_SCORES: scores.dump(), _DIGESTS: to_json(copy.digests)})
        return ModelFiles(scores, copy.files, copy.digests)

    def _state(self, suite: Suite, model: str) -> str:
        shown_as = model_view(self._spec, suite, model), suite.settings.seeds, suite.earlier.get(model)
        return fingerprint(self._for_every_model, shown_as, self._evidence.state(suite.name, model))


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
