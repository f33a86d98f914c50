"""Replacing a site or a study all at once, and never anything else."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.surface.evidence import locked
from worldatlas.site_builder.benchmark.folder import is_writable
from worldatlas.site_builder.resources import LANGUAGES

Kind = Literal["site", "study"]
_MARKERS = {"site": ".worldatlas-site", "study": ".worldatlas-study"}
_NO_CONVERSION = b"* -text"
_SIGNED = b'<meta name="generator" content="worldatlas">'
_OURS = {*_MARKERS.values(), ".gitattributes", ".nojekyll", "index.html", "assets", "data", *LANGUAGES}


def is_site(folder: Path) -> bool:
    return (folder / _MARKERS["site"]).is_file()


def check_destination(out: Path, benchmark: Path, kind: Kind = "site") -> Path:
    out = out.resolve()
    if benchmark.is_relative_to(out) or any(out.is_relative_to(benchmark / name) for name in ("outputs", "evidence")):
        raise InputError(f"{out}: the {kind} cannot go around the benchmark, or among its videos or evidence")
    if out.exists() and not (out / _MARKERS[kind]).is_file() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out}: exists and is not a worldatlas {kind}, so it is left alone; choose another --out")
    if not is_writable(next(folder for folder in out.parents if folder.exists())):
        raise InputError(f"{out}: its folder is read-only; choose another with --out")
    return out


@contextmanager
def replacing(out: Path, kind: Kind = "site") -> Iterator[Path]:
    """Gives an empty folder, which becomes `out` only if the block succeeds."""
    draft, previous = (out.with_name(f".{out.name}.worldatlas-{role}") for role in ("draft", "previous"))
    with locked(Path(tempfile.gettempdir(), f"worldatlas-{hashlib.sha256(bytes(out)).hexdigest()[:16]}.lease")):
        _finish_swap(previous, out)  # in case the last build was killed during it
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        try:
            yield draft
            (draft / _MARKERS[kind]).write_text(f"worldatlas replaces this folder's {kind} at every build.\n")
            (draft / ".nojekyll").touch()
            _write_git_attributes(draft, out)
            if out.exists():
                out.rename(previous)
            draft.rename(out)
        finally:
            _finish_swap(previous, out)
            shutil.rmtree(draft, ignore_errors=True)


def _write_git_attributes(draft: Path, out: Path) -> None:
    """Git must not convert line ends, or the checksums and the audit fail. The user's own rules stay."""
    own = (out / ".gitattributes").read_bytes().splitlines() if (out / ".gitattributes").exists() else []
    lines = [line for line in own if line != _NO_CONVERSION]
    (draft / ".gitattributes").write_bytes(b"\n".join([*lines, _NO_CONVERSION, b""]))


def _finish_swap(previous: Path, out: Path) -> None:
    if previous.exists() and not out.exists():
        previous.rename(out)
    elif previous.exists():
        for entry in previous.iterdir():
            if not _is_ours(entry):
                entry.replace(out / entry.name)
        shutil.rmtree(previous)


def _is_ours(entry: Path) -> bool:
    """Anything else is the user's and is kept, such as CNAME, .git or a 404 page of their own."""
    return entry.name in _OURS or (entry.name == "404.html" and _SIGNED in entry.read_bytes())
