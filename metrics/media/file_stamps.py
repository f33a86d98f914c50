"""Telling whether a file has changed, without reading it."""

import os
from pathlib import Path
from stat import S_ISDIR

from worldatlas.metrics.media.frame_folder import frame_files


def file_stats(path: Path) -> list[os.stat_result]:
    """The stat of a file, or of each frame in a folder."""
    own = path.stat()
    return [file.stat() for file in frame_files(path)] if S_ISDIR(own.st_mode) else [own]


def file_stamp(stats: list[os.stat_result]) -> str:
    """A text that changes with the content. The ctime alone would not do: on Windows it is the time of creation."""
    return " ".join([f"{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}:{stat.st_ino}" for stat in stats])
