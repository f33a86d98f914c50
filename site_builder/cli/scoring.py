"""Commands that set up a benchmark and score videos."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from worldatlas.metrics.errors import InputError
from worldatlas.site_builder.cli.console import (
    HERE,
    Device,
    Folder,
    Metrics,
    Plugins,
    Timeout,
    Workers,
    chosen_metrics,
    list_on_stderr,
    names,
    say,
    summarise,
    warn_about,
    weights_advice,
)

if TYPE_CHECKING:
    from worldatlas.metrics.api import VideoResult


def init(
    folder: Folder = HERE, demo: Annotated[bool, typer.Option("--demo", help="Start from the demo.")] = False
) -> None:
    """Start a benchmark folder. Overwrites nothing."""
    from worldatlas.site_builder.benchmark.scaffold import scaffold

    for path, written in scaffold(folder, demo).items():
        say(f"{'Wrote' if written else 'Kept'} {path}")
    steps = "" if demo else "list the cases in cases.csv, put videos at outputs/<model>/<sample_id>.mp4, and "
    say(f"Next: {steps}run `worldatlas build {folder}`.")


def check(folder: Folder = HERE) -> None:
    """Report every problem at once, before any model loads."""
    from worldatlas.site_builder.benchmark.check import findings
    from worldatlas.site_builder.benchmark.folder import read_benchmark

    benchmark = read_benchmark(folder)
    found = findings(benchmark)
    for finding in found:
        say(finding)
    cases, videos = (sum(map(len, group.values())) for group in (benchmark.suites, benchmark.outputs.videos))
    say(f"{cases} case(s), {videos} video(s), {len(benchmark.summaries)} summaries: {len(found)} problem(s).")
    raise typer.Exit(bool(found))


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
    from worldatlas.metrics.runner.evaluate import execute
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


def evaluate(
    folder: Folder = HERE,
    metrics: Metrics = None,
    shard: Annotated[str, typer.Option(metavar="I/N", help="Score only the Ith of N parts, counting from 1.")] = "1/1",
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Score on this Dask cluster.")] = None,
    workers: Workers = None,
    device: Device = "auto",
    timeout: Timeout = 1800,
) -> None:
    """Write missing or outdated evidence."""
    from worldatlas.metrics.runner import evaluate as runner
    from worldatlas.metrics.runner.settings import Settings
    from worldatlas.site_builder.benchmark.folder import open_benchmark

    number, _, count = shard.partition("/")
    if not (number.isdecimal() and count.isdecimal() and 1 <= int(number) <= int(count)):
        raise InputError(f"--shard {shard}: should read I/N, with I from 1 to N")
    benchmark = open_benchmark(folder)
    only = chosen_metrics(benchmark, metrics)
    benchmark.evidence.keep_shard(int(number), int(count))
    warn_about(benchmark)
    summarise(runner.evaluate(benchmark.evidence, Settings(workers, device, timeout, scheduler), only))


def merge(
    folder: Folder = HERE,
    others: Annotated[
        list[Path] | None, typer.Argument(help="Other copies of the benchmark, or their evidence folders.")
    ] = None,
) -> None:
    """Take in evidence from other machines, and settle rows that git merged twice."""
    from worldatlas.metrics.evidence import merge as merging
    from worldatlas.metrics.evidence.store import Store
    from worldatlas.site_builder.benchmark.folder import open_benchmark

    stores = [Store(other / "evidence" if (other / "evidence").is_dir() else other) for other in others or []]
    if empty := [f"{store.root}: holds no evidence" for store in stores if not store.holds_anything()]:
        raise InputError(*empty)
    merged = merging.merge(open_benchmark(folder).evidence, stores)
    say(f"The evidence now holds {merged.rows} rows.")
    if merged.to_rescore:
        say(f"{merged.to_rescore} row(s) disagreed and were left out; `worldatlas evaluate` rescores them.")


def fetch(folder: Folder = HERE) -> None:
    """Download the benchmark's weights ahead of an offline run."""
    from worldatlas.site_builder.benchmark.folder import open_benchmark

    benchmark = open_benchmark(folder)
    weight_files = benchmark.evidence.weight_files
    lacking = [metric for metric in benchmark.metrics if not weight_files.fetch(metric)]
    for weights, path in sorted(weight_files.files.items(), key=str):
        say(f"{weights.network}: {path}")
    for metric in lacking:
        say(f"{metric.id}: {weight_files.problem(metric)}. {weights_advice(metric.id)}")
    raise typer.Exit(bool(lacking))


def probe(
    folder: Folder = HERE,
    videos: Annotated[int, typer.Option(min=1, help="How many videos to probe; each is scored 48 times.")] = 4,
    models: Annotated[str, typer.Option(help="Take them only from these models, as a,b.")] = "",
    metrics: Metrics = None,
    workers: Workers = None,
    device: Device = "auto",
) -> None:
    """Measure how each metric responds to graded faults."""
    from worldatlas.metrics.runner.evaluate import evaluate
    from worldatlas.metrics.runner.settings import Settings
    from worldatlas.site_builder.benchmark.folder import open_benchmark
    from worldatlas.site_builder.validity import probe as probing
    from worldatlas.site_builder.validity.responses import PROBE_FILE, profile

    benchmark, settings = open_benchmark(folder), Settings(workers, device)
    only = chosen_metrics(benchmark, metrics)
    evaluate(benchmark.evidence, settings, only=())  # the guards say which videos are sound
    result = probing.probe(benchmark, videos, names(models), only, settings)
    say("metric\tfault\tchange\trank correlation\tverdict")
    for metric_id in result.signatures:
        found = profile(metric_id, {"own": result})
        for fault, response in found.responses.items() if found else ():
            say(f"{metric_id}\t{fault}\t{response.change:+.3f}\t{response.correlation:+.2f}\t{response.verdict}")
    say(f"Wrote {benchmark.root / PROBE_FILE}; the next build shows it.")
