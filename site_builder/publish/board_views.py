"""The data that the leaderboard's scripts load: the rows of each slice, and the charts' figures."""

from collections.abc import Mapping

from pydantic_core import to_json

from worldatlas.site_builder.publish.board_section import view_prefix
from worldatlas.site_builder.publish.charts import chart_data
from worldatlas.site_builder.publish.table_columns import table_columns
from worldatlas.site_builder.publish.table_rows import table_body
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.publish.views import Sink
from worldatlas.site_builder.resources import LANGUAGES
from worldatlas.site_builder.results.board import Board
from worldatlas.site_builder.results.slices import slices
from worldatlas.site_builder.results.spec import BenchmarkSpec


def write_board_views(spec: BenchmarkSpec, boards: Mapping[str, Board], sink: Sink) -> None:
    sites = {language: Templates(spec, language) for language in LANGUAGES}
    for number, board in enumerate(boards.values()):
        columns = {language: table_columns(site, board) for language, site in sites.items()}
        charts = chart_data(board, board.whole, board.cases, columns["en"])
        sink.view(f"{view_prefix(number)}-charts", to_json(charts), f"{board.name}, charts")
        members = slices(board.scores.suite, board.cases)
        for position, (choice, table) in enumerate(board.slices.items()):
            prefix, about = view_prefix(number, position), f"{board.name}, filtered to {choice.tag}: {choice.value}"
            for language, site in sites.items():
                body = table_body(site, board, number, columns[language], choice)
                sink.view(f"{prefix}-{language}", to_json(body), about)
            charts = chart_data(board, table, members[choice], columns["en"])
            sink.view(f"{prefix}-charts", to_json(charts), f"{about}, charts")
