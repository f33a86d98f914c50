"""Matching the files in a model's folder to the cases."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from worldatlas.metrics.case import Case, check_name
from worldatlas.metrics.media.video import VIDEO_SUFFIXES, frame_files

_CLUTTER = ("__MACOSX", "__pycache__", "@eaDir")


@dataclass
class Outputs:
    videos: dict[tuple[str, str], dict[str, Path]] = field(default_factory=dict)
    """By suite and model, then by sample id."""
    strays: dict[str, list[Path]] = field(default_factory=dict)
    """For every model's folder, the videos that match no case."""
    problems: list[str] = field(default_factory=list)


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
    by_stem: dict[str, list[Case]] = defaultdict(list)
    for case in (case for cases in suites.values() for case in cases):
        by_stem[case.stem].append(case)
    outputs = Outputs()
    for model, folder in folders.items():
        strays = outputs.strays[model] = []
        for suite, stem, path in _candidates(folder, suites, by_stem):
            cases = [case for case in by_stem.get(stem, ()) if suite in (None, case.suite)]
            if not cases:
                strays.append(path)
            elif len(cases) > 1:
                outputs.problems.append(f"{path}: several suites have this case; put it in its suite's folder")
            else:
                first = outputs.videos.setdefault((cases[0].suite, model), {}).setdefault(cases[0].sample_id, path)
                if first is not path:
                    outputs.problems.append(f"{first} and {path}: two files for one case; keep one")
    return outputs


def _candidates(
    folder: Path, suites: Mapping[str, object], stems: Mapping[str, object], suite: str | None = None
) -> Iterator[tuple[str | None, str, Path]]:
    for entry in _entries(folder):
        name = unicodedata.normalize("NFC", entry.name)  # macOS spells accents its own way
        if not entry.is_dir():
            stem, _, suffix = name.rpartition(".")
            if f".{suffix.lower()}" in VIDEO_SUFFIXES:
                yield suite, stem, folder / entry.name
        elif suite is None and name in suites and not (name in stems and frame_files(Path(entry))):
            yield from _candidates(Path(entry), suites, stems, name)
        elif len(frame_files(Path(entry))) > (name not in stems):
            yield suite, name, Path(entry)
        else:  # videos in a folder that is no suite's are strays; logs are not
            yield from ((None, "", Path(inner)) for inner in _entries(Path(entry)) if _is_video(inner.name))


def _is_video(name: str) -> bool:
    return Path(name).suffix.lower() in VIDEO_SUFFIXES


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        visible = [entry for entry in entries if not entry.name.startswith(".") and entry.name not in _CLUTTER]
    return sorted(visible, key=lambda entry: entry.name)
