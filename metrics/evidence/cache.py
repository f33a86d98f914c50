"""What a pure function gives, kept on disk until the code or one of its arguments changes."""

import hashlib
import zipfile
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from pydantic_core import to_json

from worldatlas.metrics.files import drafting, untracked_folder

Files = dict[str, bytes]
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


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
    """One entry for each owner, such as a model. Those of other owners are deleted."""

    def __init__(self, folder: Path, owners: Iterable[object]) -> None:
        self._folder = folder
        for gone in {*folder.glob("*.zip")} - {*map(self._path, owners)}:
            with suppress(OSError):
                gone.unlink()

    def read(self, owner: object, key: str) -> Files | None:
        with suppress(*_DAMAGE), zipfile.ZipFile(self._path(owner)) as archive:
            if archive.comment == _label(key, archive.namelist()):
                return {name: archive.read(name) for name in archive.namelist()}
        return None

    def write(self, owner: object, key: str, files: Files) -> None:
        with suppress(OSError):  # on a full disk, the next run is only slower
            untracked_folder(self._folder.parent)
            with drafting(self._path(owner)) as draft, zipfile.ZipFile(draft, "w") as archive:
                archive.comment = _label(key, files)
                for name, file in files.items():
                    archive.writestr(zipfile.ZipInfo(name), file)

    def _path(self, owner: object) -> Path:
        return self._folder / f"{fingerprint(owner)[:16]}.zip"


def _label(key: str, names: Iterable[str]) -> bytes:
    """A zip file checks what its members hold, but not their names, nor that all are there."""
    return fingerprint(key, list(names)).encode()
