"""Scoring a benchmark's own videos again under graded faults, and under changes that should not matter."""

import hashlib
from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from worldatlas.metrics.case import Case
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.evidence.rows import VideoId
from worldatlas.metrics.files import write_atomically
from worldatlas.metrics.media.encoding import encode_h264
from worldatlas.metrics.media.video import open_video
from worldatlas.metrics.registry import GUARDS
from worldatlas.metrics.runner.execute import execute
from worldatlas.metrics.runner.job import JobSetup
from worldatlas.metrics.runner.settings import Settings
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.validity.faults import PIXEL_FAULTS, half_size
from worldatlas.site_builder.validity.responses import CHANGES, FAULTS, PROBE_FILE, STRENGTHS, Probe, ProbedVideo


class Altered:
    """A video with one fault or change, applied as it is decoded."""

    def __init__(self, name: str, strength: float, path: Path) -> None:
        self.name, self.strength, self.video = name, strength, open_video(path)
        self.fps = self.video.fps / 2 if name == "frame_rate" and self.video.fps else self.video.fps
        self.count = (self.video.count + 1) // 2 if name == "frame_rate" else self.video.count

    def decode(self) -> Iterator[Callable[[], np.ndarray]]:
        if self.name == "frame_rate":
            yield from islice(self.video.decode(), 0, None, 2)
        elif self.name == "re_encoding":
            with TemporaryDirectory() as folder:
                copy = Path(folder, "copy.mp4")
                copy.write_bytes(encode_h264((pixels() for pixels in self.video.decode()), self.fps or 24, 20))
                yield from open_video(copy).decode()
        elif self.name == "freeze":
            last, held = round((1 - self.strength) * (self.count - 1)), None
            for index, pixels in enumerate(self.video.decode()):
                held = partial(np.asarray, pixels()) if index == last else held
                yield held or pixels
        else:
            for index, pixels in enumerate(self.video.decode()):
                yield partial(self._alter, pixels, min(1.0, index / (self.count - 1)))

    def _alter(self, pixels: Callable[[], np.ndarray], progress: float) -> np.ndarray:
        fault = half_size if self.name == "resolution" else PIXEL_FAULTS[self.name]
        return fault(pixels(), progress, self.strength)


def probe(
    benchmark: Benchmark, count: int, models: Collection[str], only: Collection[str] | None, settings: Settings
) -> Probe:
    evidence = benchmark.evidence
    asked = [metric for metric in benchmark.metrics if metric.id not in GUARDS and (only is None or metric.id in only)]
    metrics = [metric for metric in asked if evidence.weight_files.fetch(metric)]
    setup = JobSetup.pack(benchmark.root, evidence.plugins, metrics, evidence.weight_files)
    variants = [
        ("none", 0.0),
        *((name, strength) for name in FAULTS for strength in STRENGTHS),
        *((name, 1.0) for name in CHANGES),
    ]
    videos, jobs = [], {}
    for case, model, video_id in _sample(benchmark, count, models):
        digest = evidence.video_hashes(case.suite, model)[video_id]
        video = ProbedVideo(suite=case.suite, model=model, sample_id=case.sample_id, video_sha256=digest, scores={})
        videos.append(video)
        path = evidence.videos[case.suite, model][video_id]
        for name, strength in variants:
            label = f"{len(videos)} {name} {strength}"
            opener = open_video if name == "none" else partial(Altered, name, strength)
            jobs[label] = setup.job(path, case, label=label, opener=opener), video, name
    outcomes = {job.label: outcome for job, outcome in execute([job for job, _, _ in jobs.values()], settings)}
    for label, (job, video, name) in jobs.items():
        for metric_id in job.metric_ids:
            measurement = outcomes[label].measurements.get(metric_id)
            score = None if measurement is None or measurement.score is None else round(measurement.score, 5)
            video.scores.setdefault(metric_id, {}).setdefault(name, []).append(score)
    result = Probe(
        signatures={metric.id: str(evidence.weight_files.signature(metric)) for metric in metrics}, videos=videos
    )
    write_atomically(benchmark.workspace / PROBE_FILE, result.model_dump_json().encode() + b"\n")
    return result


class _Sound(NamedTuple):
    case: Case
    model: str
    video_id: VideoId


def _sample(benchmark: Benchmark, count: int, models: Collection[str]) -> list[_Sound]:
    """Videos that pass their guards, in an order drawn by hash, over as many cases and models as can be."""
    evidence, sound = benchmark.evidence, []
    guards = [metric for metric in benchmark.metrics if metric.id in GUARDS]
    for suite, model in evidence.videos:
        if models and model not in models:
            continue
        records, passing = evidence.records(suite, model), set(evidence.video_hashes(suite, model))
        for guard in guards:
            rows = evidence.current(suite, model, guard, records)
            passing -= {
                video
                for video in evidence.expected(suite, guard, records)
                if video not in rows or not rows[video].score
            }
        sound += [_Sound(evidence.cases[suite][video.sample_id], model, video) for video in passing]
    if not sound:
        raise InputError(f"{benchmark.root}: no video here both moves and starts from its input, so none can be probed")
    sound.sort(key=lambda video: hashlib.sha256(f"{video.model}/{video.video_id}".encode()).digest())
    chosen: list[_Sound] = []

    def likeness(video: _Sound) -> int:
        return sum(2 * (video.case is other.case) + (video.model == other.model) for other in chosen)

    while sound and len(chosen) < count:
        chosen.append(min(sound, key=likeness))
        sound.remove(chosen[-1])
    return chosen
