"""The part of a site that follows from one model alone: its evidence, and the views of its rows."""

import hashlib
from collections.abc import Iterator
from itertools import chain, groupby
from typing import NamedTuple

from worldatlas.metrics.surface.evidence import (
    BATCH,
    Key,
    ModelEvidence,
    ModelJob,
    Records,
    Requirements,
    Rows,
    ScoreTable,
    serialise,
    short_digest,
    video_table,
    videos_path,
)
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.publish.curves import DIGITS, PackedCurves
from worldatlas.site_builder.publish.explanations import ExplanationView
from worldatlas.site_builder.publish.views import DataFile, numbering, view_file
from worldatlas.site_builder.results.describing import spec_of
from worldatlas.site_builder.results.scores import video_slots
from worldatlas.site_builder.results.site_evidence import gzipped
from worldatlas.site_builder.results.spec import EVIDENCE_FOLDER, GZIPPED, BenchmarkSpec, Column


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


class ModelSlots:
    """A model's videos, in the order that its views and its published evidence list them."""

    def __init__(self, layout: SuiteLayout, records: Records) -> None:
        self.videos = list(chain.from_iterable(video_slots(layout.sample_ids, layout.seeds, records)))
        self.numbers = {video: slot for slot, video in enumerate(self.videos) if video}
        facts = (records[video].facts if video else None for video in self.videos)
        self.timelines = [known.timeline if known else None for known in facts]


class RowViews:
    """What the evidence page loads of one metric when a video is opened: its terms and its explanations, by slot."""

    def __init__(self, layout: SuiteLayout, slots: ModelSlots, key: Key) -> None:
        self._slots, self._column = slots, layout.columns[key.metric]
        self._name = f"{layout.model_view(key.model)}-{key.metric}"
        self._about = f"{key.suite} / {key.model} / {key.metric}"
        self._explanations = ExplanationView(self._column, earlier=key.signature != self._column.signature)
        self._details: list[str | None] = []
        self._raws: list[str | None] = []
        self._frames: list[int] = []
        self._frame_lists = numbering()
        self._terms: dict[str, PackedCurves] = {}

    def add(self, rows: Rows) -> bool:
        """Takes the next of a file's rows. False if they do not follow the order of the slots, and some are missed."""
        if self._column.compares_sets:
            return True
        start, end = len(self._raws), 1 + self._slots.numbers.get(next(reversed(rows)), -1)
        self._fill(rows, end)
        return sum(map(rows.__contains__, self._slots.videos[start:end])) == len(rows)

    def files(self, rest: Rows) -> Iterator[DataFile]:
        """`rest` has the rows that were not added, in any order."""
        if self._column.compares_sets or not (rest or self._raws):
            return
        self._fill(rest, len(self._slots.videos))
        axes = set(self._column.axes.values())
        terms = {name: curves.quantised(7 if name in axes else DIGITS) for name, curves in self._terms.items()}
        by_slot = {"details": self._details, "raws": self._raws, "frames": self._frames}
        yield view_file(self._name, by_slot | {"frame_lists": list(self._frame_lists), "terms": terms}, self._about)
        if self._column.metric:
            yield view_file(f"{self._name}-why", self._explanations.content(), self._about)

    def _fill(self, rows: Rows, end: int) -> None:
        for start in range(len(self._raws), end, BATCH):
            part = slice(start, min(start + BATCH, end))
            batch = [rows.get(video) if video else None for video in self._slots.videos[part]]
            if self._column.dimension == "guard":
                batch = [None if row and row.score == 1 else row for row in batch]
            self._add_terms([row.terms if row and row.terms else {} for row in batch])
            self._explanations.add(batch, self._slots.timelines[part])
            self._details += [row.detail if row else None for row in batch]
            self._raws += [f"{row.raw:.6g}" if row and row.terms else None for row in batch]
            for frames, run in groupby([row.frames if row else None for row in batch]):
                self._frames += [self._frame_lists[tuple(frames) if frames else None]] * len(list(run))

    def _add_terms(self, terms: list[dict[str, list[float]]]) -> None:
        for name in dict.fromkeys(chain.from_iterable(terms)):
            # A judge's questions differ from case to case, and its findings show them.
            if not (name in self._terms or name in self._column.arrays or name.endswith("?")):
                self._terms[name] = PackedCurves(blanks=len(self._raws))
        for name, curves in self._terms.items():
            curves.extend([own.get(name, ()) for own in terms])


def model_files_job(benchmark: Benchmark) -> ModelJob:
    """It needs no scores, so it can be done while the evidence is read for the table."""
    evidence = benchmark.evidence
    spec = spec_of(benchmark, ScoreTable.stacked([video_table(evidence)], []))
    by_suite = {suite: (suite_layout(spec, suite), evidence.all_requirements(suite)) for suite in evidence.suites}
    return ModelJob("models", _model_files, by_suite)


def _model_files(model: ModelEvidence, of_suite: tuple[SuiteLayout, list[Requirements]]) -> tuple[dict, dict]:
    """The files by their paths in the site, and the digests of those that hold evidence."""
    layout, of_metrics = of_suite
    slots, files, digests = ModelSlots(layout, model.records), {}, {}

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
            publish(key.path, b"".join([texts[video] for video in slots.numbers if video in rows]))
            files |= {view.path: view.packed() for view in RowViews(layout, slots, key).files(rows)}
    return files, digests
