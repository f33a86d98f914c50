"""Scoring single videos, outside any benchmark."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from worldatlas.metrics.case import Case, check_name
from worldatlas.metrics.errors import InputError, nearest
from worldatlas.metrics.evidence.hashes import Hashes
from worldatlas.metrics.evidence.weight_files import WeightFiles
from worldatlas.metrics.files import validate
from worldatlas.metrics.media.video import ArrayVideo
from worldatlas.metrics.registry import DEFAULT_METRICS, FIRST_FRAME, GUARDS, STILL, Registry
from worldatlas.metrics.runner.job import Job, JobSetup, run_job, run_locally
from worldatlas.metrics.runner.settings import Settings
from worldatlas.metrics.scoring import Outcome

_hashes = Hashes()


@dataclass(frozen=True)
class MetricResult:
    status: str
    """ok, failed, unavailable (no weights) or not_applicable. Only ok has numbers; the others have a detail."""
    raw: float | None = None
    score: float | None = None
    detail: str | None = None
    signature: str | None = None
    verdict: str | None = None
    frames: list[int] | None = None
    terms: dict[str, list[float]] | None = None


@dataclass(frozen=True)
class VideoResult:
    frames: int | None
    width: int | None
    height: int | None
    still: bool | None
    motion: float | None
    input_verified: bool | None
    first_frame: str | None
    error: str | None
    metrics: dict[str, MetricResult]


class Scorer:
    """A set of metrics, configured and with their weights at hand."""

    def __init__(
        self,
        metrics: Iterable[str] | None = None,
        parameters: Mapping[str, Mapping[str, Any]] | None = None,
        plugins: Iterable[str | Path] = (),
    ) -> None:
        registry = Registry(map(Path, plugins))
        names = [*DEFAULT_METRICS, *registry.from_files, *(parameters or {})] if metrics is None else metrics
        self.metrics = registry.configure(registry.resolve(names, "metrics"), parameters or {}, "parameters")
        self.weight_files = WeightFiles(self.metrics, Path(), _hashes, {})
        self._runnable = [metric for metric in self.metrics if self.weight_files.fetch(metric)]
        self._setup = JobSetup.pack(Path(), registry.plugins, self._runnable, self.weight_files)

    def job(self, video: Path, **case_fields: str | Path | None) -> Job:
        fields = {name: str(value) for name, value in case_fields.items() if value}
        if unknown := sorted(fields.keys() - Case.model_fields.keys()):
            raise InputError(f"unknown case field {unknown[0]!r}; {nearest(unknown[0], Case.model_fields)}")
        case = validate(Case, {"sample_id": _sample_id(video), **fields}, "case")
        if missing := [name for name in (case.input_image, case.reference_video) if name and not Path(name).exists()]:
            raise InputError(*(f"{name}: no such file" for name in missing))
        return self._setup.job(video, case)

    def result(self, outcome: Outcome) -> VideoResult:
        results = {}
        for metric in self.metrics:
            if measurement := outcome.measurements.get(metric.id):
                fields = measurement.model_dump(exclude={"reason"})
                results[metric.id] = MetricResult(signature=self.weight_files.signature(metric), **fields)
            elif metric.id in outcome.bad_weights or metric not in self._runnable:
                problem = outcome.bad_weights.get(metric.id) or self.weight_files.problem(metric)
                results[metric.id] = MetricResult("unavailable", detail=problem)
            else:
                detail = f"it needs a suitable {' or '.join(metric.reads) or 'case'}"
                results[metric.id] = MetricResult("not_applicable", detail=detail)
        facts, still, first = outcome.facts, results[STILL], results[FIRST_FRAME]
        return VideoResult(
            frames=facts.frames if facts else None,
            width=facts.width if facts else None,
            height=facts.height if facts else None,
            still=still.verdict == "still" if still.verdict else None,
            motion=still.raw,
            input_verified=first.verdict == "verified" if first.verdict else None,
            first_frame=first.verdict,
            error=next((guard.detail for guard in (still, first) if guard.status == "failed"), None),
            metrics={metric_id: result for metric_id, result in results.items() if metric_id not in GUARDS},
        )


def score_video(
    video: str | Path,
    metrics: Iterable[str] | None = None,
    parameters: Mapping[str, Mapping[str, Any]] | None = None,
    *,
    plugins: Iterable[str | Path] = (),
    device: str = "auto",
    **case_fields: str | Path | None,
) -> VideoResult:
    """Score a video file or a folder of frames, in this process. `case_fields` are a case's columns."""
    if not Path(video).exists():
        raise InputError(f"{video}: no such file")
    scorer = Scorer(metrics, parameters, plugins)
    return _score_here(scorer, scorer.job(Path(video), **case_fields), device)


def score_frames(
    frames: Sequence[np.ndarray] | np.ndarray,
    metrics: Iterable[str] | None = None,
    parameters: Mapping[str, Mapping[str, Any]] | None = None,
    *,
    plugins: Iterable[str | Path] = (),
    device: str = "auto",
    **case_fields: str | Path | None,
) -> VideoResult:
    """Score RGB frames: a uint8 array of frames x height x width x 3, or a list of such frames."""
    for frame in map(np.asarray, frames):
        if frame.dtype != np.uint8 or frame.ndim != 3 or frame.shape[2] != 3 or not frame.size:
            raise InputError(f"frames: each should be uint8, height x width x 3, not {frame.dtype} {frame.shape}")
    scorer = Scorer(metrics, parameters, plugins)
    job = replace(scorer.job(Path("frames"), **case_fields), opener=lambda _: ArrayVideo(frames))
    return _score_here(scorer, job, device)


def _score_here(scorer: Scorer, job: Job, device: str) -> VideoResult:
    gpus = Settings(device=device).gpus() if job.setup.networks else []
    return scorer.result(run_job(job, partial(run_locally, device=gpus[0] if gpus else "cpu")))


def _sample_id(video: Path) -> str:
    try:
        return check_name(video.stem)
    except ValueError:  # only seeded anchors read it
        return "video"
