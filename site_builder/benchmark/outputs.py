"""Matching the files in a model's folder to the cases."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from worldatlas.metrics.surface.evidence import VideoId
from worldatlas.metrics.surface.media import ARRAY_SUFFIXES, VIDEO_SUFFIXES, frame_files, is_video_file
from worldatlas.metrics.surface.model import Case, check_name
from worldatlas.site_builder.benchmark.listing import composed, entries

_WITH_SEED = re.compile(r"(?P<stem>.+)(?:-|_seed)(?P<seed>[0-9]{1,19})")


@dataclass
class Outputs:
    videos: dict[tuple[str, str], dict[VideoId, Path]] = field(default_factory=dict)
    """By suite and model."""
    strays: dict[str, list[Path]] = field(default_factory=dict)
    """For every model's folder, the videos that match no case."""
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    patterns: dict[str, list[str]] = field(default_factory=dict)
    """By model. They are private: for messages only."""
    by_position: set[str] = field(default_factory=set)
    """The models whose videos are matched by the order of the table's rows."""

    def add(self, suite: str, model: str, video: VideoId, path: Path) -> None:
        videos = self.videos.setdefault((suite, model), {})
        first = videos.setdefault(video, path)
        if first is path or first == path:
            return
        # An array beside a video of the same name holds its depth or its latents, and not its frames.
        if _is_array(first) == _is_array(path):
            self.problems.append(f"{first} and {path}: two files for one case; keep one, or tell them apart by seed")
        elif _is_array(first):
            videos[video] = path

    def away(self, model: str, cause: str) -> None:
        self.warnings.append(f"{model}: cannot list {cause}; any evidence for the videos there stands")


class _Found(NamedTuple):
    suite: str | None
    """None where its folder does not say."""
    name: str
    path: Path


def model_folders(paths: Iterable[Path], outputs: Outputs) -> dict[str, Path]:
    """`paths` are what outputs/ holds."""
    folders = {}
    for path in paths:
        try:
            if path.is_dir():
                folders[check_name(path.name)] = path
            elif path.suffix.lower() in VIDEO_SUFFIXES:
                outputs.problems.append(f"{path}: a video belongs in its model's folder, outputs/<model>/")
            elif not path.exists():
                outputs.warnings.append(f"{path}: the link leads nowhere; any evidence for the videos there stands")
        except ValueError as error:
            outputs.problems.append(f"{path.parent}: {error}")
    return folders


def find_videos(folders: Mapping[str, Path], suites: Mapping[str, Sequence[Case]]) -> Outputs:
    outputs = Outputs()
    for model, folder in folders.items():
        add_folder(outputs, model, folder, [case for cases in suites.values() for case in cases])
    return outputs


def add_folder(outputs: Outputs, model: str, folder: Path, cases: Sequence[Case]) -> None:
    """Its videos are named after their cases, and may lie in a folder for each suite."""
    names, strays = _CaseNames(cases), outputs.strays.setdefault(model, [])
    # Arrays come last, so that two beside one video are no conflict.
    for found in sorted(_videos_in(folder, names), key=lambda found: _is_array(found.path)):
        named, seed = names.match(found.name, found.suite)
        if len(named) > 1:
            outputs.problems.append(f"{found.path}: several suites have this case; put it in its suite's folder")
        elif named:
            outputs.add(named[0].suite, model, VideoId(named[0].sample_id, seed), found.path)
        elif not _is_array(found.path):
            strays.append(found.path)


class _CaseNames:
    def __init__(self, cases: Sequence[Case]) -> None:
        self.suites = {case.suite for case in cases}
        self._by_stem: dict[str, list[Case]] = defaultdict(list)
        for case in cases:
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
    for entry in entries(folder):
        path, name = Path(entry), composed(entry.name)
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
            yield from (_Found(None, "", inner) for inner in map(Path, entries(path)) if is_video_file(inner))


def _is_array(path: Path) -> bool:
    return path.suffix.lower() in ARRAY_SUFFIXES
