"""The command that measures what the metrics see."""

from typing import Annotated

import typer

from worldatlas.site_builder.cli.console import (
    HERE,
    Device,
    Folder,
    Metrics,
    Workers,
    chosen_metrics,
    names,
    open_for_scoring,
    say,
)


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
    from worldatlas.site_builder.validity import probe as probing
    from worldatlas.site_builder.validity.responses import PROBE_FILE, profile

    benchmark, settings = open_for_scoring(folder), Settings(workers, device)
    only = chosen_metrics(benchmark, metrics)
    evaluate(benchmark.evidence, settings, only=())  # the guards say which videos are sound
    result = probing.probe(benchmark, videos, names(models), only, settings)
    say("metric\tfault\tchange\trank correlation\tverdict")
    for metric_id in result.signatures:
        found = profile(metric_id, {"own": result})
        for fault, response in found.responses.items() if found else ():
            say(f"{metric_id}\t{fault}\t{response.change:+.3f}\t{response.correlation:+.2f}\t{response.verdict}")
    say(f"Wrote {benchmark.workspace / PROBE_FILE}; the next build shows it.")
