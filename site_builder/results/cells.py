"""One cell of the leaderboard, and the rules that give it its status."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

import numpy as np
from pydantic import BaseModel

from worldatlas.site_builder.benchmark.summaries import Summary
from worldatlas.site_builder.results.spec import Column

Status = Literal["verified", "partial", "historical", "mismatch", "missing"]
MARKS = {"verified": "✓", "partial": "◐", "historical": "†", "mismatch": "≠", "missing": "–", "reported": "◇"}


class Cell(BaseModel):
    value: float | None
    status: Status
    scored: int
    expected: int
    interval: tuple[float, float] | None = None
    bounds: tuple[float, float] | None = None
    """The lowest and highest that a partial value could end at."""
    gaps: dict[str, int] = {}
    """Why cases have no score."""
    summary: Summary | None = None
    why: str | None = None
    """Why a cell is missing."""
    self_reported: bool = False

    @property
    def complete(self) -> bool:
        return self.status in ("verified", "mismatch")

    @property
    def label(self) -> str:
        """As readers see it: complete evidence that an author reported does not read as verified."""
        return "reported" if self.self_reported and self.status == "verified" else self.status

    @property
    def mark(self) -> str:
        return MARKS[self.label]


class OverallCell(Cell):
    still: int = 0
    different: int = 0
    zeroed: int = 0
    averaged: int | None = None
    """How many cells a historical Overall is the mean of."""


def percent(value: float) -> float:
    return round(100 * float(value), 6)


def from_evidence(scores: np.ndarray, gaps: Counter[str]) -> Cell:
    """`scores` has a place for each case that counts, NaN where there is none."""
    known = scores[np.isfinite(scores)]
    counts = {"scored": len(known), "expected": len(scores), "gaps": dict(sorted(gaps.items()))}
    if not len(known):
        return Cell.model_validate({"value": None, "status": "missing", "why": "no_evidence", **counts})
    if len(known) == len(scores):
        return Cell.model_validate({"value": percent(known.mean()), "status": "verified", **counts})
    bounds = percent(known.sum() / len(scores)), percent((known.sum() + len(scores) - len(known)) / len(scores))
    return Cell.model_validate({"value": percent(known.mean()), "status": "partial", "bounds": bounds, **counts})


def beside_summaries(cell: Cell, column: Column, summaries: Sequence[Summary]) -> Cell:
    """Settles the status of a cell, given what has been published for it."""

    def comparable(summary: Summary) -> bool:
        return summary.signature == column.signature

    summary = max(summaries, key=lambda row: (row.score is not None, comparable(row), row.date), default=None)
    cell.summary = summary
    if summary is None or summary.score is None:
        if cell.status == "missing":
            cell.why = _why_missing(cell, column)
    elif cell.value is None or not cell.complete:
        cell.value, cell.status, cell.bounds, cell.why = summary.score, "historical", None, None
    elif comparable(summary) and abs(cell.value - summary.score) > 0.5 * 10**-summary.decimals + 1e-6:
        cell.status = "mismatch"
    return cell


def _why_missing(cell: Cell, column: Column) -> str:
    if cell.summary and cell.summary.error_ref is not None:
        return "error_ref"
    if not (column.measured and cell.expected):
        return "unpublished"
    return "no_evidence" if column.signature else "weights"
