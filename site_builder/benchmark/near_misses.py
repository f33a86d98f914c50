"""Files and folders that look meant for us, and are not read."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

from worldatlas.site_builder.benchmark.config import CONFIG_FILES
from worldatlas.site_builder.benchmark.summaries import REQUIRED, summary_files
from worldatlas.site_builder.benchmark.tables import TABLE_SUFFIXES, tables_named, visible_files

_UNREAD_TABLES = (".xls", ".xlsm", ".xlsb", ".ods", ".numbers", ".et", ".txt", ".tab", ".ndjson", ".parquet", ".gz")
_TABLE_LIKE = (*TABLE_SUFFIXES, *_UNREAD_TABLES)
_SETTINGS_LIKE = (".yml", ".yaml", ".txt", ".toml")
_SYNONYMS = {"history": "historical"}
_PROSE = ("readme", "license", "licence", "source", "sources", "notes")
_FORMATS = "tables are read as .csv, .tsv, .xlsx, .jsonl or .json"


def near_misses(root: Path) -> list[str]:
    """A warning for each. Backups such as `cases.csv.bak`, hidden files and editors' lock files are none."""
    found = [(path, _advice(path)) for path in visible_files(root)]
    found += _in_historical(root / "historical")
    return [f"{path}: ignored; {advice}" for path, advice in found if advice]


def _resembles(path: Path, name: str) -> bool:
    """In another letter case, a letter off, with two letters swapped, or numbered as a browser numbers a download."""
    base = path.name.partition(".")[0].lower()
    base = re.sub(r"\(\d+\)", "", base).strip()
    same_letters = sorted(base) == sorted(name)
    return same_letters or _SYNONYMS.get(base) == name or SequenceMatcher(None, base, name).ratio() >= 0.85


def _advice(path: Path) -> str | None:
    suffix = path.suffix.lower()
    if path.is_dir() and suffix != ".numbers":  # Numbers can save a document as a folder
        return _folder_advice(path)
    if suffix in _SETTINGS_LIKE and _resembles(path, "benchmark") and path.name.lower() not in CONFIG_FILES:
        return "settings are read from benchmark.yml"
    if suffix not in _TABLE_LIKE:
        return None
    if _resembles(path, "historical"):
        return "published summaries are read from the folder historical/"
    for stem in ("cases", "ratings", "votes"):
        if _resembles(path, stem) and path not in (read := tables_named(path.parent, stem)):
            return f"the {stem} are read from {read[0].name}" if read else f"name it {stem}.csv or the like: {_FORMATS}"
    return None


def _folder_advice(path: Path) -> str | None:
    for name in ("outputs", "historical"):
        expected = path.with_name(name)
        is_read = expected.exists() and expected.samefile(path)  # some file systems ignore letter case
        if is_read or path.suffix or not _resembles(path, name):
            continue
        # Beside a filled outputs/, an output/ is the user's own.
        if path.name.lower() == name or not visible_files(expected):
            return f"the folder that is read is {name}/"
    return None


def _in_historical(folder: Path) -> Iterator[tuple[Path, str]]:
    read = summary_files(folder)
    for path in visible_files(folder):
        suffix = path.suffix.lower()
        if path in read or (suffix == ".txt" and path.stem.lower() in _PROSE):
            continue
        if suffix in _UNREAD_TABLES:
            yield path, _FORMATS
        elif suffix in TABLE_SUFFIXES:
            columns = ", ".join(REQUIRED)
            yield path, f"it is no table of {columns}. `worldatlas import` reads other benchmarks' result files"
        elif any(inner.suffix.lower() in _TABLE_LIKE for inner in visible_files(path)):
            yield path, "move its tables up into historical/ itself"
