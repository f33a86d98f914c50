"""Data for the pages. On file:// only a script can be loaded, so each is a script that holds gzipped JSON."""

import base64
import gzip
import re
import zlib
from typing import Protocol

from worldatlas.metrics.limits import MAX_FILE_BYTES

_VIEW = re.compile(rb'atlas\.receive\("[\w-]+","([\w+/=]*)"\);\n')


class Sink(Protocol):
    """Takes the data files: a build writes them, and an audit compares them."""

    def file(self, path: str, content: bytes) -> None: ...

    def view(self, name: str, content: bytes, about: str) -> None: ...


def view_path(name: str) -> str:
    return f"data/views/{name}.js"


def pack_view(name: str, content: bytes) -> bytes:
    return b'atlas.receive("%s","%s");\n' % (name.encode(), base64.b64encode(gzip.compress(content, 4, mtime=0)))


def unpack_view(script: bytes) -> bytes | None:
    """None if it is anything but a view file."""
    found = _VIEW.fullmatch(script)
    try:
        return zlib.decompressobj(wbits=31).decompress(base64.b64decode(found[1]), MAX_FILE_BYTES) if found else None
    except (zlib.error, ValueError):
        return None
