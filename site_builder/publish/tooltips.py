"""What a leaderboard cell shows, and what its tooltip says."""

from collections.abc import Callable
from dataclasses import dataclass, field

from worldatlas.site_builder.benchmark.config import is_web_address
from worldatlas.site_builder.benchmark.summaries import Summary
from worldatlas.site_builder.results.cells import Cell
from worldatlas.site_builder.results.overall_cell import OverallCell
from worldatlas.site_builder.results.spec import Column

Translate = Callable[..., str]


@dataclass
class CellView:
    cell: Cell
    metric: str
    title: str
    label: str
    lines: list[str]
    formula: str = ""
    signature: str = ""
    links: list[tuple[str, str]] = field(default_factory=list)
    heat: float = 0
    best: bool = False

    @property
    def text(self) -> str:
        return "" if self.cell.value is None else f"{self.cell.value:.2f}"


def view(cell: Cell, column: Column | None, t: Translate, language: str) -> CellView:
    """Without a column, the cell is Overall."""
    label = t(f"status.{cell.status}")
    title = column.title[language] if column else t("board.overall")
    shown = CellView(cell, column.id if column else "overall", title, label, _lines(cell, column, t))
    if column and cell.status in ("verified", "mismatch", "partial"):
        shown.formula, shown.signature = column.formula, column.signature or ""
    if cell.summary and is_web_address(cell.summary.source):
        shown.links.append((t("tip.open_source"), cell.summary.source))
    return shown


def _lines(cell: Cell, column: Column | None, t: Translate) -> list[str]:
    counts = {"scored": cell.scored, "expected": cell.expected}
    lines = []
    if cell.complete:
        lines.append(t("tip.complete", **counts))
    elif cell.status == "partial":
        lines.append(t("tip.partial", **counts))
    elif cell.status == "earlier_revision":
        lines.append(t("tip.earlier_revision"))
    elif cell.status == "historical":
        lines.append(t("tip.historical"))
        if isinstance(cell, OverallCell):
            lines += [t("tip.source", source=source, date=date) for source, date in cell.sources]
        if cell.expected and (cell.scored or cell.gaps):
            lines.append(t("tip.progress", **counts))
    else:
        lines.append(t(f"missing.{cell.why}", metric=column and column.id, weights=column and column.weights))
    if cell.gaps and cell.why != "weights":
        gaps = t("separator").join(
            t("tip.gap", count=count, reason=t(f"reason.{why}")) for why, count in cell.gaps.items()
        )
        lines.append(t("tip.gaps", gaps=gaps))
    if cell.bounds:
        lines.append(t("tip.bounds", low=f"{cell.bounds[0]:.2f}", high=f"{cell.bounds[1]:.2f}"))
    if cell.interval:
        lines.append(t("tip.interval", low=f"{cell.interval[0]:.2f}", high=f"{cell.interval[1]:.2f}"))
    if isinstance(cell, OverallCell) and cell.zeroed:
        lines.append(t("tip.zeroed", count=cell.zeroed))
    if cell.self_reported:
        lines.append(t("tip.reported"))
    if cell.summary:
        lines += _summary_lines(cell, cell.summary, column, t)
    return lines


def _summary_lines(cell: Cell, summary: Summary, column: Column | None, t: Translate) -> list[str]:
    lines = []
    if cell.complete and column and summary.score is not None:
        comparable = summary.signature == column.signature
        key = "tip.mismatch" if cell.status == "mismatch" else "tip.agrees" if comparable else "tip.not_comparable"
        lines.append(
            t(key, published=f"{summary.score:.{summary.decimals}f}", ours=f"{cell.value:.{max(2, summary.decimals)}f}")
        )
    if summary.error_ref is not None and column:
        lines.append(t("tip.error_ref", value=f"{summary.error_ref:g}"))
    if summary.samples and column:
        lines.append(t("tip.samples", count=summary.samples))
    return [
        *lines,
        t("tip.source", source=summary.source or t("tip.not_given"), date=summary.date or t("tip.not_given")),
    ]
