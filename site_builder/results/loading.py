"""Loading the scores from a benchmark folder or a published site: arranged for analysis, or as a row for each video."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from worldatlas.metrics.files import read_validated
from worldatlas.metrics.surface.evidence import (
    Key,
    ModelJob,
    Readers,
    Records,
    Row,
    Rows,
    ScoreTable,
    VideoRecord,
    no_workers,
    score_frame,
    score_table,
    video_frame,
)
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.results.board import Table
from worldatlas.site_builder.results.describing import spec_of
from worldatlas.site_builder.results.scores import OVERALL, SuiteScores, suite_scores
from worldatlas.site_builder.results.site_evidence import read_published
from worldatlas.site_builder.results.spec import LEADERBOARD_FILE, BenchmarkSpec, Suite, read_spec

_DIGITS = 9


def folder_results(
    benchmark: Benchmark, readers: Readers = no_workers, alongside: Sequence[ModelJob] = ()
) -> tuple[BenchmarkSpec, dict[str, SuiteScores]]:
    table = score_table(benchmark.evidence, readers, alongside)
    spec = spec_of(benchmark, table)
    return spec, suite_scores(spec, table)


class _Leaderboard(BaseModel):
    suites: dict[str, Table]


class PublishedSite:
    """A built site. Its tables, and each suite's scores, are read when they are first asked for."""

    def __init__(self, folder: Path, readers: Readers = no_workers) -> None:
        self.spec, self._folder, self._readers = read_spec(folder), folder, readers
        self.scores = cache(self._read_scores)

    @cached_property
    def tables(self) -> dict[str, Table]:
        return read_validated(_Leaderboard, self._folder / LEADERBOARD_FILE).suites

    def _read_scores(self, suite_name: str) -> SuiteScores:
        suite = self.spec.suite(suite_name)
        with self._readers([len(suite.cases) for _ in suite.models]) as mapper:
            tables = mapper(partial(_read_model, self._folder, self.spec, suite), suite.models)
            return SuiteScores(self.spec, suite, tables)


def _read_model(site: Path, spec: BenchmarkSpec, suite: Suite, model: str) -> ScoreTable:
    def read_rows(key: Key) -> list[Rows]:
        return [read_published(Row, site, spec.published_path(key.path))]

    records = read_published(VideoRecord, site, spec.videos_file(suite.name, model))
    return model_table(spec, suite, model, records, read_rows)


def model_table(
    spec: BenchmarkSpec, suite: Suite, model: str, records: Records, read_rows: Callable[[Key], Iterable[Rows]]
) -> ScoreTable:
    """A model's part of a site's table of scores. `read_rows` gives a file's rows, in batches."""
    keys = filter(None, (spec.evidence_key(suite.name, model, column.id) for column in spec.measured_columns))
    scores = [score_frame(key, read_rows(key), spec.column(key.metric).table_terms) for key in keys]
    return ScoreTable.stacked([video_frame(suite.name, model, records, suite.prompt_digests)], scores)


def per_video(spec: BenchmarkSpec, suites: Iterable[SuiteScores]) -> Any:
    """A DataFrame with a row for each video. Scores run from 0 to 1, and are NaN where there is none."""
    import pandas as pd

    suites = list(suites)
    metrics = [column.id for column in spec.per_video_columns if any(scores.concerns(column.id) for scores in suites)]
    with_verdicts = {metric for scores in suites for model in scores.models.values() for metric in model.verdicts}
    tables = []
    for scores in suites:
        for name, model in scores.models.items():
            videos, present = [video for video in model.videos if video], model.present
            earlier = scores.suite.earlier.get(name, {})
            columns = {
                "suite": scores.suite.name,
                "model": name,
                "sample_id": [video.id.sample_id for video in videos],
                "seed": pd.array([video.id.seed for video in videos], dtype="UInt64"),
                OVERALL: model.scores[OVERALL][present].round(_DIGITS),
            }
            for metric in metrics:
                columns |= {metric: model.scores[metric][present], f"{metric}_raw": model.raws[metric][present]}
                if metric in with_verdicts:
                    columns[f"{metric}_verdict"] = model.verdicts[metric][present] if metric in model.verdicts else None
            columns["self_reported"] = model.reported[present]
            columns["earlier_revision"] = np.full(len(videos), " ".join(earlier), object)
            if any(suite.settings.seeds > 1 for suite in spec.suites):
                columns["too_few_seeds"] = model.count_by_case(~present)[model.case_of[present]] > 0
            tables.append(pd.DataFrame(columns))
    if not tables:
        return pd.DataFrame(columns=["suite", "model", "sample_id", "seed", OVERALL])
    return pd.concat(tables, ignore_index=True)
