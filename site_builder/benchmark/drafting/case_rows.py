"""The rows of a new cases.csv: from prompts and case files or, without any, from the videos' names."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from statistics import mean

from worldatlas.metrics.errors import InputError, raising_together, some
from worldatlas.metrics.files import read_text
from worldatlas.metrics.limits import MAX_NAME_BYTES
from worldatlas.metrics.surface.model import FILE_FIELDS, Case, is_timed_text
from worldatlas.site_builder.benchmark.cases import read_cases
from worldatlas.site_builder.benchmark.drafting.case_files import CASE_FOLDERS, find_case_files, pair_files, short_names
from worldatlas.site_builder.benchmark.drafting.pairing import TIME
from worldatlas.site_builder.benchmark.drafting.prompt_files import Cells, read_prompts
from worldatlas.site_builder.benchmark.drafting.request import Request
from worldatlas.site_builder.benchmark.listing import ListedFile, composed, natural_order
from worldatlas.site_builder.benchmark.matching import DIMENSION, INDEX
from worldatlas.site_builder.benchmark.tables import csv_text

_ID_LETTERS = 40
_SEED_OR_TIME = re.compile(rf"(?i)[-_ ]?(seed[-_= ]?\d+|{TIME})|_\d{{5}}_$")


def rows_from_sources(request: Request) -> list[Cells]:
    rows = read_prompts(request.sources["prompts"], request.notes) if "prompts" in request.sources else []
    # After a header or a blank line, generators disagree on how to count.
    request.lines_are_ids = bool(rows) and not request.notes and all(row.keys() == {"prompt"} for row in rows)
    folders = {option: find_case_files(option, request) for option in CASE_FOLDERS if option in request.sources}
    listed_columns = {column for row in rows for column in FILE_FIELDS if row.get(column)}
    _find_listed_files(rows, dict(folders.values()), request)
    for option, (column, files) in folders.items():
        names = dict(zip(files, short_names(files), strict=True))
        if not rows:
            rows = [_row_for(file, names[file], column, request) for file in files]
        elif files and column not in listed_columns:
            for file, row in pair_files(rows, files, request.sources[option], request).items():
                rows[row][column] = request.path_from_root(file.path)
                if option == "inputs":
                    rows[row].setdefault("sample_id", names[file])
        request.lines_are_ids &= not any("sample_id" in row for row in rows)
    return rows


def _row_for(file: ListedFile, name: str, column: str, request: Request) -> Cells:
    row = {"sample_id": name, column: request.path_from_root(file.path)}
    if column == "input_image" and "--input-folders suites" in request.answers:
        suite, _, row["sample_id"] = file.name.rpartition("/")
        row["suite"] = suite.replace("/", "_")
    beside = file.path.with_suffix(".txt")
    text = read_text(beside).strip() if beside != file.path and beside.is_file() else ""
    is_caption = sum(map(str.isalpha, text)) > sum(map(str.isdigit, text))  # and no list of poses or boxes
    return row | {"prompt": text} if is_caption else row


def _find_listed_files(rows: list[Cells], files: dict[str, list[ListedFile]], request: Request) -> None:
    """A list of prompts names its files from wherever its generator ran, or by their names alone."""
    by_name = {
        (column, composed(name)): file.path
        for column, of_column in files.items()
        for file, short in zip(of_column, short_names(of_column), strict=True)
        for name in (short, short + file.path.suffix)
    }
    prompts, absent = request.sources.get("prompts", Path()), []
    homes = [request.sources.get("inputs", prompts.parent), prompts.parent, request.root, Path()]
    for row in rows:
        for column in filter(row.get, FILE_FIELDS):
            if column == "actions" and is_timed_text(row[column]):
                continue
            text = row[column].replace("\\", "/")
            places = [*(home / text for home in homes), by_name.get((column, composed(PurePosixPath(text).name)))]
            if path := next((place for place in places if place and os.path.lexists(place)), None):
                row[column] = request.path_from_root(path)
            else:
                absent.append(text)
    if absent:
        raise InputError(f"{prompts}: cannot find {some(absent, 3)}; give their folder, as with --inputs")
    inputs = [composed(PurePosixPath(row.get("input_image") or row.get("input_video", "")).stem) for row in rows]
    if len(set(inputs) - {""}) == len(rows):
        for row, name in zip(rows, inputs, strict=True):
            row.setdefault("sample_id", name)


def rows_from_names(models: Sequence[Sequence[ListedFile]], request: Request) -> list[Cells]:
    """The model with the shortest names gives the cases. Others that share its naming add those that only they have."""
    namings = [naming for videos in models if (naming := _case_names(videos, request))]
    shortest = min(namings, key=lambda naming: mean(map(len, naming)), default=set())
    names = sorted({name for naming in namings if naming & shortest for name in naming}, key=natural_order)
    if not _are_prompts(names):
        return [{"sample_id": name} for name in names]
    request.notes.append("The prompts were taken from the files' names; give --prompts if they differ.")
    return [{"prompt": name} for name in names]


def _are_prompts(names: Sequence[str]) -> bool:
    return sum(name.count(" ") >= 2 for name in names) * 2 > len(names)


def _case_names(videos: Sequence[ListedFile], request: Request) -> set[str]:
    paths = [_SEED_OR_TIME.sub("", video.name).strip("-_ ").split("/")[::-1] for video in videos]
    names = max((sorted(set(level) - {""}) for level in zip(*paths, strict=False)), key=len, default=[])
    stems = sorted({re.sub(r"(?<=.)[-_]\d+$", "", name) for name in names})
    if not names or set(stems) & set(names):
        return set(names)
    choices = {
        "--suffix seed": f"a seed: {len(stems)} cases, such as {stems[0]}, with several videos each",
        "--suffix case": f"part of the case's name: {len(names)} cases, such as {names[0]}",
    }
    if not request.answers & choices.keys():
        if _are_prompts(stems) and all(re.search(r"-\d+$", name) for name in names):  # as VBench names them
            return set(stems)
        if len(stems) in (1, len(names)):
            return set(names)
        request.answers.add(request.ask(f"What is the last number in {names[0]} and {names[1]}?", choices))
    return set(stems if "--suffix seed" in request.answers else names)


def as_table(rows: list[Cells], request: Request) -> tuple[str, list[Case]]:
    """The text of cases.csv, and its cases as a build will read them, so that nothing is written that it refuses."""
    rows = _with_ids(rows, request)
    # An empty input_image column says that the cases are text-to-video.
    header = list(dict.fromkeys(["sample_id", INDEX, "input_image", "prompt", *(name for row in rows for name in row)]))
    text = csv_text([header, *([row.get(name, "").replace("\r", "") for name in header] for row in rows)])
    text = text.encode(errors="replace").decode()  # a file's name may be no valid text
    with raising_together() as problems:
        return text, read_cases(Path("the drafted cases"), problems, text)


def _with_ids(rows: list[Cells], request: Request) -> list[Cells]:
    """Each distinct row with an id, and with its place in the list, so that sorting the table later is safe."""
    kept: dict[tuple[str, ...], Cells] = {}
    for position, row in enumerate(rows):
        identity = tuple(row.get(name, "") for name in ("suite", "sample_id", "prompt", *FILE_FIELDS))
        first = kept.setdefault(identity, {INDEX: str(position)} | row)
        if row.get(DIMENSION, "") not in first.get(DIMENSION, ""):
            first[DIMENSION] = f"{first.get(DIMENSION, '')}, {row[DIMENSION]}"
    if repeats := len(rows) - len(kept):
        request.notes.append(f"Left out {repeats} repeated prompt(s); the others keep their numbers.")
    uses: Counter[str] = Counter()
    for row in kept.values():
        name = re.sub(r"[/\\\x00-\x1f\x7f-\x9f]", "_", row.get("sample_id", "")).lstrip(". ")
        row["sample_id"] = name.encode(errors="replace")[:MAX_NAME_BYTES].decode(errors="ignore").strip()
        if not row["sample_id"]:
            slug = _slug(row.get("prompt", ""))
            uses[slug] += 1
            row["sample_id"] = slug if uses[slug] == 1 else f"{slug}.{uses[slug]}"
    return list(kept.values())


def _slug(prompt: str) -> str:
    words = "_".join(re.findall(r"[^\W_]+", prompt.lower()))
    is_long = len(words) > _ID_LETTERS
    return (words[: _ID_LETTERS + 1].rsplit("_", 1)[0] if is_long else words) or "case"
