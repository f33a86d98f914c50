"""The evidence folder: one file for each suite, metric signature and model."""

import hashlib
import json
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from worldatlas.metrics.case import Name
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.evidence.rows import Row, parse_rows, read_rows, serialise
from worldatlas.metrics.files import append_durably, naming, read_json, read_text, untracked_folder, write_atomically
from worldatlas.metrics.networks.catalogue import Weights

_SIGNATURE_FILE = "signature.txt"


class Key(NamedTuple):
    suite: Name
    signature: str
    model: Name

    @property
    def metric(self) -> str:
        return self.signature.partition("|")[0]

    @property
    def path(self) -> str:
        return f"{self.suite}/{self.metric}/{_short_digest(self.signature)}/{self.model}.jsonl"


Entry = tuple[Key, Row]
_JOURNAL_LINE = TypeAdapter(list[Entry])


def _short_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._work = root / ".work"

    def rows(self, key: Key) -> Iterator[Row]:
        """As they stand in the file, where a merge in git may have left two for one case."""
        path = self.root / key.path
        return parse_rows(read_text(path) if path.exists() else "", str(path))

    def read(self, key: Key) -> dict[str, Row]:
        return read_rows(self.root / key.path)

    def keys(self) -> Iterator[Key]:
        for named in sorted(self.root.glob(f"*/*/*/{_SIGNATURE_FILE}")):
            signature = read_text(named).strip()
            for path in sorted(named.parent.glob("[!.]*.jsonl")):
                key = Key(named.parents[2].name, signature, path.stem)
                if self.root / key.path != path:
                    raise InputError(f"{named}: this signature does not belong in this folder")
                yield key

    def holds_anything(self) -> bool:
        return any(self.keys()) or any(self._work.glob("*.journal"))

    def models(self, suite: str) -> set[str]:
        return {path.stem for path in (self.root / suite).glob("*/*/[!.]*.jsonl")}

    def write(self, key: Key, rows: Iterable[Row]) -> None:
        path = self.root / key.path
        if not (named := path.with_name(_SIGNATURE_FILE)).exists():
            write_atomically(named, f"{key.signature}\n".encode())
        write_atomically(path, serialise(rows))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold this around any read that leads to a write."""
        with FileLock(untracked_folder(self._work) / "store.lock"):
            yield

    @contextmanager
    def journal(self) -> Iterator[Callable[[Sequence[Entry]], None]]:
        """Gives a function that makes one video's rows durable. They reach their files when the block ends."""
        path = self._work / f"{uuid.uuid4().hex}.journal"
        owner = FileLock(path.with_suffix(".owner"))
        with self.locked():
            owner.acquire()
            path.touch()

        def append(entries: Sequence[Entry]) -> None:
            with naming(path):
                append_durably(path, _JOURNAL_LINE.dump_json(list(entries), exclude_none=True) + b"\n")

        try:
            yield append
        finally:
            owner.release()
            self.recover()

    def recover(self) -> None:
        """Fold in the journals of runs that have ended, in whatever way."""
        if not any(self._work.glob("*.journal")):
            return
        with self.locked():
            for path in sorted(self._work.glob("*.journal"), key=lambda path: path.stat().st_mtime_ns):
                try:
                    with FileLock(path.with_suffix(".owner"), timeout=0):
                        self._fold(path)
                except Timeout:
                    continue  # its run is still going
                path.unlink()
                path.with_suffix(".owner").unlink(missing_ok=True)
            for draft in self.root.rglob(".*.draft"):
                if draft.parent != self._work:  # every writer there holds the lock, so this one's writer died
                    draft.unlink()

    def _fold(self, journal: Path) -> None:
        lines: dict[Key, list[bytes]] = defaultdict(list)  # as bytes, a third of the memory
        with journal.open("rb") as file:
            for line in file:
                try:
                    for key, row in _JOURNAL_LINE.validate_json(line):
                        lines[key].append(row.line())
                except ValidationError:
                    continue  # torn by a crash; that video is scored again
        for key, fresh in lines.items():
            rows = self.read(key)
            for row in map(Row.model_validate_json, fresh):
                old = rows.get(row.sample_id)
                if not (row.will_retry and old and old.status == "ok" and same_subject(old, row)):
                    rows[row.sample_id] = row
            self.write(key, rows.values())

    def weight_digests(self) -> dict[Weights, str]:
        """The weights last seen under each name, so that evidence stands where they are absent."""
        path = self.root / "weights.json"
        try:
            stored = TypeAdapter(dict[str, dict[str, str]]).validate_python(read_json(path) if path.exists() else {})
        except ValidationError:
            raise InputError(f"{path}: should map each network to its sources and their digests") from None
        return {Weights(network, source): digest for network in stored for source, digest in stored[network].items()}

    def remember_weights(self, digests: Mapping[Weights, str]) -> None:
        public = {Weights(weights.network, weights.public_name): digest for weights, digest in digests.items()}
        if public.items() <= self.weight_digests().items():
            return
        with self.locked():
            stored: dict[str, dict[str, str]] = defaultdict(dict)
            for weights, digest in (self.weight_digests() | public).items():
                stored[weights.network][weights.source] = digest
            write_atomically(self.root / "weights.json", _json(stored).encode())

    def record_run(self, facts: Mapping[str, Any]) -> None:
        """One file for each distinct set-up, named after its content, so that these merge too."""
        text = _json(facts)
        with self.locked():
            write_atomically(self.root / "runs" / f"{_short_digest(text)}.json", text.encode())


def same_subject(one: Row, other: Row) -> bool:
    """Whether two rows are about the same video and the same case."""
    return all(getattr(one, name) == getattr(other, name) for name in ("video_sha256", "case_digest", "files_digest"))


def _json(value: Any) -> str:
    return json.dumps(value, indent=2, sort_keys=True) + "\n"
