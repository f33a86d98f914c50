"""Commands that examine a site, or what its metrics see."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from worldatlas.metrics.errors import require_known
from worldatlas.site_builder.cli.console import chosen_metrics, list_on_stderr, open_for_scoring, say
from worldatlas.site_builder.cli.options import HERE, Device, Folder, Metrics, Plugins, Site, Workers, names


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
    from worldatlas.metrics.surface.scoring import Settings, early_readers, parallel_mapper
    from worldatlas.site_builder.audit.recompute import Audit

    checked, settings = Audit(site, plugins or []), Settings(workers, device)
    cases_by_model = [len(suite.cases) for suite in checked.spec.suites for _ in suite.models]
    with early_readers(settings, cases_by_model, Audit.__module__):
        checked.run(parallel_mapper(settings, checked.registry.plugins))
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
    from worldatlas.site_builder.validity import probe as probing
    from worldatlas.site_builder.validity.responses import PROBE_FILE, profile
    from worldatlas.site_builder.validity.shown import idle_by_suite

    benchmark = open_for_scoring(folder)
    require_known(names(models), {model for _, model in benchmark.evidence.videos}, "--models: there are no videos of")
    only = chosen_metrics(benchmark, metrics)
    result = probing.probe(benchmark, videos, names(models), only, Settings(workers, device))
    notes = [f"probed {video.model} on case {video.sample_id}" for video in result.videos]
    if len(result.videos) < videos:
        notes.append(f"only {len(result.videos)} case(s) have a sound video")
    list_on_stderr("note", notes)
    say("metric\tfault\tchange\trank correlation\tverdict")
    for metric_id in result.signatures:
        found = profile(metric_id, {"own": result})
        for fault, response in found.responses.items() if found else ():
            say(f"{metric_id}\t{fault}\t{response.change:+.3f}\t{response.correlation:+.2f}\t{response.verdict}")
    say("suite\tdegenerate submission\tits Overall\tunaltered Overall\tpoints lost\tleast lost on a clip")
    for suite, submissions in idle_by_suite(result).items():
        for name, idle in submissions.items():
            figures = (idle.overall, idle.honest, idle.loss, idle.least_loss)
            say("\t".join([suite, name, *(f"{figure:.1f}" for figure in figures)]))
    say(f"Wrote {benchmark.workspace / PROBE_FILE}; the next build shows it.")
