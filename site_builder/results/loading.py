"""Loading the scores from a benchmark folder or a published site: arranged for analysis, or as a row for each video."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel

from worldatlas.metrics.files import read_json, validate
from worldatlas.metrics.surface.evidence import (
    Mapper,
    ModelJob,
    Row,
    ScoreTable,
    VideoRecord,
    in_series,
    score_frame,
    score_table,
    video_frame,
)
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.results.board import Table
from worldatlas.site_builder.results.describing import spec_of
from worldatlas.site_builder.results.scores import OVERALL, SuiteScores, suite_scores
from worldatlas.site_builder.results.site_evidence import read_published
from worldatlas.site_builder.results.spec import LEADERBOARD_FILE, BenchmarkSpec, Suite

_DIGITS = 9


class LoadedScores(NamedTuple):
    spec: BenchmarkSpec
    suites: dict[str, SuiteScores]


def folder_results(
    benchmark: Benchmark, mapper: Mapper = in_series, alongside: Sequence[ModelJob] = ()
) -> LoadedScores:
    table = score_table(benchmark.evidence, mapper, alongside)
    spec = spec_of(benchmark, table)
    return LoadedScores(spec, suite_scores(spec, table))


def site_scores(site: Path, spec: BenchmarkSpec, suite_name: str, mapper: Mapper = in_series) -> SuiteScores:
    suite = spec.suite(suite_name)
    tables = dict(mapper(partial(_model_table, site, spec, suite), suite.models, len(suite.models) * len(suite.cases)))
    return SuiteScores(spec, suite, ScoreTable.joined([tables[model] for model in suite.models]))


def _model_table(site: Path, spec: BenchmarkSpec, suite: Suite, model: str) -> ScoreTable:
    records, scores = read_published(VideoRecord, site, spec.videos_file(suite.name, model)), []
    for column in spec.measured_columns:
        if key := spec.evidence_key(suite.name, model, column.id):
            scores.append(
                score_frame(key, read_published(Row, site, spec.published_path(key.path)), column.table_terms)
            )
    return ScoreTable.stacked([video_frame(suite.name, model, records, suite.prompt_digests)], scores)


class _Leaderboard(BaseModel):
    suites: dict[str, Table]


def published_tables(site: Path) -> dict[str, Table]:
    path = site / LEADERBOARD_FILE
    return validate(_Leaderboard, read_json(path), str(path)).suites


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
            tables.append(pd.DataFrame(columns))
    if not tables:
        return pd.DataFrame(columns=["suite", "model", "sample_id", "seed", OVERALL])
    return pd.concat(tables, ignore_index=True)
