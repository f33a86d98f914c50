"""What `init` is told, and how it asks for the rest."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from worldatlas.metrics.errors import InputError

_LIST_THEM = "If none is right, list the cases yourself, in cases.csv."


@dataclass
class Request:
    root: Path
    outputs: Sequence[Path]
    videos: Sequence[str]
    """Each reads MODEL=PATTERN or MODEL=FOLDER."""
    sources: dict[str, Path]
    """The list of prompts and the folders of case files, by the name of their option."""
    answers: set[str]
    """Options that answer a question, such as `--count-from 1`."""
    prompt_user: Callable[[str, dict[str, str], str], str] | None = None
    """Puts the question of `ask` on a terminal."""
    notes: list[str] = field(default_factory=list)
    """What was left out or taken for granted."""
    lines_are_ids: bool = False
    """The cases come from a bare list of prompts, where a prompt's place is all that identifies it."""

    def ask(self, question: str, choices: dict[str, str], otherwise: str = _LIST_THEM) -> str:
        """`choices` gives each answer in words, by the option that picks it. Returns the right one's option."""
        if answered := self.answers & choices.keys():
            return min(answered)
        if self.prompt_user:
            return self.prompt_user(question, choices, otherwise)
        listed = [f"  {meaning}\n    pick it with {option}" for option, meaning in choices.items()]
        raise InputError("\n".join([question, *listed, otherwise]))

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
