"""The command that scores videos without a benchmark."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from worldatlas.metrics.errors import InputError
from worldatlas.site_builder.cli.console import (
    Device,
    Metrics,
    Plugins,
    Timeout,
    Workers,
    list_on_stderr,
    names,
    say,
)

if TYPE_CHECKING:
    from worldatlas.metrics.api import VideoResult


def score(
    videos: Annotated[list[Path], typer.Argument(metavar="VIDEO...", help="Files, or folders of numbered frames.")],
    metrics: Metrics = None,
    settings: Annotated[list[str] | None, typer.Option("--set", help="A parameter, as metric.param=value.")] = None,
    input_image: Annotated[Path | None, typer.Option("--input", help="The image the video should start from.")] = None,
    prompt: str | None = None,
    camera_path: Annotated[str | None, typer.Option(help="Camera moves, such as pan_left,push_in.")] = None,
    reference: Annotated[Path | None, typer.Option(help="A reference video, for psnr and ssim.")] = None,
    sample_id: Annotated[str | None, typer.Option(help="For seeded anchors. Default: the file's name.")] = None,
    plugins: Plugins = None,
    as_json: Annotated[bool, typer.Option("--json", help="One line of JSON for each video.")] = False,
    workers: Workers = None,
    device: Device = "auto",
    timeout: Timeout = 1800,
) -> None:
    """Score videos, without a benchmark."""
    import json
    from dataclasses import asdict

    from worldatlas.metrics.api import Scorer
    from worldatlas.metrics.runner.execute import execute
    from worldatlas.metrics.runner.settings import Settings

    if missing := [f"{video}: no such file" for video in videos if not video.exists()]:
        raise InputError(*missing)
    scorer = Scorer(None if metrics is None else names(metrics), _parameters(settings or []), plugins or [])
    fields = {"prompt": prompt, "camera_path": camera_path, "sample_id": sample_id}
    jobs = [scorer.job(video, input_image=input_image, reference_video=reference, **fields) for video in videos]
    outcomes = {job.video: outcome for job, outcome in execute(jobs, Settings(workers, device, timeout))}
    results = [(video, scorer.result(outcomes[job.video])) for video, job in zip(videos, jobs, strict=True)]
    for video, result in results:
        say(json.dumps({"video": str(video), **asdict(result)}) if as_json else _score_table(video, result))
    failures = {
        f"{video}: {detail}": None
        for video, result in results
        for detail in (
            result.error,
            *(metric.detail for metric in result.metrics.values() if metric.status == "failed"),
        )
        if detail
    }
    if failures:
        raise InputError(*failures)
    unavailable = {
        name: metric.detail for name, metric in results[0][1].metrics.items() if metric.status == "unavailable"
    }
    list_on_stderr(
        "warning", [f"{name}: {why}; give a file with --set {name}.weights=FILE" for name, why in unavailable.items()]
    )
    raise typer.Exit(bool(unavailable and metrics))


def _parameters(settings: list[str]) -> dict[str, dict[str, str]]:
    parameters: dict[str, dict[str, str]] = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        metric, dot, parameter = name.strip().partition(".")
        if not (equals and dot):
            raise InputError(f"--set {setting}: should read metric.param=value")
        parameters.setdefault(metric, {})[parameter] = value.strip()
    return parameters


def _score_table(video: Path, result: "VideoResult") -> str:
    if result.frames is None:
        return f"{video}: failed"
    first_frame = f", first frame {result.first_frame}" if result.first_frame else ""
    motion = "still" if result.still else "moving"
    lines = [f"{video}: {result.frames} frames, {result.width}x{result.height}, {motion}{first_frame}"]
    for name, metric in result.metrics.items():
        figures = (
            f"{metric.score:.6f}  raw {metric.raw:.6g}"
            if metric.status == "ok"
            else f"{metric.status}: {metric.detail}"
        )
        lines.append(f"  {name:36} {figures}")
    return "\n".join(lines)
