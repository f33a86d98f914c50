"""Running work on this machine, or on Dask workers, which must see the videos and weights at the same paths."""

import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing, nullcontext, suppress
from functools import cache, partial
from importlib.metadata import PackageNotFoundError, version
from multiprocessing import current_process
from typing import Any

import cv2
from tqdm import tqdm

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.features.base import NetworkFeature
from worldatlas.metrics.runner.gpu import Batcher, own_batcher
from worldatlas.metrics.runner.job import Job, run_batch, run_locally
from worldatlas.metrics.runner.processes import MOST_TORCH_THREADS, Worker, ask_parent, report_progress, running_workers
from worldatlas.metrics.runner.scheduling import Batch, Task, as_finished, batches_by_case, outcomes
from worldatlas.metrics.runner.settings import Settings
from worldatlas.metrics.scoring import Outcome

_MOST_SUBMITTED = 4096  # tasks at once, which bounds the scheduler's memory
_starting = threading.Lock()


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


def in_processes(
    work: Callable[[Task], Any], tasks: Iterable[Task], count: int, timeout: float
) -> Generator[tuple[Task, Any]]:
    """Gives each task with its result or its error, as they finish. Tasks are drawn only as workers come free."""
    queues = [iter(tasks)] * count
    with running_workers(count) as workers:
        yield from as_finished(workers, queues, lambda worker, task: worker.submit(partial(work, task), timeout))


def score_jobs(
    jobs: Sequence[Job], cores: int, timeout: float, gpus: Sequence[str], use_idle_cores: bool = False
) -> Generator[tuple[Job, Outcome]]:
    count = max(1, min(cores, len(jobs)))
    torch_threads = min(cores // count, MOST_TORCH_THREADS) if use_idle_cores else 1
    gpu_batcher = closing(own_batcher(gpus)) if gpus else nullcontext()
    with gpu_batcher as batcher, running_workers(count, torch_threads) as workers:
        yield from _score_in(workers, jobs, timeout, batcher)


def _score_in(
    workers: Sequence[Worker], jobs: Sequence[Job], timeout: float, batcher: Batcher | None
) -> Iterator[tuple[Job, Outcome]]:
    """With a batcher, the workers send their forward passes to it."""

    def submit(worker: Worker, batch: Batch) -> Future:
        """A batch may take `timeout` for each of its videos, but not that long without progress."""
        work = partial(run_batch, batch, ask_parent if batcher else run_locally, report_progress)
        return worker.submit(work, timeout * len(batch), stall_timeout=timeout, answer=batcher)

    return outcomes(workers, batches_by_case(jobs, len(workers)), submit)


def score_on_cluster(jobs: Sequence[Job], settings: Settings) -> Generator[tuple[Job, Outcome]]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask: install worldatlas with its `cluster` extra") from None
    try:
        client = Client(settings.scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"--scheduler {settings.scheduler}: {error}") from None
    with client:
        # Dask picks the thread for each task, so only a batch keeps a case's videos together.
        cases = batches_by_case(jobs, max(1, sum(client.nthreads().values())), batch_all=True)
        slots = range(min(len(jobs), _MOST_SUBMITTED))
        yield from outcomes(slots, cases, lambda _, batch: client.submit(_work, batch, settings, pure=False))


def _work(batch: Batch, settings: Settings) -> list[Outcome]:
    """Each of a Dask worker's threads scores in a process of its own, as a thread that hangs could not be stopped."""
    current_process().daemon = False  # Dask's processes are daemons, which may have no children
    with _starting:
        batcher = _shared_batcher(settings) if any(job.setup.networks for job in batch) else None
    results = _score_in([_worker_of(threading.current_thread())], batch, settings.timeout, batcher)
    by_job = {id(job): outcome for job, outcome in results}
    return [by_job[id(job)] for job in batch]


@cache
def _worker_of(_thread: threading.Thread) -> Worker:
    return Worker()


@cache
def _shared_batcher(settings: Settings) -> Batcher | None:
    return own_batcher(gpus) if (gpus := settings.gpus()) else None
