"""The command that measures what the metrics see."""

from typing import TYPE_CHECKING, Annotated

import typer

from worldatlas.site_builder.cli.console import (
    HERE,
    Device,
    Folder,
    Metrics,
    Workers,
    chosen_metrics,
    list_on_stderr,
    names,
    open_for_scoring,
    say,
)

if TYPE_CHECKING:
    from worldatlas.site_builder.validity.responses import Probe


def probe(
    folder: Folder = HERE,
    videos: Annotated[int, typer.Option(min=1, help="How many videos to probe; each is scored about 60 times.")] = 4,
    models: Annotated[str, typer.Option(help="Take them only from these models, as a,b.")] = "",
    metrics: Metrics = None,
    workers: Workers = None,
    device: Device = "auto",
) -> None:
    """Measure how each metric responds to graded faults, and what idle submissions would score."""
    from worldatlas.metrics.errors import InputError, nearest
    from worldatlas.metrics.surface.scoring import Settings
    from worldatlas.site_builder.validity import probe as probing
    from worldatlas.site_builder.validity.responses import PROBE_FILE

    benchmark = open_for_scoring(folder)
    at_hand = {model for _, model in benchmark.evidence.videos}
    if unknown := [model for model in names(models) if model not in at_hand]:
        raise InputError(f"--models: there are no videos of {unknown[0]!r} here; {nearest(unknown[0], at_hand)}")
    only = chosen_metrics(benchmark, metrics)
    result = probing.probe(benchmark, videos, names(models), only, Settings(workers, device))
    notes = [f"probed {video.model} on case {video.sample_id}" for video in result.videos]
    if len(result.videos) < videos:
        notes.append(f"only {len(result.videos)} case(s) have a sound video")
    list_on_stderr("note", notes)
    _say_responses(result)
    _say_idle(result)
    say(f"Wrote {benchmark.workspace / PROBE_FILE}; the next build shows it.")


def _say_responses(result: "Probe") -> None:
    from worldatlas.site_builder.validity.responses import profile

    say("metric\tfault\tchange\trank correlation\tverdict")
    for metric_id in result.signatures:
        found = profile(metric_id, {"own": result})
        for fault, response in found.responses.items() if found else ():
            say(f"{metric_id}\t{fault}\t{response.change:+.3f}\t{response.correlation:+.2f}\t{response.verdict}")


def _say_idle(result: "Probe") -> None:
    from worldatlas.site_builder.validity.shown import idle_by_suite

    say("suite\tidle submission\tits Overall\thonest Overall\tpoints lost\tleast lost on a clip")
    for suite, submissions in idle_by_suite(result).items():
        for name, found in submissions.items():
            figures = (found.overall, found.honest, found.loss, found.least_loss)
            say("\t".join([suite, name, *(f"{figure:.1f}" for figure in figures)]))
