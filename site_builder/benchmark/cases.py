"""A benchmark's cases, from its table of cases or from the curated manifest."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from worldatlas.metrics.errors import InputError, collecting
from worldatlas.metrics.files import validate
from worldatlas.metrics.surface.model import FILE_FIELDS, MOVES, Case, is_timed_text
from worldatlas.site_builder.benchmark.columns import Columns, Row, is_blank, misspelt, parse_number, require_cells
from worldatlas.site_builder.benchmark.tables import JSON_SUFFIXES, find_table, json_row, read_table

# A user's own `camera_pose` or `durations` is as likely as a slip, so these get a warning and not a refusal.
_EXACT = ("input_video", "camera_poses", "actions", "action_text", "duration", "since")
_OPTIONAL = tuple(name for name in Case.model_fields if name not in ("sample_id", *_EXACT))
_COLUMNS = Columns(("sample_id",), _OPTIONAL, _EXACT)
# What an entry of a curated manifest, ours or WorldAtlas's, says about its pair of videos and not about its case.
_PICK_KEYS = ("metric", "high", "low", "gap", "proposed", "rank_score", "distribution", "source_path")
_REMARK_KEYS = ("reason", "note", "notes", "comment")
# WorldAtlas asks for these too. A path that holds one is kept as text, and not scored as a path.
_UNSCORED_MOVES = {"roll_cw", "roll_ccw", "pedestal_up", "pedestal_down"} - set(MOVES)
_IMAGE_COLUMN = re.compile(
    r"input|((input|init|initial|start|first|source|cond|condition|conditioning|ref|reference)_?)?"
    r"(image|img|picture|photo)s?(_?(path|file|name|filename|url))?|(input|init|initial|start|first)_?frame(_path)?"
)
_IMAGE_FILE = re.compile(r".\.(png|jpe?g|webp|bmp|tiff?|avif|heic)$", re.IGNORECASE)
_SECONDS_UNIT = re.compile(r"(s|secs?|seconds?|秒钟?)\.?$", re.IGNORECASE)
_FOOTER = re.compile(r"total|sum|合计|总计|```", re.IGNORECASE)
_CLOCK = re.compile(r"(?:(\d{1,2}):)?(\d{1,2}):([0-5]\d(?:\.\d+)?)")
_MAX_FILE_NAME_BYTES = 255


def case_table(root: Path) -> Path | None:
    return find_table(root, "cases")


def read_cases(path: Path, problems: list[str], text: str | None = None) -> list[Case]:
    rows = list(read_table(path, _COLUMNS, problems, text))
    if path.suffix.lower() in JSON_SUFFIXES:
        rows = [(place, _from_worldatlas(cells)) for place, cells in rows]
    return _cases(rows, problems)


def manifest_cases(entries: Iterable[tuple[str, dict[str, Any]]], problems: list[str]) -> list[Case]:
    """The cases in a curated manifest's entries. A case may be listed again if the entries agree."""
    rows = []
    for place, entry in entries:
        with collecting(problems):
            rows.append((place, json_row(_about_the_case(entry), _COLUMNS, place)))
    described = []
    for place, cells in _merge_repeats(rows, problems):
        if _has_conditioning(cells):
            described.append((place, cells))
        else:
            problems.append(f"{place}: no input_image or prompt; without a cases.csv, the cases are taken from here")
    return _cases(described, problems)


def case_warnings(cases: Collection[Case]) -> list[str]:
    """Each of these may be intended, so it stops nothing, but it would change the scores if it is a mistake."""
    own_columns = sorted({name for case in cases for name in case.tags})
    unused = [name for name in _EXACT if not any(case.column(name) for case in cases)]
    warnings = [f"cases: {hint} It is kept as a column of your own." for hint in misspelt(own_columns, unused)]
    suites_with_input = {case.suite for case in cases if case.input_image or case.input_video}
    lacking: dict[str, list[str]] = defaultdict(list)
    for case in cases:
        strategy = case.column("conditioning_strategy")
        expects_input = strategy != "text" if strategy else case.suite in suites_with_input
        if expects_input and not (case.input_image or case.input_video):
            lacking[case.suite].append(case.sample_id)
    return warnings + [
        f"cases: in suite {suite!r}, {len(ids)} case(s) such as {ids[0]!r} have no input, so count as text-to-video. "
        "If that is meant, give them `text` in a conditioning_strategy column."
        for suite, ids in lacking.items()
    ]


def _has_conditioning(cells: dict[str, str]) -> bool:
    return any(cells.get(name) for name in ("input_image", "input_video", "prompt", "actions"))


def _about_the_case(entry: dict[str, Any]) -> dict[str, Any]:
    nested = [key for key, value in entry.items() if isinstance(value, dict) and key not in Case.model_fields]
    left_out = {*_PICK_KEYS, *_REMARK_KEYS, *nested}
    return {key: value for key, value in entry.items() if key not in left_out and not key.endswith("_asset")}


