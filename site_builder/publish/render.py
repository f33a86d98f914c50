"""The parts of pages that show numbers, which an audit renders again, and the views that the leaderboard loads."""

import shlex
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Any

from markupsafe import Markup
from pydantic_core import to_json

from worldatlas.metrics.surface.model import VideoFacts
from worldatlas.site_builder.benchmark.config import is_web_address
from worldatlas.site_builder.publish.charts import Charts
from worldatlas.site_builder.publish.display_table import DisplayTable, column_sets, sources
from worldatlas.site_builder.publish.explanations import metric_entry
from worldatlas.site_builder.publish.exports import FORMATS, downloads
from worldatlas.site_builder.publish.overall_text import rule_makeup, table_sentences
from worldatlas.site_builder.publish.previews import preview_name, repeated_share
from worldatlas.site_builder.publish.rater_tables import RaterTables
from worldatlas.site_builder.publish.sheet import ExportOptions
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.publish.tooltips import Tooltips
from worldatlas.site_builder.publish.views import DataFile, view_file
from worldatlas.site_builder.resources import LANGUAGES
from worldatlas.site_builder.results.board import Board, slices
from worldatlas.site_builder.results.spec import BenchmarkSpec, Column

_LEADERS = 5

Examples = Sequence[dict[str, Any]]
_ROLES = ("high", "low")


def view_prefix(number: int, position: int | None = None) -> str:
    """What the names of a table's view files start with, or those of one of its slices."""
    return f"b{number}" if position is None else f"b{number}-slice{position}"


def leaderboard_page(site: Templates, boards: Mapping[str, Board], digest: str) -> Markup:
    sections = [board_section(site, board, number) for number, board in enumerate(boards.values())]
    return site.render("leaderboard.md", boards=boards.values(), sections=sections, digest=digest)


def board_section(site: Templates, board: Board, number: int) -> Markup:
    table, shown = board.whole, DisplayTable(site, board)
    published = {source for row in table.rows for cell in row.cells.values() for source, _ in sources(cell)}
    return site.render(
        "board.html",
        display=shown,
        board=board,
        table=table,
        title=site.board_title(board),
        number=number,
        tips=Tooltips(shown),
        raters=list(RaterTables(site, table, ExportOptions())),
        suite=board.scores.suite,
        view=view_prefix(number),
        rule=table_sentences(site, table),
        statuses={cell.status for row in table.rows for cell in (row.overall_cell, *row.cells.values())},
        makeup=rule_makeup(site, table.overall_rule) if table.cases else {},
        left_out=site.metric_titles(table.overall_left_out),
        filters=_filters(site, board, number),
        formats=FORMATS,
        column_sets=column_sets(shown.columns),
        groups=[(name, list(members)) for name, members in groupby(shown.columns, lambda column: column.group)],
        sources=[(source, is_web_address(source)) for source in sorted(published) if source],
        charts=Charts(board).menus(shown),
    )


def board_views(spec: BenchmarkSpec, boards: Mapping[str, Board]) -> Iterator[DataFile]:
    """The rows of each slice in each language, and its downloads and charts, which serve both languages."""
    for number, board in enumerate(boards.values()):
        charts, members = Charts(board), slices(board.scores.suite, board.cases)
        for position, (choice, cases) in enumerate([*members.items(), (None, board.cases)]):
            prefix = view_prefix(number, position if choice else None)
            about = f"{board.name}, filtered to {choice.tag}: {choice.value}" if choice else board.name
            shown = {language: DisplayTable(Templates(spec, language), board, choice) for language in LANGUAGES}
            if choice:
                yield from (view_file(f"{prefix}-{name}", _slice(shown[name], number), about) for name in LANGUAGES)
            yield view_file(f"{prefix}-downloads", downloads(shown["en"]), f"{about}, downloads")
            yield view_file(f"{prefix}-charts", charts.data(shown["en"], cases), f"{about}, charts")


def _slice(shown: DisplayTable, number: int) -> Markup:
    """All that a filter changes on the page."""
    site, all_rows, kept = shown.site, shown.board.whole.rows, {row.model for row in shown.table.rows}
    return site.render(
        "slice.html",
        display=shown,
        number=number,
        tips=Tooltips(shown),
        raters=list(RaterTables(site, shown.table, ExportOptions())),
        has_history=any(cell.status == "historical" for row in all_rows for cell in row.cells.values()),
        dropped=[site.model_name(row.model) for row in all_rows if row.model not in kept],
    )


