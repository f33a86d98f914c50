"""A bundle: gzipped JSON lines, a header and then rows. It names no paths, so it can place no files."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from worldatlas.metrics.case import Name
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.evidence.current import Evidence
from worldatlas.metrics.evidence.rows import Row
from worldatlas.metrics.files import Record, parse_json, validate, write_atomically
from worldatlas.metrics.limits import MAX_BUNDLE_BYTES, MAX_ROWS
from worldatlas.metrics.registry import FIRST_FRAME
from worldatlas.site_builder.benchmark.config import Card

_LINE_BYTES = 32 << 20


class Header(Record):
    format: Literal[1]
    model: Name
    card: Card
    signatures: dict[str, str]
    cases: dict[str, dict[str, tuple[str, str | None]]]
    """By suite and id, digests of what the case asks for and of its input image."""


class Line(Record):
    suite: str
    metric: str
    row: Row


def case_prints(evidence: Evidence, suite: str) -> dict[str, tuple[str, str | None]]:
    inputs = evidence.demands(suite, next(metric for metric in evidence.metrics if metric.id == FIRST_FRAME))
    return {
        case.sample_id: (
            hashlib.sha256(json.dumps([case.prompt, case.camera_path]).encode()).hexdigest()[:16],
            inputs[case.sample_id][1],
        )
        for case in evidence.suites[suite]
    }


def write_bundle(path: Path, header: Header, lines: Iterable[Line]) -> None:
    text = "".join(record.model_dump_json(exclude_none=True) + "\n" for record in (header, *lines))
    write_atomically(path, gzip.compress(text.encode(), mtime=0))


def read_bundle(path: Path) -> tuple[Header, Iterator[tuple[str, Line]]]:
    """The rows are read as they are asked for, so a bad bundle is refused at its first bad line."""
    records = _records(path)
    place, first = next(records, (str(path), None))
    if not isinstance(first, dict) or first.get("format") != 1:
        raise InputError(f"{path}: not a bundle of format 1; write it with `worldatlas pack`, or upgrade worldatlas")
    return validate(Header, first, place), ((place, validate(Line, record, place)) for place, record in records)


def _records(path: Path) -> Iterator[tuple[str, object]]:
    try:
        with gzip.open(path) as file:
            for number, line in enumerate(iter(lambda: file.readline(_LINE_BYTES), b""), 1):
                place = f"{path}, line {number}"
                if len(line) == _LINE_BYTES or file.tell() > MAX_BUNDLE_BYTES or number > MAX_ROWS:
                    limits = (
                        f"{MAX_BUNDLE_BYTES >> 20} MB unpacked, {_LINE_BYTES >> 20} MB a line and {MAX_ROWS:,} rows"
                    )
                    raise InputError(f"{place}: over a bundle's limits of {limits}")
                yield place, parse_json(line, place)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path}: not a whole bundle: it is cut off, damaged, or some other file") from None
