"""Processes that read evidence, a model to a task."""

import pickle
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from pebble import ProcessExpired, ProcessPool

from worldatlas.metrics.collector import collector_paused
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.evidence.per_model import Mapper, in_series
from worldatlas.metrics.runner.job import unpickled
from worldatlas.metrics.runner.processes import interrupts_held, load_module, process_pool, stop
from worldatlas.metrics.runner.settings import Settings

_LEAST_FOR_WORKERS = 20_000  # videos; fewer are read sooner than workers start
_MOST_READERS = 4  # more would add memory, and wait for the one process that gathers their results


@contextmanager
def reader_pool(
    settings: Settings, plugins: tuple[Path, ...], cases_by_model: Sequence[int], module: str = __name__
) -> Iterator[Mapper]:
    """Gives a `map` whose tasks start at once, in workers. Little evidence is read in this process instead.

    The workers import `module` while the caller gets their first work ready. They end with the block, at once.
    """
    workers = min(settings.worker_count(), len(cases_by_model), _MOST_READERS)
    if workers < 2 or sum(cases_by_model) < _LEAST_FOR_WORKERS:
        yield in_series
        return
    pool = process_pool(workers, torch_threads=1)

    def in_workers(work: Callable[[Any], Any], tasks: Sequence[Any]) -> Iterator[Any]:
        packed = partial(_run_packed, plugins, pickle.dumps(work))
        return _results(pool, deque(_start(pool, packed, task) for task in tasks))

    try:
        for _ in range(workers):
            _start(pool, load_module, module)
        yield in_workers
    except (BrokenProcessPool, ProcessExpired):
        raise InputError("a process that was reading the evidence died; if memory is short, try --workers 1") from None
    finally:
        stop([pool])


def _start(pool: ProcessPool, work: Callable[[Any], Any], task: Any) -> Future:
    try:
        with interrupts_held():
            return pool.schedule(work, [task])
    except RuntimeError:  # how a pool that is broken refuses a task
        raise BrokenProcessPool from None


def _results(pool: ProcessPool, futures: deque[Future]) -> Iterator[Any]:
    """In order. None is kept once it is handed on, as a model's files are large."""
    while futures:
        if wait([futures[0]], timeout=1).done:
            yield futures.popleft().result()
        elif not pool.active:  # in a broken pool, a task never finishes
            raise BrokenProcessPool


@collector_paused()
def _run_packed(plugins: tuple[Path, ...], work: bytes, task: Any) -> Any:
    return unpickled(plugins, work)(task)
