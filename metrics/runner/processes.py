"""Worker processes: how the parent starts, feeds and stops one, and what runs inside it.

This file imports little, so that a worker can start, and have its settings, before the libraries load.
"""

import ctypes
import gc
import math
import os
import pickle
import platform
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from multiprocessing import Pipe, current_process, get_context, parent_process, resource_tracker
from multiprocessing.connection import Connection, wait
from time import monotonic
from typing import Any

from threadpoolctl import threadpool_limits

from worldatlas.metrics.collector import collector_paused
from worldatlas.metrics.errors import InputError, VideoError
from worldatlas.metrics.runner.settings import Settings, may_have_gpus

MOST_TORCH_THREADS = 8
_IMPORT_SECONDS = 1800
_LONGEST_WAIT = 20 * 86400  # a pipe refuses an endless --timeout
_MOST_FAILED_STARTS = 3
_FILES_PER_WORKER, _OTHER_FILES = 10, 256

_started_early: dict[int, "Worker"] = {}
"""By its number of threads."""
_to_parent: Connection
"""Set only in a worker."""


class Worker:
    """A process, and a thread here that hands it one task at a time. A hang or a crash costs only that task."""

    def __init__(self, torch_threads: int = 1) -> None:
        self._torch_threads = torch_threads
        self._thread = ThreadPoolExecutor(1, initializer=_block_interrupts)
        self._process: Any = None
        self._pipe: Connection | None = None
        self._starting = threading.Lock()
        self._is_killed = False

    def submit(
        self, work: Callable[[], Any], timeout: float = math.inf, stall_timeout: float = math.inf, answer: Any = None
    ) -> Future:
        """The future has the work's result or its error, which is a VideoError for a hang or a crash.

        The work must call `report_progress` every `stall_timeout` seconds. Its calls of `ask_parent` go to `answer`.
        """
        return self._thread.submit(lambda: _result(self._run(work, timeout, stall_timeout, answer)))

    def kill(self) -> None:
        with self._starting:
            self._is_killed = True
            if self._process:
                self._process.kill()

    def join(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        if self._process:
            self._process.join()

    def _run(self, work: Callable[[], Any], timeout: float, stall_timeout: float, answer: Any) -> Any:
        """Unless its reply comes, the process is ended, so that a late one cannot pass for the next task's."""
        pipe = self._hand_over(work)
        self._pipe, deadline = None, monotonic() + timeout
        try:
            while wait([pipe], min(deadline - monotonic(), stall_timeout, _LONGEST_WAIT)):
                kind, content = pipe.recv()
                if kind == "reply":
                    self._pipe = pipe
                    return content
                if kind == "request":  # answered in another thread, so that the timeouts hold meanwhile
                    threading.Thread(target=_reply, args=[pipe, partial(answer, *content)], daemon=True).start()
            raise VideoError("timeout", f"no result after {timeout:g} s")
        except (OSError, EOFError):
            wait([self._process.sentinel], 1)  # long enough to exit with a code of its own
        finally:
            if not self._pipe:
                self._process.kill()
                self._process.join()
        raise VideoError("crash", f"the worker died with exit code {self._process.exitcode}")

    def _hand_over(self, work: Callable[[], Any]) -> Connection:
        """A process that dies before it has the work is replaced, as that is no fault of the work's."""
        for _ in range(_MOST_FAILED_STARTS):
            with suppress(OSError, EOFError):
                self._pipe = self._pipe or self._start()
                self._pipe.send(work)
                self._pipe.recv()
                return self._pipe
            self._pipe = None
        raise InputError("the worker processes die as they start; if memory is short, try fewer with --workers")

    def _start(self) -> Connection:
        """The process is a daemon, so that this one can exit without waiting for it."""
        ours, theirs = Pipe()
        with self._starting, theirs:
            if self._is_killed:
                raise CancelledError
            process = get_context("spawn").Process(target=_serve, args=[theirs, self._torch_threads], daemon=True)
            process.start()
            self._process = process
        return ours


@contextmanager
def running_workers(count: int, torch_threads: int = 1) -> Iterator[list[Worker]]:
    """Each starts with its first task, unless it was started early. They end with the block, at once."""
    _allow_open_files(count)
    workers = [_started_early.pop(torch_threads)] if torch_threads in _started_early else []
    workers += [Worker(torch_threads) for _ in range(count - len(workers))]
    try:
        yield workers
    finally:
        for worker in workers:
            worker.kill()
        for worker in workers:
            worker.join()


@contextmanager
def early_worker(settings: Settings) -> Iterator[None]:
    """Where there is a core to spare, a worker imports torch while the block gets its one video ready."""
    torch_threads = min(settings.worker_count(), MOST_TORCH_THREADS)
    runs_the_networks = settings.device == "cpu" or not may_have_gpus()
    with running_workers(1, torch_threads) as (worker,):
        if torch_threads > 1 and runs_the_networks:
            worker.submit(partial(load_module, "torch"), _IMPORT_SECONDS)
            _started_early[torch_threads] = worker
        try:
            yield
        finally:
            _started_early.clear()


def _allow_open_files(workers: int) -> None:
    """Each worker's pipes take several. The usual limit of 1,024, or 256 on macOS, is too low for many cores."""
    if sys.platform != "win32":
        import resource

        limit, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
        needed = min(_FILES_PER_WORKER * workers + _OTHER_FILES, ceiling)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(limit, needed), ceiling))


