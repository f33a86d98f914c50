"""Folders with a file for each case: inputs, references and poses."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.surface.media import ARRAY_SUFFIXES, IMAGE_SUFFIXES, VIDEO_SUFFIXES
from worldatlas.site_builder.benchmark.drafting.request import Choice, Question, Request
from worldatlas.site_builder.benchmark.listing import FRAMES, Listed, list_videos, natural_order
from worldatlas.site_builder.benchmark.wording import some

_POSE_SUFFIXES = frozenset({".txt", ".json", *ARRAY_SUFFIXES})


class Given(NamedTuple):
    name: str
    path: Path
    column: str
    suite: str = ""


def find_inputs(folder: Path, request: Request) -> list[Given]:
    images = [file for file in _listed(folder, IMAGE_SUFFIXES) if file.suffix != FRAMES]
    videos = _listed(folder, (VIDEO_SUFFIXES | ARRAY_SUFFIXES) - IMAGE_SUFFIXES)
    clips = [video for video in videos if video.suffix != FRAMES]
    if not images or len(clips) > len(images):
        _note_left_out(images, "images among the input clips", request)
        return _named(clips, "input_video", request)
    _note_left_out([clip for clip in clips if clip.suffix in VIDEO_SUFFIXES], "videos among the input images", request)
    of_frames = [video for video in videos if video.suffix == FRAMES]
    names_repeat = len({image.path.stem for image in images}) < len({image.name for image in images})
    if not (of_frames and (names_repeat or request.input_folders)):
        return _named(images, "input_image", request)
    choices = [
        Choice("each is one clip, which the models continue", "--input-folders clips"),
        Choice("each is a suite, with one image for each case", "--input-folders suites"),
    ]
    question = Question(f"What are the folders of numbered images in {folder}, such as {of_frames[0].name}?", choices)
    if (request.input_folders or ("clips", "suites")[request.ask(question)]) == "clips":
        return _named(of_frames, "input_video", request)
    places = ((image.name.rpartition("/"), image.path) for image in images)
    return [Given(name, path, "input_image", suite.replace("/", "_")) for (suite, _, name), path in places]


def find_references(folder: Path, request: Request) -> list[Given]:
    return _named(_listed(folder, VIDEO_SUFFIXES | ARRAY_SUFFIXES), "reference_video", request)


def find_poses(folder: Path, request: Request) -> list[Given]:
    return _named([file for file in _listed(folder, _POSE_SUFFIXES) if file.suffix != FRAMES], "camera_poses", request)


def _listed(folder: Path, suffixes: frozenset[str]) -> list[Listed]:
    unreadable: list[str] = []
    files = sorted(list_videos(folder, unreadable, suffixes=suffixes), key=lambda file: natural_order(file.name))
    if unreadable:
        raise InputError(*unreadable)
    return files


def _named(files: Sequence[Listed], column: str, request: Request) -> list[Given]:
    """Each by the part of its path that tells it from the others: scene1/first.png is scene1."""
    by_name = defaultdict(list)
    for file in sorted(files, key=lambda file: file.suffix in (*ARRAY_SUFFIXES, FRAMES)):
        by_name[file.name].append(file)
    _note_left_out([file for alike in by_name.values() for file in alike[1:]], "second files of one name", request)
    kept = [file for file in files if file is by_name[file.name][0]]
    paths = [file.name.split("/") for file in kept]
    namings = ([path[-1] for path in paths], [path[-2:][0] for path in paths], [path[0] for path in paths])
    names = next((names for names in namings if _all_differ(names)), ["_".join(path) for path in paths])
    return [Given(name, file.path, column) for name, file in zip(names, kept, strict=True)]


def _all_differ(names: Collection[str]) -> bool:
    return len(set(names)) == len(names)


def _note_left_out(files: Sequence[Listed], what: str, request: Request) -> None:
    if files:
        request.notes.append(f"Left out {len(files)} {what}: {some([file.path for file in files], 3)}")
