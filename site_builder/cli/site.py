"""Commands that make a site, serve it and check it."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from worldatlas.site_builder.cli.console import list_on_stderr, open_for_scoring, say, summarise, warn_about
from worldatlas.site_builder.cli.options import HERE, Device, Folder, Plugins, Site, Timeout, Workers

Out = Annotated[Path | None, Option(metavar="SITE", help="Where the site goes. Default: DIR/site.")]


def curate(
    folder: Folder = HERE,
    other: Annotated[Path | None, Option("--from", help="Also take the picks of this manifest that hold here.")] = None,
    workers: Workers = None,
    device: Device = "auto",
) -> None:
    """Propose example pairs, in the curated manifest."""
    from worldatlas.metrics.surface.scoring import Settings, evaluate
    from worldatlas.site_builder.examples import curate as propose_pairs

    benchmark = open_for_scoring(folder)
    warn_about(benchmark)
    report = evaluate(benchmark.evidence, Settings(workers, device))
    summarise(report)
    if report.is_broken:
        raise Exit(1)
    path, selection = propose_pairs(benchmark, other)
    list_on_stderr("does not hold", selection.dropped)
    say(f"Wrote {path}: {len(selection.picked)} pick(s) hold, {len(selection.pairs) - len(selection.picked)} proposed.")


def build(
    folder: Folder = HERE,
    out: Out = None,
    strict: Annotated[
        bool,
        Option(
            "--strict",
            help="Exit 1 if weights are lacking, a video fails, a pick is dropped or a veto matches nothing.",
        ),
    ] = False,
    engine: Annotated[Literal["mkdocs", "zensical"], Option(help="What turns the pages into HTML.")] = "mkdocs",
    workers: Workers = None,
    device: Device = "auto",
    timeout: Timeout = 1800,
) -> None:
    """Score what is outdated, write the site, and print the table."""
    from worldatlas.metrics.surface.scoring import Settings, evaluate
    from worldatlas.site_builder.benchmark.check import unmatched_vetoes
    from worldatlas.site_builder.publish.destination import check_destination
    from worldatlas.site_builder.publish.exports.terminal import as_terminal_text
    from worldatlas.site_builder.publish.manual import unpublished_images
    from worldatlas.site_builder.publish.model_files import model_files_job
    from worldatlas.site_builder.publish.site import publish

    benchmark, settings = open_for_scoring(folder), Settings(workers, device, timeout)
    out = check_destination(out or folder / "site", benchmark.root)
    warn_about(benchmark)
    list_on_stderr("warning", unpublished_images(benchmark.docs))
    report = evaluate(benchmark.evidence, settings, alongside=[model_files_job(benchmark)])
    content, without_weights, warnings = publish(benchmark, out, settings, engine)
    for metric_id in without_weights:
        report.unavailable.setdefault(metric_id, "it has no evidence, and its weights are not on this machine")
    summarise(report)
    list_on_stderr("warning", warnings)
    list_on_stderr("dropped example", content.selection.dropped)
    say(f"Wrote {out / 'index.html'} with {len(content.examples)} example pair(s). Data digest: {content.digest}")
    say(as_terminal_text(content.spec, content.analysis.boards))
    unmeasured = report.unavailable or report.without_real_set
    falls_short = unmeasured or report.failures or content.selection.dropped or any(unmatched_vetoes(benchmark))
    if report.is_broken or (strict and falls_short):
        raise Exit(1)


def serve(
    folder: Annotated[
        Path, Argument(metavar="DIR", help="A benchmark folder, which is built first, or a site.")
    ] = HERE,
    out: Out = None,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
) -> None:
    """Show the site at http://127.0.0.1, to this machine only."""
    from worldatlas.site_builder.publish.destination import is_site
    from worldatlas.site_builder.publish.server import local_socket, preview_server

    if not is_site(folder):
        build(folder, out)
        folder = out or folder / "site"
    with local_socket(port) as listener:
        say(f"Serving {folder} at http://127.0.0.1:{listener.getsockname()[1]}/ (Ctrl-C stops it)")
        preview_server(folder).run([listener])


def audit(
    site: Site,
    videos: Annotated[
        Path | None, Option(metavar="DIR", help="The benchmark folder: check hashes and rescore.")
    ] = None,
    sample: Annotated[int, Option(min=0, help="How many videos to rescore.")] = 8,
    everything: Annotated[bool, Option("--all", help="Rescore every video.")] = False,
    seed: Annotated[int, Option(help="Draws the sample. Choose one that the publisher could not foresee.")] = 17,
    plugins: Plugins = None,
    workers: Workers = None,
    device: Device = "auto",
) -> None:
    """Recompute every number on a site from its evidence."""
    from worldatlas.metrics.surface.scoring import Settings
    from worldatlas.site_builder.audit.recompute import Audit

    checked, settings = Audit(site, plugins or []), Settings(workers, device)
    checked.run(settings)
    if videos:
        from worldatlas.site_builder.audit.videos import check_videos

        check_videos(checked, videos, None if everything else sample, seed, settings)
    else:
        checked.notes.append(
            "Without --videos, this shows only that the site follows from its own evidence. It cannot show that "
            "the per-frame terms were measured on the videos named, that a model made those videos, or that no "
            "run was left out."
        )
    say(*checked.unverifiable, *checked.notes, *(f"DIFFERS {finding}" for finding in checked.findings))
    say(f"{len(checked.findings)} difference(s)." if checked.findings else "No differences.")
    raise Exit(bool(checked.findings))


def diff(
    old: Annotated[Path, Argument(help="The earlier site.")],
    new: Annotated[Path, Argument(help="The later one.")],
) -> None:
    """Explain each number that moved between two sites."""
    from worldatlas.site_builder.audit.diff import explain_changes

    say("\n".join(explain_changes(old, new)) or "No number moved.")
