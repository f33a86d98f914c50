"""A bundle: gzipped JSON lines, a header and then rows. It names no paths, so it can place no files."""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal

from pydantic import model_validator

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.files import Record, parse_json, validate, write_atomically
from worldatlas.metrics.limits import MAX_BUNDLE_BYTES, MAX_ROWS
from worldatlas.metrics.surface.evidence import Evidence, Row, VideoRecord, format_1
from worldatlas.metrics.surface.model import STILL, Name, Short
from worldatlas.site_builder.benchmark.config import Card
from worldatlas.site_builder.results.site_evidence import gzipped

_LINE_BYTES = 32 << 20


class CaseDigests(Record):
    prompt: Short
    files: dict[str, Short] = {}
    """By column."""

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, stored: Any) -> Any:
        match stored:
            case [prompt, image]:
                return {"prompt": prompt, "files": {"input_image": image} if image else {}}
        return stored


class Header(Record):
    format: Literal[2] = 2
    release: Short
    """The version of worldatlas that packed it."""
    model: Name
    card: Card
    signatures: dict[str, Short]
    cases: dict[str, dict[str, CaseDigests]]
    """The cases that it answers, by suite and id."""
    videos: dict[str, list[VideoRecord]]
    """By suite."""


class BundledRow(Record):
    suite: str
    metric: str
    row: Row


def case_digests(evidence: Evidence, suite: str) -> dict[str, CaseDigests]:
    files = evidence.case_files[suite]
    return {
        case.sample_id: CaseDigests(prompt=case.prompt_digest, files=files.by_case[case.sample_id])
        for case in evidence.suites[suite]
    }


def write_bundle(path: Path, header: Header, rows: Iterable[BundledRow]) -> None:
    lines = b"".join(record.as_line() for record in (header, *rows))
    write_atomically(path, gzipped(lines))


def read_bundle(path: Path) -> tuple[Header, Iterator[tuple[str, BundledRow]]]:
    """The rows are read as they are asked for, so a bad bundle is refused at its first bad line."""
    records = _records(path)
    place, first = next(records, (str(path), None))
    if not isinstance(first, dict) or first.get("format") not in (1, 2):
        advice = "write it with `worldatlas pack`, or upgrade worldatlas"
        raise InputError(f"{path}: not a bundle of format 1 or 2; {advice}")
    rows = ((place, validate(BundledRow, record, place)) for place, record in records)
    if first["format"] == 2:
        return validate(Header, first, place), rows
    # Only one release wrote format 1. It had no records of videos, so they are made from the rows.
    header, listed = validate(Header, first | {"format": 2, "release": "0.1.0", "videos": {}}, place), list(rows)
    for suite in header.cases:
        still_rows = [bundled.row for _, bundled in listed if (bundled.suite, bundled.metric) == (suite, STILL)]
        header.videos[suite] = format_1.video_records(still_rows)
    return header, iter(listed)


def _records(path: Path) -> Iterator[tuple[str, Any]]:
    try:
        with gzip.open(path) as file:
            for number, line in enumerate(iter(lambda: file.readline(_LINE_BYTES), b""), 1):
                place = f"{path}, line {number}"
                if len(line) == _LINE_BYTES or file.tell() > MAX_BUNDLE_BYTES or number > MAX_ROWS:
                    sizes = f"{MAX_BUNDLE_BYTES >> 20} MB unpacked, {_LINE_BYTES >> 20} MB a line"
                    raise InputError(f"{place}: over a bundle's limits of {sizes} and {MAX_ROWS:,} rows")
                yield place, parse_json(line, place)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path}: not a whole bundle: it is cut off, damaged, or some other file") from None
