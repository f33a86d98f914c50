"""The least that each command must do, as a plain script: python -m benchmarks.floors FOLDER STEP...

A step is a function of this file, with any count after a colon, as in `decode:23`.
"""

import csv
import hashlib
import json
import sys
from pathlib import Path
from tempfile import TemporaryFile

import av


def list_files(root: Path) -> list[Path]:
    """Reads the cases, and looks at every video's size."""
    with (root / "cases.csv").open() as file:
        list(csv.DictReader(file))
    return [video for model in (root / "outputs").iterdir() for video in model.iterdir() if video.stat().st_size]


def parse_evidence(root: Path) -> None:
    for path in (root / "evidence").rglob("*.jsonl"):
        for line in path.read_bytes().splitlines():
            json.loads(line)


def decode(root: Path, count: str) -> None:
    for video in list_files(root)[: int(count)]:
        hashlib.sha256(video.read_bytes())
        with av.open(str(video)) as container:
            for _ in container.decode(video=0):
                pass


def transcode(root: Path, count: str) -> None:
    for video in list_files(root)[: int(count)]:
        with av.open(str(video)) as source, TemporaryFile() as file, av.open(file, "w", "mp4") as copy:
            original = source.streams.video[0]
            stream = copy.add_stream("libx264", original.average_rate, {"crf": "18", "preset": "veryfast"})
            stream.width, stream.height = original.width, original.height
            for frame in source.decode(original):
                copy.mux(stream.encode(frame))
            copy.mux(stream.encode())


if __name__ == "__main__":
    for step in sys.argv[2:]:
        name, *count = step.split(":")
        globals()[name](Path(sys.argv[1]), *count)
