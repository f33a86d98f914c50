"""The part of a site that follows from one model alone: its evidence, and the views of its rows."""

import hashlib
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from pydantic_core import to_json

from worldatlas.metrics.surface.evidence import (
    Files,
    Key,
    ModelEvidence,
    ModelJob,
    Records,
    Requirements,
    Row,
    Rows,
    ScoreTable,
    serialise,
    short_digest,
    video_table,
    videos_path,
)
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.publish.curves import DIGITS, quantised
from worldatlas.site_builder.publish.explanations import explanations_view
from worldatlas.site_builder.publish.views import DataFile, Numbering, view_file
from worldatlas.site_builder.results.describing import spec_of
from worldatlas.site_builder.results.scores import video_slots
from worldatlas.site_builder.results.site_evidence import gzipped
from worldatlas.site_builder.results.spec import EVIDENCE_FOLDER, GZIPPED, BenchmarkSpec, Column

DIGESTS = "digests.json"
"""Among a model's files, the digests of its evidence. They go into the checksums, and the file is not published."""


class SuiteLayout(NamedTuple):
    """What a model's files take from the spec. None of it changes when other models come or go."""

    name: str
    view: str
    sample_ids: list[str]
    seeds: int
    columns: dict[str, Column]
    gzipped_evidence: bool

    def model_view(self, model: str) -> str:
        return f"{self.view}-{short_digest(model)}"


def suite_layout(spec: BenchmarkSpec, name: str) -> SuiteLayout:
    suite, number = spec.suite(name), [suite.name for suite in spec.suites].index(name)
    columns = {column.id: column for column in spec.measured_columns}
    sample_ids = list(suite.prompt_digests)
    return SuiteLayout(name, f"s{number}", sample_ids, suite.settings.seeds, columns, spec.gzipped_evidence)


class RowViews:
    """What the evidence page loads when a video is opened: for each metric, its terms and its explanations."""

    def __init__(self, layout: SuiteLayout, model: str, records: Records) -> None:
        self._layout, self._model = layout, model
        self.slots = [video for of_case in video_slots(layout.sample_ids, layout.seeds, records) for video in of_case]
        facts = (records[video].facts if video else None for video in self.slots)
        self._timelines = [known.timeline if known else None for known in facts]

    def files(self, key: Key, rows: Rows) -> Iterator[DataFile]:
        if not rows or self._layout.columns[key.metric].compares_sets:
            return
        column, by_slot = self._layout.columns[key.metric], [rows.get(video) if video else None for video in self.slots]
        if column.dimension == "guard":
            by_slot = [None if row and row.score == 1 else row for row in by_slot]
        name = f"{self._layout.model_view(self._model)}-{key.metric}"
        about = f"{self._layout.name} / {self._model} / {key.metric}"
        yield view_file(name, _terms_view(column, by_slot), about)
        if column.metric:
            earlier = key.signature != column.signature
            yield view_file(f"{name}-why", explanations_view(column, by_slot, self._timelines, earlier), about)


def _terms_view(column: Column, rows: list[Row | None]) -> dict[str, Any]:
    """Lists by slot: a failure's detail, the raw value, the number of the list of frames, and each term."""
    frame_lists, axes = Numbering(), set(column.axes.values())
    terms = [row.terms if row and row.terms else {} for row in rows]
    # A judge's questions differ from case to case, and its findings show them.
    names = [name for name in dict.fromkeys(chain.from_iterable(terms)) if name not in column.arrays]
    names = [name for name in names if not name.endswith("?")]
    return {
        "details": [row and row.detail for row in rows],
        "raws": [f"{row.raw:.6g}" if row and row.terms else None for row in rows],
        "frames": [frame_lists.number(tuple(row.frames)) if row and row.frames else 0 for row in rows],
        "frame_lists": frame_lists.values,
        "terms": {
            name: quantised([own.get(name, ()) for own in terms], 7 if name in axes else DIGITS) for name in names
        },
    }


def model_files_job(benchmark: Benchmark) -> ModelJob:
    """It needs no scores, so it can be done while the evidence is read for the table."""
    evidence = benchmark.evidence
    spec = spec_of(benchmark, ScoreTable.stacked([video_table(evidence)], []))
    by_suite = {suite: (suite_layout(spec, suite), evidence.all_requirements(suite)) for suite in evidence.suites}
    return ModelJob("models", _model_files, by_suite)


def _model_files(model: ModelEvidence, of_suite: tuple[SuiteLayout, list[Requirements]]) -> Files:
    """By their paths in the site, and DIGESTS."""
    layout, of_metrics = of_suite
    views, files, digests = RowViews(layout, model.model, model.records), {}, {}

    def publish(stored_path: str, content: bytes) -> None:
        path = f"{EVIDENCE_FOLDER}/{stored_path}"
        # The checksum is the unpacked file's, as two builds of a compressor may pack the same lines differently.
        digests[path] = hashlib.sha256(content).hexdigest()
        files.update({path + GZIPPED: gzipped(content)} if layout.gzipped_evidence else {path: content})

    if model.records:
        publish(videos_path(model.suite, model.model), serialise(model.records.values()))
    for signature, rows in map(model.shown, of_metrics):
        if signature and rows:
            key, texts = model.key(signature), model.rows(signature).texts
            publish(key.path, b"".join([texts[video] for video in views.slots if video in rows]))
            files |= {view.path: view.packed() for view in views.files(key, rows)}
    return files | {DIGESTS: to_json(digests)}
