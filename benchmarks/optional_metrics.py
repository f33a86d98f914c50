"""Optional metrics that need no reference, each beside a plain loop over its usual library, in seconds of one core."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import plain_loops
from benchmarks.inputs import rendered_clip
from benchmarks.measuring import Options, apart, show
from worldatlas.metrics.registry import builtin
from worldatlas.metrics.runner.job import run_job
from worldatlas.metrics.runner.processes import prepare_worker
from worldatlas.metrics.standalone.scorer import Scorer

# The epipolar metrics and feature_match_coverage share all their work, as do the two that read the optical flow.
METRICS = (
    "temporal_flickering",
    "segment_continuity",
    "epipolar_inlier_rate",
    "photometric_consistency",
    "subject_consistency",
)
DISTANCES = ("frechet_distance", "kernel_distance")


def run(folder: Path, options: Options) -> None:
    sizes = [(160, 96)] if options.quick else [(256, 256), (1920, 1080)]
    clips = {size: rendered_clip(folder, number, 24, *size).video for number, size in enumerate(sizes)}
    apart(_compare, clips, [10] if options.quick else [100, 3372])


def _compare(clips: dict[tuple[int, int], Path], set_sizes: list[int]) -> None:
    prepare_worker()
    for metric in METRICS:
        scorer, plain = Scorer([metric]), getattr(plain_loops, metric)
        jobs = [replace(scorer.job(video), only=[metric]) for video in clips.values()]
        run_job(jobs[0])  # imports and loads
        plain(jobs[0].video)
        for (width, height), job in zip(clips, jobs, strict=True):
            _show(f"{metric}, {width}x{height}", _seconds(run_job, job), _seconds(plain, job.video))
    for metric in DISTANCES:
        for count in set_sizes:
            (x, y), cases = np.random.default_rng(0).normal(size=(2, count, 1024)), np.arange(count)
            ours = _seconds(builtin()[metric]().distance, x, cases, y, cases)
            _show(f"{metric}, {count} embeddings a side", ours, _seconds(getattr(plain_loops, metric), x, y))


def _seconds(work: Callable, *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def _show(label: str, ours: float, plain: float) -> None:
    show(label, f"{plain / ours:.2f}x the loop's speed ({ours:.3f} s and {plain:.3f} s)")
