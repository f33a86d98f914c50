"""Patterns such as runs/{sample_id}_seed{seed}.mp4, which say where a model's videos lie."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import takewhile
from pathlib import Path
from string import Formatter
from typing import NamedTuple

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.surface.media import IMAGE_SUFFIXES
from worldatlas.site_builder.benchmark.columns import column_name
from worldatlas.site_builder.benchmark.listing import FRAMES, SUFFIXES, ListedFile, composed, list_videos, suffix_of

SEED = "seed"
_FIELD = re.compile(r"(?P<column>[^+]+)(\+(?P<offset>[0-9]{1,9}))?")
_FIXED_FOLDERS = re.compile(r"(?:[^{}*]|\{\{|\}\}|\{\*\})*/")


class Field(NamedTuple):
    column: str
    offset: int = 0
    """The file's number is this much above the column's, as in {index+1}."""


class Wildcard(Enum):
    TEXT = "*"
    FOLDERS = "**/"


Part = str | Field | Wildcard
Parts = tuple[Part, ...]
_WILDCARDS = {"*": (Wildcard.TEXT,), "**/": (Wildcard.FOLDERS,), "**": (Wildcard.FOLDERS, Wildcard.TEXT)}


@dataclass(frozen=True)
class Pattern:
    text: str
    folder: Path
    """The part before the first field or wildcard."""
    rest: str = ""
    """The text after the folder."""
    parts: Parts = ()
    """The rest, parsed and without its suffix. With none, the folder is read like outputs/<model>/."""
    suffix: str = ""
    """Blank for any kind of video."""

    @property
    def columns(self) -> list[str]:
        return [part.column for part in self.parts if isinstance(part, Field) and part.column != SEED]

    def list_videos(self, unreadable: list[str], prompts_hold_slashes: bool = False) -> Iterator[ListedFile]:
        """The files with the pattern's suffix, in the folders that it can match."""
        any_depth = {Wildcard.FOLDERS, *([Field("prompt")] if prompts_hold_slashes else [])}
        fixed = list(takewhile(lambda part: part not in any_depth, self.parts))
        is_open = len(fixed) < len(self.parts)
        levels = [re.compile(level, re.DOTALL) for level in "".join(map(_expression, fixed)).split("/")]
        if is_open or self.suffix not in ("", FRAMES):  # the last level is no whole folder's name
            levels.pop()

        def enters(names: Sequence[str]) -> bool:
            return is_open if len(names) > len(levels) else bool(levels[len(names) - 1].fullmatch(names[-1]))

        suffixes = frozenset([self.suffix]) if self.suffix else SUFFIXES
        videos = list_videos(self.folder, unreadable, enters, suffixes)
        return (video for video in videos if self.suffix in ("", video.suffix))

    def has_shape(self, name: str) -> bool:
        """Whether the name would match if there were such a case."""
        return bool(re.fullmatch("".join(map(_expression, self.parts)), name, re.DOTALL))


def escaped(text: str) -> str:
    """The pattern that matches this very text."""
    return text.replace("{", "{{").replace("}", "}}").replace("*", "{*}")


def parse_pattern(text: str, root: Path) -> Pattern:
    """Raises ValueError. A relative pattern starts from `root`."""
    if not text.strip() or "\0" in text:
        raise ValueError("should be a folder, or a pattern such as runs/{sample_id}.mp4")
    path = text.replace("\\", "/")
    if all(isinstance(part, str) for part in parse_parts(path)):
        return Pattern(text, _folder(path, root))
    folder = fixed[0] if (fixed := _FIXED_FOLDERS.match(path)) else ""
    rest = path.removeprefix(folder)
    name, suffix = _without_suffix(composed(rest))
    pattern = Pattern(text, _folder(folder, root), rest, parse_parts(name), suffix)
    if not pattern.columns:
        raise ValueError(f"{text!r} does not say which case a file is for; use {{sample_id}}, {{prompt}} or {{index}}")
    if re.search(r"/\.{0,2}/", name):
        raise ValueError(f"{text!r}: '..', '.' and '//' can stand only before the first field or *")
    return pattern


def parse_place(text: str) -> Pattern:
    """A folder or a pattern on the command line."""
    try:
        pattern = Pattern(text, Path(text)) if Path(text).is_dir() else parse_pattern(text, Path())
    except ValueError as error:
        raise InputError(str(error)) from None
    if not pattern.folder.is_dir():
        raise InputError(f"{pattern.folder}: no such folder")
    return pattern


def parse_parts(text: str) -> Parts:
    try:
        pieces = list(Formatter().parse(text))
    except ValueError:
        raise ValueError(f"{text!r} has a brace without its partner; write {{{{ or }}}} for a brace itself") from None
    parts: list[Part] = []
    # A format, as in {index:04d}, is passed over: padding and cuts are recognised without it.
    for literal, name, _format, _conversion in pieces:
        for piece in re.findall(r"\*\*/?|\*|[^*]+", literal):
            parts += _WILDCARDS.get(piece, [piece])
        if name == "*":
            parts.append(name)
        elif name is not None:
            field = _FIELD.fullmatch(name.replace(" + ", "+"))
            if not field:
                raise ValueError(f"{text!r}: {{{name}}} should name a column, as {{sample_id}} and {{index+1}} do")
            parts.append(Field(column_name(field["column"]), int(field["offset"] or 0)))
    return tuple(parts)


def _folder(pattern: str, root: Path) -> Path:
    """Without `..`, so that a path that leaves outputs/ cannot pass for a public one."""
    text = "".join(map(str, parse_parts(pattern)))
    folder = root / os.path.expanduser(text)  # noqa: PTH111 (pathlib's raises for another machine's user)
    return folder.resolve() if ".." in folder.parts else folder


def _without_suffix(pattern: str) -> tuple[str, str]:
    folder, _, name = pattern.rpartition("/")
    suffix = suffix_of(name)
    has_field = any(isinstance(part, Field) for part in parse_parts(name))
    names_frames = suffix in IMAGE_SUFFIXES - SUFFIXES and not has_field  # as {sample_id}/*.png does
    if names_frames or not name:
        return re.sub(r"(/\*\*|/)+$", "", folder), FRAMES
    if suffix in (*SUFFIXES, ".png"):
        return pattern[: -len(suffix)], suffix
    return pattern.removesuffix(".*"), ""


def _expression(part: Part) -> str:
    if isinstance(part, str):
        return re.escape(part)
    if part is Wildcard.FOLDERS:
        return r"(?:.*/)?"
    if part == Field(SEED):
        return "[0-9]+"
    return r"[^\x2f]*"  # a slash, spelt so that the levels of a path can be split at the real ones
