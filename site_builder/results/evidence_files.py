"""The evidence files of a site, which a large benchmark publishes gzipped."""

import gzip
import io
import zlib

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.limits import MAX_FILE_BYTES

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


def unpacked_name(path: str) -> str:
    """What checksums go by, as two builds of zlib may pack the same lines differently."""
    return path.removesuffix(GZIPPED)
