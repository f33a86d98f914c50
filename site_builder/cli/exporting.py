"""The command that prints a site's results."""

from enum import StrEnum
from typing import Annotated

import typer

from worldatlas.site_builder.cli.console import (
    Site,
    say,
)


class Format(StrEnum):
    csv = "csv"
    json = "json"
    markdown = "markdown"
    latex = "latex"


def export(site: Site, form: Annotated[Format, typer.Option("--format")] = Format.csv) -> None:
    """Print a site's leaderboard, with its provenance marks."""
    from worldatlas.metrics.files import read_text

    suffix = {"markdown": "md", "latex": "tex"}.get(form.value, form.value)
    say(read_text(site / "data" / f"leaderboard.{suffix}").rstrip("\n"))
