"""The rows of a new cases.csv, from prompts, inputs, references and poses."""

import csv
import io
import os
import re
from collections import Counter
from collections.abc import Hashable, Sequence
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.files import read_text
from worldatlas.metrics.limits import MAX_NAME_BYTES
from worldatlas.metrics.surface.model import FILE_FIELDS, Case
from worldatlas.site_builder.benchmark.cases import read_cases
from worldatlas.site_builder.benchmark.drafting.given_files import (
    Given,
    find_inputs,
    find_poses,
    find_references,
)
from worldatlas.site_builder.benchmark.drafting.pairing import input_name, pair
from worldatlas.site_builder.benchmark.drafting.prompt_files import Cells, read_prompts
from worldatlas.site_builder.benchmark.drafting.request import Request
from worldatlas.site_builder.benchmark.listing import composed
from worldatlas.site_builder.benchmark.lookup import INDEX
from worldatlas.site_builder.benchmark.tables import spreadsheet_text
from worldatlas.site_builder.benchmark.wording import some

_ID_LETTERS = 40


def draft_rows(request: Request) -> list[Cells]:
    """Empty where nothing but the outputs could say what the cases are."""
    rows = read_prompts(request.prompts, request.notes) if request.prompts else []
    folders = [(request.inputs, find_inputs), (request.references, find_references), (request.poses, find_poses)]
    groups = [(folder, files) for folder, find in folders if folder and (files := find(folder, request))]
    listed_columns = {column for row in rows for column in FILE_FIELDS if row.get(column)}
    _find_listed_files(rows, [file for _, files in groups for file in files], request)
    for folder, files in groups:
        if not rows:
            rows = [_row_for(file, request) for file in files]
        elif files[0].column not in listed_columns:
            pair(rows, files, folder, request)
    if len(set(map(input_name, rows)) - {""}) == len(rows):
        rows = [{"sample_id": input_name(row)} | row for row in rows]
    return finished(rows, request)


def finished(rows: list[Cells], request: Request) -> list[Cells]:
    """Each with an id and its place in the list, which then no longer depends on the order of the rows."""
    kept: dict[Hashable, Cells] = {}
    for position, row in enumerate(rows):
        identity = tuple(row.get(name, "") for name in ("suite", "sample_id", "prompt", *FILE_FIELDS))
        kept.setdefault(identity, {INDEX: str(position)} | row)
    if repeats := len(rows) - len(kept):
        request.notes.append(f"Left out {repeats} repeated prompt(s); the others keep their numbers.")
    uses: Counter[str] = Counter()
    for row in kept.values():
        row["sample_id"] = _file_name(row.get("sample_id", ""))
        if not row["sample_id"]:
            slug = _slug(row.get("prompt", ""))
            uses[slug] += 1
            row["sample_id"] = slug if uses[slug] == 1 else f"{slug}.{uses[slug]}"
    return list(kept.values())


def as_csv(rows: Sequence[Cells]) -> str:
    # An empty input_image column says that the cases are text-to-video.
    header = list(dict.fromkeys(["sample_id", INDEX, "input_image", "prompt", *(name for row in rows for name in row)]))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(spreadsheet_text, header))
    writer.writerows([spreadsheet_text(row.get(name, "").replace("\r", "")) for name in header] for row in rows)
    return text.getvalue()


def read_back(table: str) -> list[Case]:
    """As a build will read it, so that nothing is written that a build would refuse."""
    problems: list[str] = []
    with TemporaryDirectory() as folder:
        path = Path(folder, "cases.csv")
        path.write_text(table, encoding="utf-8", errors="replace")
        try:
            cases = read_cases(path, problems)
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(*(problem.replace(str(path), "the drafted cases") for problem in problems))
    return cases


def _row_for(file: Given, request: Request) -> Cells:
    row = {"sample_id": file.name, file.column: request.path_from_root(file.path)}
    beside = file.path.with_suffix(".txt")
    if file.column != "camera_poses" and beside.is_file() and (caption := _caption(beside)):
        row["prompt"] = caption
    return row | {"suite": file.suite} if file.suite else row


def _caption(path: Path) -> str:
    """A text file of numbers beside an input holds poses or boxes."""
    text = read_text(path).strip()
    return text if sum(map(str.isalpha, text)) > sum(map(str.isdigit, text)) else ""


def _find_listed_files(rows: list[Cells], files: Sequence[Given], request: Request) -> None:
    """A list of prompts names its files from wherever its generator ran, or by their names alone."""
    by_name = {(file.column, name): file.path for file in files for name in (composed(file.path.name), file.name)}
    homes = [
        home for home in (request.inputs, request.prompts and request.prompts.parent, request.root, Path()) if home
    ]
    absent = []
    for row in rows:
        for column in filter(row.get, FILE_FIELDS):
            text = row[column].replace("\\", "/")
            places = [*(home / text for home in homes), by_name.get((column, composed(PurePosixPath(text).name)))]
            if path := next((place for place in places if place and os.path.lexists(place)), None):
                row[column] = request.path_from_root(path)
            else:
                absent.append(text)
    if absent:
        raise InputError(f"{request.prompts}: cannot find {some(absent, 3)}; give their folder, as with --inputs")


def _file_name(text: str) -> str:
    name = re.sub(r"[/\\\x00-\x1f\x7f-\x9f]", "_", text).lstrip(". ")
    return name.encode(errors="replace")[:MAX_NAME_BYTES].decode(errors="ignore").strip()


def _slug(prompt: str) -> str:
    words = "_".join(re.findall(r"[^\W_]+", prompt.lower()))
    is_long = len(words) > _ID_LETTERS
    return (words[: _ID_LETTERS + 1].rsplit("_", 1)[0] if is_long else words) or "case"