def _block_interrupts() -> None:
    """A process that this thread starts never hears Ctrl-C, not even while it imports."""
    if os.name == "posix":
        resource_tracker.ensure_running()  # started along with a worker, the tracker would lift the block
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})


def _reply(pipe: Connection, work: Callable[[], Any]) -> None:
    with suppress(OSError):  # the other end is gone
        try:
            pipe.send(("reply", work()))
        except Exception as error:
            error.add_note(traceback.format_exc())  # a traceback cannot be pickled
            try:
                copy = pickle.loads(pickle.dumps(error))
            except Exception:  # it holds a lock, say, or its class needs arguments that it did not keep
                copy = RuntimeError(f"{type(error).__name__}: {error}")
            pipe.send(("reply", copy))


def _result(reply: Any) -> Any:
    if isinstance(reply, Exception):
        raise reply
    return reply


def _serve(pipe: Connection, torch_threads: int) -> None:
    """A worker's main function. It runs tasks until it is killed, or its parent is gone."""
    global _to_parent
    _to_parent = pipe
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # for Windows, which cannot block it
    current_process().daemon = False  # a daemon may have no children, and a plugin may want some
    if sys.platform != "win32":  # the parent sees a crash when the pipe closes, so no child may hold it open
        os.set_inheritable(pipe.fileno(), False)
        os.register_at_fork(after_in_child=pipe.close)
    _end_with_parent()
    os.environ["POLARS_MAX_THREADS"] = "1"
    with collector_paused():
        prepare_worker(torch_threads)
        gc.freeze()  # all that was imported stays
    with suppress(EOFError, ConnectionError):
        while True:
            work = pipe.recv()
            report_progress()
            _reply(pipe, work)


def report_progress() -> None:
    _to_parent.send(("progress", None))


def ask_parent(*arguments: Any) -> Any:
    """In a worker, calls the `answer` that came with its task."""
    _to_parent.send(("request", arguments))
    _, reply = _to_parent.recv()
    return _result(reply)


def prepare_worker(torch_threads: int = 1) -> None:
    """One thread for each library: there is a worker for each core, and a sum's last digits follow the threads."""
    threads = str(torch_threads)
    # Libraries read these as they load. Idle threads must not spin, as other workers have the cores.
    os.environ.update(OMP_NUM_THREADS=threads, MKL_NUM_THREADS=threads, OMP_WAIT_POLICY="PASSIVE")
    os.environ.update(OPENBLAS_NUM_THREADS="1", OPENBLAS_THREAD_TIMEOUT="4")
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")  # huge pages for torch's large tensors, and so fewer faults
    import_module("worldatlas.metrics.runner.job")
    import cv2

    cv2.setNumThreads(1)
    threadpool_limits(1)
    threadpool_limits(torch_threads, "blas")  # the VGGs' convolutions multiply in NumPy
    if platform.libc_ver()[0] == "glibc":
        # By default every frame-sized array is mapped afresh; the page faults slow the pixel metrics most.
        trim_threshold, mmap_threshold = -1, -3
        ctypes.CDLL(None).mallopt(mmap_threshold, 32 << 20)
        ctypes.CDLL(None).mallopt(trim_threshold, 256 << 20)


def load_module(name: str) -> None:
    with collector_paused():
        import_module(name)


def _end_with_parent() -> None:
    if sys.platform == "linux":  # works even where stuck code keeps the thread below from running
        set_parent_death_signal = 1
        ctypes.CDLL(None).prctl(set_parent_death_signal, ctypes.c_ulong(signal.SIGKILL))
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
