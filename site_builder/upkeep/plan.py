"""A change to a benchmark, worked out in full before anything is touched."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from worldatlas.metrics.files import write_atomically
from worldatlas.metrics.surface.evidence import SIGNATURE_FILE, Store, recover
from worldatlas.site_builder.benchmark.folder import Benchmark


class Plan:
    """Each action is atomic. They come in an order that lets a second run plan whatever a killed one left."""

    def __init__(self, benchmark: Benchmark) -> None:
        benchmark.require_writable()
        self.store = benchmark.evidence.store
        recover(self.store)  # a killed run's journal would undo the change if it were replayed later
        self.changes: list[str] = []
        """What the actions do, in words."""
        self.notes: list[str] = []
        self._actions: list[Callable[[], object]] = []

    def then(self, action: Callable[..., object], *arguments: Any, **options: Any) -> None:
        self._actions.append(partial(action, *arguments, **options))

    def rewrite(self, path: Path, text: str, change: str) -> None:
        self.changes.append(change)
        self.then(write_atomically, path.resolve(), text.encode())  # a user's file may be a link

    def rewrite_json(self, path: Path, document: Any, change: str) -> None:
        self.rewrite(path, json.dumps(document, indent=2, ensure_ascii=False) + "\n", change)

    def delete(self, paths: list[Path], what: str) -> None:
        if paths:
            megabytes = sum(path.stat().st_size for path in paths) / 10**6
            self.changes.append(f"delete {what}: {len(paths)} file(s), {megabytes:.1f} MB")
        for path in paths:
            self.then(path.unlink, missing_ok=True)

    def carry_out(self) -> None:
        with self.store.locked():
            for action in self._actions:
                action()
            _drop_empty_folders(self.store)


def evidence_files(store: Store, model: str) -> list[Path]:
    """A model's files, in each suite its rows before its records."""
    return [path for suite in store.suites() for path in reversed(store.files_of(suite, model))]


def _drop_empty_folders(store: Store) -> None:
    for named in list(store.root.glob(f"*/*/*/{SIGNATURE_FILE}")):
        if not any(named.parent.glob("[!.]*.jsonl")):
            named.unlink()
    for pattern in ("[!.]*/*/*/", "[!.]*/*/", "[!.]*/"):
        for folder in list(store.root.glob(pattern)):
            with suppress(OSError):  # it holds something
                folder.rmdir()
