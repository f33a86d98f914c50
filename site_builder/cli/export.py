"""Commands that give a paper its tables and its comparison figure."""

import math
import re
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from worldatlas.metrics.errors import InputError
from worldatlas.site_builder.cli.console import list_on_stderr, open_folder, say
from worldatlas.site_builder.cli.options import Folder, Site, names

_SUFFIXES = {"csv": "csv", "json": "json", "markdown": "md", "latex": "tex"}


def export(
    site: Site,
    form: Annotated[Literal["csv", "json", "markdown", "latex"], Option("--format")] = "csv",
    suites: Annotated[
        list[str] | None, Option("--suite", metavar="SUITE", help="Only this suite, or SUITE@VERSION. Repeatable.")
    ] = None,
    filters: Annotated[
        list[str] | None, Option("--filter", metavar="TAG=VALUE", help="Only the cases with this tag. Repeatable.")
    ] = None,
    columns: Annotated[
        str | None,
        Option(help="Beside Overall, only these metrics or dimensions, as a,b; also `parts`, Overall's, and `all`."),
    ] = None,
    decimals: Annotated[
        int | None, Option(min=0, max=6, help="Default: 2 in Markdown and LaTeX, all in the others.")
    ] = None,
    intervals: Annotated[bool, Option("--intervals", help="Add 95% intervals. CSV and JSON always have them.")] = False,
    rank: Annotated[bool, Option(" /--no-rank", help="Leave out the ranks.")] = True,
    overall: Annotated[bool, Option(" /--no-overall", help="Leave out Overall and its parts.")] = True,
    notes: Annotated[bool, Option(" /--no-notes", help="Leave out the notes, but for what marks mean.")] = True,
    per_video: Annotated[
        bool, Option("--per-video", help="CSV with a row for each video, and scores from 0 to 1.")
    ] = False,
    votes: Annotated[bool, Option("--votes", help="Only the human raters' results.")] = False,
) -> None:
    """Print a site's leaderboard, with its provenance marks, or every video's scores."""
    from worldatlas.metrics.files import read_text

    if per_video and (form != "csv" or intervals):
        raise InputError("--per-video prints CSV, and one video has no interval: leave out --format and --intervals")
    if votes and (per_video or columns is not None):
        raise InputError("--votes has its own rows and columns: leave out --per-video and --columns")
    leaves_out = not (rank and overall and notes)
    if leaves_out and form in ("csv", "json"):
        raise InputError("--no-rank, --no-overall and --no-notes need --format markdown or latex")
    is_narrowed = suites or filters or leaves_out or columns is not None
    if not (is_narrowed or intervals or per_video or votes) and decimals is None:
        say(read_text(site / "data" / f"leaderboard.{_SUFFIXES[form]}").rstrip("\n"))
        return

    from worldatlas.site_builder.publish.exports import export_text, records
    from worldatlas.site_builder.publish.exports.selection import ALL, PARTS, TableSelection
    from worldatlas.site_builder.publish.rater_tables import all_vote_warnings
    from worldatlas.site_builder.publish.sheet import ExportOptions

    selection = TableSelection(site, suites or [], filters or [])
    metrics = None if columns is None else selection.metrics(names(columns))
    asked = [ALL] if columns is None else names(columns)
    parts = PARTS in asked or (overall and ALL in asked)
    options = ExportOptions(selection.filters, metrics, parts, decimals, intervals, rank, overall, notes, votes)
    if per_video:
        say(records.frame_as_csv(selection.videos(options)).rstrip("\n"))
        return
    spec, tables = selection.spec, selection.tables()
    if votes:
        if not any(table.raters and (table.raters.votes or form != "csv") for table in tables.values()):
            raise InputError(f"{site}: no votes here; add a votes.csv or run `worldatlas study`, and build")
        list_on_stderr("warning", all_vote_warnings(spec, tables))
    say(export_text(_SUFFIXES[form], spec, tables, options).removeprefix(records.UTF8_MARK).rstrip("\n"))


def figure(
    folder: Folder,
    out: Annotated[Path, Option(metavar="FILE", help="A .pdf or a .png.")],
    cases: Annotated[str | None, Option(help="These cases, by id, as a,b.")] = None,
    median: Annotated[
        int | None, Option(min=1, metavar="N", help="The N middle cases by the models' mean Overall. Default: 1.")
    ] = None,
    random: Annotated[int | None, Option(min=1, metavar="N", help="N cases drawn at random.")] = None,
    seed: Annotated[int, Option(help="The seed of --random.")] = 0,
    suite: Annotated[str | None, Option(help="The cases' suite, where there are several.")] = None,
    models: Annotated[str, Option(help="The rows, as a,b. Default: all, in the leaderboard's order.")] = "",
    moments: Annotated[int | None, Option(min=2, max=16, help="How many frames of each video.")] = None,
    times: Annotated[str | None, Option(help="Or the frames at these seconds, as 0,1.5,3.")] = None,
    scores: Annotated[str, Option(help="Print these beside each video, as overall,psnr.")] = "",
    prompts: Annotated[bool, Option(" /--no-prompts", help="Leave out the prompts.")] = True,
    width: Annotated[float, Option(min=2, max=20, help="In inches: the line's width in your paper.")] = 6.875,
) -> None:
    """Draw the models' videos side by side for a paper, and print the LaTeX that includes the figure."""
    from worldatlas.site_builder.publish.figure.choice import FigureSource
    from worldatlas.site_builder.publish.figure.comparison import ComparisonFigure, FigureOptions

    if out.suffix.lower() not in (".pdf", ".png"):
        raise InputError(f"--out {out}: should end in .pdf or .png")
    if re.search(r'[%#{}\\"]', out.as_posix()):
        raise InputError(f'--out {out}: LaTeX cannot include a file whose path holds any of % # {{ }} \\ "')
    if [cases, median, random].count(None) < 2 or (moments and times):
        raise InputError("give only one of --cases, --median and --random, and only one of --moments and --times")
    ids = names(cases or "")
    if cases is not None and not ids:
        raise InputError("--cases: names no case")
    options = FigureOptions(width, moments, _seconds(times) if times else [], names(scores), prompts)
    source = FigureSource(open_folder(folder), suite, ids, names(models))
    if ids:
        chosen = source.by_id(ids)
    elif random:
        chosen = source.random(random, seed)
    else:
        chosen = source.median(median or 1)
    drawn = ComparisonFigure(source, chosen, options)
    drawn.write(out)
    list_on_stderr("warning", drawn.warnings)
    say(drawn.latex(out))


def _seconds(text: str) -> list[float]:
    try:
        times = [float(word) for word in names(text)]
    except ValueError:
        times = []
    if len(times) < 2 or not all(0 <= time < math.inf for time in times):
        raise InputError(f"--times {text}: should be two or more times in seconds, such as 0,1.5,3")
    return times
