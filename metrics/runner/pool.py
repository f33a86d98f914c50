"""Work on this machine's workers."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing, nullcontext
from functools import partial
from typing import Any

from worldatlas.metrics.runner.gpu import Batcher, own_batcher
from worldatlas.metrics.runner.job import Job, run_batch, run_locally
from worldatlas.metrics.runner.processes import MOST_TORCH_THREADS, Worker, ask_parent, report_progress, running_workers
from worldatlas.metrics.runner.scheduling import Batch, Task, as_finished, batches_by_case, outcomes
from worldatlas.metrics.scoring import Outcome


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
        yield from score_in(workers, jobs, timeout, batcher)


def score_in(
    workers: Sequence[Worker], jobs: Sequence[Job], timeout: float, batcher: Batcher | None
) -> Iterator[tuple[Job, Outcome]]:
    """With a batcher, the workers send their forward passes to it."""

    def submit(worker: Worker, batch: Batch) -> Future:
        """A batch may take `timeout` for each of its videos, but not that long without progress."""
        work = partial(run_batch, batch, ask_parent if batcher else run_locally, report_progress)
        return worker.submit(work, timeout * len(batch), stall_timeout=timeout, answer=batcher)

    return outcomes(workers, batches_by_case(jobs, len(workers)), submit)
