"""Scoring a benchmark's own videos again: under graded faults and harmless changes, and as idle submissions."""

from collections.abc import Collection, Mapping
from functools import partial

import numpy as np

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.files import write_atomically
from worldatlas.metrics.surface.evidence import score_table
from worldatlas.metrics.surface.scoring import Job, JobSetup, Outcome, Settings, evaluate, execute
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.results.describing import spec_of
from worldatlas.site_builder.results.scores import OVERALL, SuiteScores, suite_scores
from worldatlas.site_builder.results.spec import BenchmarkSpec
from worldatlas.site_builder.validity.altered import DegradedVideo, IdleVideo, ResavedVideo
from worldatlas.site_builder.validity.idle import SUBMISSIONS
from worldatlas.site_builder.validity.responses import (
    CHANGES,
    FAULTS,
    PROBE_FILE,
    STRENGTHS,
    UNALTERED,
    Probe,
    ProbedVideo,
)
from worldatlas.site_builder.validity.shown import overall_digest
from worldatlas.site_builder.validity.sound import LEAST_CREDIT, LEAST_SCORES, SoundVideo, choose

_DIGITS = 5
_Label = tuple[str, float]
"""What was done to a video, and how strongly."""


def probe(
    benchmark: Benchmark, count: int, models: Collection[str], only: Collection[str] | None, settings: Settings
) -> Probe:
    """`only` limits the metrics that are given faults. Idle submissions are scored on all that Overall needs."""
    evidence = benchmark.evidence
    evidence.videos = {key: videos for key, videos in evidence.videos.items() if not models or key[1] in models}
    of_overall = {name for suite in benchmark.suites for name in benchmark.overall_rule(suite).metrics}
    evaluate(evidence, settings, only={*of_overall, *LEAST_SCORES})
    asked = [metric for metric in benchmark.metrics if (only is None or metric.id in only) and not metric.compares_sets]
    probed = [metric for metric in asked if metric.dimension != "guard" and evidence.weight_files.fetch(metric)]
    spec = spec_of(benchmark)
    chosen = sound_videos(benchmark, spec, count)
    videos = measure(benchmark, spec, chosen, [metric.id for metric in probed], settings)
    result = Probe(signatures={metric.id: str(spec.column(metric.id).signature) for metric in probed}, videos=videos)
    write_atomically(benchmark.workspace / PROBE_FILE, result.model_dump_json().encode() + b"\n")
    return result


def sound_videos(benchmark: Benchmark, spec: BenchmarkSpec, count: int) -> list[SoundVideo]:
    evidence = benchmark.evidence
    at_hand = {(*key, digest) for key in evidence.videos for digest in evidence.video_hashes(*key).values()}
    if not at_hand:
        raise InputError(f"{benchmark.root}: there is no video here to probe")
    if chosen := choose(suite_scores(spec, score_table(evidence)).values(), at_hand, count):
        return chosen
    raise InputError(
        f"{benchmark.root}: no video is sound enough to probe. One must move, start from its input, earn "
        f"{LEAST_CREDIT:.0%} of its credit, and not already cut, fade, blur or change colour"
    )


def measure(
    benchmark: Benchmark,
    spec: BenchmarkSpec,
    chosen: list[SoundVideo],
    metric_ids: Collection[str],
    settings: Settings,
    idling: bool = True,
) -> list[ProbedVideo]:
    evidence = benchmark.evidence
    needed = {*metric_ids, *(name for sound in chosen if idling for name in sound.scores.rule.metrics)}
    metrics = [metric for metric in benchmark.metrics if metric.id in needed and evidence.weight_files.fetch(metric)]
    setup = JobSetup.pack(benchmark.root, evidence.plugins, metrics, evidence.weight_files)
    planned = [_jobs(benchmark, setup, sound, metric_ids, idling) for sound in chosen]
    jobs = [job for of_video in planned for job in of_video.values() if job.metric_ids]
    outcomes = {job.label: outcome for job, outcome in execute(jobs, settings)}
    return [
        _probed(spec, sound, {label: outcomes.get(job.label, Outcome()) for label, job in of_video.items()})
        for sound, of_video in zip(chosen, planned, strict=True)
    ]


def _jobs(
    benchmark: Benchmark, setup: JobSetup, sound: SoundVideo, metric_ids: Collection[str], idling: bool
) -> dict[_Label, Job]:
    suite, rule = sound.scores.suite.name, sound.scores.rule
    video = sound.scores.models[sound.model].videos[sound.slot]
    assert video and video.facts
    path = benchmark.evidence.videos[suite, sound.model][video.id]
    case = benchmark.evidence.cases[suite][video.id.sample_id]
    jobs = {}

    def add(label: _Label, only: Collection[str], **opening: partial) -> None:
        jobs[label] = setup.job(path, case, only, (suite, video.id, label), video.sha256, **opening)

    add((UNALTERED, 0), metric_ids)
    for name in FAULTS:
        for strength in STRENGTHS:
            add((name, strength), metric_ids, opener=partial(DegradedVideo, name, strength, video.facts))
    for name in CHANGES:
        add((name, 1), metric_ids, opener=partial(ResavedVideo, name))
    if idling and np.isfinite(sound.scores.models[sound.model].scores[OVERALL][sound.slot]):
        for name in SUBMISSIONS:
            add((name, 1), rule.metrics, opener=partial(IdleVideo, name, video.facts))
    return jobs


def _probed(spec: BenchmarkSpec, sound: SoundVideo, outcomes: Mapping[_Label, Outcome]) -> ProbedVideo:
    model, suite = sound.scores.models[sound.model], sound.scores.suite
    video = model.videos[sound.slot]
    assert video
    measured = [
        name
        for name, found in outcomes[UNALTERED, 0].measurements.items()
        if not (found.verdict and found.verdict == spec.column(name).void_verdict)
    ]
    scores: dict[str, dict[str, list[float | None]]] = {name: {} for name in measured}
    overalls = {}
    for (alteration, _), outcome in outcomes.items():
        if alteration in SUBMISSIONS:
            overalls[alteration] = _rounded(_overall(spec, sound.scores, outcome))
            continue
        for name in measured:
            found = outcome.measurements.get(name)
            scores[name].setdefault(alteration, []).append(_rounded(found.score if found else None))
    return ProbedVideo(
        suite=suite.name,
        model=sound.model,
        sample_id=video.id.sample_id,
        seed=video.id.seed,
        video_sha256=video.sha256,
        scores=scores,
        overalls={UNALTERED: _rounded(model.scores[OVERALL][sound.slot]), **overalls} if overalls else {},
        overall_digest=overall_digest(spec, suite, video.id.sample_id) if overalls else None,
    )


def _overall(spec: BenchmarkSpec, suite: SuiteScores, outcome: Outcome) -> float | None:
    """As the leaderboard would count the video."""
    if outcome.bad_weights:
        return None
    scores, applies = {}, {}
    for name in suite.rule.metrics:
        found = outcome.measurements.get(name)
        is_void = found and found.verdict and found.verdict == spec.column(name).void_verdict
        scores[name] = np.array([found.score if found else None], float)
        applies[name] = np.array([bool(found) and not is_void])
    return float(suite.rule.apply(scores, applies).value[0])


def _rounded(score: float | None) -> float | None:
    return None if score is None or np.isnan(score) else round(float(score), _DIGITS)
