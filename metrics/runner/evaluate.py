"""Bringing a benchmark's evidence up to date: which videos lack which metrics, and having those scored."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

import polars as pl

from worldatlas.metrics.definition import Metric
from worldatlas.metrics.errors import TRANSIENT_REASONS
from worldatlas.metrics.evidence.folder import Evidence, Videos
from worldatlas.metrics.evidence.journal import EvidenceChange, journal, recover
from worldatlas.metrics.evidence.per_model import ModelJob
from worldatlas.metrics.evidence.records import save_records
from worldatlas.metrics.evidence.rows import Row, VideoId
from worldatlas.metrics.evidence.table import VIDEO_KEY, ScoreTable, score_table
from worldatlas.metrics.registry import GUARDS, STILL
from worldatlas.metrics.runner.embedding import embed_real_sets
from worldatlas.metrics.runner.execute import environment, execute
from worldatlas.metrics.runner.job import Job, JobSetup
from worldatlas.metrics.runner.readers import reader_pool
from worldatlas.metrics.runner.settings import Settings
from worldatlas.metrics.runner.upgrading import recheck_format_1
from worldatlas.metrics.scoring import Outcome


class WorkPlan(NamedTuple):
    due: dict[tuple[str, str], dict[VideoId, list[str]]]
    """By suite and model, the metrics that each video at hand lacks."""
    failures: dict[Path, str]


def plan_work(evidence: Evidence, table: ScoreTable, metrics: Sequence[Metric]) -> WorkPlan:
    plan = WorkPlan(defaultdict(lambda: defaultdict(list)), {})
    at_hand = {owner: evidence.video_hashes(*owner) for owner in evidence.videos}
    is_final = pl.col("score").is_not_null() & ~pl.col("self_reported")
    final_scores = dict(table.scores.group_by("signature").agg(is_final.sum()).rows())
    for metric in metrics:
        if metric.id != STILL and final_scores.get(evidence.weight_files.signature(metric)) == len(table.videos):
            continue
        unsettled = _without_a_final_score(evidence, table, metric)
        for suite, model, sample_id, seed, reason, detail, self_reported in unsettled.iter_rows():
            if (video := VideoId(sample_id, seed)) not in at_hand.get((suite, model), ()):
                continue
            path, failed_for_good = evidence.videos[suite, model][video], reason not in (None, *TRANSIENT_REASONS)
            # A folder is always tried again, as renumbering its frames can mend it without changing its hash.
            if failed_for_good and not (self_reported or path.is_dir()):
                plan.failures[path] = detail
            else:
                plan.due[suite, model][video].append(metric.id)
    if evidence.unreadable:
        keys = table.videos.select(VIDEO_KEY).iter_rows()
        recorded = {evidence.videos.get((suite, model), {}).get(VideoId(*rest)) for suite, model, *rest in keys}
        unread = evidence.unreadable.keys() - recorded
        plan.failures.update({path: f"it cannot be read: {evidence.unreadable[path]}" for path in unread})
    return plan


def _without_a_final_score(evidence: Evidence, table: ScoreTable, metric: Metric) -> pl.DataFrame:
    """The videos that the metric applies to, and that have no current score from this benchmark's own scoring."""
    applies = pl.lit(False)
    for suite in evidence.suites:
        cases = list(evidence.requirements(suite, metric).case_digests)
        applies |= (pl.col("suite") == suite) & pl.col("sample_id").is_in(cases)
    undecoded, duration = pl.col("frames").is_null(), (pl.col("frames") / pl.col("fps")).fill_null(0)
    expected = table.videos.lazy().filter(applies, undecoded | (duration >= metric.least_duration()))
    current = table.scores.lazy().filter(pl.col("signature") == (evidence.weight_files.signature(metric) or ""))
    # A video that was removed and put back keeps its rows, but must be decoded again for its size and length.
    unsettled = pl.col("score").is_null() | pl.col("self_reported") | (undecoded & (metric.id == STILL))
    joined = expected.join(current, on=VIDEO_KEY, how="left", nulls_equal=True, maintain_order="left")
    return joined.filter(unsettled).select(*VIDEO_KEY, "reason", "detail", "self_reported").collect()


def shard_of(evidence: Evidence, number: int, shards: int) -> Videos:
    """Cases are dealt in turn, so a shard is the same on every machine."""
    cases = sorted((suite, case.sample_id) for suite in evidence.suites for case in evidence.suites[suite])
    ours = set(cases[number - 1 :: shards])
    return {
        (suite, model): {video: path for video, path in videos.items() if (suite, video.sample_id) in ours}
        for (suite, model), videos in evidence.videos.items()
    }


