"""Checking a site against the videos themselves."""

import random
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.surface.evidence import Evidence, Hashes, Row, VideoId
from worldatlas.metrics.surface.model import Measurement, Metric, VideoFacts
from worldatlas.metrics.surface.scoring import Job, JobSetup, Settings, execute
from worldatlas.site_builder.audit.recompute import Audit
from worldatlas.site_builder.benchmark.folder import open_benchmark
from worldatlas.site_builder.results.scores import SuiteScores
from worldatlas.site_builder.results.site_evidence import read_published


class _PublishedVideo(NamedTuple):
    suite: str
    model: str
    video: VideoId


def check_videos(audit: Audit, folder: Path, sample: int | None, seed: int, settings: Settings) -> None:
    benchmark = open_benchmark(folder)
    # No remembered hash is trusted, and the site's parameters are used, whatever benchmark.yml says today.
    local = {metric.id: metric for metric in benchmark.metrics}
    signed = [column.id for column in audit.spec.columns if column.signature]
    metrics = [_with_local_weights(audit.metrics.get(name) or local.get(name), local.get(name)) for name in signed]
    evidence = replace(benchmark.evidence, metrics=[metric for metric in metrics if metric], hashes=Hashes())
    for scores in audit.suites.values():
        _check_case_files(audit, evidence, scores)
    matching = _check_hashes(audit, evidence)
    chosen = matching if sample is None else random.Random(seed).sample(list(matching), min(sample, len(matching)))
    if chosen:
        _rescore(audit, evidence, {video: facts for video, facts in matching.items() if video in chosen}, settings)


def _with_local_weights(published: Metric | None, local: Metric | None) -> Metric | None:
    if published and published.networks() and local and local.networks():
        return published.model_copy(update={"weights": local.networks()[0].source})
    return published


def _check_case_files(audit: Audit, evidence: Evidence, scores: SuiteScores) -> None:
    suite = scores.suite
    for sample_id, case in evidence.cases.get(suite.name, {}).items():
        for column, published in suite.file_digests.get(sample_id, {}).items():
            if evidence.case_files[suite.name].on_disk.get(case.column(column), published) != published:
                place = f"{suite.name} / {sample_id}: {case.column(column)}"
                audit.findings.append(f"{place} is not the {column} that was scored against")


def _check_hashes(audit: Audit, evidence: Evidence) -> dict[_PublishedVideo, VideoFacts | None]:
    """Gives the videos that are the published ones, with their published length and size."""
    matching, absent, found = {}, 0, 0
    for suite, scores in audit.suites.items():
        for name, model in scores.models.items():
            published = {video.id: video for video in model.videos if video}
            hashes = evidence.video_hashes(suite, name)
            on_disk = {video: sha256 for video, sha256 in hashes.items() if video.sample_id in scores.positions}
            absent, found = absent + len(published.keys() - on_disk.keys()), found + len(on_disk)
            for video, sha256 in on_disk.items():
                place = f"{suite} / {name} / {video}: {evidence.videos[suite, name][video]}"
                if video not in published:
                    audit.findings.append(f"{place} has no evidence on the site")
                elif (claimed := published[video].sha256) != sha256:
                    audit.findings.append(f"{place} has the hash {sha256[:12]}, not the published {claimed[:12]}")
                else:
                    matching[_PublishedVideo(suite, name, video)] = published[video].facts
    if absent and not found:
        raise InputError(f"{evidence.root}: holds none of the site's videos")
    unchecked = f"{absent} are not here and were not checked"
    audit.notes.append(f"{len(matching)} video(s) have their published hash; {unchecked}.")
    return matching


def _rescore(
    audit: Audit, evidence: Evidence, chosen: dict[_PublishedVideo, VideoFacts | None], settings: Settings
) -> None:
    metrics, weight_files = [], evidence.weight_files
    for metric in evidence.metrics:
        if not any(scores.concerns(metric.id) for scores in audit.suites.values()):
            continue
        if weight_files.fetch(metric) and weight_files.signature(metric) == audit.spec.column(metric.id).signature:
            metrics.append(metric)
        else:
            lacking = "weights are" if metric.networks() else "code is"
            audit.unverifiable.append(f"UNVERIFIABLE {metric.id}: not rescored, as its published {lacking} not here")
    setup = JobSetup(evidence.root, (*evidence.plugins, *audit.registry.plugins), metrics, weight_files)
    jobs = []
    for published in chosen:
        suite, name, video = published
        earlier = audit.spec.suite(suite).earlier.get(name, {})
        only = [metric.id for metric in metrics if metric.id not in earlier]
        path, case = evidence.videos[suite, name][video], evidence.cases[suite][video.sample_id]
        jobs.append(Job(setup, path, case, only, published))
    outcomes = {job.label: outcome for job, outcome in execute(jobs, settings)}

    for published, claimed in chosen.items():
        if claimed and (facts := outcomes[published].facts) and facts != claimed:
            place = f"{published.suite} / {published.model} / {published.video}"
            audit.findings.append(f"{place}: {claimed} is published, but the video gives {facts}")
    rows_in = lru_cache(maxsize=1)(partial(read_published, Row, audit.site))
    for metric in metrics:  # file by file, so that each is read once
        for published in chosen:
            again = outcomes[published].measurements.get(metric.id)
            file = audit.spec.evidence_file(published.suite, published.model, metric.id)
            row = again and rows_in(file).get(published.video)
            if not (again and row):
                continue
            place = f"{published.suite} / {published.model} / {metric.id} / {published.video}"
            if again.will_retry:
                audit.unverifiable.append(f"UNVERIFIABLE {place}: could not be rescored: {again.detail}")
            elif not row.agrees_with(again, type(metric).tolerance, metric.arrays):
                audit.findings.append(f"{place}: {_result(row)} is published, but the video gives {_result(again)}")
    audit.notes.append(f"Rescored {len(jobs)} video(s). Not even this shows that a model made them.")


def _result(measurement: Measurement) -> str:
    parts = (measurement.score, measurement.verdict, measurement.reason)
    return " ".join(str(part) for part in parts if part is not None)
