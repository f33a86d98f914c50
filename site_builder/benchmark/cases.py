"""A benchmark's cases, from cases.csv, cases.jsonl or the curated manifest."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from worldatlas.metrics.case import FILE_FIELDS, Case
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.files import read_json_lines, validate
from worldatlas.site_builder.benchmark.tables import column_name, misspelt, read_table

_REQUIRED = ("sample_id", "input_image")
_OPTIONAL = tuple(name for name in Case.model_fields if name not in _REQUIRED)


def case_file(root: Path) -> Path | None:
    found = [path for path in root.iterdir() if path.name.lower() in ("cases.csv", "cases.tsv", "cases.jsonl")]
    if len(found) > 1:
        raise InputError(f"{' and '.join(map(str, sorted(found)))}: keep only one list of cases")
    return found[0] if found else None


def read_cases(path: Path, problems: list[str]) -> list[Case]:
    if path.suffix.lower() == ".jsonl":
        return collect(_json_records(path, problems), problems)
    return collect(read_table(path, _REQUIRED, _OPTIONAL, problems), problems)


def collect(records: Iterable[tuple[str, dict[str, Any]]], problems: list[str], repeats: bool = False) -> list[Case]:
    """The valid cases. With `repeats`, a case may be listed again as long as the entries agree."""
    by_id: dict[tuple[str, str], tuple[Case, str]] = {}
    stems: dict[tuple[str, str], str] = {}
    for place, fields in records:
        try:
            case = _case(fields, place)
        except InputError as error:
            problems += error.problems
            continue
        first, first_place = by_id.setdefault((case.suite, case.sample_id), (case, place))
        if first is not case:
            shared = first.model_fields_set & case.model_fields_set
            if repeats and all(getattr(first, name) == getattr(case, name) for name in shared):
                by_id[case.suite, case.sample_id] = first.model_copy(update=case.model_dump(exclude_unset=True)), place
            else:
                problems.append(f"{place}: duplicate id {case.sample_id!r}, also at {first_place}")
        elif (other := stems.setdefault((case.suite, case.stem), case.sample_id)) != case.sample_id:
            problems.append(f"{place}: {case.sample_id!r} and {other!r} have the same file name {case.stem!r}")
    return [case for case, _ in by_id.values()]


def _case(fields: dict[str, Any], place: str) -> Case:
    given = {name: value for name, value in fields.items() if name in Case.model_fields and value not in (None, "")}
    if missing := [name for name in _REQUIRED if name not in given]:
        raise InputError(f"{place}: no {' or '.join(missing)}")
    for name, value in given.items():
        if name == "camera_path" and isinstance(value, list):
            given[name] = ", ".join(map(str, value))
        elif type(value) is int:
            given[name] = str(value)
        elif isinstance(value, str):
            given[name] = value.strip().replace("\\", "/") if name in FILE_FIELDS else value.strip()
            if name in FILE_FIELDS and (
                "\0" in value or any(len(part.encode()) > 255 for part in given[name].split("/"))
            ):
                raise InputError(f"{place}: {name} cannot be a path")
    return validate(Case, given, place)


def _json_records(path: Path, problems: list[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    checked: set[tuple[str, ...]] = set()
    for place, record in read_json_lines(path):
        if not isinstance(record, dict):
            problems.append(f"{place}: should be a JSON object")
            continue
        fields = {column_name(name): value for name, value in record.items()}
        if "input_image" not in fields and "path" in fields:  # WorldAtlas's manifest
            fields["input_image"] = fields["path"]
        if not fields.get("prompt") and fields.get("prompt_target"):
            fields |= {"prompt": fields["prompt_target"], "prompt_source": "prompt_target"}
        if (names := tuple(fields)) not in checked:
            checked.add(names)
            problems += [f"{place}: {mistake}" for mistake in misspelt(names, Case.model_fields)]
        yield place, fields
