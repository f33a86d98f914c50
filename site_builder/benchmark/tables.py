"""CSV files as spreadsheets and people save them."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from itertools import islice
from pathlib import Path

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.files import read_text
from worldatlas.metrics.limits import MAX_ROWS

_TITLE_ROWS = 50
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def column_name(header: str) -> str:
    return re.sub(r"[\s_-]+", "_", header.strip().lower())


def misspelt(names: Collection[str], known: Collection[str]) -> list[str]:
    """Other columns are the user's own, but one that nearly matches an absent column of ours is a mistake."""
    absent = [name for name in known if name not in names]
    return [
        f"unknown column {name!r}; did you mean {close[0]!r}?"
        for name in names
        if name not in known and (close := get_close_matches(name, absent, n=1, cutoff=0.85))
    ]


def read_table(
    path: Path, required: Sequence[str], optional: Sequence[str], problems: list[str]
) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's place, for messages, and its non-blank cells by column. A bad row goes to `problems`."""
    text = read_text(path)
    if text.count("\n") > MAX_ROWS:
        raise InputError(f"{path}: more than the limit of {MAX_ROWS:,} rows")
    delimiter, start, header = _find_header(path, text, required)
    known = [*required, *optional]
    mistakes = misspelt(header, known) + [f"two columns are named {name!r}" for name in known if header.count(name) > 1]
    if mistakes:
        raise InputError(*(f"{path}, line {start}: {mistake}" for mistake in mistakes))
    lines = islice(io.StringIO(text), start, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            place = f"{path}, line {start + reader.line_num}"
            cells = [cell.strip() for cell in row]
            if any(cells[len(header) :]):
                problems.append(f"{place}: more cells than the header has; quote any text that holds {delimiter!r}")
            elif any(cells) and list(map(column_name, cells)) != header:  # joined files repeat their header
                yield place, {name: cell for name, cell in zip(header, cells, strict=False) if cell and name in known}
    except csv.Error as error:
        raise InputError(f"{path}, line {start + reader.line_num}: {error}; check the quotes") from None


def _find_header(path: Path, text: str, required: Sequence[str]) -> tuple[str, int, list[str]]:
    """The first line that names the required columns; whatever separates them is the delimiter."""
    nearest: tuple[int, int, list[str]] = (-1, 1, [])
    for number, line in enumerate(islice(io.StringIO(text), _TITLE_ROWS), 1):
        for delimiter in ",;\t|":
            header = [column_name(cell.strip().strip('"')) for cell in line.split(delimiter)]
            present = sum(name in header for name in required)
            if present == len(required):
                return delimiter, number, header
            nearest = max(nearest, (present, number, header), key=lambda candidate: candidate[0])
    _, number, header = nearest
    missing = ", ".join(name for name in required if name not in header)
    raise InputError("; ".join([f"{path}, line {number}: the header lacks {missing}", *misspelt(header, required)]))


def spreadsheet_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the cell as a formula."""
    return f"'{text}" if text.lstrip(" ").startswith(_FORMULA_STARTS) else text
