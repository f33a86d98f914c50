"""Scoring a benchmark's own videos again: under graded faults and harmless changes, and as idle submissions."""

from collections.abc import Collection, Iterable, Mapping
from functools import partial
from itertools import chain, product, zip_longest
from typing import NamedTuple

import numpy as np

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.files import write_atomically
from worldatlas.metrics.surface.evidence import score_table
from worldatlas.metrics.surface.scoring import Job, JobSetup, Outcome, Settings, evaluate, execute
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.results.describing import spec_of
from worldatlas.site_builder.results.scores import OVERALL, ModelScores, SuiteScores, VideoInfo, suite_scores
from worldatlas.site_builder.results.spec import BenchmarkSpec
from worldatlas.site_builder.validity.altered import open_altered
from worldatlas.site_builder.validity.figures import overall_digest
from worldatlas.site_builder.validity.idle import SUBMISSIONS
from worldatlas.site_builder.validity.responses import ALTERATIONS, PROBE_FILE, UNALTERED, Probe, ProbedVideo

LEAST_CREDIT = 0.9
LEAST_SCORES = {
    "background_consistency": 0.8,
    "brightness_distribution_consistency": 0.8,
    "color_temperature_constraint": 0.8,
    "rollout_drift": 0.8,
    "sharpness_energy_retention": 0.4,  # it also charges for compression, so good clips score far under 1
}
"""A video to probe must reach those that are measured. They rule out cuts, fading, colour drift, decay and blur."""
_AtHand = Collection[tuple[str, str, str]]
"""The suite, model and hash of each video on this machine."""

_DIGITS = 5
_Alteration = tuple[str, float]
"""A name and a strength."""
_Errors = dict[str, str]
"""By metric, why it gave no score where the video was not at fault: a crash, a timeout, or an error in its code."""


class SourceVideo(NamedTuple):
    scores: SuiteScores
    model: str
    video: VideoInfo
    overall: float


def choose(suites: Iterable[SuiteScores], at_hand: _AtHand, count: int) -> list[SourceVideo]:
    """The best videos by Overall, at most one for a case, taken from each suite in turn.

    They must be good ones, since a fault barely lowers the scores of a video that is broken or frozen.
    """
    turns = zip_longest(*(_best_of_each_case(scores, at_hand) for scores in suites))
    return [source for source in chain.from_iterable(turns) if source][:count]


def _best_of_each_case(scores: SuiteScores, at_hand: _AtHand) -> list[SourceVideo]:
    candidates = []
    for name, model in scores.models.items():
        for slot in np.flatnonzero(_has_no_fault(scores, model)):
            video = model.videos[slot]
            if video and video.facts and (scores.suite.name, name, video.sha256) in at_hand:
                candidates.append(SourceVideo(scores, name, video, model.scores[OVERALL][slot]))
    candidates.sort(key=lambda source: (-np.nan_to_num(source.overall), source.video.id.sample_id, source.model))
    best: dict[str, SourceVideo] = {}
    for source in candidates:
        best.setdefault(source.video.id.sample_id, source)
    return list(best.values())


def _has_no_fault(scores: SuiteScores, model: ModelScores) -> np.ndarray:
    """For each slot, whether the video passes the guards, earns its credit and has the least scores."""
    passes = scores.rule.apply(model.scores, model.applies).credit >= LEAST_CREDIT
    for guard in scores.guards:
        passes &= ~model.applies[guard] | (model.scores[guard] > 0)
    for name, least in LEAST_SCORES.items():
        if name in model.scores and model.has_rows(name):
            passes &= ~model.applies[name] | (model.scores[name] >= least)
    return passes


def run_probe(
    benchmark: Benchmark, count: int, models: Collection[str], only: Collection[str] | None, settings: Settings
) -> tuple[Probe, _Errors]:
    """`only` limits the metrics that are given faults. Idle submissions are scored on all that Overall needs."""
    evidence = benchmark.evidence
    evidence.videos = {key: videos for key, videos in evidence.videos.items() if not models or key[1] in models}
    of_overall = {name for suite in benchmark.suites for name in benchmark.overall_rule(suite).metrics}
    evaluate(evidence, settings, only={*of_overall, *LEAST_SCORES})
    asked = [metric for metric in benchmark.metrics if (only is None or metric.id in only) and not metric.compares_sets]
    probed = [metric for metric in asked if metric.dimension != "guard" and evidence.weight_files.fetch(metric)]
    spec = spec_of(benchmark)
    chosen = source_videos(benchmark, spec, count)
    videos, errors = measure(benchmark, spec, chosen, [metric.id for metric in probed], settings)
    result = Probe(signatures={metric.id: str(spec.column(metric.id).signature) for metric in probed}, videos=videos)
    write_atomically(benchmark.workspace / PROBE_FILE, result.model_dump_json().encode() + b"\n")
    return result, errors


