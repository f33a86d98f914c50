"""Patterns such as runs/{sample_id}_seed{seed}.mp4, which say where a model's videos lie."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import groupby, takewhile
from pathlib import Path
from string import Formatter
from typing import NamedTuple

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.surface.media import IMAGE_SUFFIXES
from worldatlas.site_builder.benchmark.columns import column_name
from worldatlas.site_builder.benchmark.listing import FRAMES, SUFFIXES, ListedFile, composed, list_videos

SEED = "seed"
_FIELD = re.compile(r"(?P<column>[^+]+)(\+(?P<offset>[0-9]{1,9}))?")


class Field(NamedTuple):
    column: str
    offset: int = 0
    """The file's number is this much above the column's, as in {index+1}."""


class Wildcard(Enum):
    TEXT = "*"
    FOLDERS = "**/"


Part = str | Field | Wildcard
Parts = tuple[Part, ...]


@dataclass(frozen=True)
class Pattern:
    text: str
    folder: Path
    """The part before the first field or wildcard."""
    parts: Parts = ()
    """The rest, without the suffix. With none, the folder is read like outputs/<model>/."""
    suffix: str = ""
    """Blank for any kind of video."""

    @property
    def columns(self) -> list[str]:
        return [part.column for part in self.parts if isinstance(part, Field) and part.column != SEED]

    @property
    def text_below_folder(self) -> str:
        text = self.text.replace("\\", "/")
        fixed = re.match(r"(?:(?:[^{}*]|\{\{|\}\}|\{\*\})*/)?", text)
        return text[fixed.end() if fixed else 0 :]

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
    parts = parse_parts(text.replace("\\", "/"))
    start = parts[0] if isinstance(parts[0], str) else ""
    if parts == (start,):
        return Pattern(text, _folder(start, root))
    folder, slash, name = start.rpartition("/")
    rest, suffix = _without_suffix(_joined([name, *parts[bool(start) :]]))
    composed_rest = tuple(composed(part) if isinstance(part, str) else part for part in rest)
    pattern = Pattern(text, _folder(folder + slash, root), composed_rest, suffix)
    if not pattern.columns:
        raise ValueError(f"{text!r} does not say which case a file is for; use {{sample_id}}, {{prompt}} or {{index}}")
    if any(isinstance(part, str) and re.search(r"/\.{0,2}/", part) for part in rest):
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
    return tuple(_joined(_parts(text)))


def _folder(text: str, root: Path) -> Path:
    """Without `..`, so that a path that leaves outputs/ cannot pass for a public one."""
    try:
        folder = root / (Path(text).expanduser() if text.startswith("~") else text)
    except RuntimeError:  # another machine's user: the folder is absent, like any other
        folder = root / text
    return folder.resolve() if ".." in folder.parts else folder


def _parts(text: str) -> Iterator[Part]:
    try:
        pieces = list(Formatter().parse(text))
    except ValueError:
        raise ValueError(f"{text!r} has a brace without its partner; write {{{{ or }}}} for a brace itself") from None
    # A format, as in {index:04d}, is passed over: padding and cuts are recognised without it.
    for literal, name, _format, _conversion in pieces:
        for piece in re.split(r"(\*\*/|\*\*|\*)", literal):
            if piece == "**":
                yield from (Wildcard.FOLDERS, Wildcard.TEXT)
            else:
                yield Wildcard(piece) if piece.startswith("*") else piece
        if name == "*":
            yield name
        elif name is not None:
            field = _FIELD.fullmatch(name.replace(" + ", "+"))
            if not field:
                raise ValueError(f"{text!r}: {{{name}}} should name a column, as {{sample_id}} and {{index+1}} do")
            yield Field(column_name(field["column"]), int(field["offset"] or 0))


def _joined(parts: Iterator[Part] | Sequence[Part]) -> list[Part]:
    joined: list[Part] = []
    for is_text, run in groupby(filter(None, parts), key=lambda part: isinstance(part, str)):
        found = list(run)
        joined += ["".join(map(str, found))] if is_text else found
    return joined


def _without_suffix(parts: list[Part]) -> tuple[list[Part], str]:
    *before, last = parts
    if last is Wildcard.TEXT and before and isinstance(before[-1], str) and before[-1].endswith("."):
        return _joined([*before[:-1], before[-1][:-1]]), ""
    if not isinstance(last, str):
        return parts, ""
    if last.endswith("/"):
        return _joined([*before, last.rstrip("/")]), FRAMES
    suffix = last[last.rfind(".") :].lower()
    if suffix in IMAGE_SUFFIXES - SUFFIXES and (folder := _folder_of_frames(parts)):
        return folder, FRAMES
    if suffix in SUFFIXES or suffix == ".png":
        return _joined([*before, last[: -len(suffix)]]), suffix
    return parts, ""


def _folder_of_frames(parts: list[Part]) -> list[Part]:
    """{sample_id}/*.png means the folder {sample_id}/. Empty where the last name holds a field."""
    for position, part in reversed(list(enumerate(parts))):
        if isinstance(part, Field):
            break
        if isinstance(part, str) and "/" in part:
            return _joined([*parts[:position], part.rpartition("/")[0]])
    return []


def _expression(part: Part) -> str:
    if isinstance(part, str):
        return re.escape(part)
    if part is Wildcard.FOLDERS:
        return r"(?:.*/)?"
    if part == Field(SEED):
        return "[0-9]+"
    return r"[^\x2f]*"  # a slash, spelt so that the levels of a path can be split at the real ones
