"""Work that reads one model's evidence at a time, and is cached until that evidence changes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any, NamedTuple

from worldatlas.metrics.collector import collector_paused
from worldatlas.metrics.evidence.cache import DiskCache, fingerprint, source_digest
from worldatlas.metrics.evidence.current import ModelEvidence, ModelState
from worldatlas.metrics.evidence.folder import Evidence

Mapper = Callable[[Callable[[Any], Any], Sequence[Any]], Iterator[Any]]
"""Like `map`: it takes a function and its tasks, and gives their results in order."""
Readers = Callable[[Sequence[int]], AbstractContextManager[Mapper]]
"""Takes the number of cases of each model that is to be read, and lends a mapper fit for that much."""


class ModelJob(NamedTuple):
    """`make(model, by_suite[model.suite])` may read only its arguments, since they are the whole key."""

    name: str
    make: Callable[[ModelEvidence, Any], Any]
    by_suite: Mapping[str, Any]


def in_series(work: Callable[[Any], Any], tasks: Sequence[Any]) -> Iterator[Any]:
    """Rows hold no cycles, and the collector would take as long to look for some as it takes to parse them."""
    return map(collector_paused()(work), tasks)


def no_workers(_cases_by_model: Sequence[int]) -> AbstractContextManager[Mapper]:
    return nullcontext(in_series)


def for_each_model(
    evidence: Evidence, job: ModelJob, readers: Readers = no_workers, alongside: Sequence[ModelJob] = ()
) -> Iterator[tuple[ModelState, Any]]:
    """In any order. Where a model has to be read, the jobs `alongside` are done and cached too, for later."""
    jobs, states = (job, *alongside), evidence.states()
    caches = [_JobCache(evidence, each, states) for each in jobs]
    missed = []
    for state in states:
        if (cached := caches[0].read(state.owner, caches[0].key(state))) is not None:
            yield state, cached
        else:
            missed.append(state)
    cases_by_model = [len(evidence.suites[state.suite]) for state in missed]
    with readers(cases_by_model) as mapper:
        for state, made in zip(missed, mapper(partial(_make, jobs, evidence.prompt_digests), missed), strict=True):
            if state == evidence.state(*state.owner):  # another run may have written evidence meanwhile
                for cache, value in zip(caches, made, strict=True):
                    cache.write(state.owner, cache.key(state), value)
            yield state, made[0]


class _JobCache(DiskCache):
    def __init__(self, evidence: Evidence, job: ModelJob, states: Sequence[ModelState]) -> None:
        super().__init__(evidence.cache_folder / job.name, (state.owner for state in states))
        code, prompts = source_digest(job.make.__module__), evidence.prompt_digests
        self._shared = {suite: fingerprint(code, prompts[suite], job.by_suite.get(suite)) for suite in prompts}

    def key(self, state: ModelState) -> str:
        return fingerprint(self._shared[state.suite], repr((state.owner, state.stored_digests)), state.videos.digest)


def _make(jobs: Sequence[ModelJob], prompts: Mapping[str, Mapping[str, str]], state: ModelState) -> list[Any]:
    model = ModelEvidence(state, prompts[state.suite])
    return [job.make(model, job.by_suite.get(state.suite)) for job in jobs]
