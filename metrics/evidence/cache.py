"""What is slow to work out from a model's evidence, kept until something that it follows from changes."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from worldatlas.metrics.evidence.current import Evidence
from worldatlas.metrics.files import untracked_folder, write_atomically

Files = dict[str, bytes]
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


def fingerprint(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()


@cache
def source_fingerprint(package: Path) -> str:
    """A release's number would not do: a checkout changes without it."""
    paths = sorted(path for path in package.rglob("*") if path.suffix in (".py", ".yml"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


class ModelCache:
    """One set of files for each suite and model. Those of models that are gone are deleted."""

    def __init__(self, evidence: Evidence, name: str) -> None:
        self._evidence, self._folder = evidence, evidence.cache_folder / name
        self._suite_states = {suite: self._suite_state(suite) for suite in evidence.suites}
        for path in {*self._folder.glob("*.zip")} - {self._path(*owner) for owner in evidence.suites_and_models()}:
            with suppress(OSError):
                path.unlink()

    def files(self, suite: str, model: str, inputs: object, make: Callable[[], Files]) -> Files:
        """`inputs` is what `make` depends on besides the model's videos and evidence, the cases and the metrics."""
        path, state = self._path(suite, model), self._state(suite, model, inputs)
        with suppress(*_DAMAGE), zipfile.ZipFile(path) as archive:
            if archive.comment == _label(state, archive.namelist()):
                return {name: archive.read(name) for name in archive.namelist()}
        files = make()
        if state == self._state(suite, model, inputs):  # another run may have written evidence meanwhile
            with suppress(OSError):  # on a full disk, the next run is only slower
                untracked_folder(self._evidence.cache_folder)
                write_atomically(path, _zipped(files, state))
        return files

    def _path(self, suite: str, model: str) -> Path:
        return self._folder / f"{fingerprint(suite, model)[:16]}.zip"

    def _suite_state(self, suite: str) -> str:
        evidence = self._evidence
        metrics = [
            (evidence.weight_files.signature(metric), metric.least_duration(), evidence.demands(suite, metric))
            for metric in evidence.metrics
        ]
        case_files = sorted(evidence.case_files[suite].digests.items())
        return fingerprint(source_fingerprint(Path(__file__).parents[1]), evidence.suites[suite], case_files, metrics)

    def _state(self, suite: str, model: str, inputs: object) -> str:
        evidence = self._evidence
        stored = {str(path): evidence.hashes.of(path) for path in evidence.store.files_of(suite, model)}
        at_hand, paths = evidence.video_hashes(suite, model), evidence.videos.get((suite, model), {})
        videos = [(*video, str(path), at_hand.get(video) or evidence.unreadable[path]) for video, path in paths.items()]
        return fingerprint(self._suite_states[suite], stored, videos, inputs)


def _zipped(files: Files, state: str) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.comment = _label(state, files)
        for name, file in files.items():
            archive.writestr(zipfile.ZipInfo(name), file)
    return content.getvalue()


def _label(state: str, names: Iterable[str]) -> bytes:
    """A zip file checks what its members hold, but not their names, nor that all are there."""
    return fingerprint(state, list(names)).encode()
