"""Matching the files in a model's folder to the cases."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from worldatlas.metrics.case import Case, check_name
from worldatlas.metrics.evidence.rows import VideoId
from worldatlas.metrics.media.video import ARRAY_SUFFIXES, VIDEO_SUFFIXES, frame_files, is_video_file

_CLUTTER = ("__MACOSX", "__pycache__", "@eaDir")
_WITH_SEED = re.compile(r"(?P<stem>.+)(?:-|_seed)(?P<seed>[0-9]{1,19})")


@dataclass
class Outputs:
    videos: dict[tuple[str, str], dict[VideoId, Path]] = field(default_factory=dict)
    """By suite and model."""
    strays: dict[str, list[Path]] = field(default_factory=dict)
    """For every model's folder, the videos that match no case."""
    problems: list[str] = field(default_factory=list)


class _Found(NamedTuple):
    suite: str | None
    """None where its folder does not say."""
    name: str
    path: Path


def model_folders(outputs: Path, problems: list[str]) -> dict[str, Path]:
    folders = {}
    for entry in _entries(outputs) if outputs.is_dir() else ():
        try:
            if entry.is_dir():
                folders[check_name(entry.name)] = Path(entry)
            elif Path(entry).suffix.lower() in VIDEO_SUFFIXES:
                problems.append(f"{entry.path}: a video belongs in its model's folder, outputs/<model>/")
        except ValueError as error:
            problems.append(f"{outputs}: {error}")
    return folders


def find_videos(folders: Mapping[str, Path], suites: Mapping[str, Sequence[Case]]) -> Outputs:
    names = _CaseNames(suites)
    outputs = Outputs()
    for model, folder in folders.items():
        strays = outputs.strays[model] = []
        # Arrays come last: one beside a video of the same name holds its depth or its latents, and not its frames.
        for found in sorted(_videos_in(folder, names), key=lambda found: _is_array(found.path)):
            cases, seed = names.match(found.name, found.suite)
            if len(cases) > 1:
                outputs.problems.append(f"{found.path}: several suites have this case; put it in its suite's folder")
            elif cases:
                videos = outputs.videos.setdefault((cases[0].suite, model), {})
                first = videos.setdefault(VideoId(cases[0].sample_id, seed), found.path)
                if first is not found.path and _is_array(first) == _is_array(found.path):
                    outputs.problems.append(f"{first} and {found.path}: two files for one case; keep one")
            elif not _is_array(found.path):
                strays.append(found.path)
    return outputs


class _CaseNames:
    def __init__(self, suites: Mapping[str, Sequence[Case]]) -> None:
        self.suites = suites
        self._by_stem: dict[str, list[Case]] = defaultdict(list)
        for case in (case for cases in suites.values() for case in cases):
            self._by_stem[case.stem].append(case)

    def match(self, name: str, suite: str | None = None) -> tuple[list[Case], int | None]:
        """The cases that a file of this name could be for, and its seed. A case's own name wins over a seed."""
        if cases := self._named(name, suite):
            return cases, None
        seeded = _WITH_SEED.fullmatch(name)
        return (self._named(seeded["stem"], suite), int(seeded["seed"])) if seeded else ([], None)

    def _named(self, stem: str, suite: str | None) -> list[Case]:
        return [case for case in self._by_stem.get(stem, ()) if suite in (None, case.suite)]


def _videos_in(folder: Path, names: _CaseNames, suite: str | None = None) -> Iterator[_Found]:
    for entry in _entries(folder):
        path, name = Path(entry), unicodedata.normalize("NFC", entry.name)  # macOS spells accents its own way
        if not entry.is_dir():
            if is_video_file(path):
                yield _Found(suite, name.rpartition(".")[0], path)
            continue
        names_a_case = bool(names.match(name, suite)[0])
        # One picture is a video that is too short only where a case expects it.
        holds_frames = len(frame_files(path)) >= (1 if names_a_case else 2)
        if suite is None and name in names.suites and not (names_a_case and holds_frames):
            yield from _videos_in(path, names, name)
        elif holds_frames:
            yield _Found(suite, name, path)
        else:  # videos in a folder that is no suite's are strays; logs are not
            yield from (_Found(None, "", inner) for inner in map(Path, _entries(path)) if is_video_file(inner))


def _is_array(path: Path) -> bool:
    return path.suffix.lower() in ARRAY_SUFFIXES


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        visible = [entry for entry in entries if not entry.name.startswith(".") and entry.name not in _CLUTTER]
    return sorted(visible, key=lambda entry: entry.name)
