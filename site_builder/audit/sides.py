"""One of the two sites that are compared. Its evidence is read only once a number has moved."""

from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel

from worldatlas.metrics.files import read_json, validate
from worldatlas.metrics.surface.evidence import VideoId
from worldatlas.metrics.surface.model import Case
from worldatlas.site_builder.benchmark.versions import is_in_version
from worldatlas.site_builder.publish.data import LEADERBOARD_FILE
from worldatlas.site_builder.results.board import Board, Table
from worldatlas.site_builder.results.scores import SuiteScores, read_suite
from worldatlas.site_builder.results.sources import SiteSource
from worldatlas.site_builder.results.spec import read_spec

_DIGITS = 9


class _Leaderboard(BaseModel):
    suites: dict[str, Table]


class Result(NamedTuple):
    """One video on one metric, or on Overall."""

    sha256: str
    score: float | None
    self_reported: bool
    failed: bool
    other_prompt: bool

    @property
    def outcome(self) -> tuple[float | None, bool]:
        return self.score, self.self_reported and self.score is not None


class Site:
    def __init__(self, folder: Path) -> None:
        self.spec, path = read_spec(folder), folder / LEADERBOARD_FILE
        self.tables = validate(_Leaderboard, read_json(path), str(path)).suites
        self.source = SiteSource(folder, self.spec)
        self.columns = {column.id: column for column in self.spec.columns}
        self._scores: dict[str, SuiteScores] = {}

    def versions(self, suite: str) -> dict[str | None, str]:
        """The name of each version's table, oldest first."""
        names = {table.version: name for name, table in self.tables.items() if table.suite == suite}
        return {
            version: names[version] for version in (None, *self.spec.suite(suite).settings.versions) if version in names
        }

    def scores(self, suite: str) -> SuiteScores:
        if suite not in self._scores:
            self._scores[suite] = read_suite(self.spec, self.spec.suite(suite), self.source)
        return self._scores[suite]


class Side:
    """One table of a site."""

    def __init__(self, site: Site, table: Table) -> None:
        self.site, self.table, self.suite = site, table, site.spec.suite(table.suite)
        self.rows = {row.model: row for row in table.rows}
        self.cases: dict[str, Case] = {
            case.sample_id: case
            for case in self.suite.cases
            if is_in_version(case, self.suite.settings, table.version or "")
        }
        self.results = lru_cache(maxsize=64)(self._results)  # a row's are asked for many times in turn

    @property
    def scores(self) -> SuiteScores:
        return self.site.scores(self.suite.name)

    @cached_property
    def _standings(self) -> dict[str, dict[str, int]]:
        """Sites do not publish these, so they are worked out again."""
        return {row.model: row.standing for row in Board(self.site.spec, self.scores, self.table.version).whole.rows}

    def standing(self, model: str, other: str) -> int:
        return self._standings.get(model, {}).get(other, 0)

    def video_hashes(self, model: str) -> set[str]:
        records = self.site.source.videos(self.suite.name, model) if model in self.suite.models else {}
        return {record.video_sha256 for record in records.values()}

    def videos(self, model: str) -> set[VideoId]:
        return {video.id for video in self.scores.models[model].videos if video}

    def signature(self, model: str, metric: str) -> str | None:
        """That of the scores shown, which may be an earlier revision's."""
        key = self.site.spec.evidence_key(self.suite.name, model, metric) if metric in self.site.columns else None
        return key.signature if key else None

    def is_earlier(self, model: str, metric: str) -> bool:
        return metric in self.suite.earlier.get(model, {})

    def counted(self, model: str, name: str) -> set[str]:
        """The cases of this table that a metric, or Overall, counts."""
        scores = self.scores.models.get(model)
        if not (scores and name in scores.scores):
            return set()
        counted = scores.case_scores(name)[1]
        return {sample_id for sample_id in self.cases if counted[self.scores.positions[sample_id]]}

    def _results(self, model: str, name: str) -> dict[VideoId, Result]:
        """Of the videos in this table that a metric, or Overall, counts."""
        scores, results = self.scores.models.get(model), {}
        if not (scores and name in scores.scores):
            return {}
        for slot, video in enumerate(scores.videos):
            if video and video.id.sample_id in self.cases and scores.applies[name][slot]:
                value = scores.scores[name][slot]
                score = None if np.isnan(value) else round(float(value), _DIGITS)
                failed = slot in scores.failures.get(name, ())
                results[video.id] = Result(video.sha256, score, bool(scores.reported[slot]), failed, video.other_prompt)
        return results

    def case_columns(self, sample_id: str, columns: list[str]) -> dict[str, Any]:
        """A file is given by its content, as moving it changes nothing."""
        case, digests = self.cases[sample_id], self.suite.file_digests.get(sample_id, {})
        return {column: digests.get(column) or case.column(column) for column in columns}
