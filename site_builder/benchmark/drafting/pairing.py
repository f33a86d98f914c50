"""Which input, reference or pose file goes with which case."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from worldatlas.metrics.errors import InputError
from worldatlas.site_builder.benchmark.drafting.given_files import Given
from worldatlas.site_builder.benchmark.drafting.prompt_files import Cells
from worldatlas.site_builder.benchmark.drafting.request import Choice, Question, Request
from worldatlas.site_builder.benchmark.listing import composed
from worldatlas.site_builder.benchmark.lookup import is_number, letters
from worldatlas.site_builder.benchmark.wording import some

_Pairs = dict[int, Given]
"""By row."""


def pair(rows: list[Cells], files: Sequence[Given], folder: Path, request: Request) -> None:
    pairs = _pairs_by_name(rows, files)
    if len(pairs) * 2 <= min(len(rows), len(files)):
        pairs = _pairs_in_order(rows, files, folder, request)
    paired = set(pairs.values())
    for position, file in pairs.items():
        rows[position][file.column] = request.path_from_root(file.path)
        if file.column.startswith("input") and len(paired) == len(pairs):
            rows[position].setdefault("sample_id", file.name)
    if unused := [file.path.name for file in files if file not in paired]:
        request.notes.append(f"Left out {len(unused)} file(s) in {folder} that fit no case: {some(unused, 3)}")
    if len(pairs) < len(rows):
        request.notes.append(f"{len(rows) - len(pairs)} case(s) have no file in {folder}.")


def _pairs_by_name(rows: list[Cells], files: Sequence[Given]) -> _Pairs:
    def paired(of_rows: Sequence[str], of_files: Sequence[str]) -> _Pairs:
        counts, by_key = Counter(of_files), dict(zip(of_files, files, strict=True))
        return {position: by_key[key] for position, key in enumerate(of_rows) if key and counts[key] == 1}

    names = [file.name for file in files]
    ids = [row.get("sample_id") or input_name(row) for row in rows]
    pairings = [
        paired(ids, names),
        paired([input_name(row) for row in rows], names),
        paired([f"{row.get('suite')}_{row.get('sample_id')}" for row in rows], names),
        paired([letters(row.get("prompt", "")) for row in rows], list(map(letters, names))),
        paired(_cores(ids), _cores(names)),
    ]
    fullest = max(pairings, key=len)
    # As many numbered files as cases, and yet one without a partner: one side counts from 0, and the other from 1.
    is_shifted = len(fullest) < len(rows) == len(files) and all(map(is_number, _cores(names)))
    return {} if is_shifted else fullest


def _cores(names: Sequence[str]) -> list[str]:
    """Without padding, or the words that all begin or end with: gt_001_rgb and gt_002_rgb become 1 and 2."""
    words = [re.findall(r"[0-9]+|[^\W0-9_]+", name) for name in names]
    for end in (0, -1):
        while all(len(name) > 1 for name in words) and len({name[end] for name in words}) == 1:
            for name in words:
                del name[end]
    return ["_".join(str(int(word)) if is_number(word) else word for word in name) for name in words]


def input_name(row: Cells) -> str:
    return composed(PurePosixPath(row.get("input_image") or row.get("input_video", "")).stem)


def _pairs_in_order(rows: list[Cells], files: Sequence[Given], folder: Path, request: Request) -> _Pairs:
    if len(rows) != len(files):
        raise InputError(
            f"{folder}: its {len(files)} files, such as {files[0].path.name}, are not named after the {len(rows)} "
            "cases, and cannot be paired in order; name each case's file in a table, and give that as --prompts"
        )
    numbers = [int(name) for name in _cores([file.name for file in files]) if is_number(name)]
    count_the_lines = numbers in (list(range(len(rows))), list(range(1, len(rows) + 1)))
    if not (request.pair_in_order or len(rows) == 1 or (count_the_lines and "sample_id" not in rows[0])):
        ends = [f"{files[at].path.name} with {rows[at].get('prompt') or rows[at].get('sample_id')!r}" for at in (0, -1)]
        request.ask(
            Question(
                f"The files in {folder} are not named after the cases. Do they go together in order?",
                [Choice(f"yes: {ends[0]}, and so on to {ends[1]}", "--pair-in-order")],
                "If not, name each case's file in a table, and give that as --prompts.",
            )
        )
    return dict(enumerate(files))
