"""Results that are slow to work out from evidence, kept until what they follow from changes."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from worldatlas.metrics.files import untracked_folder, write_atomically

_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


def fingerprint(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()


@cache
def source_fingerprint(package: Path) -> str:
    """A release's number would not do: a checkout changes without it."""
    paths = sorted(path for path in package.rglob("*") if path.suffix in (".py", ".yml"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


class Cache:
    """One set of files for each suite and model, valid for one fingerprint. A damaged set counts as absent."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, owner: tuple[str, str], state: str) -> dict[str, bytes] | None:
        with suppress(*_DAMAGE), zipfile.ZipFile(self._path(owner)) as archive:
            if archive.comment == self._label(state, archive.namelist()):
                return {name: archive.read(name) for name in archive.namelist()}
        return None

    def put(self, owner: tuple[str, str], state: str, files: Mapping[str, bytes]) -> None:
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            archive.comment = self._label(state, files)
            for name, file in files.items():
                archive.writestr(zipfile.ZipInfo(name), file)
        with suppress(OSError):  # on a full or read-only disk, the next run is only slower
            untracked_folder(self._folder.parent)
            write_atomically(self._path(owner), content.getvalue())

    def keep_only(self, owners: Iterable[tuple[str, str]]) -> None:
        for path in {*self._folder.glob("*.zip")} - {self._path(owner) for owner in owners}:
            with suppress(OSError):
                path.unlink()

    def _path(self, owner: tuple[str, str]) -> Path:
        return self._folder / f"{fingerprint(owner)[:16]}.zip"

    @staticmethod
    def _label(state: str, names: Iterable[str]) -> bytes:
        """A zip file checks what its members hold, but not that all are there."""
        return fingerprint(state, list(names)).encode()
