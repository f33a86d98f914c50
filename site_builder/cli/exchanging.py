"""Commands that bring in other people's results."""

from pathlib import Path
from typing import Annotated

import typer

from worldatlas.site_builder.cli.console import HERE, Device, Folder, Timeout, Workers, list_on_stderr, say, summarise


def kit(
    folder: Folder = HERE,
    out: Annotated[Path, typer.Option(metavar="FILE")] = Path("kit.zip"),
    inputs: Annotated[
        bool | None, typer.Option(help="Put the inputs and references in it. Default: as benchmark.yml says.")
    ] = None,
    plugins: Annotated[bool | None, typer.Option(help="Put the plugins in it. Default: as benchmark.yml says.")] = None,
) -> None:
    """Write the cases and settings that an author needs, as a zip that `pack` takes."""
    from worldatlas.site_builder.benchmark.folder import open_benchmark
    from worldatlas.site_builder.exchange.kit import save_kit

    benchmark = open_benchmark(folder)
    written = save_kit(benchmark, out, inputs, plugins)
    list_on_stderr("warning", written.warnings)
    say(f"Wrote {out} with {len(benchmark.cases)} case(s).")
    if left_out := written.contents.left_out:
        say(f"Authors must get {len(left_out)} file(s) from you, which its README.txt lists.")


def pack(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The benchmark's kit, zipped or not, or its folder.")],
    videos: Annotated[
        str, typer.Argument(help="The folder of your videos, or a pattern such as 'runs/{prompt}-{seed}.mp4'.")
    ],
    model: Annotated[str, typer.Option(help="Your model's name on the leaderboard.")],
    name: Annotated[str, typer.Option(help="What readers see, if not --model.")] = "",
    organisation: str = "",
    link: str = "",
    paper: Annotated[str, typer.Option(help="The address of its paper.")] = "",
    code: Annotated[str, typer.Option(help="The address of its code.")] = "",
    released: Annotated[str, typer.Option(metavar="YYYY-MM-DD")] = "",
    description: str = "",
    out: Annotated[Path | None, typer.Option(help="Default: <model>.bundle.")] = None,
    since: Annotated[
        str, typer.Option(metavar="VERSION", help="Only the cases that joined in this version or later.")
    ] = "",
    partial: Annotated[
        bool, typer.Option("--partial", help="Pack despite missing or failed videos; the row is unranked.")
    ] = False,
    workers: Workers = None,
    device: Device = "auto",
    timeout: Timeout = 1800,
) -> None:
    """Check and score your videos, and write one bundle to submit."""
    from worldatlas.metrics.surface.scoring import Settings
    from worldatlas.site_builder.exchange.packing import BundlePacker

    card = {"name": name, "organisation": organisation, "description": description, "released": released}
    card |= {"link": link, "paper": paper, "code": code}
    submission = BundlePacker(folder, videos, model, card, out or Path(f"{model}.bundle"), since)
    list_on_stderr("warning", submission.warnings)
    gaps = submission.missing
    if partial or not gaps:
        report = submission.score(Settings(workers, device, timeout))
        summarise(report)
        gaps = [*gaps, *submission.gaps(report)]
    if gaps and not partial:
        for line in (*gaps, "No bundle was written. Mend these, or pass --partial for an unranked row."):
            say(line)
        raise typer.Exit(1)
    say(f"Wrote {submission.write()}. The maintainer takes it in with `worldatlas add`.")


def add(
    folder: Folder,
    bundle: Annotated[Path, typer.Argument(help="A file that `worldatlas pack` wrote.")],
    replace: Annotated[bool, typer.Option("--replace", help="Replace the model's earlier self-reported rows.")] = False,
) -> None:
    """Take in a bundle, as a self-reported row."""
    from worldatlas.site_builder.benchmark.folder import open_benchmark
    from worldatlas.site_builder.exchange.adding import add_bundle

    model, videos, notes = add_bundle(open_benchmark(folder), bundle, replace)
    list_on_stderr("warning", notes)
    say(f"Added {model} with {videos} video(s), as self-reported.")
    say(f"To verify it, put its videos in outputs/{model}/ and build.")


def import_results(
    folder: Folder,
    file: Annotated[Path, typer.Argument(help="Results from WorldAtlas, VBench or WorldScore.")],
    model: Annotated[str, typer.Option(help="Whose results these are, where the file does not say.")] = "",
    suite: Annotated[str, typer.Option(help="The table to show them in. Default: the file's own.")] = "",
    source: Annotated[str, typer.Option(help="Where they were published. Default: the file's name.")] = "",
    date: Annotated[str, typer.Option(metavar="YYYY-MM-DD", help="When.")] = "",
) -> None:
    """Import other benchmarks' results, as historical summaries."""
    from worldatlas.site_builder.exchange.importing import import_file

    path, rows, notes = import_file(folder, file, {"model": model, "suite": suite, "source": source, "date": date})
    list_on_stderr("note", notes)
    say(f"Wrote {rows} summaries to {path}.")
