"""A suite's evidence as arrays over its cases. Per-frame terms are left on disk."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from worldatlas.metrics.evidence.rows import Row
from worldatlas.metrics.registry import FIRST_FRAME, STILL
from worldatlas.site_builder.results.spec import BenchmarkSpec, Suite


class Run:
    """One model on one suite. A score is NaN where there is none."""

    def __init__(self, cases: int, metric_ids: list[str]) -> None:
        self.scores = {metric_id: np.full(cases, np.nan) for metric_id in metric_ids}
        self.failures: dict[str, dict[int, str]] = {metric_id: {} for metric_id in metric_ids}
        self.hashes: list[str | None] = [None] * cases
        self.files: list[str | None] = [None] * cases
        self.motion = np.full(cases, np.nan)
        self.first_frames = np.full(cases, None, dtype=object)
        self.reported = np.zeros(cases, bool)
        self.shapes: Counter[tuple[int, int, float | None, int]] = Counter()
        """Width, height, frame rate and frames."""

    @property
    def moving(self) -> np.ndarray:
        return self.scores[STILL] == 1


class SuiteScores:
    def __init__(self, suite: Suite, spec: BenchmarkSpec) -> None:
        self.suite = suite
        self.positions = {case.sample_id: position for position, case in enumerate(suite.cases)}
        measured = [column.id for column in spec.columns if column.measured]
        self.runs = {model: Run(len(suite.cases), measured) for model in suite.models}
        self.input_digests: list[str | None] = [None] * len(suite.cases)
        self.applicable = {}
        for metric_id in measured:
            skipped = set(suite.not_applicable.get(metric_id, ()))
            self.applicable[metric_id] = np.array([name not in skipped for name in self.positions], bool)

    def add(self, model: str, metric_id: str, rows: Mapping[str, Row]) -> None:
        run = self.runs[model]
        scores = run.scores[metric_id]
        for sample_id, row in rows.items():
            position = self.positions[sample_id]
            run.hashes[position] = row.video_sha256
            if row.self_reported:
                run.reported[position] = True
            if row.score is None:
                run.failures[metric_id][position] = str(row.reason)
                continue
            scores[position] = row.score
            if metric_id == STILL and (video := row.video):
                run.motion[position], run.files[position] = row.raw, video.file
                run.shapes[video.width, video.height, video.fps, video.frames] += 1
            elif metric_id == FIRST_FRAME:
                run.first_frames[position] = row.verdict
                self.input_digests[position] = row.files_digest

    def zeroed(self, run: Run) -> tuple[np.ndarray, np.ndarray]:
        """The videos that count 0 in Overall: the still ones, and those that start from a different picture."""
        return (run.scores[STILL] == 0) & (not self.suite.settings.allow_stills), run.first_frames == "different"

    def overall(self, run: Run, metric_ids: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """Each video's Overall, NaN unless all its parts and both guards are known; and the cases that have one."""
        total, parts = np.zeros(len(self.positions)), np.zeros(len(self.positions))
        for metric_id in metric_ids:
            total += np.where(self.applicable[metric_id], run.scores[metric_id], 0)
            parts += self.applicable[metric_id]
        unguarded = np.isnan(run.scores[STILL]) | np.isnan(run.scores[FIRST_FRAME])
        values = np.where(np.logical_or(*self.zeroed(run)), 0 * total, total) / np.maximum(parts, 1)
        return np.where(unguarded | (parts == 0), np.nan, values), parts > 0
