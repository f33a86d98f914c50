"""One video's work, as it travels to a worker and is done there."""

import pickle
import threading
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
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


class JobSetup:
    """What a run's jobs share. The metrics travel as bytes, as a worker must run the plugins before it opens them."""

    def __init__(
        self, root: Path, plugins: tuple[Path, ...], metrics: Sequence[Metric], weight_files: WeightFiles
    ) -> None:
        needed = {weights for metric in metrics for weights in metric.networks()}
        networks = {
            weights: (network_of(weights), weight_files.files[weights], weight_files.digests[weights])
            for weights in needed
        }
        self.root, self._plugins = root.absolute(), plugins
        self._pickled = pickle.dumps({"metrics": list(metrics), "networks": networks})

    @property
    def metrics(self) -> list[Metric]:
        return unpickled(self._plugins, self._pickled)["metrics"]

    @property
    def networks(self) -> dict[Weights, NetworkFile]:
        return unpickled(self._plugins, self._pickled)["networks"]


@lru_cache(maxsize=8)
def unpickled(plugins: tuple[Path, ...], pickled: bytes) -> Any:
    """Runs the plugins first, as they define classes that the pickle may hold."""
    for path in plugins:
        load_plugin(path)
    return pickle.loads(pickled)


@dataclass(frozen=True)
class Job:
    """The work of scoring one video, on every metric that applies to its case or `only` those named."""

    setup: JobSetup
    video: Path
    case: Case
    only: Collection[str] | None = None
    label: Any = None
    """Anything that the caller needs to tell the results apart."""
    sha256: str | None = None
    """What the video must still hash to once it is scored."""
    opener: Callable[[Path], Video] = open_video

    @cached_property
    def metric_ids(self) -> tuple[str, ...]:
        chosen = [metric for metric in self.setup.metrics if self.only is None or metric.id in self.only]
        return tuple(metric.id for metric in chosen if metric.applies(self.case))

    @property
    def metrics(self) -> list[Metric]:
        return [metric for metric in self.setup.metrics if metric.id in self.metric_ids]

    @property
    def shares_passes(self) -> bool:
        return any(metric.shares_passes for metric in self.metrics)

    def failure(self, error: Exception) -> Outcome:
        return Outcome.failure(self.metric_ids, error)


def run_locally(network: NetworkFile, batch: np.ndarray, device: str = "cpu") -> np.ndarray:
    # One thread at a time, as two that import torch's libraries at once can each find a half-imported module.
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
        vectors = run_network(networks[weights], batch)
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
