"""Reading users' files with errors that name them, and writing ours all at once."""

import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, model_validator
from pydantic_core import ErrorDetails, from_json

from worldatlas.metrics.errors import InputError, nearest
from worldatlas.metrics.limits import MAX_FILE_BYTES, MAX_ROWS

Value = TypeVar("Value")
_adapter: Callable[[Any], TypeAdapter] = cache(TypeAdapter)


class Record(BaseModel):
    """Something that we store, and read back strictly."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def as_line(self) -> bytes:
        return self.__pydantic_serializer__.to_json(self, exclude_none=True) + b"\n"


class KnownKeys(BaseModel):
    """Something that users write. An unknown key is refused with the nearest name, which pydantic would not offer."""

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, value: Any) -> Any:
        known = cls.model_fields
        if isinstance(value, dict) and (unknown := [key for key in value if key not in known]):
            raise ValueError(" ".join(f"unknown key {key!r}; {nearest(str(key), known)}" for key in unknown))
        return value


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    try:
        if path.stat().st_size > limit:
            raise InputError(f"{path}: larger than the limit of {limit >> 20} MB")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f'{path}: not UTF-8 text; save it as UTF-8 (in Excel, Save As "CSV UTF-8")')
    return text


def parse_json(text: str | bytes, place: str) -> Any:
    try:
        return from_json(text)
    except ValueError as error:
        raise InputError(f"{place}: not valid JSON: {error}") from None


def read_json(path: Path) -> Any:
    return parse_json(read_text(path), str(path))


def numbered_lines(text: str, place: str) -> Iterator[tuple[int, str]]:
    """The lines that hold something. Only a line feed ends one: JSON strings may hold other separators."""
    if text.count("\n") > MAX_ROWS:
        raise InputError(f"{place}: more than the limit of {MAX_ROWS:,} rows")
    return ((number, line) for number, line in enumerate(text.split("\n"), 1) if line and not line.isspace())


def read_json_lines(path: Path, text: str | None = None) -> Iterator[tuple[str, Any]]:
    """Each line's place, for messages, and its value. `text` stands in for the file's."""
    for number, line in numbered_lines(read_text(path) if text is None else text, str(path)):
        place = f"{path}, line {number}"
        yield place, parse_json(line, place)


def validate(kind: type[Value], value: Any, place: str) -> Value:
    """`kind` is a model, or any type that pydantic knows."""
    try:
        return _adapter(kind).validate_python(value)
    except ValidationError as error:
        raise InputError(*(_problem(item, place) for item in error.errors(include_url=False))) from None


def read_validated(kind: type[Value], path: Path) -> Value:
    return validate(kind, read_json(path), str(path))


def _problem(item: ErrorDetails, place: str) -> str:
    field = ".".join(str(part) for part in item["loc"] if part != "[key]")
    message = item["msg"].removeprefix("Value error, ")
    if field and item["type"] != "value_error" and isinstance(item["input"], str | int | float):
        message += f" (got {str(item['input'])[:60]!r})"
    return ": ".join(part for part in (place, field, message) if part)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Puts the path into an OSError, as that of a full disk does not say which file was being written."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def append_durably(path: Path, content: bytes) -> None:
    with path.open("ab") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def write_atomically(path: Path, content: bytes) -> None:
    """Write, fsync, rename: a reader, or a crash, finds the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        with naming(path):
            append_durably(draft, content)
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Gives a free path for a file or a folder, which is moved to `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=".") as folder:
        yield Path(folder, path.name)
        Path(folder, path.name).replace(path)


def untracked_folder(path: Path) -> Path:
    """Make a folder that git ignores."""
    if not (path / ".gitignore").exists():
        write_atomically(path / ".gitignore", b"*\n")
    return path


def file_stamp(stats: list[os.stat_result]) -> str:
    """A text that changes with the content. The ctime alone would not do: on Windows it is the time of creation."""
    return " ".join([f"{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}:{stat.st_ino}" for stat in stats])
