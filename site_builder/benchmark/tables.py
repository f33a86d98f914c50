"""Tables as spreadsheets, scripts and people save them: CSV, TSV, Excel, JSON lines and JSON lists."""

import csv
import io
import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import Any

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.files import read_json, read_json_lines, read_text
from worldatlas.metrics.limits import MAX_ROWS
from worldatlas.site_builder.benchmark.workbooks import Cell, Grid, Unreadable, read_sheets

TEXT_SUFFIXES = (".csv", ".tsv", ".jsonl")
TABLE_SUFFIXES = (*TEXT_SUFFIXES, ".xlsx", ".json")
JSON_SUFFIXES = (".jsonl", ".json")
_TITLE_ROWS = 50
_DELIMITERS = ",;\t|"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NO_VALUE = ("", "-", "–", "—", "n/a", "na")

Row = tuple[str, dict[str, str]]
"""A row's place, for messages, and its cells by column."""


@dataclass(frozen=True)
class Columns:
    """The columns that a kind of table gives a meaning to. Any other is the user's own."""

    required: Sequence[str]
    optional: Sequence[str] = ()
    exact: Sequence[str] = ()
    """Optional too, but a name that only resembles one of these is no mistake."""

    @property
    def known(self) -> list[str]:
        return [*self.required, *self.optional, *self.exact]

    def lacking(self, header: Collection[str]) -> list[str]:
        return [name for name in self.required if name not in header]

    def likeness(self, header: Collection[str]) -> tuple[int, int]:
        """Larger for the row that is more likely to be the header."""
        return -len(self.lacking(header)), sum(name in header for name in self.known)

    def check(self, header: Sequence[str], place: str) -> None:
        own = [name for name in header if name not in self.exact]
        mistakes = misspelt(own, [*self.required, *self.optional])
        if lacking := self.lacking(header):
            raise InputError("; ".join([f"{place}: the header lacks {', '.join(lacking)}", *mistakes]))
        mistakes += [f"two columns are named {name!r}" for name in self.known if header.count(name) > 1]
        if mistakes:
            raise InputError(*(f"{place}: {mistake}" for mistake in mistakes))


def column_name(header: str) -> str:
    # A byte-order mark is left inside a file that was joined from several.
    return re.sub(r"[\s_-]+", "_", header.lstrip("\ufeff").strip().lower())


def misspelt(names: Collection[str], known: Collection[str]) -> list[str]:
    """Other columns are the user's own, but one that nearly matches an absent column of ours is a mistake."""
    absent = [name for name in known if name not in names]
    return [
        f"unknown column {name!r}; did you mean {close[0]!r}?"
        for name in names
        if name not in known and (close := get_close_matches(name, absent, n=1, cutoff=0.85))
    ]


def says_no_value(text: str) -> bool:
    """What people put in a column of numbers where they have none."""
    return text.strip().lower() in _NO_VALUE


def spreadsheet_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the cell as a formula."""
    return f"'{text}" if text.lstrip(" ").startswith(_FORMULA_STARTS) else text


def tables_named(root: Path, stem: str) -> list[Path]:
    """A workbook or JSON file beside a text table is passed over: it is often that table's source, or unrelated."""
    found = sorted(path for path in root.iterdir() if path.stem.lower() == stem and not path.is_dir())
    texts = [path for path in found if path.suffix.lower() in TEXT_SUFFIXES]
    return texts or [path for path in found if path.suffix.lower() in TABLE_SUFFIXES]


def find_table(root: Path, stem: str) -> Path | None:
    found = tables_named(root, stem)
    if len(found) > 1:
        raise InputError(f"{' and '.join(map(str, found))}: keep only one list of {stem}")
    return found[0] if found else None


def read_table(path: Path, columns: Columns, problems: list[str]) -> Iterator[Row]:
    """Every named column, blank or not, as text. A bad row goes to `problems`; a bad header is an InputError."""
    if path.suffix.lower() in JSON_SUFFIXES:
        return _json_rows(path, columns, problems)
    if path.suffix.lower() == ".xlsx":
        return _workbook_rows(path, columns, problems)
    return _delimited_rows(path, columns, problems)


def json_cell(value: Any) -> Cell:
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return ", ".join(filter(None, map(_scalar_text, value)))
    if isinstance(value, list | dict):
        return Unreadable("", "should be text, a number or a list of those")
    return _scalar_text(value)


def _scalar_text(value: str | float | None) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):  # pandas writes NaN for a blank
        return ""
    return str(value).lower() if isinstance(value, bool) else str(value).strip()


def cells_by_column(header: Sequence[str], cells: Sequence[Cell], columns: Columns, place: str) -> dict[str, str]:
    known = columns.known
    named: dict[str, str] = {}
    for name, cell in zip(header, cells, strict=True):
        if isinstance(cell, Unreadable) and name in known:
            raise InputError(f"{place}: {name}: {cell.reason}")
        if name:
            named[_unused_name(name, named)] = cell if isinstance(cell, str) else cell.text
    return named


def _unused_name(name: str, taken: Collection[str]) -> str:
    """A second `notes` is kept as `notes_2`."""
    unused, number = name, 1
    while unused in taken:
        number += 1
        unused = f"{name}_{number}"
    return unused


def _names(cells: Iterable[Cell]) -> list[str]:
    return [column_name(cell) if isinstance(cell, str) else "" for cell in cells]