def source_videos(benchmark: Benchmark, spec: BenchmarkSpec, count: int) -> list[SourceVideo]:
    evidence = benchmark.evidence
    at_hand = {(*key, digest) for key in evidence.videos for digest in evidence.video_hashes(*key).values()}
    if not at_hand:
        raise InputError(f"{benchmark.root}: there is no video here to probe")
    if chosen := choose(suite_scores(spec, score_table(evidence)).values(), at_hand, count):
        return chosen
    raise InputError(
        f"{benchmark.root}: no video is good enough to probe. One must move, start from its input, earn "
        f"{LEAST_CREDIT:.0%} of its credit, and not already cut, fade, blur or change colour"
    )


def measure(
    benchmark: Benchmark, spec: BenchmarkSpec, sources: list[SourceVideo], metric_ids: list[str], settings: Settings
) -> tuple[list[ProbedVideo], _Errors]:
    """Idle submissions are made only from the sources that have an Overall."""
    evidence = benchmark.evidence
    needed = {*metric_ids, *(name for source in sources for name in source.scores.rule.metrics)}
    metrics = [metric for metric in benchmark.metrics if metric.id in needed and evidence.weight_files.fetch(metric)]
    setup, jobs = JobSetup(benchmark.root, evidence.plugins, metrics, evidence.weight_files), []
    outcomes: list[dict[_Alteration, Outcome]] = [{} for _ in sources]
    for number, (scores, model, video, overall) in enumerate(sources):
        assert video.facts
        suite, submissions = scores.suite.name, SUBMISSIONS if np.isfinite(overall) else ()
        path, case = evidence.videos[suite, model][video.id], evidence.cases[suite][video.id.sample_id]
        for name, strength in [*ALTERATIONS, *product(submissions, [1])]:
            only = scores.rule.metrics if name in submissions else metric_ids
            opener = partial(open_altered, name, strength, video.facts)
            jobs.append(Job(setup, path, case, only, (number, name, strength), video.sha256, opener))
            outcomes[number][name, strength] = Outcome()  # holds its place, as jobs end in any order
    errors: _Errors = {}
    for job, outcome in execute([job for job in jobs if job.metric_ids], settings):
        number, name, strength = job.label
        outcomes[number][name, strength] = outcome
        errors |= {metric: str(found.detail) for metric, found in outcome.measurements.items() if found.will_retry}
    return [_probed(spec, source, of_source) for source, of_source in zip(sources, outcomes, strict=True)], errors


def _probed(spec: BenchmarkSpec, source: SourceVideo, outcomes: Mapping[_Alteration, Outcome]) -> ProbedVideo:
    suite, video = source.scores.suite, source.video
    curves: dict[str, dict[str, list[float | None]]] = {name: {} for name in _scores(spec, outcomes[UNALTERED, 0])}
    overalls = {}
    for (alteration, _), outcome in outcomes.items():
        if alteration in SUBMISSIONS:
            (overall,) = source.scores.rule.of_one(_scores(spec, outcome)).value
            overalls[alteration] = None if outcome.bad_weights else _rounded(overall)
            continue
        for name, by_alteration in curves.items():
            found = outcome.measurements.get(name)
            by_alteration.setdefault(alteration, []).append(_rounded(found.score if found else None))
    return ProbedVideo(
        suite=suite.name,
        model=source.model,
        sample_id=video.id.sample_id,
        seed=video.id.seed,
        video_sha256=video.sha256,
        scores=curves,
        overalls={UNALTERED: _rounded(source.overall), **overalls} if overalls else {},
        overall_digest=overall_digest(spec, suite, video.id.sample_id) if overalls else None,
    )


def _scores(spec: BenchmarkSpec, outcome: Outcome) -> dict[str, float | None]:
    """Each metric's score, or None if it failed. A metric that found that it does not apply is left out."""
    return {
        name: found.score
        for name, found in outcome.measurements.items()
        if not (found.verdict and found.verdict == spec.column(name).void_verdict)
    }


def _rounded(score: float | None) -> float | None:
    return None if score is None or np.isnan(score) else round(float(score), _DIGITS)
