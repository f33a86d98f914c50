"""The leaderboard's cells: a metric's, and Overall's with its parts and the credit that it lost."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.surface.evidence import RealVideo, reference_digest
from worldatlas.metrics.surface.model import Metric, VideoSet, real_folder
from worldatlas.site_builder.benchmark.summaries import Summary
from worldatlas.site_builder.results.intervals import cell_interval, jackknife_interval
from worldatlas.site_builder.results.scores import OVERALL, ModelScores, SuiteScores
from worldatlas.site_builder.results.spec import Column, Suite

Status = Literal["verified", "self_reported", "partial", "earlier_revision", "historical", "mismatch", "missing"]
MARKS = {
    "verified": "✓",
    "self_reported": "◇",
    "partial": "◐",
    "earlier_revision": "‡",
    "historical": "†",
    "mismatch": "≠",
    "missing": "–",
}
_MOST_GROUPS = 20


class Cell(BaseModel):
    value: float | None = None
    status: Status = "missing"
    scored: int = 0
    expected: int = 0
    """Both count cases."""
    interval: tuple[float, float] | None = None
    raw: float | None = None
    """The mean raw figure, where the metric has a customary unit."""
    raw_interval: tuple[float, float] | None = None
    seed_spread: float | None = None
    """The standard deviation between the videos of one case, pooled over the cases that have several."""
    bounds: tuple[float, float] | None = None
    """The lowest and highest that a partial value could end at."""
    gaps: dict[str, int] = {}
    """Why cases have no score."""
    summary: Summary | None = None
    why: str | None = None
    """Why a cell is missing."""
    self_reported: bool = False
    set_sizes: tuple[int, int] | None = Field(None, exclude_if=lambda sizes: sizes is None)
    """How many of the model's videos a distance compares, and how many real ones."""

    @property
    def complete(self) -> bool:
        return self.status in ("verified", "self_reported", "mismatch")


def percent(value: float) -> float:
    return round(100 * float(value), 6)


def percent_interval(ends: Iterable[float]) -> tuple[float, float]:
    low, high = ends
    return round(percent(low), 4), round(percent(high), 4)


def from_evidence(scores: SuiteScores, model_name: str, name: str, cases: np.ndarray) -> Cell:
    """A metric's cell, or Overall's, over these cases."""
    model, rests_on = scores.models[model_name], scores.rests_on(name)
    values, counted = model.case_scores(name)
    counted = counted & cases
    scored = counted & np.isfinite(values)
    known, expected = values[scored], int(np.count_nonzero(counted))
    cell = Cell(scored=len(known), expected=expected, gaps=_gaps(model, name, counted & ~scored, rests_on))
    if not len(known):
        cell.why = "no_evidence"
        return cell
    slots = scored[model.case_of] & model.applies[name]
    cell.value, cell.seed_spread = percent(known.mean()), _seed_spread(model, name, slots)
    cell.self_reported = bool(model.reported[slots].any())
    if len(known) < expected:
        cell.status = "partial"
        cell.bounds = percent(known.sum() / expected), percent((known.sum() + expected - len(known)) / expected)
    else:
        cell.status = "self_reported" if cell.self_reported else "verified"
    if scores.earlier_revisions(model_name, name):
        cell.status = "earlier_revision"
    return cell


def mean_over(model: ModelScores, values: np.ndarray, slots: np.ndarray) -> float | None:
    """The mean over cases of each case's mean over these slots. Slots without a value are left out."""
    by_case = model.by_case(values, slots & np.isfinite(values))
    known = by_case[np.isfinite(by_case)]
    return float(known.mean()) if len(known) else None


def _gaps(model: ModelScores, name: str, unscored_cases: np.ndarray, rests_on: list[str]) -> dict[str, int]:
    if not unscored_cases.any():
        return {}
    lacking = unscored_cases[model.case_of] & model.applies[name] & np.isnan(model.scores[name])
    _, firsts = np.unique(model.case_of[lacking], return_index=True)
    reasons = Counter(model.gap(slot, rests_on) for slot in np.flatnonzero(lacking)[firsts].tolist())
    return dict(sorted(reasons.items()))


def _seed_spread(model: ModelScores, name: str, slots: np.ndarray) -> float | None:
    freedom = model.has_seeds and slots.sum() - np.count_nonzero(model.count_by_case(slots))
    if not freedom:
        return None
    deviations = model.scores[name] - model.case_scores(name)[0][model.case_of]
    return round(percent(np.sqrt(np.square(deviations[slots]).sum() / freedom)), 4)


def add_interval(cell: Cell, model: ModelScores, name: str, cases: np.ndarray) -> None:
    values, counted = model.case_scores(name)
    if interval := cell_interval(values[counted & cases]):
        cell.interval = percent_interval(interval)


