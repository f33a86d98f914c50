"""The evidence files of a site, which a large benchmark publishes gzipped."""

import gzip
import io
import zlib

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.limits import MAX_FILE_BYTES
from worldatlas.metrics.surface.evidence import VideoId, VideoLine, by_video, parse_lines

GZIPPED = ".gz"
# With the default metrics, about 150 MB of plain evidence. GitHub Pages allows a site 1 GB.
MOST_PLAIN_VIDEOS = 20_000


def as_published(path: str, content: bytes) -> bytes:
    return gzip.compress(content, 4, mtime=0) if path.endswith(GZIPPED) else content


def unpacked(path: str, published: bytes) -> bytes:
    try:
        with gzip.open(io.BytesIO(published)) if path.endswith(GZIPPED) else io.BytesIO(published) as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: cannot be unpacked: {error}") from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES >> 20} MB")
    return content


def lines_in(kind: type[VideoLine], path: str, published: bytes, holding: str = "") -> dict[VideoId, VideoLine]:
    """Only the lines that hold the given text are parsed."""
    text = unpacked(path, published).decode(errors="replace")
    if holding:
        text = "\n".join(line if holding in line else "" for line in text.split("\n"))
    return by_video(parse_lines(kind, text, path), path)


def unpacked_name(path: str) -> str:
    """What checksums go by, as two builds of zlib may pack the same lines differently."""
    return path.removesuffix(GZIPPED)
