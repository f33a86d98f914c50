"""Files of actions: WorldAtlas's, Matrix-Game's and MIND's JSON, tables, and text."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import groupby, pairwise, zip_longest
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from worldatlas.metrics.actions.keys import KEYS, LABEL_FIELDS, frame_keys, is_action_field, number
from worldatlas.metrics.actions.log import ActionLog, Hold, is_timed_text, parse_frames_per_action, parse_timed_text
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.files import read_json, read_json_lines, read_text
from worldatlas.metrics.media.array_file import read_arrays

# Matrix-Game's arrays: the columns that are scored, and the widths that each may have.
# Its keyboard has forward and back; or left and right too; or jump and attack as well.
_CONDITIONS = {"keyboard_condition": (KEYS[:4], (2, 4, 6)), "mouse_condition": (("pitch", "yaw"), (2,))}
_TITLE_ROWS = 50
_DELIMITERS = ",;\t|"
_SPACE_AFTER_QUOTE = re.compile(f'" +(?=[{_DELIMITERS}]|$)', re.MULTILINE)  # a strict reader would refuse it
_FRAME_COLUMN = re.compile(r"frame(_?(id|idx|index|no|num|number))?|index|step|帧号?")
_TIME_COLUMN = re.compile(r"t|(time(stamp)?|seconds?)(_.*)?|时间")
_SPAN_COLUMN = re.compile(r"(duration|length|start|end|(num_|n_)?frames|count)(_.*)?")
_OTHER_MOUSE_COLUMN = re.compile(r"(mouse|camera|look|turn|pitch|yaw).*|d[xy]|up|down")


def read_actions(path: Path, frames_per_action: int | None = None) -> ActionLog:
    """The log in seconds or frames. `frames_per_action` is the case's setting, for a file that needs one."""
    with _naming(path):
        return _read(path).without_latents(frames_per_action)


def rewritten_actions(path: Path) -> str:
    """JSON that holds what is read of the file, and nothing else."""
    with _naming(path):
        return _read(path).as_json()


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, csv.Error) as error:
        raise InputError(f"{path}: {error}") from None


def _read(path: Path) -> ActionLog:
    match path.suffix.lower():
        case ".json":
            log = _from_document(read_json(path))
        case ".jsonl":
            log = _from_records([record for _, record in read_json_lines(path)])
        case ".npz":
            arrays = read_arrays(path, lambda name, _: name in (*_CONDITIONS, "frame_actions", "fps"))
            log = _from_document({name: array.tolist() for name, array in arrays.items()})
        case suffix:
            text = read_text(path)
            log = parse_timed_text(text) if suffix == ".txt" and is_timed_text(text) else _from_lines(text)
    if not log.holds:
        raise ValueError("holds no actions")
    return log


def _from_lines(text: str) -> ActionLog:
    """A table under a header. Bare labels, one on each line, are read as a table with only an `action` column."""
    first_line = text.strip().partition("\n")[0].strip().lower()
    if re.search(f"[{_DELIMITERS}]", text) or first_line in LABEL_FIELDS:
        header, rows = _read_table(text)
    else:
        header, rows = ["action"], {line: {"action": label.strip()} for line, label in enumerate(text.split("\n"), 1)}
    actions = {line: {name: cell for name, cell in row.items() if is_action_field(name)} for line, row in rows.items()}
    return _from_numbered("line", ((line, actions[line]) for line in _lines_in_order(rows, header)))


def _from_document(document: Any) -> ActionLog:
    if isinstance(document, list):
        return _from_records(document)
    if not isinstance(document, Mapping):
        raise ValueError("should hold a JSON object or list")
    log = _from_fields(document)
    if frames_per_action := parse_frames_per_action(document.get("frames_per_action")):
        log = log.without_latents(frames_per_action)
    if log.unit != "frames":
        return log
    conditioning_frames = int(number(document.get("mark_time"), "mark_time"))
    if conditioning_frames and not 0 < conditioning_frames < log.length:
        raise ValueError(f"mark_time is {conditioning_frames}, and there are {log.length:g} frames")
    if conditioning_frames or not (fps := number(document.get("fps"), "fps")):
        return log._replace(conditioning_frames=conditioning_frames)
    if fps < 1:
        raise ValueError(f"fps should be 1 or more, not {fps:g}")
    return ActionLog(tuple(Hold(hold.keys, hold.length / fps) for hold in log.holds), "seconds")


def _from_fields(document: Mapping[str, Any]) -> ActionLog:
    if "frame_actions" in document:
        return _from_records(document["frame_actions"])
    if any(name in document for name in _CONDITIONS):
        return _from_records(_matrix_game_records(document))
    if isinstance(document.get("actions"), str):
        return parse_timed_text(document["actions"])
    if "actions" in document:
        return _from_records(document["actions"])._replace(unit="latents")
    if "data" in document:
        return _from_records(document["data"])
    raise ValueError("has none of `frame_actions`, `actions`, `keyboard_condition` and `data`")


def _from_records(records: Any) -> ActionLog:
    if not isinstance(records, list):
        raise ValueError("the actions should be a list")
    return _from_numbered("action", enumerate(records, 1))


