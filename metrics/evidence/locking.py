"""A lock that needs no help from the file system, as many clusters' give none."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import SoftFileLease, Timeout

LEASE_SECONDS = 30
_ATTEMPT_SECONDS = 2


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Its holder renews it, so one that a killed run left behind lapses by itself."""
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
