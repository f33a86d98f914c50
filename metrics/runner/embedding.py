"""Embedding the real sets, once for all models, suites and distances."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from time import monotonic

from worldatlas.metrics.definition import Metric, real_folder
from worldatlas.metrics.errors import some
from worldatlas.metrics.evidence.folder import Evidence
from worldatlas.metrics.evidence.real_sets import RealFile, RealSet, serialise_real
from worldatlas.metrics.files import write_atomically
from worldatlas.metrics.runner.execute import execute
from worldatlas.metrics.runner.job import Job, JobSetup
from worldatlas.metrics.runner.settings import Settings
from worldatlas.metrics.scoring import Outcome

_SECONDS_BETWEEN_SAVES = 60


class RealEmbeddings:
    def __init__(self, evidence: Evidence, metrics: Sequence[Metric]) -> None:
        """The metrics' signatures must be known."""
        self._evidence, self._metrics = evidence, metrics
        self._sets = [
            (metric, RealSet(evidence, suite, metric, str(evidence.weight_files.signature(metric))))
            for metric in metrics
            for suite in evidence.suites
        ]
        self._known = {
            (metric.id, digest): video.embedding
            for metric, real in self._sets
            for digest, video in real.stored.items()
            if video.embedding
        }
        self._failures: dict[tuple[str, str], str | None] = {}

    def update(self, settings: Settings) -> None:
        evidence, due = self._evidence, defaultdict(set)
        files: dict[str, RealFile] = {}
        for metric, digest, file in self._lacking():
            if not (file and file.path.exists()):
                continue
            if evidence.weight_files.fetch(metric):
                files[digest] = file
                due[digest].add(metric.id)
            else:
                self._failures[metric.id, digest] = evidence.weight_files.problem(metric)
        runnable = [metric for metric in self._metrics if evidence.weight_files.has(metric)]
        setup = JobSetup(evidence.root, evidence.plugins, runnable, evidence.weight_files)
        jobs = [Job(setup, *files[digest], due[digest], digest) for digest in files]
        saved = monotonic()
        try:
            with closing(execute(jobs, settings)) as results:
                for job, outcome in results:
                    for metric in job.metrics:
                        self._take(metric, job.label, outcome)
                    if monotonic() - saved > _SECONDS_BETWEEN_SAVES:
                        self._save()
                        saved = monotonic()
        finally:
            self._save()

    def problems(self) -> dict[str, str]:
        """By metric, why some of its real videos have no embedding."""
        faults = defaultdict(list)
        for metric, digest, file in self._lacking():
            cause = self._failures.get((metric.id, digest), "it is missing")
            faults[metric.id].append(f"{file.path} ({cause})" if file else f"{real_folder(metric)} (it is missing)")
        problems = {name: f"these could not be embedded: {some(sorted({*found}))}" for name, found in faults.items()}
        for metric in self._metrics:
            if not any(real.videos for owner, real in self._sets if owner is metric):
                no_references = f"no case has a reference_video; set metrics.{metric.id}.real to a folder of videos"
                folder = real_folder(metric)
                problems[metric.id] = f"the folder {folder} holds no videos" if folder else no_references
        return problems

    def _take(self, metric: Metric, digest: str, outcome: Outcome) -> None:
        key, found = (metric.id, digest), outcome.measurements.get(metric.id)
        if not found:
            self._failures[key] = outcome.bad_weights.get(metric.id)
        elif found.terms and metric.real_array in found.terms:
            self._known[key] = found.terms[metric.real_array]
        else:
            self._failures[key] = found.detail or f"the metric has no term {metric.real_array!r}"

    def _lacking(self) -> Iterator[tuple[Metric, str, RealFile | None]]:
        for metric, real in self._sets:
            for digest in real.videos:
                if (metric.id, digest) not in self._known:
                    yield metric, digest, real.files.get(digest)

    def _save(self) -> None:
        for metric, real in self._sets:
            videos = {
                digest: video.replace(embedding=self._known.get((metric.id, digest)))
                for digest, video in real.videos.items()
            }
            if videos and videos != real.stored:  # a mistyped folder must not cost what is stored
                with self._evidence.store.locked():
                    write_atomically(real.path, serialise_real(videos.values()))
                real.stored = videos
