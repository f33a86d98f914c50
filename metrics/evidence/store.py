"""The evidence folder: rows for each suite, metric signature and model, and records of the files they are about.

A site's data/evidence/ is laid out alike.
"""

import glob
import hashlib
import json
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from filelock import SoftFileLease, Timeout
from pydantic import TypeAdapter, ValidationError

from worldatlas.metrics.case import Case, Name
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.evidence import format_1
from worldatlas.metrics.evidence.rows import (
    ByVideo,
    CaseFileRecord,
    Records,
    Row,
    VideoRecord,
    read_lines,
    serialise,
    stored_content,
)
from worldatlas.metrics.files import read_json, read_text, untracked_folder, write_atomically
from worldatlas.metrics.networks.catalogue import Weights
from worldatlas.metrics.registry import FIRST_FRAME, STILL

SIGNATURE_FILE = "signature.txt"
VIDEOS_FOLDER = "videos"

# Two branches that score other videos add lines at the same place. Git should keep both sides' lines.
_GIT_ATTRIBUTES = b"*.jsonl merge=union\n"
LEASE_SECONDS = 30
_ATTEMPT_SECONDS = 2


def short_digest(text: str, length: int = 16) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:length]


class Key(NamedTuple):
    """Names one file of rows."""

    suite: Name
    signature: str
    model: Name

    @property
    def metric(self) -> str:
        return self.signature.partition("|")[0]

    @property
    def path(self) -> str:
        return f"{self.suite}/{self.metric}/{short_digest(self.signature, 12)}/{self.model}.jsonl"


def videos_path(suite: str, model: str) -> str:
    return f"{suite}/{VIDEOS_FOLDER}/{model}.jsonl"


def case_files_path(suite: str) -> str:
    return f"{suite}/case_files.jsonl"


def signature_parts(signature: str) -> dict[str, str]:
    parts = (part.partition(":") for part in signature.split("|")[1:])
    return {name: value for name, _, value in parts}


def is_earlier(signature: str, current: str) -> bool:
    """Whether it is the same metric's under a lower revision or, for a user's metric, under other code."""
    if signature.partition("|")[0] != current.partition("|")[0]:
        return False
    theirs, ours = signature_parts(signature), signature_parts(current)
    if not theirs.get("rev", "").isdecimal():
        return False
    if theirs["rev"] == ours["rev"]:
        return theirs.get("code") != ours.get("code")
    return int(theirs["rev"]) < int(ours["rev"])


