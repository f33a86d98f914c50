"""The lines of the evidence files."""

import io
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import filterfalse
from pathlib import Path
from typing import Any, Generic, Literal, NamedTuple, TypeVar, get_args

import msgspec
from pydantic_core import from_json

from worldatlas.metrics.collector import collector_paused
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.files import read_text
from worldatlas.metrics.limits import MAX_ROWS
from worldatlas.metrics.measurement import Measurement, Short, Stored, VideoFacts

Format = Literal[1, 2]
BATCH = 128
"""So many rows, with their terms, stay in the processor's cache while they are worked on."""
_CONFLICT_MARK = re.compile(rb"^(<{7}|={7}|>{7}|\|{7}).*", re.MULTILINE)
_SHA256 = re.compile("[0-9a-f]{64}")


class VideoId(NamedTuple):
    """One of a model's videos in a suite."""

    sample_id: str
    seed: int | None = None

    def __str__(self) -> str:
        return self.sample_id if self.seed is None else f"{self.sample_id} (seed {self.seed})"

    @property
    def order(self) -> tuple[str, int]:
        return self.sample_id, -1 if self.seed is None else self.seed


class VideoRecord(Stored, frozen=True, kw_only=True):
    """Which file stands for a case and seed. Only rows about this file count, whether or not it is at hand."""

    format: Format = 2
    sample_id: Short
    seed: int | None = None
    video_sha256: str
    file: Short | None = None
    """Its path from outputs/<model>/. Of a video that lies elsewhere, only its name."""
    elsewhere: Literal[True] | None = None
    facts: VideoFacts | None = None
    """None until it has been decoded."""
    prompt_digest: Short | None = None
    """Of the case's prompt and camera path, as they read when the video came."""
    copied: Literal[True] | None = None
    """Another model had this very file first."""

    def __post_init__(self) -> None:
        _check_video(self.seed, self.video_sha256)

    @property
    def video_id(self) -> VideoId:
        return VideoId(self.sample_id, self.seed)


class CaseFileRecord(Stored, frozen=True, kw_only=True):
    """What an input, reference or pose file held when it was last at hand."""

    format: Format = 2
    name_digest: Short
    digest: Short


class Format1Facts(VideoFacts, frozen=True, kw_only=True):
    file: Short | None = None


class Row(Measurement, frozen=True, kw_only=True):
    """One metric on one video."""

    format: Format = 2
    sample_id: Short
    seed: int | None = None
    video_sha256: str
    case_digest: Short | None = None
    """Of what the metric takes from the case's text."""
    files_digest: Short | None = None
    """The digests of the case's files that it reads, joined by plus signs."""
    video: Format1Facts | None = None
    """Format 1 had no video records, and kept their facts on the still guard's row."""
    self_reported: Literal[True] | None = None

    def __post_init__(self) -> None:
        Measurement.__post_init__(self)
        _check_video(self.seed, self.video_sha256)

    @property
    def video_id(self) -> VideoId:
        return VideoId(self.sample_id, self.seed)

    def as_dict(self) -> dict[str, Any]:
        """A line begins with the video that it is about."""
        fields = super().as_dict()
        return {name: fields[name] for name in VideoRecord.__struct_fields__ if name in fields} | fields


@lru_cache(maxsize=65536)  # every metric has a row about the same video
def _check_video(seed: int | None, sha256: str) -> None:
    if seed and not 0 <= seed < 2**64:
        raise ValueError("seed: should be at least 0, and less than 2^64")
    if not _SHA256.fullmatch(sha256):
        raise ValueError("video_sha256: should be 64 hexadecimal digits, in lower case")


Records = dict[VideoId, VideoRecord]
Rows = dict[VideoId, Row]
AnyLine = TypeVar("AnyLine", bound=Stored)
VideoLine = TypeVar("VideoLine", VideoRecord, Row)


def parse_lines(kind: type[AnyLine], content: bytes, place: str) -> Iterator[tuple[list[AnyLine], list[bytes]]]:
    """A batch at a time: the lines that hold something, and the text of each, which ends in a line feed."""
    every_text = io.BytesIO(content if content.endswith(b"\n") else content + b"\n").readlines()
    if len(every_text) > MAX_ROWS:
        raise InputError(f"{place}: more than the limit of {MAX_ROWS:,} rows")
    decode = msgspec.json.Decoder(kind).decode
    for start in range(0, len(every_text), BATCH):
        lines, texts = list[AnyLine](), list(filterfalse(bytes.isspace, every_text[start : start + BATCH]))
        try:
            lines.extend(map(decode, texts))
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            faulty = texts[len(lines)]
            raise InputError(f"{place}, line {every_text.index(faulty) + 1}: {_cause(faulty, error)}") from None
        yield lines, texts


def _cause(line: bytes, error: Exception) -> str:
    if _CONFLICT_MARK.match(line):
        return "a conflict in git; `worldatlas merge` settles it"
    try:
        fields = from_json(line.rstrip())  # unlike msgspec, it takes NaN and says where a line is cut off
    except ValueError as invalid:
        return f"Invalid JSON: {invalid}"
    if isinstance(fields, dict) and fields.get("format", 1) not in get_args(Format):
        return "a later evidence format; upgrade worldatlas"
    return str(error) if isinstance(error, msgspec.ValidationError) else "a number is NaN or infinite"


def stored_content(path: Path) -> bytes:
    """With line feeds, whatever git made of them. An absent file is empty."""
    return read_text(path).encode() if path.exists() else b""


def read_lines(kind: type[AnyLine], path: Path, despite_conflicts: bool = False) -> list[AnyLine]:
    """With `despite_conflicts`, both sides' lines where git left a conflict."""
    content = _CONFLICT_MARK.sub(b"", stored_content(path)) if despite_conflicts else stored_content(path)
    return [line for lines, _ in parse_lines(kind, content, str(path)) for line in lines]


def batches_by_video(
    kind: type[VideoLine], content: bytes, place: str, texts: dict[VideoId, bytes]
) -> Iterator[dict[VideoId, VideoLine]]:
    """Each video comes once, and `texts` gets its line as it was written."""
    for lines, written in parse_lines(kind, content, place):
        batch = {}
        for line, text in zip(lines, written, strict=True):
            video = tuple.__new__(VideoId, (line.sample_id, line.seed))  # thrice as fast as `video_id`
            if (first := texts.setdefault(video, text)) is text:
                batch[video] = line
            elif line != msgspec.json.decode(first, type=kind):
                raise InputError(f"{place}: two different rows for {video}; `worldatlas merge` settles that")
        yield batch


class ByVideo(dict[VideoId, VideoLine], Generic[VideoLine]):
    """A file's lines. `texts` has each as it was written, so that publishing it is only copying."""

    @collector_paused()  # lines hold no cycles, and looking for some would take as long as parsing them
    def __init__(self, kind: type[VideoLine], content: bytes, place: str) -> None:
        self.texts: dict[VideoId, bytes] = {}
        for batch in batches_by_video(kind, content, place, self.texts):
            self.update(batch)


def serialise(lines: Iterable[VideoLine]) -> bytes:
    return b"".join(line.as_line() for line in sorted(lines, key=lambda line: line.video_id.order))
