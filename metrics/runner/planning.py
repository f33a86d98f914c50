"""What each model's videos lack."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel
from pydantic_core import to_json

from worldatlas.metrics.definition import Metric
from worldatlas.metrics.evidence.cache import ModelCache
from worldatlas.metrics.evidence.current import Evidence
from worldatlas.metrics.evidence.rows import Row, VideoId, VideoRecord
from worldatlas.metrics.registry import STILL

_PLAN_FILE = "plan.json"


class Plan(BaseModel):
    """Of one model's videos at hand in one suite."""

    due: dict[str, list[VideoId]] = {}
    """By metric."""
    failures: list[tuple[VideoId, str]] = []


def plans(evidence: Evidence, metrics: Sequence[Metric]) -> dict[tuple[str, str], Plan]:
    """By suite and model. Only a model whose videos or evidence changed has its rows read."""
    cache, metric_ids = ModelCache(evidence, "plans"), [metric.id for metric in metrics]

    def plan_of(suite: str, model: str) -> Plan:
        def make() -> dict[str, bytes]:
            return {_PLAN_FILE: to_json(_plan(evidence, suite, model, metrics))}

        return Plan.model_validate_json(cache.files(suite, model, metric_ids, make)[_PLAN_FILE])

    return {owner: plan_of(*owner) for owner, paths in evidence.videos.items() if paths}


def _plan(evidence: Evidence, suite: str, model: str, metrics: Sequence[Metric]) -> Plan:
    plan, paths, known = Plan(), evidence.videos[suite, model], evidence.records(suite, model)
    records = {video: known[video] for video in evidence.video_hashes(suite, model)}
    for video in paths.keys() - records.keys() - known.keys():
        plan.failures.append((video, f"it cannot be read: {evidence.unreadable[paths[video]]}"))
    for metric in metrics:
        rows = evidence.current(suite, model, metric, records)
        for video in evidence.expected(suite, metric, records):
            row = rows.get(video)
            if _is_due(row, records[video], metric, paths[video]):
                plan.due.setdefault(metric.id, []).append(video)
            elif row and row.status == "failed":
                plan.failures.append((video, str(row.detail)))
    return plan


def _is_due(row: Row | None, record: VideoRecord, metric: Metric, path: Path) -> bool:
    if row is None or row.will_retry or row.self_reported:
        return True
    if row.status == "failed":
        return path.is_dir()  # renumbering its frames mends a folder, and leaves its hash as it was
    # A video that came back finds its rows still there, but its record needs a decode.
    return metric.id == STILL and record.facts is None