def _filters(site: Templates, board: Board, number: int) -> dict[str, list[dict[str, Any]]]:
    """By the tag's label, each slice that a reader can choose. Their tables come later, while the pages are built."""
    filters = defaultdict(list)
    for position, (choice, cases) in enumerate(slices(board.scores.suite, board.cases).items()):
        command = shlex.join(["worldatlas", "export", "SITE", "--suite", board.name, "--filter", "=".join(choice)])
        about = {"title": site.value_title(*choice), "view": view_prefix(number, position), "cases": int(cases.sum())}
        filters[site.tag_title(choice.tag)].append(choice._asdict() | about | {"command": command})
    return filters


def overview(
    site: Templates, boards: Mapping[str, Board], digest: str, examples: Examples, media: Collection[str]
) -> Markup:
    """The home page's counts, its leaders, and a pair of videos."""
    current = [board for board in boards.values() if board.is_current]
    leaders, pair = [_leaders(site, board) for board in current], home_pair(site, examples, media)
    return site.render("overview.html", counts=_counts(current), leaders=leaders, pair=pair, digest=digest)


def _counts(boards: Collection[Board]) -> dict[str, int]:
    models = [model for board in boards for model in board.scores.models.values()]
    cells = [item for board in boards for row in board.whole.rows for item in row.cells.items()]
    counts = {
        "videos": sum(int(model.present.sum()) for model in models),
        "metrics": len({name for name, cell in cells if cell.scored}),
        "verified": sum(cell.complete and not cell.self_reported for _, cell in cells),
    }
    historical = sum(cell.status == "historical" for _, cell in cells)
    return counts | {"historical": historical} if historical else counts


def _leaders(site: Templates, board: Board) -> dict[str, Any]:
    shown = DisplayTable(site, board)
    rows = [row for row in shown.rows if row.result.overall is not None][:_LEADERS]
    statuses = {row.result.overall_cell.status for row in rows}
    if not rows:
        statuses = {cell.status for row in board.whole.rows for cell in row.cells.values()} & {"historical"}
    return {"board": board, "rows": rows, "too_close": shown.is_too_close, "statuses": statuses}


def cards(site: Templates, column: Column, examples: Examples, media: Collection[str]) -> Markup:
    shown = [_card(site, example) for example in examples if example["metric"] == column.id]
    return site.render("cards.html", column=column, examples=shown, url=partial(_preview_url, media, "../.."))


def home_pair(site: Templates, examples: Examples, media: Collection[str]) -> Markup:
    """Real models before controls, and a metric of Overall before others; then the widest gap."""

    def preference(example: dict[str, Any]) -> tuple[bool, bool, float]:
        of_controls = site.spec.suite(example["suite"]).settings.controls
        return not of_controls, site.spec.counts_in_overall(example["metric"]), example["gap"]

    url = partial(_preview_url, media, "..")
    playable = [example for example in examples if all(url(example[role]["video_sha256"], ".mp4") for role in _ROLES)]
    if not playable:
        return Markup()
    return site.render("home_pair.html", example=_card(site, max(playable, key=preference)), url=url)


def _preview_url(media: Collection[str], to_root: str, digest: str | None, suffix: str) -> str:
    """Blank if the site lacks the preview."""
    name = f"{preview_name(digest or '')}{suffix}"
    return f"{to_root}/assets/media/{name}" if name in media else ""


def _card(site: Templates, example: dict[str, Any]) -> dict[str, Any]:
    suite, about = site.spec.suite(example["suite"]), metric_entry(site.spec.column(example["metric"]))
    sides = {role: example[role] for role in _ROLES}
    rows = [{name: side[name] for name in ("frames", "terms")} for side in sides.values()]
    clips = {"input_video": example["input_video_digest"]} if example["input_video"] else {}
    if example["reference_digest"] and (example["input_video"] or about["against_reference"]):
        clips["reference_video"] = example["reference_digest"]
    return example | {
        "suite_title": site.suite_title(suite) if len(site.spec.suites) > 1 else "",
        "controls": suite.settings.controls,
        "clips": clips,
        "starts": {role: repeated_share(side["facts"] and VideoFacts(**side["facts"])) for role, side in sides.items()},
        "charts": to_json({"view": f"examples-{example['metric']}", "about": about, "rows": rows}).decode(),
    }
