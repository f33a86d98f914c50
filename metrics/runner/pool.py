"""A worker process for each core. One that hangs or crashes is replaced, and costs only its video."""

import os
import signal
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from itertools import chain, islice
from multiprocessing import get_context, resource_tracker
from typing import Any, TypeVar

from pebble import ProcessExpired, ProcessPool

from worldatlas.metrics.errors import InputError, VideoError
from worldatlas.metrics.runner.gpu import GpuServer, run_remotely
from worldatlas.metrics.runner.job import Job, run_job, run_locally
from worldatlas.metrics.runner.worker import start_worker
from worldatlas.metrics.scoring import Outcome

Task = TypeVar("Task")
_MOST_FAILED_STARTS = 3
_MOST_TORCH_THREADS = 8


def in_processes(
    work: Callable[[Task], Any], tasks: Iterable[Task], workers: int, timeout: float, torch_threads: int = 1
) -> Generator[tuple[Task, Any]]:
    """Each task with its result or its error, as they finish. Tasks are drawn only as workers come free."""
    waiting = iter(tasks)
    failed_starts = 0
    while failed_starts < _MOST_FAILED_STARTS:
        running: dict[Future, Task] = {}
        with _pool(workers, torch_threads) as pool, suppress(BrokenProcessPool):
            while True:
                for task in islice(waiting, workers + 1 - len(running)):
                    running[_schedule(pool, work, task, timeout)] = task
                if not running:
                    return
                for future in _finished(pool, running):
                    failed_starts = 0
                    yield running.pop(future), _result(future, timeout)
        # A worker died before it had a task, which is no task's fault.
        failed_starts += 1
        waiting = chain(running.values(), waiting)
    raise InputError("the worker processes die as they start; if memory is short, try fewer with --workers")


@contextmanager
def _pool(workers: int, torch_threads: int) -> Iterator[ProcessPool]:
    if os.name == "posix":
        with _interrupts_held():  # started along with the workers, the tracker would let Ctrl-C through to them
            resource_tracker.ensure_running()
    pool = ProcessPool(workers, initializer=start_worker, initargs=[torch_threads], context=get_context("spawn"))
    try:
        yield pool
    finally:
        with _interrupts_held():
            pool.stop()
            pool.join()


def _schedule(pool: ProcessPool, work: Callable[[Task], Any], task: Task, timeout: float) -> Future:
    """The first task starts the workers. In a broken pool, a task never finishes."""
    with _interrupts_held():
        try:
            return pool.schedule(work, [task], timeout=timeout)
        except RuntimeError:
            return Future()


def _finished(pool: ProcessPool, running: Iterable[Future]) -> list[Future]:
    done = wait(running, timeout=1, return_when=FIRST_COMPLETED).done
    finished = [future for future in done if not isinstance(future.exception(), BrokenProcessPool)]
    if not finished and not pool.active:
        raise BrokenProcessPool
    return finished


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Ctrl-C waits until the end. Workers that start meanwhile never hear it, not even while they import."""
    if threading.current_thread() is not threading.main_thread() or not hasattr(signal, "pthread_sigmask"):
        yield
        return
    heard = []
    handler = signal.signal(signal.SIGINT, lambda number, _: heard.append(number))
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})  # children and new threads inherit this
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        signal.signal(signal.SIGINT, handler)
        if heard:
            signal.raise_signal(signal.SIGINT)


def score_jobs(
    jobs: Sequence[Job], workers: int, timeout: float, gpus: Sequence[str], use_idle_cores: bool = False
) -> Generator[tuple[Job, Outcome]]:
    with ExitStack() as stack:
        run_network = partial(run_remotely, stack.enter_context(GpuServer(gpus)).address) if gpus else run_locally
        busy_workers = max(1, min(workers, len(jobs)))
        torch_threads = min(workers // busy_workers, _MOST_TORCH_THREADS) if use_idle_cores else 1
        results = in_processes(partial(run_job, run_network=run_network), jobs, busy_workers, timeout, torch_threads)
        for job, result in stack.enter_context(closing(results)):
            yield job, job.failure(result) if isinstance(result, Exception) else result


def _result(future: Future, timeout: float) -> Any:
    error = future.exception()
    if isinstance(error, TimeoutError):
        return VideoError("timeout", f"no result after {timeout:g} s")
    if isinstance(error, ProcessExpired):
        return VideoError("crash", f"the worker died with exit code {error.exitcode}")
    return error or future.result()
