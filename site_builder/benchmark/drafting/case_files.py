"""Folders with a file for each case, such as inputs, references and poses."""

import re
from collections.abc import Sequence
from pathlib import Path

from worldatlas.metrics.errors import InputError, raising_together, some
from worldatlas.metrics.surface.media import ARRAY_SUFFIXES, IMAGE_SUFFIXES, VIDEO_SUFFIXES
from worldatlas.metrics.surface.model import ACTION_SUFFIXES, Case
from worldatlas.site_builder.benchmark.drafting.pairing import Pairing, find_pairings
from worldatlas.site_builder.benchmark.drafting.prompt_files import Cells
from worldatlas.site_builder.benchmark.drafting.request import Request
from worldatlas.site_builder.benchmark.listing import FRAMES, SUFFIXES, ListedFile, list_videos, natural_order
from worldatlas.site_builder.benchmark.matching import Matcher, Slot

# Each folder's name, which is also its option, with the column that it fills and the files that it holds.
CASE_FOLDERS = {
    "inputs": ("input_image", IMAGE_SUFFIXES | VIDEO_SUFFIXES | ARRAY_SUFFIXES),
    "references": ("reference_video", SUFFIXES | {FRAMES}),
    "poses": ("camera_poses", ARRAY_SUFFIXES | {".txt", ".json"}),
    "actions": ("actions", frozenset(ACTION_SUFFIXES)),
}
_PHYSICS_IQ = re.compile(r"(?:.*/)?(\d{4})_[a-z-]+_(\d+|any)FPS_(perspective-[a-z]+)(?:_take-(\d))?_(.+)")
_PHYSICS_IQ_CASES = 198


def find_case_files(option: str, request: Request) -> tuple[str, list[ListedFile]]:
    """The column that the folder fills, and its files in order."""
    column, suffixes = CASE_FOLDERS[option]
    with raising_together() as unreadable:
        listed = list(list_videos(request.sources[option], unreadable, suffixes=suffixes))
    files = [file for file in listed if file.suffix in suffixes]
    if option == "inputs":
        column, files = _images_or_clips(files, request)
    # An array or a folder of frames gives way to another file of its name.
    by_name = {file.name: file for file in sorted(files, key=lambda file: file.suffix not in (*ARRAY_SUFFIXES, FRAMES))}
    return column, sorted(_as_physics_iq(list(by_name.values())), key=lambda file: natural_order(file.name))


def _images_or_clips(files: list[ListedFile], request: Request) -> tuple[str, list[ListedFile]]:
    images = [file for file in files if file.suffix in IMAGE_SUFFIXES]
    clips = [file for file in files if file.suffix not in IMAGE_SUFFIXES]
    if len(clips) > len(images):
        return "input_video", clips
    folders = {image.name.rpartition("/")[0]: image.path.parent for image in images if re.search(r"/.*\d", image.name)}
    names_repeat = len({image.path.stem for image in images}) < len({image.name for image in images})
    choices = {
        "--input-folders clips": "each is one clip, which the models continue",
        "--input-folders suites": "each is a suite, with one image for each case",
    }
    if 0 < len(folders) < len(images) and (names_repeat or request.answers & choices.keys()):
        question = f"What are the folders of numbered images, such as {min(folders.values())}?"
        request.answers.add(request.ask(question, choices))
        if "--input-folders clips" in request.answers:
            return "input_video", [ListedFile(name, FRAMES, path) for name, path in folders.items()]
    return "input_image", images


def _as_physics_iq(files: list[ListedFile]) -> list[ListedFile]:
    """Of Physics-IQ's files, the first takes at the highest frame rate, named as it names a generated video."""
    names = {file: found for file in files if (found := _PHYSICS_IQ.fullmatch(file.name))}
    rate = max((found[2] for found in names.values()), key=natural_order, default=None)
    kept: dict[str, ListedFile] = {}
    for file, found in names.items():
        number, fps, perspective, take, scenario = found.groups()
        if fps == rate and take != "2" and int(number) <= _PHYSICS_IQ_CASES:
            first = kept.setdefault(number, ListedFile(f"{number}_{perspective}_{scenario}", file.suffix, file.path))
            if first.path != file.path:
                raise InputError(f"{first.path} and {file.path}: two files for one case; give the folder of one")
    return list(kept.values()) or files


def short_names(files: Sequence[ListedFile]) -> list[str]:
    """The part of each path that tells it from the others: scene1/first.png is scene1."""
    paths = [file.name.split("/") for file in files]
    namings = ([path[-1] for path in paths], [path[-2:][0] for path in paths], [path[0] for path in paths])
    return next((names for names in namings if len(set(names)) == len(names)), ["_".join(path) for path in paths])


def pair_files(rows: list[Cells], files: list[ListedFile], folder: Path, request: Request) -> dict[ListedFile, int]:
    """The row that each file belongs to. The user is asked unless the names settle it."""
    matcher = Matcher([Case.model_construct(**{"sample_id": ""} | row) for row in rows])  # type: ignore[arg-type]
    found = find_pairings(files, matcher, request.lines_are_ids)
    by_name = [pairing for pairing in found if not pairing.by_position]
    by_option = {"--pair-by-name": by_name[0]} if by_name else {}
    if len(files) == len(rows):
        by_option["--pair-in-order"] = Pairing("", "", {file: Slot(row, None) for row, file in enumerate(files)})
    advice = "name each case's file in a table, and give that as --prompts"
    if found and found[0].is_certain:
        pairing = found[0]
    elif len(files) == len(rows) == 1:
        pairing = by_option["--pair-in-order"]
    elif by_option:
        choices = {option: pairing.first_and_last(matcher.lookup) for option, pairing in by_option.items()}
        text = f"The names in {folder} leave open which case each file is for. Which is right?"
        pairing = by_option[request.ask(text, choices, f"If none is, {advice}.")]
    else:
        raise InputError(f"{folder}: its {len(files)} files are not named after the {len(rows)} cases; {advice}")
    if len(pairing.rows) < len(pairing.slots):
        raise InputError(f"{folder}: has several files for one case; keep one for each, or {advice}")
    if unused := [file.path.name for file in files if file not in pairing.slots]:
        request.notes.append(f"Left out {len(unused)} file(s) in {folder} that fit no case: {some(unused, 3)}")
    if missing := len(rows) - len(pairing.rows):
        request.notes.append(f"{missing} case(s) have no file in {folder}.")
    return {file: slot.row for file, slot in pairing.slots.items()}
