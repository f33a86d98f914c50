"""Where each file lies in an evidence folder. A site's data/evidence/ is laid out alike."""

import hashlib
from typing import NamedTuple

from worldatlas.metrics.case import Name

SIGNATURE_FILE = "signature.txt"
VIDEOS_FOLDER = "videos"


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
