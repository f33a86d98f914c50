"""Which videos need scoring, and on which metrics."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from worldatlas.metrics.definition import Metric
from worldatlas.metrics.errors import PASSING_REASONS
from worldatlas.metrics.evidence.folder import Evidence, Videos
from worldatlas.metrics.evidence.rows import VideoId
from worldatlas.metrics.evidence.table import VIDEO_KEY, ScoreTable
from worldatlas.metrics.registry import STILL


class WorkPlan(NamedTuple):
    due: dict[tuple[str, str], dict[VideoId, list[str]]]
    """By suite and model, the metrics that each video at hand lacks."""
    failures: dict[Path, str]


def plan_work(evidence: Evidence, table: ScoreTable, metrics: Sequence[Metric]) -> WorkPlan:
    plan = WorkPlan(defaultdict(lambda: defaultdict(list)), {})
    at_hand = {owner: evidence.video_hashes(*owner) for owner in evidence.videos}
    is_final = pl.col("score").is_not_null() & ~pl.col("self_reported")
    final_scores = dict(table.scores.group_by("signature").agg(is_final.sum()).rows())
    for metric in metrics:
        if metric.id != STILL and final_scores.get(evidence.weight_files.signature(metric)) == len(table.videos):
            continue
        unsettled = _without_a_final_score(evidence, table, metric)
        for suite, model, sample_id, seed, reason, detail, self_reported in unsettled.iter_rows():
            if (video := VideoId(sample_id, seed)) not in at_hand.get((suite, model), ()):
                continue
            path, failed_for_good = evidence.videos[suite, model][video], reason not in (None, *PASSING_REASONS)
            # Renumbering its frames mends a folder, and leaves its hash as it was.
            if failed_for_good and not (self_reported or path.is_dir()):
                plan.failures[path] = detail
            else:
                plan.due[suite, model][video].append(metric.id)
    if evidence.unreadable:
        recorded = table.videos.select(VIDEO_KEY).iter_rows()
        with_evidence = {
            evidence.videos.get((suite, model), {}).get(VideoId(*rest)) for suite, model, *rest in recorded
        }
        unread = evidence.unreadable.keys() - with_evidence
        plan.failures.update({path: f"it cannot be read: {evidence.unreadable[path]}" for path in unread})
    return plan


def _without_a_final_score(evidence: Evidence, table: ScoreTable, metric: Metric) -> pl.DataFrame:
    """The videos that the metric applies to, and that have no current score from this benchmark's own scoring."""
    applies = pl.lit(False)
    for suite in evidence.suites:
        cases = list(evidence.requirements(suite, metric).case_digests)
        applies |= (pl.col("suite") == suite) & pl.col("sample_id").is_in(cases)
    undecoded, duration = pl.col("frames").is_null(), (pl.col("frames") / pl.col("fps")).fill_null(0)
    expected = table.videos.lazy().filter(applies, undecoded | (duration >= metric.least_duration()))
    current = table.scores.lazy().filter(pl.col("signature") == (evidence.weight_files.signature(metric) or ""))
    # A video that came back finds its rows still there, but its record needs a decode.
    unsettled = pl.col("score").is_null() | pl.col("self_reported") | (undecoded & (metric.id == STILL))
    joined = expected.join(current, on=VIDEO_KEY, how="left", nulls_equal=True, maintain_order="left")
    return joined.filter(unsettled).select(*VIDEO_KEY, "reason", "detail", "self_reported").collect()


def shard_of(evidence: Evidence, number: int, shards: int) -> Videos:
    """Cases are dealt in turn, so a shard is the same on every machine."""
    cases = sorted((suite, case.sample_id) for suite in evidence.suites for case in evidence.suites[suite])
    ours = set(cases[number - 1 :: shards])
    return {
        (suite, model): {video: path for video, path in videos.items() if (suite, video.sample_id) in ours}
        for (suite, model), videos in evidence.videos.items()
    }
