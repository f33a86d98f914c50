"""The evidence files of a site, which a large benchmark publishes gzipped."""

from collections.abc import Iterator
from pathlib import Path

from isal import igzip, isal_zlib

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.limits import MAX_FILE_BYTES
from worldatlas.metrics.surface.evidence import ByVideo, VideoId, VideoLine
from worldatlas.site_builder.results.spec import GZIPPED

_GZIP_WINDOW_BITS = 31


def gzipped(content: bytes) -> bytes:
    """With ISA-L, which is ten times as fast as zlib on evidence, for about the same size."""
    return igzip.compress(content, 1, mtime=0)


def gunzipped(packed: bytes, place: str) -> bytes:
    inflater = isal_zlib.decompressobj(_GZIP_WINDOW_BITS)
    try:
        content = inflater.decompress(packed, MAX_FILE_BYTES + 1)
    except isal_zlib.error as error:  # type: ignore[misc]  # its stub is wrong
        raise InputError(f"{place}: cannot be unpacked: {error}") from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{place}: larger than the limit of {MAX_FILE_BYTES >> 20} MB")
    if inflater.unused_data or not inflater.eof:
        raise InputError(f"{place}: cannot be unpacked: it is cut off, or goes on after its end")
    return content


def unpacked(path: str, published: bytes) -> bytes:
    return gunzipped(published, path) if path.endswith(GZIPPED) else published


def read_published(kind: type[VideoLine], site: Path, name: str | None, holding: str = "") -> dict[VideoId, VideoLine]:
    """An absent file has no lines. Only those that hold the given text are parsed."""
    if not (name and (path := site / name).exists()):
        return {}
    content = unpacked(str(path), path.read_bytes())
    return ByVideo(kind, b"\n".join(_lines_with(holding.encode(), content)) if holding else content, str(path))


def _lines_with(text: bytes, content: bytes) -> Iterator[bytes]:
    """A search for the text takes a tenth of the time of a regular expression, or of a loop over the lines."""
    end = 0
    while end >= 0 and (found := content.find(text, end)) >= 0:
        start, end = content.rfind(b"\n", 0, found) + 1, content.find(b"\n", found)
        yield content[start:end] if end >= 0 else content[start:]