def earlier_signatures(stored: Iterable[str], current: str) -> list[str]:
    """The nearest to the current one first."""
    ours = signature_parts(current).items()

    def nearness(signature: str) -> tuple[int, int]:
        theirs = signature_parts(signature)
        return int(theirs["rev"]), len(theirs.items() & ours)

    return sorted((signature for signature in stored if is_earlier(signature, current)), key=nearness, reverse=True)


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.work = root / ".work"

    def keys(self) -> Iterator[Key]:
        for named in sorted(self.root.glob(f"*/*/*/{SIGNATURE_FILE}")):
            signature = read_text(named).strip()
            for path in sorted(named.parent.glob("[!.]*.jsonl")):
                key = Key(named.parents[2].name, signature, path.stem)
                if self.root / key.path != path:
                    raise InputError(f"{named}: this signature does not belong in this folder")
                yield key

    def signatures(self, suite: str, metric_id: str) -> list[str]:
        named = (self.root / suite / metric_id).glob(f"*/{SIGNATURE_FILE}")
        return sorted(read_text(path).strip() for path in named)

    def files(self, suite: str, model: str = "") -> dict[str, list[Path]]:
        """By model, its records and its rows under every signature. Of every model, unless one is named."""
        name, found = glob.escape(model) or "[!.]*", defaultdict(list)
        for folders in (VIDEOS_FOLDER, "*/*"):
            for path in sorted((self.root / suite).glob(f"{folders}/{name}.jsonl"), key=str):
                found[path.stem].append(path)
        return found

    def models(self, suite: str) -> set[str]:
        return set(self.files(suite))

    def files_of(self, suite: str, model: str) -> list[Path]:
        return self.files(suite, model)[model]

    def suites(self) -> list[str]:
        return sorted(path.name for path in self.root.glob("[!.]*") if self.models(path.name))

    def holds_anything(self) -> bool:
        return bool(self.suites()) or any(self.work.glob("*.journal"))

    def rows(self, key: Key) -> ByVideo[Row]:
        return ByVideo(Row, stored_content(self.root / key.path), str(self.root / key.path))

    def write_rows(self, key: Key, rows: Iterable[Row]) -> None:
        path, content = self.root / key.path, serialise(rows)
        if content and not path.with_name(SIGNATURE_FILE).exists():
            write_atomically(path.with_name(SIGNATURE_FILE), f"{key.signature}\n".encode())
        self._write(path, content)

    def videos(self, suite: str, model: str) -> Records:
        path = self.root / videos_path(suite, model)
        if path.exists():
            return ByVideo(VideoRecord, stored_content(path), str(path))
        upgraded = format_1.video_records(self._every_row(suite, STILL, [model]))
        return {record.video_id: record for record in reversed(upgraded)}

    def _every_row(self, suite: str, metric_id: str, models: Iterable[str]) -> Iterator[Row]:
        keys = (Key(suite, signature, model) for model in models for signature in self.signatures(suite, metric_id))
        return (row for key in keys for row in self.rows(key).values())

    def hashes_on_record(self, suite: str) -> dict[str, set[str]]:
        """The models that have each video."""
        holders = defaultdict(set)
        for model in self.models(suite):
            for record in self.videos(suite, model).values():
                holders[record.video_sha256].add(model)
        return dict(holders)

    def write_videos(self, suite: str, model: str, records: Iterable[VideoRecord]) -> None:
        self._write(self.root / videos_path(suite, model), serialise(records))

    def case_files(self, suite: str) -> dict[str, str]:
        return agreed_digests(read_lines(CaseFileRecord, self.root / case_files_path(suite)))

    def last_seen(self, suite: str, cases: Sequence[Case], names: Iterable[str]) -> dict[str, str]:
        """By name, the digests that these files of the cases had when they were last at hand."""
        if not (self.root / case_files_path(suite)).exists():
            return format_1.input_digests(cases, self._every_row(suite, FIRST_FRAME, self.models(suite)))
        stored = self.case_files(suite)
        return {name: digest for name in names if (digest := stored.get(short_digest(name)))}

    def write_case_files(self, suite: str, digests: Mapping[str, str]) -> None:
        records = (CaseFileRecord(name_digest=name, digest=digest) for name, digest in sorted(digests.items()))
        write_atomically(self.root / case_files_path(suite), b"".join(record.as_line() for record in records))

    def _write(self, path: Path, content: bytes) -> None:
        if content:
            write_atomically(path, content)
        else:
            path.unlink(missing_ok=True)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold this around any read that leads to a write."""
        with locked(untracked_folder(self.work) / "store.lease"):
            if not (self.root / ".gitattributes").exists():
                write_atomically(self.root / ".gitattributes", _GIT_ATTRIBUTES)
            yield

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
            write_atomically(self.root / "runs" / f"{short_digest(text, 12)}.json", text.encode())


def agreed_digests(records: Iterable[CaseFileRecord]) -> dict[str, str]:
    """By the digest of the file's name. A file that a merge left with two digests has none until it is seen again."""
    claims = {(record.name_digest, record.digest) for record in records}
    counts = Counter(name for name, _ in claims)
    return {name: digest for name, digest in claims if counts[name] == 1}


def _json(value: Any) -> str:
    return json.dumps(value, indent=2, sort_keys=True) + "\n"


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """A lock that needs no help from the file system, as many clusters' give none.

    Its holder renews it, so one that a killed run left behind lapses by itself.
    """
    lease = SoftFileLease(path, lease_duration=LEASE_SECONDS)
    for attempt in count():
        with suppress(Timeout):
            lease.acquire(timeout=_ATTEMPT_SECONDS)
            break
        if attempt == 0:
            lapse = f"If that run has died, it lapses in {LEASE_SECONDS} s."
            print(f"Waiting for {path}: another run holds it. {lapse}", file=sys.stderr)
        _remove_if_abandoned(path)
    try:
        yield
    finally:
        lease.release()


def _remove_if_abandoned(path: Path) -> None:
    """A run that is killed just as it takes the lease leaves an empty file, which filelock waits on for ever."""
    with suppress(FileNotFoundError):
        marker = path.stat()
        if marker.st_size == 0 and time.time() - marker.st_mtime > LEASE_SECONDS:
            path.unlink()
