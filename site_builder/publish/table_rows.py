"""The body of a suite's table, for all its cases or for a slice of them."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from markupsafe import Markup

from worldatlas.site_builder.benchmark.config import Card
from worldatlas.site_builder.publish.row_notes import (
    loss_notes,
    loss_reason,
    rank_notes,
    remark_notes,
    unranked_reason,
)
from worldatlas.site_builder.publish.table_columns import TableColumn
from worldatlas.site_builder.publish.templating import Templates, explorer_link
from worldatlas.site_builder.publish.tooltips import rank_lines, source_links, tooltip_lines
from worldatlas.site_builder.results.board import Board, Table, TableRow
from worldatlas.site_builder.results.cells import MARKS, Cell, Status
from worldatlas.site_builder.results.model_scores import OVERALL
from worldatlas.site_builder.results.slices import Choice

_LEAST_FLAGGED_POINTS = 1
_FLAGGED_REASONS = ("partial", "zeroed", "copy", "rescore", "earlier_revision", "elsewhere")


@dataclass
class CellView:
    column: TableColumn
    cell: Cell
    figure: float | None
    text: str
    status: Status
    lines: list[str]
    links: list[tuple[str, str]]
    below: str = ""
    """Small print under the figure."""
    heat: float = 0
    best: bool = False

    @property
    def verified(self) -> bool:
        return is_verified(self.cell)

    @property
    def mark(self) -> str:
        """A tick beside lost points would read as praise."""
        return "" if self.column.kind == "lost" and self.status == "verified" else MARKS[self.status]


def is_verified(cell: Cell) -> bool:
    return cell.complete and not cell.self_reported


def marks_of(statuses: Collection[str]) -> dict[str, str]:
    return {status: mark for status, mark in MARKS.items() if status in statuses}


def is_too_close(table: Table) -> bool:
    """Whether every ranked row could stand anywhere, as it always can on a handful of cases."""
    ranges = [row.rank_range for row in table.rows if row.rank_range]
    return len(ranges) > 1 and all((low, high) == (1, len(ranges)) for low, high in ranges)


def flags(site: Templates, row: TableRow) -> list[str]:
    """The row's notes in a word or two each, for beside its name, which is always in view."""
    t, remarks, reason = site.t, row.remarks, unranked_reason(row)
    words = [t("status.self_reported")] if row.self_reported else []
    if reason in _FLAGGED_REASONS:
        words.append(t(f"rank.short_{reason}"))
    for loss in row.overall_cell.lost[:1]:
        if loss.points >= _LEAST_FLAGGED_POINTS:
            fault, videos = loss_reason(loss, site.spec, site.language), row.overall_cell.videos
            in_some = t("flag.in_some", reason=fault, count=loss.videos, videos=videos)
            words.append(fault if loss.videos == videos else in_some)
    for remark in ("same_videos_as", "references", "other_prompt", "shorter"):
        if getattr(remarks, remark):
            words.append(t(f"flag.{remark}"))
    return words


def table_body(
    site: Templates, board: Board, number: int, columns: Sequence[TableColumn], choice: Choice | None = None
) -> Markup:
    suite, table = board.scores.suite, board.slices[choice] if choice else board.whole
    where = {"suite": suite.name, "version": board.version, **(choice._asdict() if choice else {})}
    grid = [[_cell(site, board, row, column, where) for column in columns] for row in table.rows]
    # Still or copied videos top many a column, and win nothing by it.
    rivals = [cells for row, cells in zip(table.rows, grid, strict=True) if row.unranked not in ("zeroed", "copy")]
    for of_one_column in zip(*rivals, strict=True):
        _shade(of_one_column)
    lines = []
    for order, (row, cells) in enumerate(zip(table.rows, grid, strict=True)):
        html = site.render(
            "rows.html",
            row=row,
            cells=cells,
            order=order,
            place=f"{board.name} / {row.model}",
            tip=f"tip-{number}-{order}",
            link=explorer_link(view="model", model=row.model, **where) if row.model in suite.models else "",
            organisation=site.spec.cards.get(row.model, Card()).organisation,
            flags=flags(site, row),
            verified=any(map(is_verified, row.cells.values())) and not row.self_reported,
            measured=bool(suite.models),
            rank_lines=rank_lines(site, row),
            notes=_notes(site, row),
        )
        lines.append(html.replace("\n", " "))
    return Markup("\n").join(lines)


def _notes(site: Templates, row: TableRow) -> dict[str, list[str]]:
    writers = {"rank": rank_notes, "loss": loss_notes, "remark": remark_notes}
    return {kind: write(row, site.spec, site.language) for kind, write in writers.items()}


def _cell(site: Templates, board: Board, row: TableRow, column: TableColumn, where: dict[str, str]) -> CellView:
    cell, figure = column.cell(row), column.figure(row)
    lines = tooltip_lines(site, board, row, column)
    links = [*_evidence_links(site, row, column, where), *source_links(site, cell)]
    shown = CellView(column, cell, figure, "" if figure is None else column.text(figure), cell.status, lines, links)
    if column.kind == "overall" and cell.interval:
        shown.below = "{:.1f}–{:.1f}".format(*cell.interval)
    elif column.unit and figure is None and cell.value is not None:
        # A published score cannot be turned back into its unit, and must not pass for it.
        shown.text, shown.below = f"{cell.value:.2f}", site.t("board.as_score")
    elif figure is None:
        shown.status = "missing"
    return shown


def _evidence_links(
    site: Templates, row: TableRow, column: TableColumn, where: dict[str, str]
) -> list[tuple[str, str]]:
    cell = column.cell(row)
    has_rows = cell.scored or set(cell.gaps) - {"no_video", "unscored"}
    if not has_rows:
        return []
    metric_id = column.key if column.metric else OVERALL
    links = [(site.t("tip.open_evidence"), explorer_link(view="cell", model=row.model, metric=metric_id, **where))]
    if column.metric and (path := site.spec.evidence_file(where["suite"], row.model, metric_id)):
        links.append((site.t("tip.evidence_file"), f"../{quote(path)}"))
    return links


def _shade(cells: Sequence[CellView]) -> None:
    """Within a column, among the figures that rest on complete evidence; summaries only among themselves."""
    column = cells[0].column
    filled = [shown for shown in cells if shown.figure is not None and column.kind != "lost"]
    complete = [shown for shown in filled if shown.cell.complete]
    comparable = complete or [shown for shown in filled if shown.status == "historical"]
    sign = -1 if column.lower_is_better else 1
    merits = [sign * float(shown.text) for shown in comparable]
    if len(set(merits)) < 2:
        return
    in_order, best = sorted(merits), max(merits)
    for shown, merit in zip(comparable, merits, strict=True):
        shown.heat = round(bisect_left(in_order, merit) / bisect_left(in_order, best), 2)
        shown.best = merit == best and shown.cell.complete
