"""The rows of an evidence file."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, ValidationError

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.files import Record, explain, numbered_lines, read_text
from worldatlas.metrics.measurement import Measurement, Short, VideoFacts

Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class StoredFacts(VideoFacts):
    file: Short | None = None


class _Subject(Record):
    format: Literal[1] = 1
    sample_id: Short
    video_sha256: Sha256


class Row(Measurement, _Subject):
    case_digest: Short | None = None
    """Of the case's text fields that the metric reads."""
    files_digest: Short | None = None
    """Of the case's files that it reads."""
    video: StoredFacts | None = None
    """On the still guard's row, which every video has."""
    self_reported: Literal[True] | None = None

    def line(self) -> bytes:
        return self.__pydantic_serializer__.to_json(self, exclude_none=True) + b"\n"


def parse_rows(text: str, place: str) -> Iterator[Row]:
    for number, line in numbered_lines(text, place):
        try:
            yield Row.model_validate_json(line)
        except ValidationError as error:
            if any(item["loc"] == ("format",) for item in error.errors()):
                raise InputError(f"{place}, line {number}: not evidence format 1; upgrade worldatlas") from None
            raise explain(error, f"{place}, line {number}") from None


def by_sample(rows: Iterable[Row], place: str) -> dict[str, Row]:
    unique: dict[str, Row] = {}
    for row in rows:
        first = unique.setdefault(row.sample_id, row)
        if first is not row and first != row:
            raise InputError(f"{place}: two different rows for {row.sample_id!r}; `worldatlas merge` settles that")
    return unique


def read_rows(path: Path) -> dict[str, Row]:
    """By sample id. An absent file has none."""
    return by_sample(parse_rows(read_text(path) if path.exists() else "", str(path)), str(path))


def serialise(rows: Iterable[Row]) -> bytes:
    return b"".join(row.line() for row in sorted(rows, key=lambda row: row.sample_id))
