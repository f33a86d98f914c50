"""JSON lines and JSON lists, read as tables."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.files import read_json, read_json_lines
from worldatlas.metrics.limits import MAX_ROWS
from worldatlas.site_builder.benchmark.columns import (
    Cell,
    Columns,
    Row,
    Unreadable,
    cells_by_column,
    column_names,
    misspelt,
)

JSON_SUFFIXES = (".jsonl", ".json")


def json_rows(path: Path, columns: Columns, problems: list[str]) -> Iterator[Row]:
    checked: set[tuple[str, ...]] = set()
    for place, record in _json_records(path):
        if not isinstance(record, dict):
            problems.append(f"{place}: should be a JSON object")
            continue
        header = column_names(record)
        try:
            if tuple(header) not in checked:  # a mistake is named once, not for each of a thousand records
                checked.add(tuple(header))
                _check_keys(header, columns, place)
            if not columns.lacking(header):
                yield place, cells_by_column(header, [json_cell(value) for value in record.values()], columns, place)
        except InputError as error:
            problems += error.problems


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


def first_keys(path: Path) -> list[str]:
    if path.suffix.lower() == ".jsonl":
        _, first = next(read_json_lines(path), ("", None))
    else:
        content = read_json(path)
        first = content[0] if isinstance(content, list) and content else None
    return column_names(first) if isinstance(first, dict) else []
