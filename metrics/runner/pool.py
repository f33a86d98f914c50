"""A worker process for each core. One that hangs or crashes is replaced, and costs only its video."""

import faulthandler
import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import nullcontext, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, Generic

from pebble import ProcessExpired

from worldatlas.metrics.errors import InputError, VideoError
from worldatlas.metrics.runner.gpu import gpu_server
from worldatlas.metrics.runner.job import Job, RunNetwork, run_batch, run_locally
from worldatlas.metrics.runner.processes import (
    MOST_TORCH_THREADS,
    allow_open_files,
    interrupts_held,
    one_process_pool,
    stop,
)
from worldatlas.metrics.runner.scheduling import Batch, Task, batches_by_case, outcomes, worker_queues
from worldatlas.metrics.scoring import Outcome

_MOST_FAILED_STARTS = 3
_A_YEAR = 365 * 86400  # a timer refuses an endless --timeout


def in_processes(
    work: Callable[[Task], Any], tasks: Iterable[Task], workers: int, timeout: float
) -> Generator[tuple[Task, Any]]:
    """Gives each task with its result or its error, as they finish. Tasks are drawn only as workers come free."""
    return from_queues(work, [iter(tasks)] * workers, lambda _: timeout)


def from_queues(
    work: Callable[[Task], Any],
    queues: Sequence[Iterator[Task]],
    timeout: Callable[[Task], float],
    torch_threads: int = 1,
) -> Generator[tuple[Task, Any]]:
    """Like `in_processes`, but each queue has a worker of its own."""
    allow_open_files(len(queues))
    workers = [_Worker(work, queue, timeout, torch_threads) for queue in queues]
    try:
        for worker in workers:
            worker.start_next()
        while busy := [worker for worker in workers if worker.future]:
            wait([worker.future for worker in busy if worker.future], timeout=1, return_when=FIRST_COMPLETED)
            # Every free worker gets its next task before the caller takes its time over a result.
            yield from [finished for worker in busy if (finished := worker.collect())]
    finally:
        stop([worker.pool for worker in workers])


class _Worker(Generic[Task]):
    """A pool of one process, as a larger pool does not let us say which process takes a task."""

    def __init__(
        self, work: Callable[[Task], Any], queue: Iterator[Task], timeout: Callable[[Task], float], torch_threads: int
    ) -> None:
        self._work, self._queue, self._timeout = work, queue, timeout
        self._new_pool = partial(one_process_pool, torch_threads)
        self._failed_starts = 0
        self.pool = self._new_pool()
        self.future: Future | None = None

    def start_next(self) -> None:
        self.future = None
        for task in islice(self._queue, 1):
            self._start(task)

    def collect(self) -> tuple[Task, Any] | None:
        """Gives its task and the result, if that is done, and starts the next task."""
        future, task = self.future, self._task
        if future and future.done() and not isinstance(future.exception(), BrokenProcessPool):
            self._failed_starts = 0
            self.start_next()
            return task, _result(future, self._timeout(task))
        if not self.pool.active:  # the process died before it had its task, which is no fault of the task's
            self._failed_starts += 1
            if self._failed_starts == _MOST_FAILED_STARTS:
                raise InputError("the worker processes die as they start; if memory is short, try fewer with --workers")
            stop([self.pool])
            self.pool = self._new_pool()
            self._start(task)
        return None

    def _start(self, task: Task) -> None:
        """The first task starts the process. In a broken pool, a task never finishes."""
        self._task, self.future = task, Future()
        with interrupts_held(), suppress(RuntimeError):
            self.future = self.pool.schedule(self._work, [task], timeout=self._timeout(task))


def score_jobs(
    jobs: Sequence[Job], workers: int, timeout: float, gpus: Sequence[str], use_idle_cores: bool = False
) -> Generator[tuple[Job, Outcome]]:
    busy_workers = max(1, min(workers, len(jobs)))
    torch_threads = min(workers // busy_workers, MOST_TORCH_THREADS) if use_idle_cores else 1
    with gpu_server(gpus) if gpus else nullcontext(run_locally) as run_network:
        work = partial(_run_watched, run_network=run_network, timeout=timeout)

        def run(cases: Sequence[Sequence[Batch]]) -> Generator[tuple[Batch, Any]]:
            queues = worker_queues(cases, busy_workers)
            return from_queues(work, queues, lambda batch: timeout * len(batch), torch_threads)

        yield from outcomes(run, batches_by_case(jobs, busy_workers))


def _run_watched(batch: Batch, run_network: RunNetwork, timeout: float) -> list[Outcome]:
    """Several videos may take `timeout` each, but their worker ends once that long passes without progress."""
    if len(batch) == 1:
        return run_batch(batch, run_network)
    with Path(os.devnull).open("w") as unread:
        # This timer runs in C, so it fires even where the code that hangs holds the interpreter's lock.
        restart_timer = partial(faulthandler.dump_traceback_later, min(timeout, _A_YEAR), exit=True, file=unread)
        try:
            return run_batch(batch, run_network, on_progress=restart_timer)
        finally:
            faulthandler.cancel_dump_traceback_later()


def _result(future: Future, timeout: float) -> Any:
    error = future.exception()
    if isinstance(error, TimeoutError):
        return VideoError("timeout", f"no result after {timeout:g} s")
    if isinstance(error, ProcessExpired):
        return VideoError("crash", f"the worker died with exit code {error.exitcode}")
    return error or future.result()
