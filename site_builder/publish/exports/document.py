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


def if_any_shown(models: Sequence[str], text: str) -> RowTexts:
    return RowTexts(dict.fromkeys(models, ""), between="", after=text)


@dataclass
class TableText:
    """A table, or the page of a long one that holds the rows from `start` to `stop`."""

    models: list[str]
    pieces: list[str | RowTexts]
    start: int = 0
    stop: int | None = None
    sortable: bool = True
    """The raters' tables keep their own order, however the reader sorts the scores."""


Document = list[str | TableText]


def as_text(document: Document) -> str:
    return "".join(part if isinstance(part, str) else _table_text(part) for part in document)


def _table_text(table: TableText) -> str:
    models = table.models[table.start : table.stop]
    return "".join(piece if isinstance(piece, str) else _rows_text(piece, models) for piece in table.pieces)


def _rows_text(rows: RowTexts, models: Sequence[str]) -> str:
    texts = [rows.by_model[model] for model in models if model in rows.by_model]
    return rows.before + rows.between.join(texts) + rows.after if texts else ""
