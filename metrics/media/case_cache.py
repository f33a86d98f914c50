"""Work on a case's files and prompt, done once for all models.

The runner keeps a worker on one case, so only that case's work is held. Each thread has a cache of its own, as a
program may score in several.
"""

import sys
import threading
from collections.abc import Callable, Hashable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from worldatlas.metrics.errors import case_file
from worldatlas.metrics.files import file_stamp
from worldatlas.metrics.media.frame_folder import file_stats

Result = TypeVar("Result")
MOST_BYTES = 192 << 20


class _CaseCache(threading.local):
    def __init__(self) -> None:
        self.case: Hashable = None
        self.results: dict[Hashable, Any] = {}
        self.bytes = 0


_cache = _CaseCache()


def switch_case(case: Hashable) -> None:
    """Forgets the work on any other case."""
    if case != _cache.case:
        _cache.case, _cache.results, _cache.bytes = case, {}, 0


def cached(key: Hashable, work: Callable[[], Result]) -> Result:
    """The result must not be changed. If there is no room for it, or `work` raises, the next caller works again."""
    if key in _cache.results:
        return _cache.results[key]
    result = work()
    size = _size(result, seen=set())
    if _cache.bytes + size <= MOST_BYTES:
        _cache.results[key] = result
        _cache.bytes += size
    return result


def cached_arrays(key: Hashable, arrays: Iterator[np.ndarray], total_bytes: int) -> Iterator[np.ndarray]:
    """The arrays are made once if they leave half of the cache to others, and else afresh as each caller takes them."""
    return iter(cached(key, lambda: list(arrays))) if total_bytes <= MOST_BYTES // 2 else arrays


def case_stamp(root: Path, *names: str) -> Hashable:
    """A key that changes when any of these files of a case does. Blank names are passed over."""
    stamps = []
    for name in filter(None, names):
        with case_file(root, name) as path:
            stamps.append((path.absolute(), file_stamp(file_stats(path))))
    return tuple(stamps)


def cached_case_file(read: Callable[..., Result]) -> Callable[..., Result]:
    """Turns `read(path, ...)` into a function of `(root, name, ...)`, whose faults count as the case's."""

    def read_once(root: Path, name: str, *arguments: Hashable) -> Result:
        key = read, case_stamp(root, name), arguments
        if key not in _cache.results:  # kept whatever its size: a case has few files, and other results build on them
            with case_file(root, name) as path:
                _cache.results[key] = read(path.absolute(), *arguments)
        return _cache.results[key]

    return read_once


def _size(value: Any, seen: set[int]) -> int:
    """Its size in bytes, with its items and attributes."""
    if id(value) in seen or callable(value):
        return 0
    seen.add(id(value))
    if hasattr(value, "nbytes"):  # an array or a tensor
        return value.nbytes
    named = value if isinstance(value, Mapping) else getattr(value, "__dict__", {})
    parts = value if isinstance(value, list | tuple) else named.values()
    return sys.getsizeof(value) + sum(_size(part, seen) for part in parts)
