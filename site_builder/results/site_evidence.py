"""The evidence files of a site, which a large benchmark publishes gzipped."""

import io
import re
from pathlib import Path

from isal import igzip, isal_zlib

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.limits import MAX_FILE_BYTES
from worldatlas.metrics.surface.evidence import ByVideo, VideoId, VideoLine
from worldatlas.site_builder.results.spec import GZIPPED


def gzipped(content: bytes) -> bytes:
    """With ISA-L, which is ten times as fast as zlib on evidence, for about the same size."""
    return igzip.compress(content, 1, mtime=0)


def gunzipped(packed: bytes, place: str) -> bytes:
    try:
        with igzip.open(io.BytesIO(packed)) as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, isal_zlib.error) as error:  # type: ignore[misc]  # its stub is wrong
        raise InputError(f"{place}: cannot be unpacked: {error}") from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{place}: larger than the limit of {MAX_FILE_BYTES >> 20} MB")
    return content


def unpacked(path: str, published: bytes) -> bytes:
    return gunzipped(published, path) if path.endswith(GZIPPED) else published


def read_published(kind: type[VideoLine], site: Path, name: str | None, holding: str = "") -> dict[VideoId, VideoLine]:
    """An absent file has no lines. Only those that hold the given text are parsed."""
    if not (name and (path := site / name).exists()):
        return {}
    content = unpacked(str(path), path.read_bytes()) + b"\n"
    if holding:
        found = [match.start() for match in re.finditer(re.escape(holding.encode()), content)]
        content = b"\n".join(content[content.rfind(b"\n", 0, at) + 1 : content.find(b"\n", at)] for at in found)
    return ByVideo(kind, content, str(path))
