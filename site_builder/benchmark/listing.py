"""The videos under a folder, at any depth."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from worldatlas.metrics.surface.media import ARRAY_SUFFIXES, IMAGE_SUFFIXES, VIDEO_SUFFIXES, is_video_file

FRAMES = "/"
"""Stands for the suffix of a folder of frames."""
SUFFIXES = VIDEO_SUFFIXES | ARRAY_SUFFIXES

_CLUTTER = ("__MACOSX", "__pycache__", "@eaDir")


@dataclass(eq=False, slots=True)  # a key by identity, as hashing a path takes longer than listing it
class ListedFile:
    name: str
    """Its path from the folder, without the suffix."""
    suffix: str
    path: Path


def entries(folder: Path, unreadable: list[str]) -> list[tuple[str, bool]]:
    """Each visible name in order, and whether it is a folder. A folder that cannot be listed goes to `unreadable`."""
    try:
        with os.scandir(folder) as found:
            visible = (entry for entry in found if not entry.name.startswith(".") and entry.name not in _CLUTTER)
            return sorted((entry.name, _is_folder(entry)) for entry in visible)
    except OSError as error:
        unreadable.append(f"{folder}: {error.strerror}")
        return []


def composed(name: str) -> str:
    """macOS spells accents its own way."""
    return unicodedata.normalize("NFC", name)


def natural_order(name: str) -> list[tuple[str, int]]:
    """2 before 10."""
    return [(text, int(digits or -1)) for text, digits in re.findall(r"([^0-9]*)([0-9]{0,19})", name)]


def list_videos(
    folder: Path,
    unreadable: list[str],
    enters: Callable[[Sequence[str]], bool] = lambda _: True,
    suffixes: frozenset[str] = SUFFIXES,
) -> Iterator[ListedFile]:
    """`enters` is given the names that lead to each subfolder."""
    stills = IMAGE_SUFFIXES - suffixes  # a WebP file is a frame only where it is not sought as a video

    def is_animation(path: Path) -> bool:
        return suffixes == SUFFIXES and is_video_file(path)

    def walk(here: Path, names: tuple[str, ...], above: tuple[str, ...]) -> Iterator[ListedFile]:
        real = os.path.realpath(here)
        if real in above:  # a link back up
            return
        found = entries(here, unreadable)
        frames = [entry for entry, _ in found if suffix_of(entry) in stills and re.search(r"\d", entry)]
        # A PNG is a video if it is animated. In a folder of frames, only the first is opened to see.
        holds_frames = bool(names) and len(frames) >= 2 and not is_animation(here / frames[0])
        if holds_frames:
            yield ListedFile("/".join(names), FRAMES, here)
        for entry, is_folder in found:
            name, suffix = composed(entry), suffix_of(entry)
            if is_folder and enters((*names, name)):
                yield from walk(here / entry, (*names, name), (*above, real))
            elif not is_folder and (suffix in suffixes or (not holds_frames and is_animation(here / entry))):
                yield ListedFile("/".join((*names, name[: -len(suffix)])), suffix, here / entry)

    return walk(folder, (), ())


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link to itself, or into a forbidden folder
        return False


def suffix_of(name: str) -> str:
    return name[name.rfind(".") :].lower() if "." in name else ""
