"""The errors that FFmpeg only logs before it plays on."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from threading import Lock

import av.logging

from worldatlas.metrics.errors import VideoError

_settings_lock = Lock()


@contextmanager
def refusing_logged_errors(source: str, detail: str) -> Iterator[None]:
    """Raises if the demuxer or decoder named `source` logs an error.

    The log's settings belong to the whole process, so the block should be brief and must not yield.
    """
    with _settings_lock, av.logging.Capture() as records:
        level, skip_repeated = av.logging.get_level(), av.logging.get_skip_repeated()
        av.logging.set_level(av.logging.ERROR)
        av.logging.set_skip_repeated(False)  # or a second file with the same fault would pass
        try:
            yield
        finally:
            av.logging.set_level(level)
            av.logging.set_skip_repeated(skip_repeated)
    if any(name == source for _, name, _ in records):
        raise VideoError("undecodable", detail)


def refusing_lost_clusters() -> AbstractContextManager[None]:
    """At a hole in an MKV or WebM, the demuxer skips to the next cluster of frames."""
    return refusing_logged_errors("matroska,webm", "the file is damaged: part of it cannot be read")
