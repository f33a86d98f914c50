"""Checking a site's evidence row by row, and the views that show those rows."""

from collections.abc import Iterator
from pathlib import Path

from worldatlas.metrics.errors import collecting, some
from worldatlas.metrics.surface.evidence import (
    Key,
    Row,
    RowChecker,
    Rows,
    ScoreTable,
    VideoRecord,
    is_earlier,
    requirements_of,
)
from worldatlas.site_builder.audit.compare import SiteReader
from worldatlas.site_builder.publish.model_files import ModelSlots, RowViews, suite_layout
from worldatlas.site_builder.results.loading import model_table
from worldatlas.site_builder.results.spec import BenchmarkSpec, Suite


class EvidenceChecker:
    """Checks one suite's evidence. Its models can be checked in any order, and in any process."""

    def __init__(self, site: Path, spec: BenchmarkSpec, suite: Suite) -> None:
        self._site, self._spec, self.suite, self._layout = site, spec, suite, suite_layout(spec, suite.name)
        cases = {case.sample_id: case for case in suite.cases}
        self._without_code = RowChecker(cases)
        metrics = {column.id: column.metric for column in spec.measured_columns if column.metric}
        self._required = {name: requirements_of(metrics[name], suite.cases, suite.file_digests) for name in metrics}
        self._checkers = {name: RowChecker(cases, metrics[name], self._required[name]) for name in metrics}

    def wrongly_counted(self) -> Iterator[str]:
        suite = self.suite
        for name, required in self._required.items():
            skipped = suite.prompt_digests.keys() - required.case_digests.keys()
            if wrong := sorted(skipped.symmetric_difference(suite.not_applicable.get(name, ()))):
                yield f"{suite.name} / {name}: wrongly counted or left out: {some(wrong)}"

    def check(self, model: str) -> tuple[ScoreTable, SiteReader]:
        spec, suite, reader = self._spec, self.suite, SiteReader(self._site)
        records_path = spec.videos_file(suite.name, model)
        records = dict(item for batch in reader.batches(VideoRecord, records_path) for item in batch.items())
        strays = [video for video in records if video.sample_id not in suite.prompt_digests]
        reader.findings += [f"{records_path}: row {video}: there is no such case" for video in strays]
        slots = ModelSlots(self._layout, records)

        def checked_rows(key: Key) -> Iterator[Rows]:
            path, earlier = spec.published_path(key.path), key.metric in suite.earlier.get(model, {})
            if earlier and not is_earlier(key.signature, spec.column(key.metric).signature or "|rev:0"):
                reader.findings.append(f"{path}: is shown as an earlier revision's, and is not")
            # Today's formula is not the one that made an earlier revision's rows.
            checker = self._without_code if earlier else self._checkers.get(key.metric, self._without_code)
            views, in_order = RowViews(self._layout, slots, key), True
            for rows in reader.batches(Row, path):
                for (video, row), record in zip(rows.items(), list(map(records.get, rows)), strict=True):
                    if fault := checker.fault(row, record):
                        reader.findings.append(f"{path}: row {video}: {fault}")
                reader.recomputed += len(rows) if checker.metric else 0
                in_order &= views.add(rows)
                yield rows
            if not in_order:
                reader.findings.append(f"{path}: its rows do not follow the order of the model's videos")
            with collecting(reader.findings):  # a row with edited terms may be beyond explaining
                reader.compare(views.files({}))

        return model_table(spec, suite, model, records, checked_rows), reader
