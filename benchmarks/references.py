"""The metrics against a reference, for 8 models, beside a plain loop over the usual library. Start-up is left out."""

import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import cv2
import psutil

from benchmarks import plain_loops
from benchmarks.inputs import Clip, labelled, looped_clip, rendered_clip
from benchmarks.measuring import Options, apart, peak_bytes, show, target
from worldatlas.metrics.evidence.hashes import sha256
from worldatlas.metrics.media.encoding import encode_h264
from worldatlas.metrics.media.video import open_video
from worldatlas.metrics.runner.execute import score_jobs
from worldatlas.metrics.runner.job import Job
from worldatlas.metrics.runner.settings import Settings
from worldatlas.metrics.standalone.scorer import Scorer

MODELS = 8
IOU = "spatiotemporal_iou"  # the three IoUs share their masks, so one costs as much as all
_ENOUGH_SECONDS = 2.5


class Workload(NamedTuple):
    size: tuple[int, int]
    frames: int
    cases: int
    metrics: tuple[str, ...]
    sampled: int = 12


WORKLOADS = (
    Workload((256, 256), 16, 16, ("psnr", "ssim", IOU)),
    Workload((448, 256), 960, 2, ("psnr", "ssim", IOU)),
    Workload((1920, 1080), 24, 2, ("psnr", "ssim", IOU)),
    Workload((256, 256), 16, 2, ("lpips",)),
    Workload((1280, 704), 16, 2, ("lpips",), sampled=2),
)
QUICK = (Workload((64, 48), 4, 2, ("psnr", "ssim", IOU, "lpips"), sampled=2),)


class Episode(NamedTuple):
    reference: Clip
    videos: list[Path]
    """One for each model."""


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    raw: float
    """Of the first video, to show that both sides measure the same."""
    largest_bytes: int

    def __str__(self) -> str:
        cost = f"{self.seconds:.2f} s, {self.cpu_seconds:.2f} s of CPU, {self.largest_bytes / 1e9:.2f} GB"
        return f"{cost}; it gives {self.raw:.4f}"


def run(folder: Path, options: Options) -> None:
    workers = Settings().worker_count()
    warm_up = _episodes(folder / "warm-up", Workload((64, 48), 4, workers, ()))
    for number, workload in enumerate(QUICK if options.quick else WORKLOADS):
        (width, height), episodes = workload.size, _episodes(folder / str(number), workload)
        print(f"{MODELS} models on {workload.cases} cases of {width}x{height}, {workload.frames} frames")
        for metric in workload.metrics:
            _compare(metric, workload.sampled, warm_up, episodes)


def _compare(metric: str, sampled: int, warm_up: list[Episode], episodes: list[Episode]) -> None:
    scorer = Scorer([metric], {} if metric == IOU else {metric: {"frames": sampled}})
    jobs = [_job(scorer, episode.videos[0], episode.reference) for episode in warm_up]
    jobs += [_job(scorer, video, episode.reference) for episode in episodes for video in episode.videos]
    ours = {"with the guards": _scored(jobs, metric, len(warm_up))}
    if metric != "lpips":  # beside LPIPS, the guards cost nothing
        ours["alone"] = _scored([replace(job, only=[metric]) for job in jobs], metric, len(warm_up))
    plain = apart(_looped, metric, warm_up[0], episodes, sampled)
    name = "the IoUs" if metric == IOU else f"{metric} on {sampled} frames"
    show(f"{name}, the plain loop", str(plain))
    for kind, own in ours.items():
        show(f"  ours, {kind}", str(own))
        target("    speed", plain.seconds / own.seconds, at_least=2)


def _episodes(folder: Path, workload: Workload) -> list[Episode]:
    """A prediction is its reference, blurred and too slow. Cases and models are copies, as encoding is slow."""
    folder.mkdir()
    cycle = min(workload.frames, 48)
    truth = rendered_clip(folder, 0, cycle, *workload.size, fps=16)
    pictures = [cv2.GaussianBlur(pixels(), (3, 3), 0.6) for pixels in open_video(truth.video).decode()]
    prediction = Clip(folder / "prediction.mp4", None)
    prediction.video.write_bytes(encode_h264([pictures[round(0.9 * index)] for index in range(cycle)], 16, 20))
    if cycle < workload.frames:
        truth, prediction = (
            looped_clip(clip, clip.video.with_suffix(".long.mp4"), workload.size, 16, cycle, workload.frames // cycle)
            for clip in (truth, prediction)
        )

    def copy(clip: Clip, name: str) -> Path:
        (folder / f"{name}.mp4").write_bytes(labelled(clip.video.read_bytes(), name))
        return folder / f"{name}.mp4"

    return [
        Episode(
            Clip(copy(truth, f"case{case}"), truth.image),
            [copy(prediction, f"case{case}-model{model}") for model in range(MODELS)],
        )
        for case in range(workload.cases)
    ]


def _job(scorer: Scorer, video: Path, reference: Clip) -> Job:
    """As in `evaluate`, with the guards and the check of the video's hash."""
    return replace(
        scorer.job(video, reference_video=reference.video, input_image=reference.image), sha256=sha256(video)
    )


def _scored(jobs: Sequence[Job], metric: str, workers: int) -> Run:
    """Each worker's first job is a tiny clip, which loads everything. The clock starts as the first of those ends."""

    def cpu_seconds() -> float:
        return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())

    with closing(score_jobs(jobs, workers, Settings.timeout, gpus=[])) as results:
        next(results)
        start, cpu_start = time.perf_counter(), cpu_seconds()
        raws = {job.video: outcome.measurements[metric].raw for job, outcome in islice(results, len(jobs) - 1)}
        seconds, cpu = time.perf_counter() - start, cpu_seconds() - cpu_start
        largest = max(map(peak_bytes, psutil.Process().children()))
    if None in raws.values():
        raise RuntimeError(f"{metric} failed on a video")
    return Run(seconds, cpu, raws[jobs[workers].video], largest)


def _looped(metric: str, warm_up: Episode, episodes: Sequence[Episode], sampled: int) -> Run:
    """The loop shares nothing between videos, so a slow one is stopped early, and its time scaled to them all."""
    measure = getattr(plain_loops, metric)
    measure(warm_up.videos[0], warm_up.reference.video, 2)
    pairs = [(episode.videos[model], episode.reference.video) for model in range(MODELS) for episode in episodes]
    start, cpu_start, raws = time.perf_counter(), time.process_time(), []
    for pair in pairs:
        raws.append(measure(*pair, sampled))
        if time.perf_counter() - start > _ENOUGH_SECONDS:
            break
    scale = len(pairs) / len(raws)
    seconds, cpu = time.perf_counter() - start, time.process_time() - cpu_start
    return Run(scale * seconds, scale * cpu, raws[0], peak_bytes(psutil.Process()))
