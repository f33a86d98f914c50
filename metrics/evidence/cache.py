"""What a pure function gives, kept on disk until the code or one of its arguments changes."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from isal import isal_zlib
from pydantic_core import to_json

from worldatlas.metrics.files import drafting, untracked_folder


def fingerprint(*values: object) -> str:
    return hashlib.sha256(to_json(values, bytes_mode="base64")).hexdigest()


@cache
def source_digest(module: str) -> str:
    """Of the engine and of the module's own package. A release's number would not do: a checkout changes without it."""
    engine = Path(__file__).parents[1]
    packages = sorted({engine, engine.with_name(module.split(".")[1])})
    paths = sorted(path for package in packages for path in package.rglob("*") if path.suffix in (".py", ".yml"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


class DiskCache:
    """One entry for each owner, such as a model, in MessagePack. Those of other owners are deleted."""

    def __init__(self, folder: Path, owners: Iterable[object]) -> None:
        self._folder = folder
        for gone in {*folder.glob("[!.]*")} - {*map(self._path, owners)}:
            with suppress(OSError):
                gone.unlink()

    def read(self, owner: object, key: str) -> Any:
        with suppress(OSError), self._path(owner).open("rb", buffering=0) as file:
            label, content = file.readline(), file.read()
            if label == _label(key, content):
                return msgspec.msgpack.decode(content)
        return None

    def write(self, owner: object, key: str, value: Any) -> None:
        with suppress(OSError):  # on a full disk, the next run is only slower
            untracked_folder(self._folder.parent)
            content = msgspec.msgpack.encode(value)
            with drafting(self._path(owner)) as draft:
                draft.write_bytes(_label(key, content) + content)

    def _path(self, owner: object) -> Path:
        return self._folder / f"{fingerprint(owner)[:16]}.entry"


def _label(key: str, content: bytes) -> bytes:
    """An entry's first line. Its checksum shows any damage to the rest."""
    return f"{key} {isal_zlib.crc32(content)}\n".encode()
