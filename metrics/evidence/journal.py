"""Changes reach the evidence through journals, so that a killed run loses nothing and leaves nothing half done.

Any run takes in every journal that it finds, also that of a run which is still going: nobody has to tell the two apart.
"""

import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from worldatlas.metrics.case import Name
from worldatlas.metrics.evidence.rows import Row, VideoId, VideoRecord
from worldatlas.metrics.evidence.store import Key, Store
from worldatlas.metrics.files import Record, append_durably, naming, untracked_folder, write_atomically


class EvidenceChange(Record):
    suite: Name
    model: Name
    forget: list[VideoId] = []
    """Videos whose records and rows, under every signature, go first."""
    video: VideoRecord | None = None
    rows: dict[str, Row] = {}
    """By signature."""
    if_recorded: VideoId | None = None
    """The change is dropped if this video has left the records, as when its model was renamed during the run."""


@contextmanager
def journal(store: Store) -> Iterator[Callable[[EvidenceChange], None]]:
    """Gives a function that makes a change durable. The changes reach their files when the block ends."""
    path = untracked_folder(store.work) / f"{uuid.uuid4().hex}.journal"

    def append(change: EvidenceChange) -> None:
        with naming(path):
            append_durably(path, change.as_line())
            while not path.exists():  # another run took the journal in meanwhile, perhaps before this line
                append_durably(path, change.as_line())

    try:
        yield append
    finally:
        recover(store)


def write_journal(store: Store, name: str, changes: Iterable[EvidenceChange]) -> None:
    """Changes that must happen all together or not at all. Hold the store's lock, and `recover` afterwards."""
    write_atomically(store.work / f"{name}.journal", b"".join(change.as_line() for change in changes))


def is_unfinished(store: Store, name: str) -> bool:
    return any(store.work.glob(f"{name}*.journal"))


def recover(store: Store) -> None:
    if not any(store.work.glob("*.journal")):
        return
    with store.locked():
        for draft in store.root.rglob(".*.draft"):
            if draft.parent != store.work:  # every writer there holds the lock, so this one's writer died
                draft.unlink()
        for path in sorted(store.work.glob("*.journal"), key=lambda path: path.stat().st_mtime_ns):
            # Under a new name, so that a run which is still going starts a new file.
            owner = path.name.partition(".")[0]
            taken = path.rename(path.with_name(f"{owner}.{uuid.uuid4().hex}.journal"))
            _take_in(store, taken)
            taken.unlink()


def _take_in(store: Store, path: Path) -> None:
    lines: dict[tuple[str, str], list[bytes]] = defaultdict(list)  # as bytes, a third of the memory
    with path.open("rb") as file:
        for line in file:
            try:
                change = EvidenceChange.model_validate_json(line)
            except ValidationError:
                continue  # torn by a crash; that video is scored again
            lines[change.suite, change.model].append(line)
    for (suite, model), of_model in lines.items():
        _apply(store, suite, model, [EvidenceChange.model_validate_json(line) for line in of_model])


def _apply(store: Store, suite: str, model: str, changes: list[EvidenceChange]) -> None:
    records = store.videos(suite, model)
    changes = [change for change in changes if change.if_recorded is None or change.if_recorded in records]
    for change in changes:
        for video_id in change.forget:
            records.pop(video_id, None)
        if change.video:
            records[change.video.video_id] = change.video
    store.write_videos(suite, model, records.values())

    keys = {Key(suite, signature, model) for change in changes for signature in change.rows}
    if any(change.forget for change in changes):
        keys |= {key for key in store.keys() if (key.suite, key.model) == (suite, model)}  # noqa: SIM118
    for key in sorted(keys):
        rows = store.rows(key)
        for change in changes:
            for video_id in change.forget:
                rows.pop(video_id, None)
            if row := change.rows.get(key.signature):
                old = rows.get(row.video_id)
                has_a_score = old and old.status == "ok" and old.video_sha256 == row.video_sha256
                if not (row.will_retry and has_a_score):  # a failure that says nothing of the video replaces no score
                    rows[row.video_id] = row
        store.write_rows(key, rows.values())
