"""An Excel workbook's cells as text."""

import re
import warnings
from collections import defaultdict
from datetime import datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.limits import MAX_FILE_BYTES
from worldatlas.site_builder.benchmark.columns import Cell, Unreadable

_LITERAL = r'"[^"]*"|\\.'
_SPACER_OR_COLOUR = re.compile(rf"(?P<literal>{_LITERAL})|_.|\[[^]]*]")
_PADDED = re.compile(rf"(?P<before>(?:{_LITERAL})*)(?P<whole>0+)(?:\.(?P<places>0+))?(?P<after>(?:{_LITERAL}|%)*)")

Grid = list[tuple[str, list[Cell]]]
"""Rows, each after its place for messages."""


def read_sheets(path: Path) -> dict[str, Grid]:
    """The visible sheets, by their place for messages."""
    try:
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                raise InputError(f"{path}: unpacks to more than the limit of {MAX_FILE_BYTES >> 20} MB")
            # A script that writes formulas stores 0 as their results, and leaves this request for Excel.
            is_uncalculated = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
        typed = _load(path, results=False)
        has_formulas = any(cell.data_type == "f" for sheet in typed for cell in _stored_cells(sheet))
        results = _load(path, results=True) if has_formulas else typed
        visible = {f"{path}, sheet {sheet.title!r}": sheet for sheet in typed if sheet.sheet_state == "visible"}
        return {place: _grid(sheet, results[sheet.title], is_uncalculated, place) for place, sheet in visible.items()}
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None
    except Exception as error:  # a damaged workbook fails in zipfile, zlib, the XML parser or openpyxl
        raise InputError(f"{path}: not an .xlsx workbook, or damaged, or locked by a password ({error})") from None


def _load(path: Path, results: bool) -> Any:
    from openpyxl import load_workbook

    with warnings.catch_warnings(), path.open("rb") as file:
        warnings.simplefilter("ignore")  # of the styles and extensions that openpyxl would not save again
        return load_workbook(file, data_only=results, keep_links=False)


def _stored_cells(sheet: Any) -> list[Any]:
    # iter_rows would make every cell up to the farthest formatted one, which can be a million rows away.
    return list(sheet._cells.values())


def _grid(typed: Any, results: Any, is_uncalculated: bool, place: str) -> Grid:
    rows: dict[int, dict[int, Cell]] = defaultdict(dict)
    for cell in _stored_cells(typed):
        if cell.value is None:
            continue
        result = results.cell(cell.row, cell.column)
        no_result = result.value is None and result.data_type == "n"
        placeholder = result.value == 0 and is_uncalculated
        if cell.data_type == "f" and (no_result or placeholder):
            reason = "the formula has no stored result; open the workbook in a spreadsheet program and save it"
            rows[cell.row][cell.column] = Unreadable("", reason)
        elif result.data_type == "e":
            rows[cell.row][cell.column] = Unreadable(result.value, f"the cell holds the error {result.value}")
        else:
            rows[cell.row][cell.column] = _text(result.value, result.number_format)
    for merged in typed.merged_cells.ranges:  # a cell that spans rows belongs to each of them
        value = rows.get(merged.min_row, {}).get(merged.min_col, "")
        for number in range(merged.min_row, merged.max_row + 1):
            if number in rows:
                rows[number][merged.min_col] = value
    return [
        (f"{place}, row {number}", [cells.get(column, "") for column in range(1, max(cells) + 1)])
        for number, cells in sorted(rows.items())
    ]


def _text(value: Any, number_format: str) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number_text(value, number_format)
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, time | timedelta):
        shows_seconds = "s" in number_format.lower()
        return str(value) if shows_seconds else str(value).removesuffix(":00")
    # OOXML escapes a carriage return, which openpyxl leaves as it is.
    return str(value).replace("_x000D_", "").strip()


def _number_text(value: float, number_format: str) -> str:
    """Padded as it is displayed, so that the id 00012 stays 00012, but never rounded."""
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")  # Excel keeps 15 digits
    positive_format = _SPACER_OR_COLOUR.sub(r"\g<literal>", number_format.split(";")[0])
    is_percent = "%" in re.sub(_LITERAL, "", positive_format)
    if is_percent:
        number = number.scaleb(2)
    whole, _, places = f"{number:f}".partition(".")
    before, after = "", "%" if is_percent else ""
    if layout := _PADDED.fullmatch(positive_format):
        whole = whole.zfill(len(layout["whole"]))
        places = places.ljust(len(layout["places"] or ""), "0")
        before, after = (re.sub(r'["\\]', "", layout[side]) for side in ("before", "after"))
    digits = f"{whole}.{places}" if places else whole
    return f"{before}{digits}{after}".strip()
