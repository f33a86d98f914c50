"""What `init` is told, and how it asks for the rest."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from worldatlas.metrics.errors import InputError


class Choice(NamedTuple):
    meaning: str
    option: str
    """What picks it on the command line."""


class Question(NamedTuple):
    text: str
    choices: Sequence[Choice]
    otherwise: str = ""
    """What to do if no choice is right."""

    def __str__(self) -> str:
        lines = [f"  {choice.meaning}\n    pick it with {choice.option}" for choice in self.choices]
        return "\n".join(filter(None, [self.text, *lines, self.otherwise]))


def cannot_ask(question: Question) -> int:
    raise InputError(str(question))


@dataclass
class Request:
    root: Path
    outputs: Sequence[Path] = ()
    videos: Sequence[str] = ()
    """Each reads MODEL=PATTERN or MODEL=FOLDER."""
    prompts: Path | None = None
    inputs: Path | None = None
    references: Path | None = None
    poses: Path | None = None
    count_from: int | None = None
    suffix: str | None = None
    input_folders: str | None = None
    pair_in_order: bool = False
    ask: Callable[[Question], int] = cannot_ask
    """Gives the position of the right choice."""
    notes: list[str] = field(default_factory=list)
    """What was left out or taken for granted."""

    def path_from_root(self, path: Path) -> str:
        """Relative where it was given so or lies inside, so that the two can be moved together."""
        root = self.root.resolve()
        if path.is_relative_to(self.root) and ".." not in path.relative_to(self.root).parts:
            return path.relative_to(self.root).as_posix()
        # The file itself may be a link into a store, whose name says nothing.
        place = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
        if path.is_absolute() and not place.is_relative_to(root):
            return path.as_posix()
        return Path(os.path.relpath(place, root)).as_posix()