def _merge_repeats(rows: Iterable[Row], problems: list[str]) -> list[Row]:
    merged: dict[tuple[str, str], Row] = {}
    differing_remarks = set()
    for place, cells in rows:
        sample_id = cells.get("sample_id", "")
        first_place, fields = merged.setdefault((cells.get("suite") or "default", sample_id), (place, {}))
        for name, text in cells.items():
            earlier = fields[name] = fields.get(name) or text
            if text in ("", earlier) or (name in FILE_FIELDS and _slashed(text) == _slashed(earlier)):
                continue
            if name in Case.model_fields:
                problems.append(f"{place}: duplicate id {sample_id!r}, also at {first_place} with another {name}")
            else:
                differing_remarks.add(name)
    # A key that differs between the entries of one case describes the pick, whatever it is called.
    return [
        (place, {name: text for name, text in fields.items() if name not in differing_remarks})
        for place, fields in merged.values()
    ]


def _from_worldatlas(cells: dict[str, str]) -> dict[str, str]:
    """Gives an entry of a WorldAtlas manifest our columns. Any other row is left as it is."""
    if "input_image" not in cells and "path" in cells:
        # `path` is the input of an image case. Of a video case it is the whole clip, from which the input was cut.
        path, conditioning = cells.pop("path"), cells.get("conditioning_path", "")
        if cells.get("modality") != "video":
            cells["input_image"] = path
        elif cells.get("conditioning_strategy") == "first_frame":
            cells |= {"input_image": conditioning, "reference_video": path}
        else:
            cells |= {"input_image": "", "input_video": conditioning}
    moves = set(cells.get("camera_path", "").split(", "))
    if "prompt_target" in cells and moves & _UNSCORED_MOVES:
        cells["worldatlas_camera_path"] = cells.pop("camera_path")
    if not cells.get("prompt") and cells.get("prompt_target"):
        cells |= {"prompt": cells["prompt_target"], "prompt_source": "prompt_target"}
    return cells


def _cases(rows: list[Row], problems: list[str]) -> list[Case]:
    problems += _misnamed_inputs(rows)
    own_columns = {name: "" for _, cells in rows for name in cells if name not in Case.model_fields}
    cases = []
    places: dict[tuple[str, str], str] = {}
    ids_by_stem: dict[tuple[str, str], str] = {}
    for place, cells in rows:
        with collecting(problems):
            case = _case(own_columns | cells, place)
            if (first := places.setdefault((case.suite, case.sample_id), place)) != place:
                raise InputError(f"{place}: duplicate id {case.sample_id!r}, also at {first}")
            if (other := ids_by_stem.setdefault((case.suite, case.stem), case.sample_id)) != case.sample_id:
                problems.append(f"{place}: {case.sample_id!r} and {other!r} have the same file name {case.stem!r}")
            cases.append(case)
    return cases


def _misnamed_inputs(rows: list[Row]) -> list[str]:
    """Inputs under another name would turn the benchmark into text-to-video without a word."""
    found: dict[str, str] = {}
    without_input = [(place, cells) for place, cells in rows if "input_image" not in cells]
    for place, cells in without_input:
        for name, text in cells.items():
            if name in Case.model_fields or name in found or not text:
                continue
            if _IMAGE_COLUMN.fullmatch(name) or _IMAGE_FILE.search(text):
                meant = "input_image"
            elif "input_video" not in cells and misspelt([name], ["input_video"]):
                meant = "input_video"
            else:
                continue
            found[name] = (
                f"{place}: unknown column {name!r}; did you mean {meant!r}? "
                "If the cases are text-to-video, say so with an empty input_image column"
            )
    return list(found.values())


def _case(cells: dict[str, str], place: str) -> Case:
    require_cells(cells, ["sample_id"], place)
    if _FOOTER.fullmatch(cells["sample_id"]) and not _has_conditioning(cells):
        raise InputError(f"{place}: {cells['sample_id']!r} has no input or prompt, so is no case; delete the row")
    fields: dict[str, Any] = {name: text for name, text in cells.items() if text or name not in Case.model_fields}
    for name in filter(fields.get, FILE_FIELDS):
        if not (name == "actions" and is_timed_text(fields[name])):
            path = fields[name] = _slashed(fields[name])
            if "\0" in path or any(len(part.encode()) > _MAX_FILE_NAME_BYTES for part in path.split("/")):
                raise InputError(f"{place}: {name} cannot be a path")
    if "duration" in fields:
        fields["duration"] = _seconds(fields["duration"], place)
    return validate(Case, fields, place)


def _slashed(path: str) -> str:
    return path.replace("\\", "/")


def _seconds(text: str, place: str) -> float | None:
    if is_blank(text):
        return None
    if re.match(r"[1-9]\d{0,2},\d{3}(?!\d)", text):
        raise InputError(f"{place}: duration: the comma in {text[:40]!r} is ambiguous; write seconds, such as 2.5")
    seconds = 0.0
    if number := parse_number(_SECONDS_UNIT.sub("", text)):
        seconds = float(number)
    elif clock := _CLOCK.fullmatch(text):
        hours, minutes, rest = (float(part or 0) for part in clock.groups())
        seconds = 3600 * hours + 60 * minutes + rest
    if seconds <= 0:
        raise InputError(
            f"{place}: duration: {text[:40]!r} should be a number of seconds above 0, such as 5 or 2.5; "
            "rename the column if it means something else"
        )
    return seconds
