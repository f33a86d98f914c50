"""Processes that read evidence, a model to a task."""

import pickle
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from worldatlas.metrics.collector import collector_paused
from worldatlas.metrics.errors import InputError, VideoError
from worldatlas.metrics.evidence.per_model import Mapper, in_series
from worldatlas.metrics.runner.job import unpickled
from worldatlas.metrics.runner.processes import Worker, load_module, running_workers
from worldatlas.metrics.runner.settings import Settings

_LEAST_FOR_WORKERS = 20_000  # videos; fewer are read sooner than workers start
_MOST_READERS = 4  # more would only add memory, as one process has to gather all their results
_READER_DIED = "a process that was reading the evidence died; if memory is short, try --workers 1"


@contextmanager
def reader_pool(
    settings: Settings, plugins: tuple[Path, ...], cases_by_model: Sequence[int], module: str = __name__
) -> Iterator[Mapper]:
    """Gives a `map` whose tasks start at once, in workers. Little evidence is read in this process instead.

    The workers import `module` while the caller gets their first work ready. They end with the block, at once.
    """
    count = min(settings.worker_count(), len(cases_by_model), _MOST_READERS)
    if count < 2 or sum(cases_by_model) < _LEAST_FOR_WORKERS:
        yield in_series
        return
    idle: SimpleQueue[Worker] = SimpleQueue()

    def in_a_worker(work: bytes, task: Any) -> Any:
        worker = idle.get()
        try:
            return worker.submit(partial(_run_packed, plugins, work, task)).result()
        except VideoError:
            raise InputError(_READER_DIED) from None
        finally:
            idle.put(worker)

    with ThreadPoolExecutor(count) as threads, running_workers(count) as workers:
        for worker in workers:
            worker.submit(partial(load_module, module))
            idle.put(worker)
        yield lambda work, tasks: threads.map(partial(in_a_worker, pickle.dumps(work)), tasks)


@collector_paused()
def _run_packed(plugins: tuple[Path, ...], work: bytes, task: Any) -> Any:
    return unpickled(plugins, work)(task)