def beside_summaries(cell: Cell, column: Column, summaries: Sequence[Summary]) -> Cell:
    """Settles the status of a cell, given what has been published for it."""

    def comparable(summary: Summary) -> bool:
        return summary.signature == column.signature

    summary = max(summaries, key=lambda row: (row.score is not None, comparable(row), row.date), default=None)
    cell.summary = summary
    is_raw = bool(summary and summary.unit) and column.dimension != "other"
    if summary is None or summary.score is None:
        if cell.status == "missing" and not cell.scored:
            cell.why = _why_missing(cell, column)
    elif cell.value is None or cell.status == "partial":
        # A mean in its unit gives no score, as each video must be scored before averaging.
        cell.value, cell.raw = (None, summary.score) if is_raw else (summary.score, None)
        cell.status, cell.self_reported = "historical", False
        cell.bounds = cell.why = cell.seed_spread = None
    elif cell.complete and comparable(summary):
        rounding = 0.5 * 10**-summary.decimals + 1e-6
        if abs(((cell.raw or 0) if is_raw else cell.value) - summary.score) > rounding:
            cell.status = "mismatch"
    return cell


def _why_missing(cell: Cell, column: Column) -> str:
    if cell.summary and cell.summary.error_ref is not None:
        return "error_ref"
    if not (column.measured and cell.expected):
        return "unpublished"
    return "no_evidence" if column.signature else "weights"


def distance_cell(
    cell: Cell, metric: Metric, model: ModelScores, scored: np.ndarray, suite: Suite, real: Sequence[RealVideo]
) -> Cell:
    """Against the whole folder, or the references of the cases that are scored."""
    if cell.status == "earlier_revision":  # the real set was embedded by today's
        return without_a_figure(cell)
    if metric.is_biased and not cell.complete:
        return without_a_figure(cell, "unequal_counts")
    if real_folder(metric):
        vectors = [video.embedding for video in real]
        cases = scored.sum() + np.arange(len(vectors))
    else:
        by_digest = {video.digest: video.embedding for video in real}
        files = (suite.file_digests.get(suite.cases[position].sample_id, {}) for position in np.flatnonzero(scored))
        vectors = [by_digest.get(reference_digest(digests)) for digests in files]
        cases = np.arange(len(vectors))
    if not (vectors and all(vectors)):
        return without_a_figure(cell, "no_real_set")
    if len({len(vector or ()) for vector in vectors}) > 1:
        raise InputError(f"{metric.id}: the embeddings of the real videos should all have one length")
    videos = scored.sum() if metric.is_biased else np.count_nonzero(scored[model.case_of] & model.applies[metric.id])
    cell.set_sizes = int(videos), len(vectors)
    cell = aggregated(cell, metric, model, scored, real=np.array(vectors), real_cases=cases)
    if metric.is_biased and cell.raw_interval:
        cell.raw_interval = max(cell.raw_interval[0], 0.0), cell.raw_interval[1]
    return cell


def aggregated(cell: Cell, metric: Metric, model: ModelScores, scored_cases: np.ndarray, **real: np.ndarray) -> Cell:
    """`cell` has the counts and the status. The interval leaves out a group of cases, and of real videos, at a time."""
    slots = np.flatnonzero(scored_cases[model.case_of] & model.applies[metric.id])
    kept = dict(model.arrays[metric.id].iter_rows()) if metric.arrays else {}
    if metric.arrays and not kept.keys() >= set(slots.tolist()):  # an earlier revision's rows may lack them
        return without_a_figure(cell)
    try:
        arrays = {name: np.array([kept[slot][at] for slot in slots]) for at, name in enumerate(metric.arrays)}
    except ValueError:
        raise InputError(f"{metric.id}: each of its arrays should have the same length for every video") from None
    _, cases = np.unique(model.case_of[slots], return_inverse=True)
    every = VideoSet(cases, model.scores[metric.id][slots], model.raws[metric.id][slots], arrays, **real)
    groups = min(cases.max() + 1, _MOST_GROUPS)

    def figures(without: int = -1) -> tuple[float, float] | None:
        chosen, chosen_real = cases % groups != without, every.real_cases % groups != without
        own_arrays = {name: array[chosen] for name, array in arrays.items()}
        own = VideoSet(cases[chosen], every.scores[chosen], every.raws[chosen], own_arrays)
        return _checked(metric, own._replace(real=every.real[chosen_real], real_cases=every.real_cases[chosen_real]))

    if not (whole := figures()):
        return without_a_figure(cell)
    cell.raw, cell.value, cell.bounds, cell.seed_spread = round(whole[0], 6) + 0.0, percent(whole[1]), None, None
    left_out = [figures(group) for group in range(groups)] if cell.complete and groups > 1 else []
    if left_out and all(left_out):
        raws, scores = np.array(left_out).T
        if interval := jackknife_interval(whole[0], raws):
            cell.raw_interval = round(interval[0], 6), round(interval[1], 6)
        if interval := jackknife_interval(whole[1], scores):
            cell.interval = percent_interval(np.clip(interval, 0, 1))
    return cell


