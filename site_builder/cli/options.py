"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Folder = Annotated[Path, Argument(metavar="DIR", help="The benchmark folder.")]
Site = Annotated[Path, Argument(metavar="SITE", help="A built site's folder.")]
Metrics = Annotated[str | None, Option("--metrics", help="Only these metrics or dimensions, as a,b.")]
Plugins = Annotated[list[Path] | None, Option("--plugin", help="A Python file with your own metric; it is run.")]
Workers = Annotated[int | None, Option(min=1, help="Worker processes. Default: one for each core.")]
Device = Annotated[str, Option(help="auto, cpu, cuda, or a list such as cuda:0,cuda:2.")]
Timeout = Annotated[float, Option(min=0.1, help="Seconds allowed for one video.")]
HERE = Path()


def names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]
