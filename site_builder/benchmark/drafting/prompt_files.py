"""Lists of prompts as generators take them: text, JSON, a table, or a folder with a text file for each case."""

from pathlib import Path
from typing import Any

from worldatlas.metrics.errors import InputError, raising_together
from worldatlas.metrics.files import numbered_lines, read_json, read_json_lines, read_text
from worldatlas.site_builder.benchmark.columns import Columns, column_name
from worldatlas.site_builder.benchmark.listing import composed, natural_order
from worldatlas.site_builder.benchmark.tables import TABLE_SUFFIXES, fewest_lacking, json_cell, read_table

Cells = dict[str, str]

# What other people call our columns. The first that a file has is taken.
_NAMES = {
    "prompt": ("prompt", "prompt_en", "prompt_text", "text_prompt", "prompts", "caption", "text", "description"),
    "sample_id": ("sample_id", "id", "case_id", "prompt_id", "video_id", "name", "generated_video_name"),
    "input_image": ("input_image", "image", "image_name", "image_path", "image_file", "img", "img_path", "first_frame"),
}


def read_prompts(path: Path, notes: list[str]) -> list[Cells]:
    """A row for each entry, in the file's order, with every column that it has."""
    rows = _rows(path, notes)
    present = {name for row in rows for name in row}
    renamed = {next((name for name in names if name in present), column): column for column, names in _NAMES.items()}
    rows = [{renamed.get(name, name): text for name, text in row.items()} for row in rows]
    if "generated_video_name" in present:  # Physics-IQ's list, in which only the first takes are cases
        first_takes = [row for row in rows if "take-2" not in row.get("scenario", "")]
        rows = [row | {"sample_id": Path(row.get("sample_id", "")).stem} for row in first_takes]
    if not any(row.get("prompt") for row in rows):
        found = f"; it has {', '.join(sorted(present))}, and none is named prompt" if present else ""
        raise InputError(f"{path}: holds no prompts{found}")
    return rows


def _rows(path: Path, notes: list[str]) -> list[Cells]:
    suffix = path.suffix.lower()
    if path.is_dir():
        files = [file for file in path.glob("[!.]*") if file.suffix.lower() == ".txt"]
        files.sort(key=lambda file: (natural_order(file.name), file))
        return [{"sample_id": composed(file.stem), "prompt": read_text(file).strip()} for file in files]
    if suffix == ".jsonl":
        return [_json_row(value, place) for place, value in read_json_lines(path)]
    if suffix == ".json":
        return _json_rows(read_json(path), path)
    if suffix in TABLE_SUFFIXES:
        return _table_rows(path)
    lines = dict(numbered_lines(read_text(path), str(path)))
    if blank := max(lines, default=0) - len(lines):
        notes.append(f"{path} has {blank} blank line(s), which are not counted where files are numbered.")
    prompts = [line.strip() for line in lines.values()]
    if prompts and (prompts[0].lower().rstrip(":") in _NAMES["prompt"] or prompts[0].startswith("# ")):
        notes.append(f"Left out the header of {path}, {prompts.pop(0)!r}; it is not counted where files are numbered.")
    return [{"prompt": prompt} for prompt in prompts]


def _json_rows(content: Any, path: Path) -> list[Cells]:
    if isinstance(content, dict):
        lists = [value for value in content.values() if isinstance(value, list)]
        if len(lists) != 1:  # a map from ids to prompts
            return [{"sample_id": key} | _json_row(value, f"{path}, {key!r}") for key, value in content.items()]
        content = lists[0]
    if not isinstance(content, list):
        raise InputError(f"{path}: should be a JSON list of prompts, as strings or objects")
    return [_json_row(value, f"{path}, item {number}") for number, value in enumerate(content, 1)]


def _json_row(value: Any, place: str) -> Cells:
    if isinstance(value, str):
        return {"prompt": value.strip()}
    if not isinstance(value, dict):
        raise InputError(f"{place}: should be a prompt, or an object that holds one")
    cells = {column_name(key): json_cell(item) for key, item in value.items()}
    return {name: cell for name, cell in cells.items() if name and isinstance(cell, str)}


def _table_rows(path: Path) -> list[Cells]:
    for columns in (Columns([name]) for name in _NAMES["prompt"]):
        if not fewest_lacking(path, columns):
            with raising_together() as problems:
                return [cells for _, cells in read_table(path, columns, problems)]
    raise InputError(f"{path}: no column is named prompt; give the table a header, or save bare prompts as .txt")
