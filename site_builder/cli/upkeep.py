"""Commands that keep a benchmark tidy over the years."""

import sys
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, confirm

from worldatlas.site_builder.cli.console import open_folder, say
from worldatlas.site_builder.cli.options import HERE, Folder

if TYPE_CHECKING:
    from worldatlas.site_builder.upkeep.plan import Plan

DryRun = Annotated[bool, Option("--dry-run", help="Only say what would be done.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask first.")]


def rename(
    folder: Folder,
    old: Annotated[str, Argument(help="The model's present name.")],
    new: Annotated[str, Argument(help="Its new one.")],
    dry_run: DryRun = False,
) -> None:
    """Rename a model, with nothing rescored."""
    from worldatlas.site_builder.upkeep.models import plan_renaming

    plan = plan_renaming(open_folder(folder), old, new)
    if _agreed(plan, f"Renaming {old} to {new}", dry_run, yes=True):
        plan.carry_out()
        say(f"Renamed {old} to {new}. Build again to update the site.")


def remove(
    folder: Folder,
    model: Annotated[str, Argument(help="The model's name.")],
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Take a model off the leaderboard. Its videos stay."""
    from worldatlas.site_builder.upkeep.models import plan_removal

    plan = plan_removal(open_folder(folder), model)
    if _agreed(plan, f"Removing {model}", dry_run, yes):
        plan.carry_out()
        say(f"Removed {model}. Build again to take it off the site.")


def prune(
    folder: Folder = HERE,
    forget_seeds: Annotated[
        bool, Option("--forget-seeds", help="Also forget the seeds whose files you deleted. That moves numbers.")
    ] = False,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Delete superseded evidence and unused previews."""
    from worldatlas.metrics.surface.evidence import save_records
    from worldatlas.site_builder.upkeep.pruning import Pruning

    benchmark = open_folder(folder)
    plan = Pruning(benchmark, forget_seeds)
    if _agreed(plan, "Pruning", dry_run, yes):
        save_records(benchmark.evidence)  # format 1 kept these in rows that may be about to go
        plan.carry_out()
        say("Pruned.")


def _agreed(plan: "Plan", doing: str, dry_run: bool, yes: bool) -> bool:
    say(f"{doing} will:" if plan.changes else f"{doing} has nothing to change.")
    say(*(f"- {change}" for change in plan.changes), *plan.notes)
    if dry_run:
        say("Nothing was changed, as this is a dry run.")
    elif plan.changes and not yes and sys.stdin and sys.stdin.isatty():
        confirm("Go ahead?", abort=True)
    return not dry_run
