"""removed.txt: models that stay off the site, though their videos, ratings or published figures are still here."""

import unicodedata
from collections.abc import Iterable
from pathlib import Path

from worldatlas.metrics.files import read_text, write_atomically
from worldatlas.site_builder.benchmark.wording import some

REMOVED_FILE = "removed.txt"


def removed_models(root: Path) -> set[str]:
    path = root / REMOVED_FILE
    lines = read_text(path).split("\n") if path.exists() else []
    return {unicodedata.normalize("NFC", line) for line in lines if line.strip()}


def removal_note(root: Path) -> list[str]:
    removed = sorted(removed_models(root))
    return (
        [f"{REMOVED_FILE} keeps these off the site, with any videos they have: {some(removed, 20)}"] if removed else []
    )


def write_removed(root: Path, models: Iterable[str]) -> None:
    if text := "".join(f"{model}\n" for model in sorted(models)):
        write_atomically(root / REMOVED_FILE, text.encode())
    else:
        (root / REMOVED_FILE).unlink(missing_ok=True)
