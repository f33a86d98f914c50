"""A row's Overall, with its parts and the credit that it lost."""

from collections.abc import Mapping

import numpy as np
from pydantic import BaseModel

from worldatlas.site_builder.results.cells import Cell, from_evidence, mean_over, percent
from worldatlas.site_builder.results.scores import OVERALL, ModelScores, SuiteScores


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
    penalties = [penalty for credit in rule.credit_metrics for penalty in _penalties(model, credit, scored)]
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
        values = {name: np.array([cell.value]) / 100 for name, cell in needed.items()}
        value = rule.apply(values, dict.fromkeys(needed, np.array([True]))).value[0]
        overall.value, overall.status, overall.self_reported = percent(value), "historical", False
        overall.bounds = overall.why = overall.how_well = overall.seed_spread = None
        overall.parts, overall.lost = {}, []
        overall.sources = sorted({(summary.source, summary.date) for summary in summaries})
    elif overall.value is None and not overall.videos and any(cell.summary for cell in cells.values()):
        overall.why = "too_few_summaries"
