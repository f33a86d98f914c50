"""Commands that set up a benchmark."""

import shlex
import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Exit, Option

from worldatlas.metrics.errors import InputError
from worldatlas.site_builder.cli.console import list_on_stderr, say
from worldatlas.site_builder.cli.options import HERE, Folder


def _folder(about: str) -> Any:
    return Option(metavar="FOLDER", exists=True, file_okay=False, help=about)


def init(
    folder: Folder = HERE,
    outputs: Annotated[list[Path] | None, _folder("One model's videos, or a folder of models. Repeatable.")] = None,
    prompts: Annotated[
        Path | None, Option(metavar="FILE", exists=True, help="One prompt a line, a JSON list, or a table.")
    ] = None,
    inputs: Annotated[Path | None, _folder("The images that the models animate, or the clips they continue.")] = None,
    references: Annotated[Path | None, _folder("The true videos.")] = None,
    poses: Annotated[Path | None, _folder("The camera poses that the models follow.")] = None,
    actions: Annotated[Path | None, _folder("The logs of the keys that the models follow.")] = None,
    videos: Annotated[
        list[str] | None,
        Option(metavar="MODEL=PATTERN", help="A model's name, with its pattern or its folder. Repeatable."),
    ] = None,
    count_from: Annotated[
        int | None,
        Option(min=0, max=1, help="Pair numbered videos with the cases by position, from this number."),
    ] = None,
    suffix: Annotated[
        Literal["seed", "case"] | None, Option(help="What the 1 in cat_1.mp4 is, where that is in doubt.")
    ] = None,
    input_folders: Annotated[
        Literal["clips", "suites"] | None, Option(help="What the subfolders of --inputs are.")
    ] = None,
    pair_in_order: Annotated[
        bool, Option("--pair-in-order", help="Give the first case the first input, whatever its name.")
    ] = False,
    pair_by_name: Annotated[
        bool, Option("--pair-by-name", help="Accept inputs and other case files whose names fit loosely.")
    ] = False,
    demo: Annotated[bool, Option("--demo", help="Start from the demo.")] = False,
) -> None:
    """Start a benchmark folder, drafting its cases from the files you have. Copies and overwrites nothing.

    In DIR it finds outputs/, inputs/, references/, poses/, actions/ and prompts.txt or prompts.json by itself.
    """
    from worldatlas.site_builder.benchmark.drafting.draft import draft, summary
    from worldatlas.site_builder.benchmark.drafting.request import Request
    from worldatlas.site_builder.benchmark.scaffold import models_section, scaffold, scaffold_demo

    build = f"run `worldatlas build {shlex.quote(str(folder))}`."
    given = {"prompts": prompts, "inputs": inputs, "references": references, "poses": poses, "actions": actions}
    sources = {option: path for option, path in given.items() if path}
    if demo:
        if outputs or videos or sources:
            raise InputError("--demo brings its own cases and videos; leave out the other options")
        _say_written(scaffold_demo(folder))
        say(f"Next: {build}")
        return
    valued = {"--count-from": count_from, "--suffix": suffix, "--input-folders": input_folders}
    answers = {f"{option} {value}" for option, value in valued.items() if value is not None}
    answers |= {option for option, on in [("--pair-in-order", pair_in_order), ("--pair-by-name", pair_by_name)] if on}
    notes: list[str] = []
    prompt_user = partial(_ask, notes) if _has_terminal() else None
    request = Request(folder, outputs or (), videos or (), sources, answers, prompt_user, notes)
    try:
        drafted = draft(request)
    except InputError:
        list_on_stderr("note", notes)
        raise
    say(*(summary(drafted, folder) if drafted.cases else ()), *notes)
    written = scaffold(folder, drafted)
    _say_written(written)
    if not drafted.cases:
        say(f"Next: list the cases in cases.csv, put videos at outputs/<model>/<sample_id>.mp4, and {build}")
    elif drafted.patterns and not written.get(folder / "benchmark.yml"):
        say(f"Next: add these lines to benchmark.yml, and {build}\n{models_section(drafted.patterns)}")
    elif not drafted.outputs.videos:
        say(f"Next: put videos at outputs/<model>/<sample_id>.mp4, and {build}")
    else:
        say(f"Next: {build}")


def _say_written(files: dict[Path, bool]) -> None:
    for path, written in files.items():
        say(f"{'Wrote' if written else 'Kept'} {path}")


def _has_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


def _ask(notes: list[str], question: str, choices: dict[str, str], otherwise: str) -> str:
    say(*notes, question)  # the notes may bear on the answer
    notes.clear()
    options = {str(number): option for number, option in enumerate(choices, 1)}
    for answer, option in options.items():
        say(f"  {answer}) {choices[option]}")
    say("  0) none of these")
    while (answer := typer.prompt("Number").strip()) not in options:
        if answer == "0":
            raise InputError(f"Nothing was written. {otherwise}")
    return options[answer]


def check(
    folder: Folder = HERE,
    every_prompt: Annotated[bool, Option("--prompts", help="List how every prompt was read.")] = False,
) -> None:
    """Report every problem at once, and how prompts are read as camera moves, before any model loads."""
    from worldatlas.site_builder.benchmark.check import findings, information
    from worldatlas.site_builder.benchmark.folder import Benchmark

    benchmark = Benchmark(folder)
    found = findings(benchmark)
    say(*information(benchmark, every_prompt), *found)
    cases, videos = (sum(map(len, group.values())) for group in (benchmark.suites, benchmark.outputs.videos))
    say(f"{cases} case(s), {videos} video(s), {len(benchmark.summaries)} summaries: {len(found)} problem(s).")
    raise Exit(bool(found))
