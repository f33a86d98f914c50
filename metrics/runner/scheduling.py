"""Which worker scores which video. A worker stays on one case, so that its work on that case serves every model."""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import Future
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.runner.job import Job
from worldatlas.metrics.scoring import Outcome

Task = TypeVar("Task")
Batch = tuple[Job, ...]
"""Videos of one case, which a worker scores in one go."""
Submit = Callable[[Any, Any], Future]
"""Starts a task on a worker."""
_LARGEST_BATCH = 8  # more would save little, and a stopped run would lose more


def batches_by_case(jobs: Sequence[Job], workers: int, batch_all: bool = False) -> list[list[Batch]]:
    """A video goes alone, so that its rows are saved at once, unless it shares forward passes with the others."""
    cases: dict[Hashable, list[Batch]] = {_case_of(job): [] for job in jobs}
    together: dict[Hashable, list[Job]] = defaultdict(list)
    for job in jobs:
        if batch_all or job.shares_passes:
            together[_case_of(job)].append(job)
        else:
            cases[_case_of(job)].append((job,))
    batches = [batch for own in together.values() for batch in _split(own, math.ceil(len(own) / _LARGEST_BATCH))]
    in_full_rounds = len(batches) - len(batches) % workers
    for batch in batches[:in_full_rounds] + _split_among(batches[in_full_rounds:], workers):
        cases[_case_of(batch[0])].append(batch)
    return list(cases.values())


def _case_of(job: Job) -> Hashable:
    """Cases are told apart by their inputs, as `score` gives each video's case the video's name for an id."""
    return job.case.prompt, *job.case.file_names


def _split(jobs: Sequence[Job], parts: int) -> list[Batch]:
    return [tuple(jobs[part::parts]) for part in range(min(parts, len(jobs)))]


def _split_among(batches: list[Batch], workers: int) -> list[Batch]:
    """Splits the last few batches so that no worker idles. Each spare worker joins the one with the largest parts."""
    parts = [1] * len(batches)
    for _ in range(workers - len(batches) if batches else 0):
        largest = max(range(len(batches)), key=lambda place: len(batches[place]) / parts[place])
        parts[largest] += 1
    return [part for batch, count in zip(batches, parts, strict=True) for part in _split(batch, count)]


def worker_queues(cases: Sequence[Sequence[Task]], workers: int) -> list[Iterator[Task]]:
    """Each worker's tasks. It takes a case at a time, and when none is left, half of what another has yet to start."""
    unstarted = deque(cases)
    backlogs: list[deque[Task]] = [deque() for _ in range(workers)]

    def queue(own: deque[Task]) -> Iterator[Task]:
        while unstarted or any(backlogs):
            if not own and unstarted:
                own += unstarted.popleft()
            elif not own:
                longest = max(backlogs, key=len)
                own.extendleft(longest.pop() for _ in range(math.ceil(len(longest) / 2)))
            yield own.popleft()

    return [queue(backlog) for backlog in backlogs]


def as_finished(workers: Sequence[Any], queues: Sequence[Iterator[Task]], submit: Submit) -> Iterator[tuple[Task, Any]]:
    """Each worker draws from its own queue. Gives each task with its result or its error."""
    running: dict[Future, tuple[Any, Iterator[Task], Task]] = {}
    finished: SimpleQueue[Future] = SimpleQueue()

    def start_next(worker: Any, queue: Iterator[Task]) -> None:
        for task in islice(queue, 1):
            future = submit(worker, task)
            running[future] = worker, queue, task
            future.add_done_callback(finished.put)

    for worker, queue in zip(workers, queues, strict=True):
        start_next(worker, queue)
    while running:
        try:
            future = finished.get(timeout=1)  # on Windows, Ctrl-C cannot end a wait
        except Empty:
            continue
        worker, queue, task = running.pop(future)
        try:
            result = future.result()
        except InputError:  # the run's fault, and not this task's
            raise
        except Exception as error:
            result = error
        start_next(worker, queue)  # before the caller takes its time over the result
        yield task, result


def outcomes(workers: Sequence[Any], cases: list[list[Batch]], submit: Submit) -> Iterator[tuple[Job, Outcome]]:
    """A failed batch's videos are tried again one by one."""
    failed: list[list[Batch]] = []
    for batch, result in as_finished(workers, worker_queues(cases, len(workers)), submit):
        if not isinstance(result, Exception):
            yield from zip(batch, result, strict=True)
        elif len(batch) == 1:
            yield batch[0], batch[0].failure(result)
        else:
            failed.append([(job,) for job in batch])
    if failed:
        yield from outcomes(workers, failed, submit)
