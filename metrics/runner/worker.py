"""How a worker process starts. This file imports little, so that its settings hold while the libraries load."""

import atexit
import ctypes
import gc
import os
import signal
import sys
import threading
from importlib import import_module
from multiprocessing import parent_process

from threadpoolctl import threadpool_limits

from worldatlas.metrics.collector import collector_paused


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
