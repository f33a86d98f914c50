"""The data that the leaderboard's scripts load."""

from collections.abc import Mapping

from pydantic_core import to_json

from worldatlas.site_builder.publish.render import Renderer
from worldatlas.site_builder.publish.views import Sink
from worldatlas.site_builder.resources import LANGUAGES
from worldatlas.site_builder.results.board import Board
from worldatlas.site_builder.results.spec import BenchmarkSpec


def write_board_views(spec: BenchmarkSpec, boards: Mapping[str, Board], sink: Sink) -> None:
    for number, board in enumerate(boards.values()):
        for position, (choice, table) in enumerate(board.slices.items()):
            about = f"{board.name}, filtered to {choice.tag}: {choice.value}"
            for language in LANGUAGES:
                body = Renderer(spec, language).table_body(board, number, table, choice)
                sink.view(f"b{number}-slice{position}-{language}", to_json(body), about)
