"""Writing down which videos are on disk, and which of them another model had first."""

import polars as pl

from worldatlas.metrics.evidence.folder import Evidence
from worldatlas.metrics.evidence.table import video_table


def save_records(evidence: Evidence, accept_edits: bool = False) -> None:
    """With `accept_edits`, every video answers its prompt as it now reads."""
    for files in evidence.case_files.values():
        files.save()
    outdated = video_table(evidence).filter(~pl.col("saved") | (pl.col("other_prompt") & accept_edits))
    for (suite,), videos in outdated.group_by("suite"):
        with evidence.store.locked():
            # Read before any is written, so that of two models that come together, neither counts as the copy.
            holders = evidence.store.hashes_on_record(suite)
            for model in videos["model"].unique():
                records = evidence.of_model(suite, model, accept_edits).updated
                for video, record in records.items():
                    if model not in holders.get(record.video_sha256, {model}):
                        records[video] = record.replace(copied=True)
                evidence.store.write_videos(suite, model, records.values())
