"""Scoring single videos in this process, outside any benchmark."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.media.arrays import Clip, axis_count, to_frames
from worldatlas.metrics.runner.gpu import Batcher
from worldatlas.metrics.runner.job import RunNetwork, run_job, run_locally
from worldatlas.metrics.runner.settings import Settings
from worldatlas.metrics.standalone.case_columns import columns_by_clip
from worldatlas.metrics.standalone.scorer import Names, Overall, Parameters, Scorer
from worldatlas.metrics.standalone.video_result import BatchResult, VideoResult


def score_video(
    video: str | Path,
    metrics: Names | None = None,
    parameters: Parameters | None = None,
    *,
    overall: Overall | None = None,
    allow_stills: bool = False,
    fps: float | None = None,
    layout: str | None = None,
    plugins: Iterable[str | Path] = (),
    device: Any = "auto",
    **columns: Any,
) -> VideoResult:
    """Score a video file or a folder of frames. The arguments are those of `score_frames`."""
    if not isinstance(video, str | Path):
        raise InputError(f"video: should be a path, not {type(video).__name__}; `score_frames` takes arrays")
    if not Path(video).exists():
        raise InputError(f"{video}: no such file")
    scorer = Scorer(metrics, parameters, plugins, overall, allow_stills)
    (result,) = _score(scorer, [Path(video)], fps, layout, device, columns)
    return result


def score_frames(
    frames: Any,
    metrics: Names | None = None,
    parameters: Parameters | None = None,
    *,
    overall: Overall | None = None,
    allow_stills: bool = False,
    fps: float | None = None,
    layout: str | None = None,
    plugins: Iterable[str | Path] = (),
    device: Any = "auto",
    **columns: Any,
) -> Any:
    """Score one clip of RGB frames, giving a VideoResult; or a batch of clips, giving a BatchResult, a list of them.

    frames: a tensor or an array, THWC or TCHW, of uint8 or of floats in 0..1; or a list of frames or of PIL images.
    metrics: ids or dimensions. "overall" stands for all that Overall needs.
    parameters: by metric, as in benchmark.yml.
    overall: metrics to average, or a rule as in benchmark.yml. With `allow_stills`, motion is not required.
    fps: the rate of the frames, and of any video given as an array. Metrics of time need it.
    layout: the order of the axes, such as "CTHW", where the shape does not tell it.
    device: where networks run. By default the frames' GPU, or else the current one, or else the CPU.
    columns: the case, such as `prompt`, `input_image` or `reference_video`. A file may be given as an array. With a
        batch, each is one value for all clips, or one for each.
    """
    scorer = Scorer(metrics, parameters, plugins, overall, allow_stills)
    is_batch = axis_count(frames) == 5
    if str(device) == "auto" and getattr(frames, "is_cuda", False):
        device = frames.device
    clips = [to_frames(clip, "frames", layout) for clip in (frames if is_batch else [frames])]
    results = _score(scorer, clips, fps, layout, device, columns)
    return BatchResult(results) if is_batch else results[0]


def _score(
    scorer: Scorer, videos: Sequence[Path | Clip], fps: Any, layout: str | None, device: Any, columns: dict[str, Any]
) -> list[VideoResult]:
    fps = _as_float(fps)
    with _plain_torch(), TemporaryDirectory(prefix="worldatlas-") as folder:
        cases = columns_by_clip(columns, len(videos), Path(folder), layout, fps)
        jobs = [scorer.job(video, fps, **own_columns) for video, own_columns in zip(videos, cases, strict=True)]
        gpus = Settings(device=str(device)).gpus() if any(job.setup.networks for job in jobs) else []
        run_network = _on_gpu(_current_among(gpus)) if gpus else run_locally
        return [scorer.result(job, run_job(job, run_network)) for job in jobs]


def _as_float(fps: Any) -> float | None:
    """PyAV gives a Fraction."""
    try:
        return None if fps is None else float(fps)
    except (TypeError, ValueError):
        raise InputError(f"fps: should be a number above 0, not {fps!r:.40}") from None


def _plain_torch() -> AbstractContextManager:
    """A caller who has not imported torch has not set it up either."""
    if "torch" not in sys.modules:
        return nullcontext()
    from worldatlas.metrics.networks.torch_state import plain_torch

    return plain_torch()


def _current_among(gpus: Sequence[str]) -> str:
    """In distributed training, each process has a GPU of its own."""
    import torch

    current = f"cuda:{torch.cuda.current_device()}"
    return current if current in gpus else gpus[0]


@cache
def _on_gpu(device: str) -> RunNetwork:
    """Through a Batcher, which copes when training has filled the GPU's memory."""
    return Batcher([device])
