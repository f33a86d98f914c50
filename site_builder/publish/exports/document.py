"""An export as finished pieces of text, filed by model, so that a page can leave rows out and reorder them.

`as_text` joins the pieces for every row. static/downloads.js joins them for the rows on the reader's screen.
"""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass
class RowTexts:
    """A text for each of some models. Where none of them is shown, `before` and `after` are left out too."""

    by_model: dict[str, str]
    between: str = "\n"
    before: str = ""
    after: str = "\n"

    def text(self, models: Sequence[str]) -> str:
        texts = [self.by_model[model] for model in models if model in self.by_model]
        return self.before + self.between.join(texts) + self.after if texts else ""


def if_any_shown(models: Sequence[str], text: str) -> RowTexts:
    return RowTexts(dict.fromkeys(models, ""), between="", after=text)


@dataclass
class TableText:
    """A table, or the page of a long one that holds the rows from `start` to `stop`."""

    models: list[str]
    pieces: list[str | RowTexts]
    sortable: bool = True
    """The raters' tables keep their own order, however the reader sorts the scores."""
    start: int = 0
    stop: int | None = None

    def text(self) -> str:
        models = self.models[self.start : self.stop]
        return "".join(piece if isinstance(piece, str) else piece.text(models) for piece in self.pieces)


Document = list[str | TableText]


def as_text(document: Document) -> str:
    return "".join(part if isinstance(part, str) else part.text() for part in document)
