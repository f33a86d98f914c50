"""The two sites that are compared, and the join of their tables. Evidence is read only once a number has moved."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
import polars as pl

from worldatlas.site_builder.results.board import Board, TableRow
from worldatlas.site_builder.results.loading import PublishedSite
from worldatlas.site_builder.results.scores import SuiteScores

_DIGITS = 9
_VIDEO = {"sample_id": pl.String, "video": pl.String, "sha256": pl.String}
_FLAGS = dict.fromkeys(("applies", "self_reported", "failed", "other_prompt"), pl.Boolean)
_RESULTS = {**_VIDEO, "metric": pl.String, "score": pl.Float64, **_FLAGS}


class Side:
    """One table of a site."""

    def __init__(self, site: PublishedSite, name: str) -> None:
        self.site, self.table = site, site.tables[name]
        self.suite = site.spec.suite(self.table.suite)
        self.rows = {row.model: row for row in self.table.rows}
        in_version = compress(self.suite.cases, self.suite.in_version(self.table.version))
        self.cases = {case.sample_id: case for case in in_version}

    @property
    def scores(self) -> SuiteScores:
        return self.site.scores(self.suite.name)

    @cached_property
    def _leads(self) -> dict[str, dict[str, int]]:
        """The permutation test's verdict on each pair of models. Sites do not publish it, so it is run again."""
        board = Board(self.site.spec, self.scores, self.table.version)
        return {row.model: row.leads for row in board.whole.rows}

    def lead(self, model: str, other: str) -> int:
        return self._leads.get(model, {}).get(other, 0)

    def video_hashes(self, model: str) -> set[str]:
        scores = self.scores.models.get(model)
        return set(scores.hashes) if scores else set()

    def signature(self, model: str, metric: str) -> str | None:
        """The signature of the scores shown, which may be an earlier revision's."""
        key = self.site.spec.evidence_key(self.suite.name, model, metric) if metric in self.site.spec.by_id else None
        return key.signature if key else None

    def is_earlier(self, model: str, metric: str) -> bool:
        return metric in self.suite.earlier.get(model, {})

    def counted(self, model: str, name: str) -> set[str]:
        """The cases of this table that a metric, or Overall, counts."""
        if not ((scores := self.scores.models.get(model)) and name in scores.scores):
            return set()
        counted = scores.case_scores(name)[1]
        return {sample_id for sample_id in self.cases if counted[self.scores.positions[sample_id]]}

    def results(self, model: str) -> pl.DataFrame:
        """A row for each of the model's videos in this table, on each metric and on Overall."""
        frames = [pl.DataFrame(schema=_RESULTS)]
        if scores := self.scores.models.get(model):
            empty_slot = (None, None, None)
            ids = [(info.id.sample_id, str(info.id), info.sha256) if info else empty_slot for info in scores.videos]
            videos = pl.DataFrame(ids, _VIDEO, orient="row")
            for name, values in scores.scores.items():
                of_metric = videos.with_columns(
                    metric=pl.lit(name),
                    score=pl.Series(values.round(_DIGITS), nan_to_null=True),
                    applies=scores.applies[name],
                    self_reported=scores.reported,
                    failed=np.isin(np.arange(len(values)), list(scores.failures.get(name, ()))),
                    other_prompt=scores.other_prompt,
                )
                frames.append(of_metric)
        return pl.concat(frames).filter(pl.col("sample_id").is_in(list(self.cases)))

    def case_columns(self, sample_id: str, columns: list[str]) -> dict[str, Any]:
        """A file is given by its content, as moving it changes nothing."""
        case, digests = self.cases[sample_id], self.suite.file_digests.get(sample_id, {})
        return {column: digests.get(column) or case.column(column) for column in columns}


@dataclass
class RowPair:
    """One model's row on both sites."""

    old: Side
    new: Side
    before: TableRow
    after: TableRow

    @cached_property
    def joined(self) -> pl.DataFrame:
        """The old site's results beside the new one's, whose columns end in _now."""
        was, now = self.old.results(self.before.model), self.new.results(self.after.model)
        joined = was.join(now, on=("metric", "sample_id", "video"), how="full", coalesce=True, suffix="_now")
        return joined.with_columns(pl.col(pl.Boolean).fill_null(False))

    def videos(self, metric: str, *conditions: pl.Expr) -> list[str]:
        return self.joined.filter(*conditions, metric=metric)["video"].to_list()
