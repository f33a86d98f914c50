"""The real videos that a distance compares every model with: which they are, and their stored embeddings."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Metric, real_folder, real_name
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.evidence.folder import Evidence
from worldatlas.metrics.evidence.rows import Format, read_lines
from worldatlas.metrics.evidence.store import Key, short_digest
from worldatlas.metrics.measurement import Short, Stored
from worldatlas.metrics.media.frame_folder import frame_files
from worldatlas.metrics.media.video import is_video_file

REAL_SET_FILE = "real/embeddings.jsonl"


class RealVideo(Stored, frozen=True, kw_only=True):
    format: Format = 2
    digest: Short
    """Of its file and, for a reference, of the input video that it may repeat."""
    folder: Short | None = None
    """The name of the folder that it belongs to, which is remembered while that is away. None for a reference."""
    embedding: list[float] | None = None
    """None until it is embedded."""


class RealFile(NamedTuple):
    path: Path
    case: Case


def real_set_path(suite: str, signature: str) -> str:
    """A real set is stored beside the models' rows of the same signature."""
    return Key(suite, signature, "").path.removesuffix(".jsonl") + REAL_SET_FILE


def reference_digest(file_digests: Mapping[str, str]) -> str:
    """From the digests of a case's files, by column."""
    return "+".join(file_digests[name] for name in ("reference_video", "input_video") if name in file_digests)


def serialise_real(videos: Iterable[RealVideo]) -> bytes:
    return b"".join(video.as_line() for video in sorted(videos, key=lambda video: video.digest))


class RealSet:
    """The real videos of one distance in one suite. Nothing here writes."""

    def __init__(self, evidence: Evidence, suite: str, metric: Metric, signature: str) -> None:
        self.path = evidence.store.root / real_set_path(suite, signature)
        self.stored = {video.digest: video for video in read_lines(RealVideo, self.path)}
        folder = real_name(metric) or None
        self.files = dict(_in_folder(evidence, real_folder(metric)) if folder else _references(evidence, suite))
        """By digest. A reference is listed even while its file is away."""
        last_seen = [digest for digest, video in self.stored.items() if folder and video.folder == folder]
        known = {digest: video.embedding for digest, video in self.stored.items()}
        self.videos = {
            digest: RealVideo(digest=digest, folder=folder, embedding=known.get(digest))
            for digest in sorted(self.files or last_seen)
        }


def _references(evidence: Evidence, suite: str) -> Iterator[tuple[str, RealFile]]:
    digests = evidence.case_files[suite].by_case
    for case in evidence.suites[suite]:
        if case.reference_video:
            yield reference_digest(digests[case.sample_id]), RealFile(evidence.root / case.reference_video, case)


def _in_folder(evidence: Evidence, name: str) -> Iterator[tuple[str, RealFile]]:
    """Its videos and folders of frames, at any depth. Copies of one file count once."""
    folder = evidence.root / os.path.expanduser(name)  # noqa: PTH111 (pathlib's raises for an unknown user)
    try:
        for path in _videos_under(folder) if folder.is_dir() else ():
            case = Case(sample_id="real", reference_video=path.name)  # so that every distance applies to it
            yield short_digest(evidence.hashes.of(path)), RealFile(path, case)
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None


def _videos_under(folder: Path) -> list[Path]:
    visible = [path for path in sorted(folder.iterdir()) if not path.name.startswith((".", "__MACOSX"))]
    found = [path for path in visible if path.is_file() and is_video_file(path)]
    for inner in filter(Path.is_dir, visible):
        found += _videos_under(inner) or ([inner] if len(frame_files(inner)) > 1 else [])
    return found
