"""A benchmark's store, beside the cases, metrics and files on disk that its rows are judged against."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from tqdm import tqdm

from worldatlas.metrics.case import FILE_FIELDS, Case
from worldatlas.metrics.definition import Metric
from worldatlas.metrics.evidence.cache import DiskCache, fingerprint, source_digest
from worldatlas.metrics.evidence.current import ModelEvidence, ModelState, Requirements, VideosOnDisk, requirements_of
from worldatlas.metrics.evidence.hashes import Hashes
from worldatlas.metrics.evidence.rows import VideoId
from worldatlas.metrics.evidence.store import Store, short_digest
from worldatlas.metrics.evidence.weight_files import WeightFiles

Videos = Mapping[tuple[str, str], Mapping[VideoId, Path]]
"""By suite and model."""


class CaseFiles:
    """The digests of the inputs, references and other files that one suite's cases name."""

    def __init__(
        self, root: Path, cases: Sequence[Case], metrics: Sequence[Metric], store: Store, hashes: Hashes
    ) -> None:
        self._suite, self._cases, self._store = cases[0].suite, cases, store
        self.columns = list(dict.fromkeys([*FILE_FIELDS, *(name for metric in metrics for name in metric.files)]))
        names = {case.column(column) for case in cases for column in self.columns} - {""}
        self.on_disk: dict[str, str] = {}
        for name in names:
            with suppress(OSError):  # absent, unmounted or forbidden: the record stands
                self.on_disk[name] = short_digest(hashes.of(root / name))
        self.digests = dict(self.on_disk)
        """By name. A file that was never seen has none, and no score that rests on it is current."""
        if away := names - self.on_disk.keys():
            self.learn(store.last_seen(self._suite, cases, away))

    def learn(self, digests: Mapping[str, str]) -> None:
        """Takes the digests of the files that have none."""
        self.digests = {**digests, **self.digests}
        vars(self).pop("by_case", None)

    @cached_property
    def by_case(self) -> dict[str, dict[str, str]]:
        """By case and column."""
        named = {case.sample_id: {column: case.column(column) for column in self.columns} for case in self._cases}
        return {
            sample_id: {column: self.digests[name] for column, name in names.items() if name in self.digests}
            for sample_id, names in named.items()
        }

    def save(self) -> None:
        fresh = {short_digest(name): digest for name, digest in self.digests.items()}
        if not fresh.items() <= self._store.case_files(self._suite).items():
            with self._store.locked():
                self._store.write_case_files(self._suite, self._store.case_files(self._suite) | fresh)


@dataclass
class Evidence:
    root: Path
    suites: Mapping[str, Sequence[Case]]
    metrics: Sequence[Metric]
    videos: Videos
    store: Store
    hashes: Hashes
    cache_folder: Path
    plugins: tuple[Path, ...] = ()
    unreadable: dict[Path, str] = field(default_factory=dict, init=False)
    """Videos that are listed but cannot be read, and why. They count as away."""
    tables: dict[str, tuple[object, Any]] = field(default_factory=dict, init=False)
    """By name, each table that this run has gathered, paired with all that it was made from."""
    _on_disk: dict[tuple[str, str], VideosOnDisk] = field(default_factory=dict, init=False)

    @cached_property
    def weight_files(self) -> WeightFiles:
        return WeightFiles(self.metrics, self.root, self.hashes, self.store.weight_digests())

    @cached_property
    def cases(self) -> dict[str, dict[str, Case]]:
        return {suite: {case.sample_id: case for case in cases} for suite, cases in self.suites.items()}

    @cached_property
    def case_files(self) -> dict[str, CaseFiles]:
        return {
            suite: CaseFiles(self.root, cases, self.metrics, self.store, self.hashes)
            for suite, cases in self.suites.items()
        }

    @cached_property
    def prompt_digests(self) -> dict[str, dict[str, str]]:
        return {suite: {case.sample_id: case.prompt_digest for case in cases} for suite, cases in self.suites.items()}

    def models(self, suite: str) -> list[str]:
        return sorted({model for within, model in self.videos if within == suite} | self.store.models(suite))

    def suites_and_models(self) -> Iterator[tuple[str, str]]:
        return ((suite, model) for suite in self.suites for model in self.models(suite))

    def all_requirements(self, suite: str) -> list[Requirements]:
        return [self.requirements(suite, metric) for metric in self.metrics]

    def requirements(self, suite: str, metric: Metric) -> Requirements:
        return self._requirements[suite][metric.id]._replace(signature=self.weight_files.signature(metric))

    @cached_property
    def _requirements(self) -> dict[str, dict[str, Requirements]]:
        """Cached, as reading thousands of prompts would be a large part of a build that has little else to do."""
        cache, found = DiskCache(self.cache_folder / "cases", self.suites), {}
        signatures = [metric.signature(defaultdict(str)) for metric in self.metrics]
        for suite, cases in self.suites.items():
            digests = self.case_files[suite].by_case
            key = fingerprint(source_digest(__name__), signatures, cases, digests)
            if not (by_metric := cache.read(suite, key)):
                by_metric = {metric.id: requirements_of(metric, cases, digests) for metric in self.metrics}
                cache.write(suite, key, by_metric)
            found[suite] = {name: Requirements(*fields) for name, fields in by_metric.items()}
        return found

    def states(self) -> list[ModelState]:
        """The videos are looked at once in a run, and the store every time."""
        owners, files = list(self.suites_and_models()), {suite: self.store.files(suite) for suite in self.suites}
        with ThreadPoolExecutor(1) as pool:  # another core hashes the evidence while this one goes through the videos
            stored = pool.map(self._digests, [files[suite][model] for suite, model in owners])
            videos = [self._video_files(*owner) for owner in owners]
        found = zip(owners, stored, videos, strict=True)
        return [ModelState(self.store.root, *owner, digests, on_disk) for owner, digests, on_disk in found]

    def state(self, suite: str, model: str) -> ModelState:
        digests = self._digests(self.store.files_of(suite, model))
        return ModelState(self.store.root, suite, model, digests, self._video_files(suite, model))

    def _digests(self, paths: Sequence[Path]) -> dict[str, str]:
        return {str(path): self.hashes.of(path) for path in paths}

    def of_model(self, suite: str, model: str, accept_edits: bool = False) -> ModelEvidence:
        return ModelEvidence(self.state(suite, model), self.prompt_digests[suite], accept_edits)

    def video_hashes(self, suite: str, model: str) -> dict[VideoId, str]:
        """The SHA-256 of each video at hand."""
        return self._video_files(suite, model).hashes

    def _video_files(self, suite: str, model: str) -> VideosOnDisk:
        if (suite, model) not in self._on_disk:
            listed, hashes = self.videos.get((suite, model), {}), {}
            progress = tqdm(listed.items(), f"Hashing {model}", unit="video", delay=2, leave=False, disable=None)
            for video, path in progress:
                try:
                    hashes[video] = self.hashes.of(path)
                except OSError as error:
                    self.unreadable[path] = str(error.strerror)
            paths = {video: path.as_posix() for video, path in listed.items()}
            self._on_disk[suite, model] = VideosOnDisk(f"{self.root.as_posix()}/outputs/{model}/", paths, hashes)
        return self._on_disk[suite, model]
