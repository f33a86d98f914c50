"""Starting and stopping worker processes. This file imports little, so that one can start before the libraries load."""

import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from multiprocessing import get_context, resource_tracker

from pebble import ProcessPool

from worldatlas.metrics.runner.settings import Settings, may_have_gpus
from worldatlas.metrics.runner.worker import load_module, start_worker

MOST_TORCH_THREADS = 8
_IMPORT_SECONDS = 1800
_FILES_PER_WORKER, _OTHER_FILES = 10, 256

_started_early: dict[int, list[ProcessPool]] = {}
"""By their number of threads."""


def one_process_pool(torch_threads: int) -> ProcessPool:
    """Its first task starts the process, unless that was started early."""
    if os.name == "posix":
        with interrupts_held():  # started along with a worker, the tracker would let Ctrl-C through to it
            resource_tracker.ensure_running()
    early = _started_early.get(torch_threads)
    return early.pop() if early else ProcessPool(1, 0, start_worker, [torch_threads], get_context("spawn"))


@contextmanager
def started_early(count: int, torch_threads: int, module: str) -> Iterator[None]:
    """Workers that import a module on idle cores, while the block gets their work ready."""
    pools = [one_process_pool(torch_threads) for _ in range(count)]
    _started_early[torch_threads] = pools
    try:
        for pool in pools:
            with interrupts_held(), suppress(RuntimeError):  # a broken pool is replaced when it is used
                pool.schedule(load_module, [module], timeout=_IMPORT_SECONDS)
        yield
    finally:
        stop(_started_early.pop(torch_threads, []))


def early_worker(settings: Settings) -> AbstractContextManager[None]:
    """For one video that needs networks, where there is a core to spare."""
    torch_threads = min(settings.worker_count(), MOST_TORCH_THREADS)
    runs_the_networks = settings.device == "cpu" or not may_have_gpus()
    return started_early(int(torch_threads > 1 and runs_the_networks), torch_threads, "torch")


def allow_open_files(workers: int) -> None:
    """Each worker's pipes take several. The usual limit of 1,024, or 256 on macOS, is too low for many cores."""
    if sys.platform != "win32":
        import resource

        limit, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
        needed = min(_FILES_PER_WORKER * workers + _OTHER_FILES, ceiling)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(limit, needed), ceiling))


def stop(pools: Sequence[ProcessPool]) -> None:
    with interrupts_held():
        for pool in pools:
            pool.stop()
        for pool in pools:
            pool.join()


@contextmanager
def interrupts_held() -> Iterator[None]:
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