def without_a_figure(cell: Cell, why: str = "no_aggregate") -> Cell:
    return Cell(scored=cell.scored, expected=cell.expected, gaps=cell.gaps, why=why)


def _checked(metric: Metric, videos: VideoSet) -> tuple[float, float] | None:
    try:
        found = metric.aggregate(videos)
    except Exception as error:
        raise InputError(f"{metric.id}: its aggregate() raised {type(error).__name__}: {error}") from error
    if found and not (math.isfinite(found.raw) and 0 <= found.score <= 1):
        raise InputError(f"{metric.id}: its aggregate() must give a finite raw and a score in [0, 1], not {found[:2]}")
    return found and (float(found.raw), float(found.score))


class Penalty(BaseModel):
    metric: str
    """A guard or a credit."""
    reason: str
    """Its verdict; blank if it gave none."""
    videos: int
    points: float


class OverallCell(Cell):
    parts: dict[str, float] = {}
    """Each over the videos that it applies to."""
    how_well: float | None = None
    """What Overall would be with full credit. Less the points in `lost`, it is the value."""
    lost: list[Penalty] = []
    videos: int = 0
    zeroed: int = 0
    """How many videos fail a guard and count 0."""
    to_rescore: list[str] = []
    """Metrics that some video has not been scored on, or only by an earlier revision."""
    sources: list[tuple[str, str]] = []
    """The source and date of each summary that a historical Overall rests on."""

    @property
    def points_lost(self) -> float | None:
        return None if self.how_well is None else round(sum(penalty.points for penalty in self.lost), 6)


def overall_from_evidence(scores: SuiteScores, name: str, cases: np.ndarray) -> OverallCell:
    model, rule = scores.models[name], scores.rule
    earlier = scores.earlier_revisions(name, OVERALL)
    cell = OverallCell(**dict(from_evidence(scores, name, OVERALL, cases)))
    counted = cases[model.case_of] & model.applies[OVERALL] & model.present
    cell.videos = int(counted.sum())
    cell.to_rescore = [metric for metric in rule.metrics if metric in earlier or _lacks_rows(model, metric, counted)]
    fails_a_guard = np.any([model.scores[guard] == 0 for guard in scores.guards], axis=0)
    cell.zeroed = int((counted & fails_a_guard & (model.scores[OVERALL] == 0)).sum())
    if cell.value is None:
        return cell
    scored = counted & np.isfinite(model.case_scores(OVERALL)[0])[model.case_of]
    means = {part: mean_over(model, values, scored) for part, values in model.parts.items()}
    cell.parts = {part: percent(mean) for part, mean in means.items() if mean is not None}
    penalties = [penalty for credit in rule.credits for penalty in _penalties(model, credit, scored)]
    cell.lost = sorted(penalties, key=lambda penalty: -penalty.points)
    cell.how_well = round(cell.value + sum(penalty.points for penalty in penalties), 4)
    return cell


def _lacks_rows(model: ModelScores, metric: str, counted: np.ndarray) -> bool:
    lacking = counted & model.applies[metric] & np.isnan(model.scores[metric])
    return any(model.gap(slot, [metric]) == "unscored" for slot in np.flatnonzero(lacking).tolist())


def _penalties(model: ModelScores, credit: str, scored: np.ndarray) -> list[Penalty]:
    losing = np.flatnonzero(scored & (model.penalties[credit] > 0))
    verdicts, penalties = model.verdicts[credit][losing], []
    for verdict in sorted(set(verdicts), key=str):
        slots, taken = losing[verdicts == verdict], np.zeros(len(scored))
        taken[slots] = model.penalties[credit][slots]
        points = percent(mean_over(model, taken, scored) or 0)
        penalties.append(Penalty(metric=credit, reason=verdict or "", videos=len(slots), points=points))
    return penalties


def use_summaries(overall: OverallCell, scores: SuiteScores, cells: Mapping[str, Cell]) -> None:
    """A row with published figures has a historical Overall only if it has every figure that Overall is made of."""
    rule = scores.rule.without(scores.guards)
    needed = {name: cells.get(name, Cell()) for name in rule.metrics}
    summaries = [cell.summary for cell in needed.values() if cell.summary and cell.status == "historical"]
    if rule.is_empty:
        overall.why = "no_overall"
    elif summaries and all(
        cell.complete or (cell.status == "historical" and cell.value is not None) for cell in needed.values()
    ):
        (value,) = rule.of_one({name: cell.value and cell.value / 100 for name, cell in needed.items()}).value
        overall.value, overall.status, overall.self_reported = percent(value), "historical", False
        overall.bounds = overall.why = overall.how_well = overall.seed_spread = None
        overall.parts, overall.lost = {}, []
        overall.sources = sorted({(summary.source, summary.date) for summary in summaries})
    elif overall.value is None and not overall.videos and any(cell.summary for cell in cells.values()):
        overall.why = "too_few_summaries"
