"""Processes that read evidence, a model to a task."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from worldatlas.metrics.collector import collector_paused
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.evidence.per_model import Mapper, in_series
from worldatlas.metrics.runner.job import unpickled
from worldatlas.metrics.runner.processes import interrupts_held, load_module, start_worker
from worldatlas.metrics.runner.settings import Settings

_LEAST_FOR_WORKERS = 20_000  # videos; fewer are read sooner than workers start
_MOST_READERS = 4  # more would add memory, and wait for the one process that gathers their results


@contextmanager
def reader_pool(
    settings: Settings, plugins: tuple[Path, ...], cases_by_model: Sequence[int], module: str = __name__
) -> Iterator[Mapper]:
    """Gives a `map` whose tasks start at once, in workers. Little evidence is read in this process instead.

    The workers import `module` while the caller gets their first work ready.
    """
    workers = min(settings.worker_count(), len(cases_by_model), _MOST_READERS)
    if workers < 2 or sum(cases_by_model) < _LEAST_FOR_WORKERS:
        yield in_series
        return
    pool = ProcessPoolExecutor(workers, get_context("spawn"), start_worker, (1,))

    def in_workers(work: Callable[[Any], Any], tasks: Sequence[Any]) -> Iterator[Any]:
        packed = partial(_run_packed, plugins, pickle.dumps(work))
        with interrupts_held():
            return pool.map(packed, tasks)

    try:
        in_workers(load_module, [module] * workers)
        yield in_workers
    except BrokenProcessPool:
        raise InputError("a process that was reading the evidence died; if memory is short, try --workers 1") from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


@collector_paused()
def _run_packed(plugins: tuple[Path, ...], work: bytes, task: Any) -> Any:
    return unpickled(plugins, work)(task)
