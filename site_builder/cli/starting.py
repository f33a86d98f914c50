"""Commands that set up a benchmark."""

from typing import Annotated

import typer

from worldatlas.site_builder.cli.console import (
    HERE,
    Folder,
    say,
)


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
