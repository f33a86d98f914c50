"""The command that scores videos without a benchmark."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from worldatlas.metrics.errors import InputError
from worldatlas.site_builder.cli.console import list_on_stderr, say
from worldatlas.site_builder.cli.options import Device, Plugins, Timeout, Workers, names

if TYPE_CHECKING:
    from worldatlas.metrics.surface.single import VideoResult


def score(
    videos: Annotated[list[Path], Argument(metavar="VIDEO...", help="Files, or folders of numbered frames.")],
    metrics: Annotated[
        str | None, Option(help="Only these metrics or dimensions, as a,b. `overall` is all that Overall needs.")
    ] = None,
    settings: Annotated[
        list[str] | None, Option("--set", help="A parameter, as metric.param=value; metric=false turns one off.")
    ] = None,
    overall: Annotated[str | None, Option(help="Metrics to average, as a,b; or a whole rule, as JSON.")] = None,
    allow_stills: Annotated[bool, Option("--allow-stills", help="Overall asks for no motion.")] = False,
    input_image: Annotated[Path | None, Option("--input", help="The image the video should start from.")] = None,
    input_video: Annotated[Path | None, Option(help="The video that it should continue.")] = None,
    prompt: Annotated[str | None, Option(help="The text that the model was given.")] = None,
    camera_path: Annotated[str | None, Option(help="Camera moves, such as pan_left,push_in.")] = None,
    camera_poses: Annotated[Path | None, Option(help="A file of the poses that the camera should take.")] = None,
    actions: Annotated[
        str | None, Option(metavar="FILE", help="A file of keys, or timed text such as 'forward 2s, left 1s'.")
    ] = None,
    reference: Annotated[Path | None, Option(help="A reference video, for psnr and the like.")] = None,
    duration: Annotated[float | None, Option(help="How many seconds of video were asked for.")] = None,
    columns: Annotated[list[str] | None, Option("--column", help="Any column of the case, as name=value.")] = None,
    fps: Annotated[float | None, Option(help="The rate of frames that come without one.")] = None,
    sample_id: Annotated[str | None, Option(help="For seeded anchors. Default: the file's name.")] = None,
    plugins: Plugins = None,
    as_json: Annotated[bool, Option("--json", help="One line of JSON for each video.")] = False,
    workers: Workers = None,
    device: Device = "auto",
    timeout: Timeout = 1800,
) -> None:
    """Score videos, without a benchmark."""
    import json

    from worldatlas.metrics.surface.workers import Settings, early_worker

    if missing := [f"{video}: no such file" for video in videos if not video.exists()]:
        raise InputError(*missing)
    case = _case(
        columns or [],
        input_image=input_image,
        input_video=input_video,
        prompt=prompt,
        camera_path=camera_path,
        camera_poses=camera_poses,
        actions=actions,
        reference_video=reference,
        duration=duration,
        sample_id=sample_id,
    )
    chosen, hardware = None if metrics is None else names(metrics), Settings(workers, device, timeout)
    with early_worker(hardware) if len(videos) == 1 and chosen is None else nullcontext():
        from worldatlas.metrics.files import parse_json
        from worldatlas.metrics.surface.single import Scorer, execute

        rule = parse_json(overall, "--overall") if overall and overall.lstrip().startswith("{") else overall
        scorer = Scorer(chosen, _parameters(settings or []), plugins or [], rule, allow_stills)
        jobs = [scorer.job(video, fps, **case) for video in videos]
        outcomes = execute(jobs, hardware, use_idle_cores=True)
        by_path = {job.video: scorer.result(job, outcome) for job, outcome in outcomes}
    results = [(video, by_path[video.absolute()]) for video in videos]
    for video, result in results:
        say(json.dumps({"video": str(video), **result.to_dict()}) if as_json else _score_table(video, result))
    if failures := [f"{video}: {detail}" for video, result in results for detail in _failures(result)]:
        raise InputError(*failures)
    unavailable = {
        name: metric.detail
        for _, result in results
        for name, metric in result.metrics.items()
        if metric.status == "unavailable"
    }
    advice = [f"{name}: {why}; give a file with --set {name}.weights=FILE" for name, why in unavailable.items()]
    list_on_stderr("warning", advice)
    lacks_what_was_asked = chosen is not None and any(name in unavailable for name in scorer.named)
    raise Exit(int(lacks_what_was_asked))


def _case(columns: list[str], **options: object) -> dict[str, object]:
    case = {name: value for name, value in options.items() if value is not None}
    for column in columns:
        name, equals, value = column.partition("=")
        name = name.strip()
        if not (name and equals):
            raise InputError(f"--column {column}: should read name=value")
        if name in case:
            raise InputError(f"--column {column}: {name} is given twice")
        case[name] = value
    return case


def _parameters(settings: list[str]) -> dict[str, dict[str, str] | bool]:
    parameters: dict[str, dict[str, str]] = {}
    off = []
    for setting in settings:
        name, equals, value = (part.strip() for part in setting.partition("="))
        metric, dot, parameter = name.partition(".")
        if equals and dot:
            parameters.setdefault(metric, {})[parameter] = value
        elif value.lower() == "false":
            off.append(metric)
        else:
            raise InputError(f"--set {setting}: should read metric.param=value, or metric=false")
    return {**parameters, **dict.fromkeys(off, False)}


def _failures(result: "VideoResult") -> list[str]:
    """Each cause once: a video that cannot be read fails every metric."""
    details = [result.error, *(metric.detail for metric in result.metrics.values() if metric.status == "failed")]
    return [detail for detail in dict.fromkeys(details) if detail]


def _score_table(video: Path, result: "VideoResult") -> str:
    if result.frames is None:
        return f"{video}: failed"
    first_frame = f", first frame {result.first_frame}" if result.first_frame else ""
    if result.first_frame_cause:
        first_frame += f" ({result.first_frame_cause.replace('_', ' ')})"
    motion = "still" if result.still else "moving"
    heading = f"{video}: {result.frames} frames, {result.width}x{result.height}, {motion}{first_frame}"
    rows = []
    for name, metric in result.metrics.items():
        if metric.status == "ok":
            rows.append((name, f"{metric.score:.6f}  raw {metric.raw:.6g}  {metric.verdict or ''}".rstrip()))
        else:
            rows.append((name, f"{metric.status}: {metric.detail}"))
    return "\n".join([heading, *(f"  {label:36} {text}" for label, text in [*rows, *_overall_rows(result)])])


def _overall_rows(result: "VideoResult") -> list[tuple[str, str]]:
    if result.overall is None:
        return [("Overall", f"none ({result.overall_detail})")]
    note = f"  ({result.overall_detail})" if result.overall_detail else ""
    rows = [("Overall", f"{result.overall:.6f}{note}")]
    if len(result.overall_parts) > 1 or result.lost_credits:
        rows += [(f"  part: {part}", f"{score:.6f}") for part, score in result.overall_parts.items()]
    for name, lost in result.lost_credits.items():
        rows.append((f"  lost credit: {name}", f"x {lost.credit:.6f}  {lost.verdict or ''}".rstrip()))
    return rows
