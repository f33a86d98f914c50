"""Embedding the real sets, once for all models, suites and distances."""

from collections import defaultdict
from collections.abc import Sequence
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


def embed_real_sets(evidence: Evidence, metrics: Sequence[Metric], settings: Settings) -> dict[str, str]:
    """Gives, by metric, why some of its real videos have no embedding. The metrics' signatures must be known."""
    embeddings = {metric.id: _MetricEmbeddings(evidence, metric) for metric in metrics}
    weight_files, files, due = evidence.weight_files, {}, defaultdict(set)
    for metric in metrics:
        for digest, file in embeddings[metric.id].lacking():
            if not (file and file.path.exists()):
                continue
            if weight_files.fetch(metric):
                files[digest] = file
                due[digest].add(metric.id)
            else:
                embeddings[metric.id].failures[digest] = weight_files.problem(metric)
    setup = JobSetup(evidence.root, evidence.plugins, list(filter(weight_files.has, metrics)), weight_files)
    jobs = [Job(setup, *files[digest], due[digest], digest) for digest in files]
    try:
        with closing(execute(jobs, settings)) as results:
            for job, outcome in results:
                for metric_id in job.metric_ids:
                    embeddings[metric_id].add(job.label, outcome)
    finally:
        for own in embeddings.values():
            own.save()
    return {metric_id: problem for metric_id, own in embeddings.items() if (problem := own.problem())}


class _MetricEmbeddings:
    """One metric's embeddings of the real videos of all suites, by each video's digest."""

    def __init__(self, evidence: Evidence, metric: Metric) -> None:
        signature = str(evidence.weight_files.signature(metric))
        self._metric, self._store, self._saved_at = metric, evidence.store, monotonic()
        self._sets = [RealSet(evidence, suite, metric, signature) for suite in evidence.suites]
        stored = [video for real in self._sets for video in real.stored.values()]
        self._known = {video.digest: video.embedding for video in stored if video.embedding}
        self.failures: dict[str, str | None] = {}

    def lacking(self) -> list[tuple[str, RealFile | None]]:
        videos = [(digest, real.files.get(digest)) for real in self._sets for digest in real.videos]
        return [(digest, file) for digest, file in videos if digest not in self._known]

    def add(self, digest: str, outcome: Outcome) -> None:
        term, found = self._metric.real_array, outcome.measurements.get(self._metric.id)
        if not found:
            self.failures[digest] = outcome.bad_weights.get(self._metric.id)
        elif found.terms and term in found.terms:
            self._known[digest] = found.terms[term]
        else:
            self.failures[digest] = found.detail or f"the metric has no term {term!r}"
        if monotonic() - self._saved_at > _SECONDS_BETWEEN_SAVES:
            self.save()

    def save(self) -> None:
        for real in self._sets:
            videos = {digest: video.replace(embedding=self._known.get(digest)) for digest, video in real.videos.items()}
            if videos and videos != real.stored:  # a mistyped folder must not cost what is stored
                with self._store.locked():
                    write_atomically(real.path, serialise_real(videos.values()))
                real.stored = videos
        self._saved_at = monotonic()

    def problem(self) -> str | None:
        folder = real_folder(self._metric)
        if not any(real.videos for real in self._sets):
            no_references = f"no case has a reference_video; set metrics.{self._metric.id}.real to a folder of videos"
            return f"the folder {folder} holds no videos" if folder else no_references
        faults = {
            f"{file.path if file else folder} ({self.failures.get(digest, 'it is missing')})"
            for digest, file in self.lacking()
        }
        return f"these could not be embedded: {some(sorted(faults))}" if faults else None