def _rows_under(
    header: list[str], rows: Iterable[tuple[str, list[Cell]]], columns: Columns, problems: list[str]
) -> Iterator[Row]:
    first_required = header.index(columns.required[0])
    for place, cells in rows:
        cells = (cells + [""] * len(header))[: len(header)]
        if not any(cells):
            continue
        if _names([cells[first_required]]) == [columns.required[0]]:  # joined files repeat their header
            if _names(cells) != header:
                problems.append(f"{place}: a second header, which differs from the first")
            continue
        try:
            yield place, cells_by_column(header, cells, columns, place)
        except InputError as error:
            problems += error.problems


def _delimited_rows(path: Path, columns: Columns, problems: list[str]) -> Iterator[Row]:
    lines = io.StringIO(read_text(path)).readlines()
    if len(lines) > MAX_ROWS + 1:
        raise InputError(f"{path}: more than the limit of {MAX_ROWS:,} rows")
    start, end, delimiter, header = _find_header(lines, columns)
    columns.check(header, f"{path}, line {start + 1}")
    reader = csv.reader(lines[end:], delimiter=delimiter, skipinitialspace=True, strict=True)

    def rows() -> Iterator[tuple[str, list[Cell]]]:
        for row in reader:
            place = f"{path}, line {end + reader.line_num}"
            cells: list[Cell] = [cell.strip() for cell in row]
            if any(cells[len(header) :]):
                problems.append(f"{place}: more cells than the header has; quote any text that holds {delimiter!r}")
            else:
                yield place, cells

    try:
        yield from _rows_under(header, rows(), columns, problems)
    except csv.Error as error:
        raise InputError(f"{path}, line {end + reader.line_num}: {error}; check the quotes") from None


def _find_header(lines: list[str], columns: Columns) -> tuple[int, int, str, list[str]]:
    """The first record that names the required columns, or else the nearest: its lines, delimiter and names."""
    readings: list[tuple[int, int, str, list[str]]] = []
    for start in range(min(len(lines), _TITLE_ROWS)):
        for delimiter in _DELIMITERS:
            # Each line gets a new reader, so that a stray quote in a title cannot swallow the header.
            reader = csv.reader(islice(lines, start, None), delimiter=delimiter, skipinitialspace=True)
            with suppress(csv.Error):
                header = _names(next(reader))
                readings.append((start, start + reader.line_num, delimiter, header))
        if any(not columns.lacking(header) for *_, header in readings):
            break
    return max(readings, key=lambda reading: columns.likeness(reading[-1]), default=(0, 0, ",", []))


def _workbook_rows(path: Path, columns: Columns, problems: list[str]) -> Iterator[Row]:
    """Every sheet that holds such a table is read. One that holds notes or a chart is passed over."""
    sheets = read_sheets(path)
    headers = {title: _sheet_header(grid, columns) for title, grid in sheets.items()}
    if not headers:
        raise InputError(f"{path}: has no visible sheet")
    likeliest = max(headers, key=lambda title: columns.likeness(headers[title][1]))
    for title, (start, header) in headers.items():
        lacking = columns.lacking(header)
        nearly_a_table = len(lacking) == 1 and len(set(header) & set(columns.known)) >= 2
        if lacking and not nearly_a_table and title != likeliest:
            continue
        sheet = f"{path}, sheet {title!r}"
        columns.check(header, f"{sheet}, row {start}")
        rows = [(f"{sheet}, row {number}", cells) for number, cells in sheets[title] if number > start]
        yield from _rows_under(header, rows, columns, problems)


def _sheet_header(grid: Grid, columns: Columns) -> tuple[int, list[str]]:
    candidates = [(number, _names(cells)) for number, cells in grid[:_TITLE_ROWS]]
    complete = [(number, header) for number, header in candidates if not columns.lacking(header)]
    if complete:
        return complete[0]
    return max(candidates, key=lambda candidate: columns.likeness(candidate[1]), default=(1, []))


def _json_rows(path: Path, columns: Columns, problems: list[str]) -> Iterator[Row]:
    checked: set[tuple[str, ...]] = set()
    for place, record in _json_records(path):
        if not isinstance(record, dict):
            problems.append(f"{place}: should be a JSON object")
            continue
        header = _names(record)
        try:
            if tuple(header) not in checked:  # a mistake is named once, not for each of a thousand records
                checked.add(tuple(header))
                _check_keys(header, columns, place)
            if not columns.lacking(header):
                yield place, cells_by_column(header, [json_cell(value) for value in record.values()], columns, place)
        except InputError as error:
            problems += error.problems


def _check_keys(keys: list[str], columns: Columns, place: str) -> None:
    if lacking := columns.lacking(keys):
        raise InputError("; ".join([f"{place}: no {' or '.join(lacking)}", *misspelt(keys, columns.required)]))
    columns.check(keys, place)


def _json_records(path: Path) -> Iterable[tuple[str, Any]]:
    if path.suffix.lower() == ".jsonl":
        return read_json_lines(path)
    records = read_json(path)
    if not isinstance(records, list):
        raise InputError(f"{path}: should be a JSON list, with an object for each row")
    if len(records) > MAX_ROWS:
        raise InputError(f"{path}: more than the limit of {MAX_ROWS:,} rows")
    return ((f"{path}, item {number}", record) for number, record in enumerate(records, 1))
