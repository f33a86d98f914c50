"""The home page's figures, its leaders, and a pair of videos."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from markupsafe import Markup

from worldatlas.site_builder.publish.previews import preview_name
from worldatlas.site_builder.publish.table_rows import flags, is_too_close, is_verified, marks_of
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.results.board import Board

_LEADERS = 5


def overview(
    site: Templates,
    boards: Mapping[str, Board],
    examples: Sequence[dict[str, Any]],
    media: Collection[str],
    citation: Markup,
) -> Markup:
    current = {number: board for number, board in enumerate(boards.values()) if board.is_current}
    models = [model for board in current.values() for model in board.scores.models.values()]
    rows = [row for board in current.values() for row in board.whole.rows]
    cells = [cell for row in rows for cell in row.cells.values()]
    figures = {
        "videos": sum(int(model.present.sum()) for model in models),
        "metrics": len({name for row in rows for name, cell in row.cells.items() if cell.scored}),
        "verified": sum(map(is_verified, cells)),
        "historical": sum(cell.status == "historical" for cell in cells),
    }
    if not figures["historical"]:
        del figures["historical"]
    return site.render(
        "overview.html",
        figures=figures,
        leaders=[_leaders(site, board, number) for number, board in current.items()],
        pair=_clearest_pair(site, examples, media),
        citation=citation,
    )


def _leaders(site: Templates, board: Board, number: int) -> dict[str, Any]:
    rows = [row for row in board.whole.rows if row.overall is not None][:_LEADERS]
    statuses = {row.overall_cell.status for row in rows}
    if not rows:
        statuses = {cell.status for row in board.whole.rows for cell in row.cells.values()} & {"historical"}
    return {
        "board": board,
        "number": number,
        "title": site.board_title(board),
        "rows": [(row, flags(site, row)) for row in rows],
        "ranked": any(row.rank for row in rows),
        "has_ranges": any(row.rank_range and row.rank_range[0] < row.rank_range[1] for row in rows),
        "too_close": is_too_close(board.whole),
        "marks": marks_of(statuses),
    }


def _clearest_pair(
    site: Templates, examples: Sequence[dict[str, Any]], media: Collection[str]
) -> dict[str, Any] | None:
    """Real models before controls, and a metric of Overall before others; then the widest gap."""

    def previews(example: dict[str, Any]) -> dict[str, str]:
        return {role: preview_name(example[role]["video_sha256"]) for role in ("high", "low")}

    def of_controls(example: dict[str, Any]) -> bool:
        return site.spec.suite(example["suite"]).settings.controls

    def merit(example: dict[str, Any]) -> tuple[bool, bool, float]:
        return not of_controls(example), site.spec.counts_in_overall(example["metric"]), example["gap"]

    playable = [example for example in examples if all(f"{name}.mp4" in media for name in previews(example).values())]
    if not playable:
        return None
    best = max(playable, key=merit)
    return {"example": best, "previews": previews(best), "controls": of_controls(best)}