@dataclass
class Report:
    videos: int = 0
    """How many are on disk."""
    scored: int = 0
    up_to_date: int = 0
    failures: dict[Path, str] = field(default_factory=dict)
    """Every video on disk that failed, in this run or an earlier one, or that cannot be read and has no row."""
    faults: dict[Path, str] = field(default_factory=dict)
    """Videos that met an error that was not theirs. The evidence keeps nothing of it."""
    unavailable: dict[str, str] = field(default_factory=dict)
    """Metrics that had work to do and no usable weights, and why."""
    without_real_set: dict[str, str] = field(default_factory=dict)
    """Distances whose real videos are not all embedded, and why."""

    @property
    def all_failed(self) -> bool:
        return len(self.failures) >= max(1, self.videos)

    @property
    def is_broken(self) -> bool:
        return bool(self.faults) or self.all_failed


def evaluate(
    evidence: Evidence,
    settings: Settings,
    only: Collection[str] | None = None,
    accept_edits: bool = False,
    real_sets: bool = True,
    alongside: Sequence[ModelJob] = (),
) -> Report:
    """`alongside` is what the caller will make of the evidence, so that one reading serves both."""
    recover(evidence.store)
    save_records(evidence, accept_edits)
    recheck_format_1(evidence, settings)
    weight_files, readers = evidence.weight_files, partial(reader_pool, settings, evidence.plugins)
    metrics = [metric for metric in evidence.metrics if only is None or metric.id in (*only, *GUARDS)]
    plan = plan_work(evidence, score_table(evidence, readers, alongside), metrics)
    # Weights are fetched only for work that needs them. Their digest may show that the work is done already.
    needed = {metric_id for due in plan.due.values() for metric_ids in due.values() for metric_id in metric_ids}
    lacking = [metric for metric in metrics if metric.id in needed and not weight_files.has(metric)]
    fetched = [metric for metric in lacking if weight_files.fetch(metric)]
    if fetched:
        plan = plan_work(evidence, score_table(evidence, readers, alongside), metrics)
    evidence.store.remember_weights(weight_files.digests)
    evidence.hashes.save()

    unavailable = {metric.id: weight_files.problem(metric) for metric in lacking if metric not in fetched}
    runnable = [metric for metric in metrics if metric.id in needed and metric.id not in unavailable]
    jobs = _jobs(evidence, plan, runnable)
    at_hand = sum(len(evidence.video_hashes(*owner)) for owner in evidence.videos)
    videos = at_hand + sum(path in evidence.unreadable for path in plan.failures)
    report = Report(videos, up_to_date=at_hand - len(jobs), failures=plan.failures, unavailable=unavailable)
    if jobs:
        _run(evidence, jobs, settings, report)
    distances = [metric for metric in metrics if metric.real_array and weight_files.signature(metric)]
    if distances and real_sets:
        report.without_real_set = embed_real_sets(evidence, distances, settings)
    return report


def _jobs(evidence: Evidence, plan: WorkPlan, metrics: Sequence[Metric]) -> list[Job]:
    """Case by case, so that what is worked out from a case's files serves every model."""
    setup, jobs = JobSetup(evidence.root, evidence.plugins, metrics, evidence.weight_files), []
    for (suite, model), due in plan.due.items():
        records = evidence.of_model(suite, model).records
        for video, metric_ids in due.items():
            path, case = evidence.videos[suite, model][video], evidence.cases[suite][video.sample_id]
            jobs.append(Job(setup, path, case, metric_ids, (model, records[video]), records[video].video_sha256))
    return sorted((job for job in jobs if job.metric_ids), key=lambda job: (job.case.suite, job.case.sample_id))


def _run(evidence: Evidence, jobs: Sequence[Job], settings: Settings, report: Report) -> None:
    evidence.store.record_run(environment(jobs, settings))
    with journal(evidence.store) as append, closing(execute(jobs, settings)) as results:
        for job, outcome in results:
            append(_change(evidence, job, outcome))
            report.scored += 1
            report.unavailable |= outcome.bad_weights
            for measurement in outcome.measurements.values():
                if measurement.status == "failed":
                    report.failures[job.video] = str(measurement.detail)
                if measurement.is_our_fault:
                    report.faults[job.video] = str(measurement.detail)


def _change(evidence: Evidence, job: Job, outcome: Outcome) -> EvidenceChange:
    model, record = job.label
    rows = {}
    for metric in evidence.metrics:
        measurement = outcome.measurements.get(metric.id)
        if measurement and not measurement.is_our_fault:
            required, sample_id = evidence.requirements(job.case.suite, metric), record.sample_id
            subject = {"sample_id": sample_id, "seed": record.seed, "video_sha256": record.video_sha256}
            subject.update(case_digest=required.case_digests[sample_id], files_digest=required.files_digests[sample_id])
            rows[str(required.signature)] = Row(**subject, **measurement.as_dict())
    decoded = record.replace(facts=outcome.facts) if outcome.facts else None
    return EvidenceChange(suite=job.case.suite, model=model, video=decoded, rows=rows, if_recorded=record.video_id)
