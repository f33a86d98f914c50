"""What the API and the `score` command say of one video, and of a batch."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from statistics import fmean
from typing import Any

from worldatlas.metrics.guards.first_frame import why_different
from worldatlas.metrics.measurement import VideoFacts
from worldatlas.metrics.overall import OverallRule
from worldatlas.metrics.registry import FIRST_FRAME, GUARDS, STILL


@dataclass(frozen=True)
class MetricResult:
    status: str
    """ok, failed, unavailable (no weights) or not_applicable. Only ok has numbers; the others have a detail."""
    raw: float | None = None
    score: float | None = None
    detail: str | None = None
    signature: str | None = None
    verdict: str | None = None
    frames: list[int] | None = None
    terms: dict[str, list[float]] | None = None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class LostCredit:
    credit: float
    """What Overall was multiplied by."""
    verdict: str | None


@dataclass(frozen=True)
class VideoResult:
    frames: int | None
    width: int | None
    height: int | None
    still: bool | None
    motion: float | None
    input_verified: bool | None
    first_frame: str | None
    first_frame_cause: str | None
    """Why the first frame is different."""
    error: str | None
    overall: float | None
    """From 0 to 1: the mean of the parts, times the credits."""
    overall_detail: str | None
    """Why there is no Overall, or what it leaves out."""
    overall_parts: dict[str, float]
    """The parts that apply, and were measured in full."""
    lost_credits: dict[str, LostCredit]
    metrics: dict[str, MetricResult] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Plain values throughout, as `json.dumps` takes them."""
        return asdict(self)


class BatchResult(list[VideoResult]):
    """A list of results, one for each clip."""

    def to_dict(self) -> dict[str, Any]:
        return {"means": self.means(), "videos": [result.to_dict() for result in self]}

    def means(self, prefix: str = "") -> dict[str, float]:
        """Flat, as TensorBoard and Weights & Biases take them. Each is over the clips that it applies to.

        A figure that failed on any clip is left out: the mean of the others would reward the failure.
        """
        values: dict[str, list[float | None]] = defaultdict(list)
        for result in self:
            failed = bool(result.error) or any(metric.status == "failed" for metric in result.metrics.values())
            values["failed"].append(float(failed))
            if result.overall is not None or failed:
                values["overall"].append(result.overall)
            for name, metric in result.metrics.items():
                if metric.status in ("ok", "failed"):
                    values[name].append(metric.score)
                    values[f"{name}_raw"].append(metric.raw)
        measured = {name: [value for value in found if value is not None] for name, found in values.items()}
        return {prefix + name: fmean(found) for name, found in measured.items() if len(found) == len(values[name])}


def video_result(
    facts: VideoFacts | None, results: Mapping[str, MetricResult], reported: Collection[str], rule: OverallRule
) -> VideoResult:
    """`results` holds every metric of the rule, of which those that were not asked for are `not_measured`."""
    still, first = results[STILL], results[FIRST_FRAME]
    overall, detail, parts = _overall(rule, results)
    credits = {name: results[name] for name in rule.credits}
    return VideoResult(
        frames=facts.frames if facts else None,
        width=facts.width if facts else None,
        height=facts.height if facts else None,
        still=still.verdict == "still" if still.verdict else None,
        motion=still.raw,
        input_verified=first.verdict == "verified" if first.verdict else None,
        first_frame=first.verdict,
        first_frame_cause=why_different(first.terms or {}) if first.verdict == "different" else None,
        error=next((guard.detail for guard in (still, first) if guard.status == "failed"), None),
        overall=overall,
        overall_detail=detail,
        overall_parts=parts,
        lost_credits={
            name: LostCredit(factor, credit.verdict)
            for name, credit in credits.items()
            if credit.score is not None and (factor := float(rule.rescaled(name, credit.score))) < 1
        },
        metrics={name: results[name] for name in reported if name not in GUARDS},
    )


def _overall(
    rule: OverallRule, results: Mapping[str, MetricResult]
) -> tuple[float | None, str | None, dict[str, float]]:
    def having(status: str) -> list[str]:
        return [name for name in rule.metrics if results[name].status == status]

    failed, not_measured, left_out = having("failed"), having("not_measured"), having("unavailable")
    scores = {name: result.score for name, result in results.items() if result.status != "not_applicable"}
    overall = rule.without(left_out).of_one(scores)
    parts = {part: float(score) for part, (score,) in overall.parts.items() if not math.isnan(score)}
    note = f"left out, for lack of weights: {', '.join(left_out)}" if left_out else None
    if failed:
        return None, f"failed: {', '.join(failed)}", parts
    if not_measured:
        return None, f"not measured: {', '.join(not_measured)}; add `overall` to the metrics", parts
    if not parts:
        return None, note or "none of its metrics applies", parts
    return float(overall.value[0]), note, parts
