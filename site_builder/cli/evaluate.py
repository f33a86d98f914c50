"""Commands that score a benchmark's videos, or gather its weights and evidence."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from worldatlas.metrics.errors import InputError, require_known
from worldatlas.site_builder.cli.console import (
    chosen_metrics,
    list_on_stderr,
    open_folder,
    open_for_scoring,
    say,
    summarise,
    warn_about,
    weights_advice,
)
from worldatlas.site_builder.cli.options import HERE, Device, Folder, Metrics, Timeout, Workers, names


def evaluate(
    folder: Folder = HERE,
    metrics: Metrics = None,
    shard: Annotated[str, Option(metavar="I/N", help="Score only the Ith of N parts, counting from 1.")] = "1/1",
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Score on this Dask cluster.")] = None,
    accept_edits: Annotated[
        bool, Option("--accept-edits", help="Take every video as an answer to its prompt as it now reads.")
    ] = False,
    workers: Workers = None,
    device: Device = "auto",
    timeout: Timeout = 1800,
) -> None:
    """Write missing or outdated evidence."""
    from worldatlas.metrics.surface import evidence, scoring

    number, _, count = shard.partition("/")
    if not (number.isdecimal() and count.isdecimal() and 1 <= int(number) <= int(count)):
        raise InputError(f"--shard {shard}: should read I/N, with I from 1 to N")
    benchmark = open_for_scoring(folder)
    only = chosen_metrics(benchmark, metrics)
    benchmark.evidence.videos = scoring.shard_of(benchmark.evidence, int(number), int(count))
    if accept_edits:
        evidence.save_records(benchmark.evidence, accept_edits=True)
    warn_about(benchmark)
    settings = scoring.Settings(workers, device, timeout, scheduler)
    report = scoring.evaluate(benchmark.evidence, settings, only, real_sets=int(number) == 1)
    summarise(report)
    raise Exit(report.is_broken)


def merge(
    folder: Folder = HERE,
    others: Annotated[
        list[Path] | None, Argument(help="Other copies of the benchmark, or their evidence folders.")
    ] = None,
) -> None:
    """Take in evidence from other machines, and settle rows that git merged twice."""
    from worldatlas.metrics.surface import evidence

    stores = [evidence.Store(other / "evidence" if (other / "evidence").is_dir() else other) for other in others or []]
    if empty := [f"{store.root}: holds no evidence" for store in stores if not store.holds_anything()]:
        raise InputError(*empty)
    benchmark = open_folder(folder)
    benchmark.require_writable()
    merged = evidence.merge(benchmark.evidence, stores)
    say(f"The evidence now holds {merged.rows} rows.")
    if merged.to_rescore:
        say(f"{merged.to_rescore} row(s) disagreed and were left out; `worldatlas evaluate` rescores them.")


def fetch(folder: Folder = HERE) -> None:
    """Download the benchmark's weights ahead of an offline run."""
    benchmark = open_folder(folder)
    weight_files = benchmark.evidence.weight_files
    lacking = [metric for metric in benchmark.metrics if not weight_files.fetch(metric)]
    for weights, path in sorted(weight_files.files.items(), key=str):
        say(f"{weights.network}: {path}")
    for metric in lacking:
        say(f"{metric.id}: {weight_files.problem(metric)}. {weights_advice(metric.id)}")
    raise Exit(bool(lacking))


def probe(
    folder: Folder = HERE,
    videos: Annotated[int, Option(min=1, help="How many videos to probe; each is scored about 60 times.")] = 4,
    models: Annotated[str, Option(help="Take them only from these models, as a,b.")] = "",
    metrics: Metrics = None,
    workers: Workers = None,
    device: Device = "auto",
) -> None:
    """Measure how each metric responds to graded faults, and what degenerate submissions would score."""
    from worldatlas.metrics.surface.scoring import Settings
    from worldatlas.site_builder.validity.probe import run_probe
    from worldatlas.site_builder.validity.responses import PROBE_FILE, profile

    benchmark = open_for_scoring(folder)
    require_known(names(models), {model for _, model in benchmark.evidence.videos}, "--models: there are no videos of")
    only = chosen_metrics(benchmark, metrics)
    result, errors = run_probe(benchmark, videos, names(models), only, Settings(workers, device))
    say(*(f"FAILED: {metric_id} could not score every altered video: {cause}" for metric_id, cause in errors.items()))
    notes = [f"probed {video.model} on case {video.sample_id}" for video in result.videos]
    if len(result.videos) < videos:
        notes.append(f"only {len(result.videos)} case(s) have a video that is good enough to probe")
    list_on_stderr("note", notes)
    say("metric\tfault\tchange\trank correlation\tverdict")
    for metric_id in result.signatures:
        found = profile(metric_id, {"own": result})
        for fault, response in found.responses.items() if found else ():
            say(f"{metric_id}\t{fault}\t{response.change:+.3f}\t{response.correlation:+.2f}\t{response.verdict}")
    say("suite\tdegenerate submission\tits Overall\tunaltered Overall\tpoints lost\tleast lost on a clip")
    for suite, submissions in result.submissions_by_suite().items():
        for name, idle in submissions.items():
            figures = (idle.overall, idle.honest, idle.loss, idle.least_loss)
            say("\t".join([suite, name, *(f"{figure:.1f}" for figure in figures)]))
    say(f"Wrote {benchmark.workspace / PROBE_FILE}; the next build shows it.")
    raise Exit(bool(errors))