def _from_numbered(noun: str, records: Iterable[tuple[int, Any]]) -> ActionLog:
    """From a record for each frame or latent. A mistake is named by its place, such as "line 3"."""
    key_sets = []
    for place, record in records:
        try:
            key_sets.append(frame_keys(record))
        except ValueError as error:
            raise ValueError(f"{noun} {place}: {error}") from None
    return ActionLog(tuple(Hold(keys, len(list(run))) for keys, run in groupby(key_sets)))


def _matrix_game_records(document: Mapping[str, Any]) -> list[dict[str, float]]:
    keyboard, mouse = (_named_rows(name, document[name]) if document.get(name) else [] for name in _CONDITIONS)
    if keyboard and mouse and len(keyboard) != len(mouse):
        raise ValueError(f"keyboard_condition has {len(keyboard)} rows, and mouse_condition {len(mouse)}")
    return [keys | turns for keys, turns in zip_longest(keyboard, mouse, fillvalue=dict[str, float]())]


def _named_rows(name: str, array: Any) -> list[dict[str, float]]:
    columns, widths = _CONDITIONS[name]
    with suppress(ValueError, TypeError):
        rows = np.array(array, float)
        rows = rows[0] if rows.ndim == 3 and len(rows) == 1 else rows  # a batch of one
        if rows.ndim == 2 and rows.shape[1] in widths:
            return [dict(zip(columns, row, strict=False)) for row in rows.tolist()]
    raise ValueError(f"{name} should have a row for each frame, with numbers for {', '.join(columns)}")


def _read_table(text: str) -> tuple[list[str], dict[int, dict[str, str]]]:
    """The column names, and each row's cells by the number of its line."""
    lines = _SPACE_AFTER_QUOTE.sub('"', text).split("\n")
    header_line, delimiter, header = _find_header(lines)
    _refuse_misleading_columns(header)
    rows = {}
    # Unless it is strict, a quote that is never closed takes all later rows into its cell.
    reader = csv.reader(lines[header_line:], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            line = header_line + reader.line_num
            if any(cell.strip() for cell in cells[len(header) :]):
                raise ValueError(f"line {line}: more cells than the header has")
            if _names(cells) != header:  # joined files repeat their header
                rows[line] = {name: cell.strip() for name, cell in zip(header, cells, strict=False)}
    except csv.Error as error:
        raise ValueError(f"line {header_line + reader.line_num}: {error}; check the quotes") from None
    return header, rows


def _names(cells: list[str]) -> list[str]:
    return [re.sub(r"[\s_-]+", "_", cell.lstrip("\ufeff").strip().lower()) for cell in cells]


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    """The first line that names an action's column, split so that it has the most columns."""
    for line, text in enumerate(lines[:_TITLE_ROWS], 1):
        splits = {sign: _names(next(csv.reader([text], delimiter=sign, skipinitialspace=True))) for sign in _DELIMITERS}
        delimiter = max(splits, key=lambda sign: len(splits[sign]))
        if any(map(is_action_field, splits[delimiter])):
            return line, delimiter, splits[delimiter]
    raise ValueError("no header names an `action` column, or a column for each key such as `forward` and `camera_l`")


def _refuse_misleading_columns(header: list[str]) -> None:
    """Other columns are passed over, but passing over these would change what is asked."""
    for name in header:
        if is_action_field(name):
            if header.count(name) > 1:
                raise ValueError(f"two columns are named {name!r}")
        elif _SPAN_COLUMN.fullmatch(name):
            raise ValueError(f"with {name!r}, a row is no single frame; write timed text such as 'forward 2s, left 1s'")
        elif _OTHER_MOUSE_COLUMN.fullmatch(name):
            raise ValueError(f"{name!r} has no known direction; give a frame's turn as `yaw` (right) and `pitch` (up)")


def _lines_in_order(rows: Mapping[int, dict[str, str]], header: list[str]) -> list[int]:
    """One line for each frame. Without frame numbers or times, an empty row might or might not be a frame."""
    filled = [line for line, row in rows.items() if any(row.values())]
    frame_column = next(filter(_FRAME_COLUMN.fullmatch, header), None)
    if not (column := frame_column or next(filter(_TIME_COLUMN.fullmatch, header), None)):
        for line, row in rows.items():
            if filled and filled[0] < line < filled[-1] and not any(row.values()):
                raise ValueError(f"line {line} is empty; delete it, or write idle or 0 if it is a frame")
        return filled
    moments = {line: number(rows[line].get(column) or "blank", f"line {line}: {column}") for line in filled}
    ordered = sorted(filled, key=lambda line: moments[line])
    gaps = {later: moments[later] - moments[earlier] for earlier, later in pairwise(ordered)}
    usual_gap = 1 if frame_column or not gaps else median(gaps.values())
    for line, gap in gaps.items():
        if not 0.5 * usual_gap < gap < 1.5 * usual_gap:
            raise ValueError(f"line {line}: {column} jumps by {gap:g}; the table needs one row for each frame")
    return ordered
