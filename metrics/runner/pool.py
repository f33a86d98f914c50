"""A worker process for each core. One that hangs or crashes is replaced, and costs only its video."""

import ctypes
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, closing
from functools import partial
from itertools import islice
from multiprocessing import get_context, parent_process
from typing import Any, TypeVar

from pebble import ProcessExpired, ProcessPool

from worldatlas.metrics.errors import VideoError
from worldatlas.metrics.runner.gpu import GpuServer, run_remotely
from worldatlas.metrics.runner.job import Job, prepare_worker, run_job, run_locally
from worldatlas.metrics.scoring import Outcome

Task = TypeVar("Task")


def in_processes(
    work: Callable[[Task], Any], tasks: Iterable[Task], workers: int, timeout: float
) -> Generator[tuple[Task, Any]]:
    """Each task with its result or its error, as they finish. Tasks are drawn only as workers come free."""
    pool = ProcessPool(workers, initializer=_start_worker, context=get_context("spawn"))
    waiting = iter(tasks)
    running: dict[Future, Task] = {}
    try:
        while True:
            for task in islice(waiting, workers + 1 - len(running)):
                running[pool.schedule(work, [task], timeout=timeout)] = task
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), _result(future, timeout)
    finally:
        pool.stop()
        pool.join()


def score_jobs(
    jobs: Sequence[Job], workers: int, timeout: float, gpus: Sequence[str]
) -> Generator[tuple[Job, Outcome]]:
    with ExitStack() as stack:
        run_network = partial(run_remotely, stack.enter_context(GpuServer(gpus)).address) if gpus else run_locally
        results = in_processes(
            partial(run_job, run_network=run_network), jobs, max(1, min(workers, len(jobs))), timeout
        )
        for job, result in stack.enter_context(closing(results)):
            yield job, job.failure(result) if isinstance(result, Exception) else result


def _result(future: Future, timeout: float) -> Any:
    error = future.exception()
    if isinstance(error, TimeoutError):
        return VideoError("timeout", f"no result after {timeout:g} s")
    if isinstance(error, ProcessExpired):
        return VideoError("crash", f"the worker died with exit code {error.exitcode}")
    return error or future.result()


def _start_worker() -> None:
    prepare_worker()
    # Pebble's handler runs in Python, which a decoder stuck in C never returns to.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform == "linux":  # works even where stuck code keeps the thread below from running
        set_parent_death_signal = 1
        ctypes.CDLL(None).prctl(set_parent_death_signal, ctypes.c_ulong(signal.SIGKILL))
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
