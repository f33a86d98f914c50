"""Running jobs on this machine, or on Dask workers, which must see the videos and weights at the same paths."""

import os
import sys
import threading
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from itertools import chain, islice
from time import monotonic
from typing import Any

import cv2
from tqdm import tqdm

from worldatlas.metrics.errors import InputError, VideoError
from worldatlas.metrics.features.base import NetworkFeature
from worldatlas.metrics.runner.gpu import own_batcher
from worldatlas.metrics.runner.job import Job, RunNetwork, prepare_worker, run_batch, run_locally
from worldatlas.metrics.runner.pool import score_jobs
from worldatlas.metrics.runner.scheduling import Batch, batches_by_case, outcomes
from worldatlas.metrics.runner.settings import Settings
from worldatlas.metrics.scoring import Outcome

_SUBMITTED = 4096
_starting = threading.Lock()
_first_use = threading.Lock()
_used_metrics: set[tuple[bytes, str]] = set()


def execute(jobs: Sequence[Job], settings: Settings, use_idle_cores: bool = False) -> Generator[tuple[Job, Outcome]]:
    """With `use_idle_cores`, forward passes take the cores that no video has.

    Evidence must not use that, as it is the same to the byte on any machine, and threads change a sum's last digits.
    """
    if not jobs:
        return
    if settings.scheduler:
        results = score_on_cluster(jobs, settings)
    else:
        results = score_jobs(jobs, settings.worker_count(), settings.timeout, _gpus(jobs, settings), use_idle_cores)
    with closing(results):
        yield from tqdm(
            results,
            "Scoring",
            len(jobs),
            unit="video",
            smoothing=0.05,
            mininterval=1 if sys.stderr.isatty() else 20,
            disable=len(jobs) < 2,
        )


def _gpus(jobs: Sequence[Job], settings: Settings) -> list[str]:
    """Looking for GPUs imports torch, so do that only for work that can use one."""
    return settings.gpus() if settings.device != "auto" or (jobs and jobs[0].setup.networks) else []


def environment(jobs: Sequence[Job], settings: Settings) -> dict[str, Any]:
    """What evidence records about a run."""
    device = "dask"
    if not settings.scheduler:
        device = "cuda" if _gpus(jobs, settings) else "cpu"
    versions = {"opencv": cv2.__version__}  # four packages provide it
    for package in ("worldatlas", "av", "numpy", "pillow", "torch"):
        with suppress(PackageNotFoundError):  # installed under another name, or run from its source
            versions[package] = version(package)
    batch = NetworkFeature.batch if device == "cpu" else "across videos"
    return {"device": device, "batch": batch, "versions": versions}


def score_on_cluster(jobs: Sequence[Job], settings: Settings) -> Generator[tuple[Job, Outcome]]:
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise InputError("--scheduler needs Dask: install worldatlas with its `cluster` extra") from None
    try:
        client = Client(settings.scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"--scheduler {settings.scheduler}: {error}") from None

    def run(cases: Sequence[Sequence[Batch]]) -> Generator[tuple[Batch, Any]]:
        waiting, running = chain.from_iterable(cases), {}
        finished = as_completed(loop=client.loop)

        def submit(count: int) -> None:
            for batch in islice(waiting, count):
                future = client.submit(_work, batch, settings, pure=False)
                running[future.key] = batch
                finished.add(future)

        submit(_SUBMITTED)
        for future in finished:
            batch = running.pop(future.key)
            try:
                result = future.result()
            except KilledWorker:  # the scheduler has already tried it on other workers
                result = VideoError("crash", "every worker that tried it died or ran out of time")
            except Exception as error:
                result = error
            future.release()
            submit(1)
            yield batch, result

    with client:
        # Dask picks the thread for each task, so only a batch keeps a case's videos together.
        threads = max(1, sum(client.nthreads().values()))
        yield from outcomes(run, batches_by_case(jobs, threads, batch_all=True))


def _work(batch: Batch, settings: Settings) -> list[Outcome]:
    with _starting:
        prepare_worker()
        run_network = _worker_networks(settings) if any(job.setup.networks for job in batch) else run_locally
    parts = [batch] if any(job.shares_passes for job in batch) else [(job,) for job in batch]
    return [outcome for part in parts for outcome in _run_once_imported(part, run_network, settings.timeout)]


def _run_once_imported(batch: Batch, run_network: RunNetwork, timeout: float) -> list[Outcome]:
    metrics = [{(job.setup.pickled_metrics, metric_id) for metric_id in job.metric_ids} for job in batch]
    if not all(map(_used_metrics.issuperset, metrics)):
        with _first_use:  # a metric imports its libraries when it first runs, which threads must not do at once
            if not all(map(_used_metrics.issuperset, metrics)):
                found = _run_in_time(batch, run_network, timeout)
                _used_metrics.update(*(own for own, outcome in zip(metrics, found, strict=True) if outcome.facts))
                return found
    return _run_in_time(batch, run_network, timeout)


def _run_in_time(batch: Batch, run_network: RunNetwork, timeout: float) -> list[Outcome]:
    """A batch may take `timeout` for each of its videos, but not that long without progress."""
    progress_times, finished = [monotonic()], threading.Event()

    def watch() -> None:
        while not finished.wait(1):
            if monotonic() > min(progress_times[0] + timeout * len(batch), progress_times[-1] + timeout):
                os._exit(1)  # a thread cannot be stopped, so a hung one takes its worker down, for the nanny to replace

    threading.Thread(target=watch, daemon=True).start()
    try:
        return run_batch(batch, run_network, on_progress=lambda: progress_times.append(monotonic()))
    finally:
        finished.set()


@cache
def _worker_networks(settings: Settings) -> RunNetwork:
    """On a GPU, the worker's threads share batches."""
    return own_batcher(gpus) if (gpus := settings.gpus()) else run_locally
