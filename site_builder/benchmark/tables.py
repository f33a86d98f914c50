"""Tables as spreadsheets, scripts and people save them: CSV, TSV, Excel, JSON lines and JSON lists."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, product
from pathlib import Path
from typing import Any, NamedTuple

from worldatlas.metrics.errors import InputError, collecting
from worldatlas.metrics.files import read_json, read_json_lines, read_text
from worldatlas.metrics.limits import MAX_ROWS
from worldatlas.site_builder.benchmark.columns import Cell, Columns, Row, Unreadable, cells_by_column, column_names
from worldatlas.site_builder.benchmark.workbooks import Grid, read_sheets

JSON_SUFFIXES = (".jsonl", ".json")
TEXT_SUFFIXES = (".csv", ".tsv", ".jsonl")
TABLE_SUFFIXES = (*TEXT_SUFFIXES, ".xlsx", ".json")
_TITLE_ROWS = 50
_DELIMITERS = ",;\t|"
_FORMULA = re.compile(r"[ ']*[-=+@\t\r]")


class _Header(NamedTuple):
    """A row that may head a table, with the rows below it. Those are not read until it is chosen."""

    place: str
    names: list[str]
    rows: Iterable[tuple[str, list[Cell]]]


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """None is written as a blank."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_spreadsheet_cell, row) for row in rows)
    return text.getvalue()


def _spreadsheet_cell(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _own_text(cell: str) -> str:
    """Undoes `_spreadsheet_cell`."""
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def visible_files(folder: Path) -> list[Path]:
    """Without hidden files and editors' lock files. Empty where there is no such folder."""
    return [path for path in sorted(folder.glob("*")) if not path.name.startswith((".", "~"))]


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


def read_table(path: Path, columns: Columns, problems: list[str], text: str | None = None) -> Iterator[Row]:
    """Every named column, blank or not, as text. A bad row goes to `problems`; a bad header is an InputError.

    `text` stands in for a CSV, TSV or JSONL file, so that a draft can be tried before it is written.
    """
    if path.suffix.lower() in JSON_SUFFIXES:
        yield from _json_rows(_json_records(path, problems, text), columns, problems)
        return
    headers = _headers(path, columns, problems, text)
    if not headers:
        raise InputError(f"{path}: has no visible sheet")
    likeliest = max(headers, key=lambda header: columns.likeness(header.names))
    for header in headers:
        lacking = columns.lacking(header.names)
        nearly_a_table = len(lacking) == 1 and len(set(header.names) & set(columns.known)) >= 2
        if not lacking or nearly_a_table or header is likeliest:  # any other sheet holds notes or a chart
            columns.check(header.names, header.place)
            yield from _rows_under(header, columns, problems)


def fewest_lacking(path: Path, columns: Columns) -> int:
    """How many of the required columns are lacking from the file's likeliest header, or its first JSON object."""
    if path.suffix.lower() in JSON_SUFFIXES:
        headers = [column_names(first) for _, first in islice(_json_records(path, []), 1) if isinstance(first, dict)]
    else:
        headers = [header.names for header in _headers(path, columns, [])]
    return min(len(columns.lacking(names)) for names in headers or [[]])


def _headers(path: Path, columns: Columns, problems: list[str], text: str | None = None) -> list[_Header]:
    """One for each sheet: the first row that names the required columns, or else the nearest."""
    if path.suffix.lower() == ".xlsx":
        candidates = {sheet: _sheet_headers(grid) for sheet, grid in read_sheets(path).items()}
    else:
        candidates = {f"{path}, line 1": _delimited_headers(path, read_text(path) if text is None else text, problems)}
    return [
        max(headers, key=lambda header: columns.likeness(header.names), default=_Header(start, [], []))
        for start, headers in candidates.items()
    ]


def _sheet_headers(grid: Grid) -> Iterator[_Header]:
    for position, (place, cells) in enumerate(grid[:_TITLE_ROWS]):
        yield _Header(place, column_names(cells), islice(grid, position + 1, None))


def _delimited_headers(path: Path, text: str, problems: list[str]) -> Iterator[_Header]:
    """Each of the first lines under each delimiter, so that finding the header finds the delimiter too."""
    if text.count("\n") > MAX_ROWS:
        raise InputError(f"{path}: more than the limit of {MAX_ROWS:,} rows")
    lines = io.StringIO(text, newline=None).readlines()

    def rows_below(start: int, delimiter: str, width: int) -> Iterator[tuple[str, list[Cell]]]:
        reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for row in reader:
                place = f"{path}, line {start + reader.line_num}"
                cells: list[Cell] = [_own_text(cell).strip() for cell in row]
                if any(cells[width:]):
                    problems.append(f"{place}: more cells than the header has; quote any text that holds {delimiter!r}")
                else:
                    yield place, cells
        except csv.Error as error:
            raise InputError(f"{path}, line {start + reader.line_num}: {error}; check the quotes") from None

    for skipped, delimiter in product(range(min(len(lines), _TITLE_ROWS)), _DELIMITERS):
        # Each line gets a new reader, so that a stray quote in a title cannot swallow the header.
        reader = csv.reader(islice(lines, skipped, None), delimiter=delimiter, skipinitialspace=True)
        with suppress(csv.Error):
            names = column_names(next(reader))
            rows = rows_below(skipped + reader.line_num, delimiter, len(names))
            yield _Header(f"{path}, line {skipped + 1}", names, rows)


def _rows_under(header: _Header, columns: Columns, problems: list[str]) -> Iterator[Row]:
    names, key = header.names, columns.required[0]
    for place, cells in header.rows:
        cells = cells[: len(names)]
        cells += [""] * (len(names) - len(cells))
        if column_names([cells[names.index(key)]]) == [key]:  # joined files repeat their header
            if column_names(cells) != names:
                problems.append(f"{place}: a second header, which differs from the first")
        elif any(cells):
            with collecting(problems):
                yield place, cells_by_column(names, cells, columns, place)


def _json_rows(records: Iterable[tuple[str, Any]], columns: Columns, problems: list[str]) -> Iterator[Row]:
    checked: set[tuple[str, ...]] = set()
    for place, record in records:
        if not isinstance(record, dict):
            problems.append(f"{place}: should be a JSON object")
            continue
        header = column_names(record)
        with collecting(problems):
            if tuple(header) not in checked:  # a mistake is named once, not for each of a thousand records
                checked.add(tuple(header))
                columns.check(header, place, lacks="no")
            if not columns.lacking(header):
                yield place, json_row(record, columns, place)


def json_row(record: dict[str, Any], columns: Columns, place: str) -> dict[str, str]:
    return cells_by_column(column_names(record), list(map(json_cell, record.values())), columns, place)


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


def _json_records(path: Path, problems: list[str], text: str | None = None) -> Iterable[tuple[str, Any]]:
    if path.suffix.lower() == ".jsonl":
        return read_json_lines(path, text)
    records = read_json(path)
    if not isinstance(records, list):
        problems.append(f"{path}: should be a JSON list, with an object for each row")
        return []
    if len(records) > MAX_ROWS:
        raise InputError(f"{path}: more than the limit of {MAX_ROWS:,} rows")
    return ((f"{path}, item {number}", record) for number, record in enumerate(records, 1))
