"""The parts of pages that show numbers, which an audit renders again."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from markupsafe import Markup

from worldatlas.site_builder.publish.board_section import board_section
from worldatlas.site_builder.publish.overview import overview
from worldatlas.site_builder.publish.templating import Templates, explorer_link
from worldatlas.site_builder.results.board import Board
from worldatlas.site_builder.results.cells import MARKS

__all__ = ["Renderer", "explorer_link"]


class Renderer(Templates):
    def boards(self, boards: Mapping[str, Board]) -> list[Markup]:
        """Each table with its charts. Several are headed by links to them."""
        titles = [self.board_title(board) for board in boards.values()]
        links = [self.render("jump.html", titles=titles)] if len(boards) > 1 else []
        return [*links, *(board_section(self, board, number) for number, board in enumerate(boards.values()))]

    def legend(self) -> Markup:
        return self.render("legend.html", marks=MARKS)

    def citation(self, digest: str) -> Markup:
        return self.render("citation.html", digest=digest)

    def overview(
        self,
        boards: Mapping[str, Board],
        digest: str,
        examples: Sequence[dict[str, Any]] = (),
        media: Collection[str] = (),
    ) -> Markup:
        return overview(self, boards, examples, media, self.citation(digest))
