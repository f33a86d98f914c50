"""What was measured, and whether it is current."""

from worldatlas.metrics.collector import collector_paused
from worldatlas.metrics.evidence import format_1
from worldatlas.metrics.evidence.current import ModelEvidence, Requirements, requirements_of
from worldatlas.metrics.evidence.folder import Evidence
from worldatlas.metrics.evidence.hashes import Hashes, sha256
from worldatlas.metrics.evidence.journal import EvidenceChange, is_unfinished, recover, write_journal
from worldatlas.metrics.evidence.merge import merge
from worldatlas.metrics.evidence.per_model import ModelJob, Readers, for_each_model, no_workers
from worldatlas.metrics.evidence.real_sets import RealSet, RealVideo, real_set_path, reference_digest, serialise_real
from worldatlas.metrics.evidence.records import save_records
from worldatlas.metrics.evidence.rows import (
    BATCH,
    ByVideo,
    Records,
    Row,
    Rows,
    VideoId,
    VideoLine,
    VideoRecord,
    batches_by_video,
    read_lines,
    serialise,
)
from worldatlas.metrics.evidence.soundness import RowChecker
from worldatlas.metrics.evidence.store import (
    SIGNATURE_FILE,
    Key,
    Store,
    case_files_path,
    is_earlier,
    locked,
    short_digest,
    signature_parts,
    videos_path,
)
from worldatlas.metrics.evidence.table import (
    FACTS,
    VIDEO_KEY,
    ScoreTable,
    score_frame,
    score_table,
    video_frame,
    video_table,
)
