"""Where a benchmark's evidence, previews and caches are written."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from worldatlas.metrics.surface.evidence import locked, short_digest

_WRITTEN = ("evidence", "previews")


def is_writable(folder: Path) -> bool:
    """The mode is asked too, as root may write where its owner meant nobody to."""
    return os.access(folder, os.W_OK) and bool(folder.stat().st_mode & 0o222)


def workspace(root: Path) -> Path:
    """The benchmark folder itself or, if that is read-only, a folder in the user's cache that starts as its copy."""
    if all(is_writable(folder) for folder in (root, *(root / name for name in _WRITTEN)) if folder.exists()):
        return root
    copy = cache_home() / short_digest(str(root))
    found = [root / "probe.json", *(path for name in _WRITTEN for path in sorted((root / name).rglob("*")))]
    files = [path for path in found if path.is_file()]
    stamp = short_digest(repr([(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]))
    with locked(copy.with_suffix(".lease")):
        if not (copy / stamp).exists():
            shutil.rmtree(copy, ignore_errors=True)
            copy.mkdir()
            for path in (path for path in files if path.suffix != ".lease"):
                target = copy / path.relative_to(root)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, target)
            (copy / stamp).touch()
    return copy


def cache_home() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser() / "worldatlas" / "benchmarks"
    with suppress(OSError):
        cache.mkdir(parents=True, exist_ok=True)
        if is_writable(cache):
            return cache
    return Path(tempfile.mkdtemp(prefix="worldatlas-"))
