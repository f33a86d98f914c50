"""Starting and stopping worker processes.

This file imports little, so that a worker can start, and have its settings, before the libraries load.
"""

import atexit
import ctypes
import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing import get_context, parent_process, resource_tracker

from pebble import ProcessPool
from threadpoolctl import threadpool_limits

from worldatlas.metrics.collector import collector_paused
from worldatlas.metrics.runner.settings import Settings, may_have_gpus

MOST_TORCH_THREADS = 8
_IMPORT_SECONDS = 1800
_FILES_PER_WORKER, _OTHER_FILES = 10, 256

_started_early: dict[int, ProcessPool] = {}
"""By its number of threads."""


def process_pool(workers: int, torch_threads: int) -> ProcessPool:
    """Its first task starts the processes."""
    if os.name == "posix":
        with interrupts_held():  # started along with a worker, the tracker would let Ctrl-C through to it
            resource_tracker.ensure_running()
    return ProcessPool(workers, 0, start_worker, [torch_threads], get_context("spawn"))


def one_process_pool(torch_threads: int) -> ProcessPool:
    """The pool that was started early, if there is one."""
    return _started_early.pop(torch_threads, None) or process_pool(1, torch_threads)


@contextmanager
def early_worker(settings: Settings) -> Iterator[None]:
    """Where there is a core to spare, a worker imports torch while the block gets its one video ready."""
    torch_threads = min(settings.worker_count(), MOST_TORCH_THREADS)
    runs_the_networks = settings.device == "cpu" or not may_have_gpus()
    try:
        if torch_threads > 1 and runs_the_networks:
            pool = _started_early[torch_threads] = one_process_pool(torch_threads)
            with interrupts_held(), suppress(RuntimeError):  # a broken pool is replaced when it is used
                pool.schedule(load_module, ["torch"], timeout=_IMPORT_SECONDS)
        yield
    finally:
        if unused := _started_early.pop(torch_threads, None):
            stop([unused])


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


def start_worker(torch_threads: int) -> None:
    _end_with_parent()
    os.environ.update(OPENBLAS_NUM_THREADS="1", OPENBLAS_THREAD_TIMEOUT="4")  # or its idle threads spin on busy cores
    os.environ["POLARS_MAX_THREADS"] = "1"
    with collector_paused():
        from worldatlas.metrics.runner.job import prepare_worker

        gc.freeze()  # all that was imported stays
    atexit.register(gc.freeze)  # and the rest need not be searched for cycles at the end
    prepare_worker()
    if torch_threads > 1:  # torch reads these when it is imported; a thread that spins would slow a busy machine
        threads = str(torch_threads)
        os.environ.update(OMP_NUM_THREADS=threads, MKL_NUM_THREADS=threads, OMP_WAIT_POLICY="PASSIVE")
        threadpool_limits(torch_threads, "blas")  # the VGGs' convolutions multiply in NumPy


def load_module(name: str) -> None:
    with collector_paused():
        import_module(name)


def _end_with_parent() -> None:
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
