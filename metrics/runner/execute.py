"""Running jobs wherever the settings say."""

import sys
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from importlib.metadata import PackageNotFoundError, version
from typing import Any

import cv2
from tqdm import tqdm

from worldatlas.metrics.features.base import NetworkFeature
from worldatlas.metrics.runner.cluster import score_on_cluster
from worldatlas.metrics.runner.job import Job
from worldatlas.metrics.runner.pool import score_jobs
from worldatlas.metrics.runner.settings import Settings
from worldatlas.metrics.scoring import Outcome


def execute(jobs: Sequence[Job], settings: Settings, use_idle_cores: bool = False) -> Generator[tuple[Job, Outcome]]:
    """With `use_idle_cores`, forward passes take the cores that no video has.

    That is not for evidence, which is the same to the byte however it was spread: a sum may follow its threads.
    """
    if settings.scheduler:
        results = score_on_cluster(jobs, settings)
    else:
        results = score_jobs(jobs, settings.worker_count(), settings.timeout, _gpus(jobs, settings), use_idle_cores)
    with closing(results):
        yield from tqdm(
            results,
            "Scoring",
            len(jobs),
            unit="video",
            smoothing=0.05,
            mininterval=1 if sys.stderr.isatty() else 20,
            disable=len(jobs) < 2,
        )


def _gpus(jobs: Sequence[Job], settings: Settings) -> list[str]:
    """Looking for GPUs imports torch, so do that only for work that can use one."""
    return settings.gpus() if settings.device != "auto" or (jobs and jobs[0].setup.networks) else []


def environment(jobs: Sequence[Job], settings: Settings) -> dict[str, Any]:
    """What evidence records about a run."""
    device = "dask"
    if not settings.scheduler:
        device = "cuda" if _gpus(jobs, settings) else "cpu"
    versions = {"opencv": cv2.__version__}  # four packages provide it
    for package in ("worldatlas", "av", "numpy", "pillow", "torch"):
        with suppress(PackageNotFoundError):  # installed under another name, or run from its source
            versions[package] = version(package)
    batch = NetworkFeature.batch if device == "cpu" else "across videos"
    return {"device": device, "batch": batch, "versions": versions}
