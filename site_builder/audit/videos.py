"""Checking a site against the videos themselves."""

import random
from dataclasses import replace
from pathlib import Path

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Metric
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.evidence.current import Evidence
from worldatlas.metrics.evidence.hashes import Hashes
from worldatlas.metrics.evidence.rows import Row
from worldatlas.metrics.measurement import Measurement
from worldatlas.metrics.registry import FIRST_FRAME
from worldatlas.metrics.runner.execute import execute
from worldatlas.metrics.runner.job import JobSetup
from worldatlas.metrics.runner.settings import Settings
from worldatlas.site_builder.audit.recompute import Audit
from worldatlas.site_builder.benchmark.folder import open_benchmark
from worldatlas.site_builder.publish.site import row_reader


def check_videos(audit: Audit, folder: Path, sample: int | None, seed: int, settings: Settings) -> None:
    benchmark = open_benchmark(folder)
    # No remembered hash is trusted, and the site's parameters are used, whatever benchmark.yml says today.
    local = {metric.id: metric for metric in benchmark.metrics}
    metrics = [
        _with_local_weights(audit.metrics.get(name) or local.get(name), local.get(name)) for name in _measured(audit)
    ]
    evidence = replace(benchmark.evidence, metrics=[metric for metric in metrics if metric], hashes=Hashes())
    matching = _check_hashes(audit, evidence)
    chosen = matching if sample is None else random.Random(seed).sample(matching, min(sample, len(matching)))
    if chosen:
        _rescore(audit, evidence, chosen, settings)


def _measured(audit: Audit) -> list[str]:
    return [column.id for column in audit.spec.columns if column.signature]


def _with_local_weights(published: Metric | None, local: Metric | None) -> Metric | None:
    source = local.networks()[0].source if local and local.networks() else None
    return (
        published.model_copy(update={"weights": source}) if published and published.networks() and source else published
    )


def _check_hashes(audit: Audit, evidence: Evidence) -> list[tuple[Case, str]]:
    """Gives the videos that are the published ones."""
    matching, absent, found = [], 0, 0
    for suite, board in audit.boards.items():
        cases = {case.sample_id: case for case in evidence.suites.get(suite, ())}
        guard = next(metric for metric in evidence.metrics if metric.id == FIRST_FRAME)
        inputs = evidence.demands(suite, guard) if cases else {}
        for name, position in board.scores.positions.items():
            ours, theirs = inputs.get(name, (None, None))[1], board.scores.input_digests[position]
            if ours and theirs and ours != theirs:
                audit.findings.append(
                    f"{suite} / {name}: {cases[name].input_image} is not the input image that was matched"
                )
        for model, run in board.scores.runs.items():
            on_disk = evidence.video_hashes(suite, model)
            for name, position in board.scores.positions.items():
                published = run.hashes[position]
                absent += bool(published and name not in on_disk)
                found += name in on_disk
                if name in on_disk and on_disk[name] == published:
                    matching.append((cases[name], model))
                elif name in on_disk:
                    claim = (
                        f"has the hash {on_disk[name][:12]}, not the published {published[:12]}"
                        if published
                        else "has no evidence on the site"
                    )
                    audit.findings.append(f"{suite} / {model} / {name}: {evidence.videos[suite, model][name]} {claim}")
    if absent and not found:
        raise InputError(f"{evidence.root}: holds none of the site's videos")
    audit.notes.append(
        f"{len(matching)} video(s) have their published hash; {absent} are not here and were not checked."
    )
    return matching


def _rescore(audit: Audit, evidence: Evidence, chosen: list[tuple[Case, str]], settings: Settings) -> None:
    metrics = {}
    for metric in evidence.metrics:
        if (
            evidence.weight_files.fetch(metric)
            and evidence.weight_files.signature(metric) == audit.spec.column(metric.id).signature
        ):
            metrics[metric.id] = metric
        else:
            audit.unverifiable.append(f"UNVERIFIABLE {metric.id}: not rescored, as its published weights are not here")
    setup = JobSetup.pack(
        evidence.root, (*evidence.plugins, *audit.registry.plugins), list(metrics.values()), evidence.weight_files
    )
    jobs = []
    for case, model in chosen:
        scores = audit.boards[case.suite].scores
        position, run = scores.positions[case.sample_id], scores.runs[model]
        stored = [name for name in metrics if run.scores[name][position] >= 0 or position in run.failures[name]]
        jobs.append(setup.job(evidence.videos[case.suite, model][case.sample_id], case, stored, model))
    read_row = row_reader(audit.site, audit.spec)
    outcomes = sorted(
        execute(jobs, settings), key=lambda done: (done[0].case.suite, str(done[0].label), done[0].case.sample_id)
    )
    for metric in metrics.values():  # file by file, so that each is read once
        for job, outcome in outcomes:
            if again := outcome.measurements.get(metric.id):
                place = f"{job.case.suite} / {job.label!s} / {metric.id} / {job.case.sample_id}"
                row = read_row(job.case.suite, str(job.label), metric.id, job.case.sample_id)
                if again.will_retry or again.reason == "case_file" != row.reason:
                    audit.unverifiable.append(f"UNVERIFIABLE {place}: could not be rescored: {again.detail}")
                elif not _agree(metric, row, again):
                    audit.findings.append(f"{place}: {_result(row)} is published, but the video gives {_result(again)}")
    audit.notes.append(f"Rescored {len(jobs)} video(s). Not even this shows that a model made them.")


def _agree(metric: Metric, row: Row, again: Measurement) -> bool:
    if row.score is None or again.score is None:
        return row.status == again.status
    return abs(row.score - again.score) <= metric.tolerance and row.frames == again.frames


def _result(measurement: Measurement) -> str:
    return " ".join(
        str(part) for part in (measurement.score, measurement.verdict, measurement.reason) if part is not None
    )
