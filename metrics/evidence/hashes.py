"""Digests of files, remembered the way git does, so that an unchanged video is not read twice."""

import hashlib
import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from worldatlas.metrics.files import file_stamp, untracked_folder, write_atomically
from worldatlas.metrics.media.frame_folder import file_stats, frame_files

# A file written this recently could change again without its times changing.
_RACY_NANOSECONDS = 2 * 10**9


def sha256(path: Path) -> str:
    """Of a file, or of the digests of a folder's frames in order."""
    if path.is_dir():
        return hashlib.sha256("".join(map(sha256, frame_files(path))).encode()).hexdigest()
    digest = hashlib.sha256()
    with path.open("rb", buffering=0) as file:  # hashlib's own loop takes three times as long on a small file
        while chunk := file.read(1 << 18):
            digest.update(chunk)
    return digest.hexdigest()


class Hashes:
    def __init__(self, cache: Path | None = None) -> None:
        self._file = cache / "hashes.json" if cache else None
        self._known: dict[str, list[str]] = {}
        self._changed = False
        with suppress(OSError, ValueError, TypeError):  # only a cache
            self._known = dict(json.loads(self._file.read_bytes())) if self._file else {}

    def of(self, path: Path, compute: Callable[[Path], str] = sha256, kind: str = "") -> str:
        stats = file_stats(path)
        stamp = file_stamp(stats)
        if len(stats) > 1:
            stamp = hashlib.sha256(stamp.encode()).hexdigest()
        name = f"{kind}:{path}"
        if (known := self._known.get(name)) and known[0] == stamp:
            return known[1]
        # On Windows the ctime is the time of creation, so only the mtime shows a recent write.
        times = (moment for stat in stats for moment in (stat.st_ctime_ns, stat.st_mtime_ns))
        settled = all(abs(time.time_ns() - moment) > _RACY_NANOSECONDS for moment in times)
        digest = compute(path)
        if settled:
            self._known[name], self._changed = [stamp, digest], True
        return digest

    def save(self) -> None:
        if self._file and self._changed:
            with suppress(OSError):  # a read-only benchmark still builds, only more slowly
                untracked_folder(self._file.parent)
                write_atomically(self._file, json.dumps(self._known).encode())
            self._changed = False
