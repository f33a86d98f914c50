"""Bringing a benchmark's evidence up to date."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from worldatlas.metrics.definition import Metric
from worldatlas.metrics.evidence.current import Evidence
from worldatlas.metrics.evidence.rows import Row, StoredFacts
from worldatlas.metrics.evidence.store import Entry, Key
from worldatlas.metrics.registry import GUARDS, STILL
from worldatlas.metrics.runner.execute import environment, execute
from worldatlas.metrics.runner.job import Job, JobSetup
from worldatlas.metrics.runner.settings import Settings
from worldatlas.metrics.scoring import Outcome

Pending = dict[tuple[str, str, str], list[str]]
"""The metrics to run, by suite, sample id and model."""


@dataclass
class Report:
    scored: int = 0
    up_to_date: int = 0
    failures: dict[Path, str] = field(default_factory=dict)
    """Every video on disk that has a failed row, from this run or an earlier one."""
    unavailable: dict[str, str] = field(default_factory=dict)
    """Metrics that had work to do and no usable weights, and why."""


def evaluate(evidence: Evidence, settings: Settings, only: Collection[str] | None = None) -> Report:
    evidence.store.recover()
    metrics = [metric for metric in evidence.metrics if only is None or metric.id in (*only, *GUARDS)]
    pending, report = _plan(evidence, metrics)
    # Weights are fetched only for work that needs them. Their digest may show that the work is done already.
    needed = {metric_id for ids in pending.values() for metric_id in ids}
    lacking = [metric for metric in metrics if metric.id in needed and not evidence.weight_files.has(metric)]
    if any([evidence.weight_files.fetch(metric) for metric in lacking]):  # noqa: C419
        pending, report = _plan(evidence, metrics)
    report.unavailable = {
        metric.id: evidence.weight_files.problem(metric) for metric in lacking if not evidence.weight_files.has(metric)
    }
    evidence.store.remember_weights(evidence.weight_files.digests)
    evidence.hashes.save()

    jobs = _jobs(evidence, pending, [metric for metric in metrics if metric.id not in report.unavailable])
    report.up_to_date -= len(jobs)
    if jobs:
        _run(evidence, jobs, settings, report)
    return report


def _plan(evidence: Evidence, metrics: Sequence[Metric]) -> tuple[Pending, Report]:
    pending: Pending = defaultdict(list)
    report, wanted = Report(), {metric.id for metric in metrics}
    for (suite, model), videos in evidence.videos.items():
        report.up_to_date += len(videos)
        for metric, rows in evidence.current(suite, model):
            if metric.id not in wanted:
                continue
            for sample_id in videos.keys() & evidence.demands(suite, metric).keys():
                row = rows.get(sample_id)
                if row is None or row.will_retry or row.self_reported:
                    pending[suite, sample_id, model].append(metric.id)
                elif row.status == "failed":
                    report.failures[videos[sample_id]] = str(row.detail)
    return pending, report


def _jobs(evidence: Evidence, pending: Pending, runnable: Sequence[Metric]) -> list[Job]:
    needed = {metric_id for ids in pending.values() for metric_id in ids} & {metric.id for metric in runnable}
    setup = JobSetup.pack(
        evidence.root, evidence.plugins, [metric for metric in runnable if metric.id in needed], evidence.weight_files
    )
    cases = {(suite, case.sample_id): case for suite in evidence.suites for case in evidence.suites[suite]}
    return [
        setup.job(
            evidence.videos[suite, model][name],
            cases[suite, name],
            ids,
            model,
            evidence.video_hashes(suite, model)[name],
        )
        for (suite, name, model), asked in sorted(pending.items())
        if (ids := tuple(metric_id for metric_id in asked if metric_id in needed))
    ]


def _run(evidence: Evidence, jobs: Sequence[Job], settings: Settings, report: Report) -> None:
    evidence.store.record_run(environment(jobs, settings))
    with evidence.store.journal() as append, closing(execute(jobs, settings)) as results:
        for job, outcome in results:
            append(_entries(evidence, job, outcome))
            report.scored += 1
            report.unavailable |= outcome.bad_weights
            for measurement in outcome.measurements.values():
                if measurement.status == "failed":
                    report.failures[evidence.videos[job.case.suite, str(job.label)][job.case.sample_id]] = str(
                        measurement.detail
                    )


def _entries(evidence: Evidence, job: Job, outcome: Outcome) -> list[Entry]:
    suite, entries = job.case.suite, []
    file = f"{suite}/{job.video.name}" if job.video.parent.name == suite != str(job.label) else job.video.name
    facts = outcome.facts and StoredFacts(**dict(outcome.facts), file=file)
    for metric in evidence.metrics:
        if measurement := outcome.measurements.get(metric.id):
            case_digest, files_digest = evidence.demands(suite, metric)[job.case.sample_id]
            row = Row(
                sample_id=job.case.sample_id,
                video_sha256=str(job.sha256),
                case_digest=case_digest,
                files_digest=files_digest,
                video=facts if metric.id == STILL else None,
                **dict(measurement),
            )
            entries.append((Key(suite, str(evidence.weight_files.signature(metric)), str(job.label)), row))
    return entries
