"""One video's work, as it travels to a worker and is done there."""

import pickle
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from worldatlas.metrics.case import Case
from worldatlas.metrics.collector import collector_paused
from worldatlas.metrics.definition import Metric
from worldatlas.metrics.errors import VideoError
from worldatlas.metrics.evidence.hashes import sha256
from worldatlas.metrics.evidence.weight_files import WeightFiles
from worldatlas.metrics.media.video import Video, open_video
from worldatlas.metrics.networks.catalogue import Network, Weights, network_of
from worldatlas.metrics.registry import load_plugin
from worldatlas.metrics.scoring import Outcome, Unscored, score_together

NetworkFile = tuple[Network, Path, str]
"""A network, the file of its weights, and their digest."""
RunNetwork = Callable[[NetworkFile, np.ndarray], np.ndarray]

_loading = threading.Lock()


@dataclass(frozen=True)
class JobSetup:
    """What a run's jobs share."""

    root: Path
    plugins: tuple[Path, ...]
    networks: Mapping[Weights, tuple[Path, str]]
    """Each file and its digest. The keys hold no definition, which a worker could not open before the plugins."""
    pickled_metrics: bytes
    """Opened only after the plugins have defined their classes."""

    @classmethod
    def pack(
        cls, root: Path, plugins: tuple[Path, ...], metrics: Sequence[Metric], weight_files: WeightFiles
    ) -> "JobSetup":
        needed = {weights for metric in metrics for weights in metric.networks()}
        networks = {
            Weights(weights.network, weights.source): (weight_files.files[weights], weight_files.digests[weights])
            for weights in needed
        }
        return cls(root.absolute(), plugins, networks, pickle.dumps(list(metrics)))

    def job(
        self,
        video: Path,
        case: Case,
        only: Collection[str] | None = None,
        label: Any = None,
        sha256: str | None = None,
        opener: Callable[[Path], Video] = open_video,
    ) -> "Job":
        """The work of scoring one video, on every metric that applies to its case or `only` those named."""
        chosen = [metric for metric in self.metrics if only is None or metric.id in only]
        ids = tuple(metric.id for metric in chosen if metric.applies(case))
        return Job(self, video.absolute(), case, ids, label, sha256, opener)

    @property
    def metrics(self) -> list[Metric]:
        return unpickled(self.plugins, self.pickled_metrics)


@lru_cache(maxsize=8)
def unpickled(plugins: tuple[Path, ...], pickled: bytes) -> Any:
    """Runs the plugins first, as they define classes that the pickle may hold."""
    for path in plugins:
        load_plugin(path)
    return pickle.loads(pickled)


@dataclass(frozen=True)
class Job:
    setup: JobSetup
    video: Path
    case: Case
    metric_ids: tuple[str, ...]
    label: Any
    """Anything that the caller needs to tell the results apart."""
    sha256: str | None
    """What the video must still hash to once it is scored."""
    opener: Callable[[Path], Video]

    @property
    def metrics(self) -> list[Metric]:
        return [metric for metric in self.setup.metrics if metric.id in self.metric_ids]

    @property
    def shares_passes(self) -> bool:
        return any(metric.shares_passes for metric in self.metrics)

    def failure(self, error: Exception) -> Outcome:
        return Outcome.failure(self.metric_ids, error)


def run_locally(network: NetworkFile, batch: np.ndarray, device: str = "cpu") -> np.ndarray:
    # Threads that import torch's libraries at once can each find the other's half made.
    with _loading, collector_paused():
        from worldatlas.metrics.networks.loading import load

        forward = load(*network, device)
    return forward(batch)


def run_job(job: Job, run_network: RunNetwork = run_locally) -> Outcome:
    (outcome,) = run_batch([job], run_network)
    return outcome


def run_batch(
    jobs: Sequence[Job], run_network: RunNetwork = run_locally, on_progress: Callable[[], object] = lambda: None
) -> list[Outcome]:
    """`on_progress` is called as each video is opened, and after each forward pass."""
    networks = {weights: file for job in jobs for weights, file in job.setup.networks.items()}

    def opened(job: Job) -> Video:
        on_progress()
        return job.opener(job.video)

    def infer(weights: Weights, batch: np.ndarray) -> np.ndarray:
        if weights not in networks:
            raise ValueError(f"the metric's networks() does not list these weights of {weights.network}")
        vectors = run_network((network_of(weights), *networks[weights]), batch)
        on_progress()
        return vectors

    videos = [Unscored(partial(opened, job), job.case, job.metrics, job.setup.root) for job in jobs]
    outcomes = score_together(videos, infer, frozenset(networks.values()))
    return [_unless_changed(job, outcome) for job, outcome in zip(jobs, outcomes, strict=True)]


def _unless_changed(job: Job, outcome: Outcome) -> Outcome:
    if job.sha256 and not job.video.exists():
        return job.failure(VideoError("changed", "the file was moved or deleted during the run"))
    if job.sha256 and outcome.facts and sha256(job.video) != job.sha256:
        return job.failure(VideoError("changed", "the file changed while it was being scored"))
    return outcome
