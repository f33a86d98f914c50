"""What was measured, and whether it is current."""

from worldatlas.metrics.evidence import format_1
from worldatlas.metrics.evidence.cache import ModelCache, fingerprint, source_fingerprint
from worldatlas.metrics.evidence.case_files import file_digest
from worldatlas.metrics.evidence.current import Evidence, Records
from worldatlas.metrics.evidence.hashes import Hashes, sha256
from worldatlas.metrics.evidence.journal import Change, is_unfinished, recover, write_journal
from worldatlas.metrics.evidence.layout import SIGNATURE_FILE, Key, case_files_path, short_digest, videos_path
from worldatlas.metrics.evidence.locking import locked
from worldatlas.metrics.evidence.merge import merge
from worldatlas.metrics.evidence.revisions import is_earlier, signature_parts
from worldatlas.metrics.evidence.rows import (
    Row,
    VideoId,
    VideoLine,
    VideoRecord,
    by_video,
    parse_lines,
    serialise,
)
from worldatlas.metrics.evidence.soundness import row_fault
from worldatlas.metrics.evidence.store import Store

__all__ = [
    "SIGNATURE_FILE",
    "Change",
    "Evidence",
    "Hashes",
    "Key",
    "ModelCache",
    "Records",
    "Row",
    "Store",
    "VideoId",
    "VideoLine",
    "VideoRecord",
    "by_video",
    "case_files_path",
    "file_digest",
    "fingerprint",
    "format_1",
    "is_earlier",
    "is_unfinished",
    "locked",
    "merge",
    "parse_lines",
    "recover",
    "row_fault",
    "serialise",
    "sha256",
    "short_digest",
    "signature_parts",
    "source_fingerprint",
    "videos_path",
    "write_journal",
]
