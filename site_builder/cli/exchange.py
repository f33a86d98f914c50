"""Commands that bring in other people's results: authors' bundles, published figures and user studies."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from worldatlas.site_builder.cli.console import list_on_stderr, open_folder, open_for_scoring, say, summarise
from worldatlas.site_builder.cli.options import HERE, Device, Folder, Timeout, Workers, names


def kit(
    folder: Folder = HERE,
    out: Annotated[Path, Option(metavar="FILE")] = Path("kit.zip"),
    inputs: Annotated[
        bool | None, Option(help="Put the inputs and references in it. Default: as benchmark.yml says.")
    ] = None,
    plugins: Annotated[bool | None, Option(help="Put the plugins in it. Default: as benchmark.yml says.")] = None,
) -> None:
    """Write the cases and settings that an author needs, as a zip that `pack` takes."""
    from worldatlas.site_builder.exchange.kit import save_kit

    benchmark = open_folder(folder)
    written = save_kit(benchmark, out, inputs, plugins)
    list_on_stderr("warning", written.warnings)
    say(f"Wrote {out} with {len(benchmark.cases)} case(s).")
    if left_out := written.contents.left_out:
        say(f"Authors must get {len(left_out)} file(s) from you, which its README.txt lists.")


def pack(
    folder: Annotated[Path, Argument(metavar="DIR", help="The benchmark's kit, zipped or not, or its folder.")],
    videos: Annotated[
        str, Argument(help="The folder of your videos, or a pattern such as 'runs/{prompt}-{seed}.mp4'.")
    ],
    model: Annotated[str, Option(help="Your model's name on the leaderboard.")],
    name: Annotated[str, Option(help="What readers see, if not --model.")] = "",
    organisation: str = "",
    link: str = "",
    paper: Annotated[str, Option(help="The address of its paper.")] = "",
    code: Annotated[str, Option(help="The address of its code.")] = "",
    released: Annotated[str, Option(metavar="YYYY-MM-DD")] = "",
    description: str = "",
    out: Annotated[Path | None, Option(help="Default: <model>.bundle.")] = None,
    since: Annotated[str, Option(metavar="VERSION", help="Only the cases that joined in this version or later.")] = "",
    partial: Annotated[
        bool, Option("--partial", help="Pack despite missing or failed videos; the row is unranked.")
    ] = False,
    workers: Workers = None,
    device: Device = "auto",
    timeout: Timeout = 1800,
) -> None:
    """Check and score your videos, and write one bundle to submit."""
    from worldatlas.metrics.surface.scoring import Settings
    from worldatlas.site_builder.exchange.pack import BundlePacker

    card = {"name": name, "organisation": organisation, "description": description, "released": released}
    card |= {"link": link, "paper": paper, "code": code}
    packer = BundlePacker(folder, videos, model, card, out or Path(f"{model}.bundle"), since)
    list_on_stderr("warning", packer.warnings)
    if partial or not packer.gaps:
        summarise(packer.score(Settings(workers, device, timeout)))
    if packer.gaps and not partial:
        say(*packer.gaps, "No bundle was written. Mend these, or pass --partial for an unranked row.")
        raise Exit(1)
    say(f"Wrote {packer.write()}. The maintainer takes it in with `worldatlas add`.")


def add(
    folder: Folder,
    bundle: Annotated[Path, Argument(help="A file that `worldatlas pack` wrote.")],
    replace: Annotated[bool, Option("--replace", help="Replace the model's earlier self-reported rows.")] = False,
) -> None:
    """Take in a bundle, as a self-reported row."""
    from worldatlas.site_builder.exchange.add import add_bundle

    model, videos, notes = add_bundle(open_folder(folder), bundle, replace)
    list_on_stderr("warning", notes)
    say(f"Added {model} with {videos} video(s), as self-reported.")
    say(f"To verify it, put its videos in outputs/{model}/ and build.")


def import_(
    folder: Folder,
    file: Annotated[Path, Argument(help="Results from WorldAtlas, VBench or WorldScore.")],
    model: Annotated[str, Option(help="Whose results these are, where the file does not say.")] = "",
    suite: Annotated[str, Option(help="The table to show them in. Default: the file's own.")] = "",
    source: Annotated[str, Option(help="Where they were published. Default: the file's name.")] = "",
    date: Annotated[str, Option(metavar="YYYY-MM-DD", help="When.")] = "",
) -> None:
    """Import other benchmarks' results, as historical summaries."""
    from worldatlas.site_builder.exchange.importers import import_file

    path, rows, notes = import_file(folder, file, {"model": model, "suite": suite, "source": source, "date": date})
    list_on_stderr("note", notes)
    say(f"Wrote {rows} summaries to {path}.")


def study(
    out: Annotated[Path, Option(metavar="FOLDER", help="Where the pages go.")],
    folder: Folder = HERE,
    pairs: Annotated[int, Option(min=1, help="How many pairs each rater sees, besides a few repeats.")] = 40,
    groups: Annotated[int, Option(min=1, help="How many groups of raters see different pairs.")] = 1,
    models: Annotated[str, Option(help="Only these models, as a,b.")] = "",
    suites: Annotated[list[str] | None, Option("--suite", help="Only this suite. Repeatable.")] = None,
    seed: Annotated[int, Option(help="The same seed draws the same study.")] = 0,
    workers: Workers = None,
) -> None:
    """Write a blind user study, as static pages on which raters choose between two videos."""
    from worldatlas.metrics.surface.scoring import Settings
    from worldatlas.site_builder.benchmark.check import unmatched_vetoes
    from worldatlas.site_builder.study.design import StudyVideos
    from worldatlas.site_builder.study.write import write_study

    benchmark = open_for_scoring(folder)
    list_on_stderr("warning", list(unmatched_vetoes(benchmark)))
    videos = StudyVideos(benchmark, suites or [], names(models))
    if videos.vetoed:
        list_on_stderr("note", [f"vetoes keep {videos.vetoed} video(s) out of the study"])
    trials, key_path, unplayable = write_study(benchmark, videos, out, pairs, groups, seed, Settings(workers))
    list_on_stderr("left out", unplayable)
    repeats = sum(trial.repeats is not None for trial in trials)
    say(f"Wrote {out / 'index.html'}: each rater sees {len(trials) - repeats} pair(s) and {repeats} repeat(s).")
    if groups > 1:
        say(f"Send raters to index.html?group=1 up to ?group={groups}. Without that, each gets a group at random.")
    say(f"The key is {key_path}: keep it from them. Take their files in with `worldatlas collect`.")


def collect(
    folder: Folder,
    files: Annotated[list[Path], Argument(metavar="FILE...", help="The files that raters sent back.")],
) -> None:
    """Take in the answers to a user study."""
    from worldatlas.site_builder.benchmark.studies import collect_answers

    benchmark = open_folder(folder)
    benchmark.require_writable()
    warnings: list[str] = []
    say(*collect_answers(benchmark.root, files, warnings), "Build to publish the ratings.")
    list_on_stderr("warning", warnings)
