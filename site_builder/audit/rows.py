"""Reading a site's evidence with every row checked."""

from collections.abc import Callable, Mapping

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.surface.evidence import (
    Records,
    Row,
    VideoId,
    VideoLine,
    VideoRecord,
    by_video,
    is_earlier,
    parse_lines,
    row_fault,
)
from worldatlas.metrics.surface.model import Case, Metric
from worldatlas.site_builder.results.spec import BenchmarkSpec


class CheckedSource:
    def __init__(
        self, spec: BenchmarkSpec, metrics: Mapping[str, Metric], read: Callable[[str], bytes], findings: list[str]
    ) -> None:
        self._spec, self._metrics, self._read, self._findings = spec, metrics, read, findings
        self._cases = {suite.name: {case.sample_id: case for case in suite.cases} for suite in spec.suites}
        self._records: Records = {}
        self.recomputed = 0

    def videos(self, suite: str, model: str) -> Records:
        """Called before the model's rows are."""
        path = self._spec.videos_file(suite, model)
        self._records = self._lines(VideoRecord, path)
        strays = [video for video in self._records if video.sample_id not in self._cases[suite]]
        self._findings += [f"{path}: row {video}: there is no such case" for video in strays]
        return self._records

    def rows(self, suite: str, model: str, metric_id: str) -> Mapping[VideoId, Row]:
        path = self._spec.evidence_file(suite, model, metric_id)
        if not path:
            return {}
        metric = self._metrics.get(metric_id)
        if earlier := self._spec.suite(suite).earlier.get(model, {}).get(metric_id):
            metric = None  # today's formula is not the one that made these
            if not is_earlier(earlier, self._spec.column(metric_id).signature or "|rev:0"):
                self._findings.append(f"{path}: is shown as an earlier revision's, and is not")
        rows = self._lines(Row, path)
        for video, row in rows.items():
            case = self._cases[suite].get(video.sample_id)
            fault = row_fault(metric, row, case, self._records.get(video))
            if not fault and metric and case and row.files_digest != self._files_digest(metric, case):
                fault = "it was scored against other files than its case has"
            if fault:
                self._findings.append(f"{path}: row {video}: {fault}")
        self.recomputed += len(rows) if metric else 0
        return rows

    def _files_digest(self, metric: Metric, case: Case) -> str | None:
        digests = self._spec.suite(case.suite).file_digests.get(case.sample_id, {})
        found = [digests.get(column, "") for column in metric.file_columns() if case.column(column)]
        return "+".join(found) if found and all(found) else None

    def _lines(self, kind: type[VideoLine], path: str) -> dict[VideoId, VideoLine]:
        try:
            return by_video(parse_lines(kind, self._read(path).decode(errors="replace"), path), path)
        except InputError as error:
            self._findings += error.problems
            return {}
