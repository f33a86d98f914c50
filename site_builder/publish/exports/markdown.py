"""Tables for a README or a report."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from worldatlas.site_builder.publish.exports.document import Document, RowTexts, TableText, if_any_shown
from worldatlas.site_builder.publish.sheet import Sheet, one_line

# An underscore inside a word is plain text, and so is a colon before a space.
_SIGNS = re.compile(r"[\\`*\[\]<>|&$~!#{}@]|:(?! )|(?<![^\W_])_|_(?![^\W_])")
_LIST_MARKER = re.compile(r"^(\d*)([-+.)])(?= |$)")


def markdown_document(sheets: Sequence[Sheet]) -> Document:
    return [
        TableText([*sheet.names], ["\n" if number else "", *_table(sheet), *_notes(sheet)], not sheet.of_raters)
        for number, sheet in enumerate(sheets)
    ]


@lru_cache(maxsize=8192)
def _text(words: str) -> str:
    return _SIGNS.sub(lambda found: f"&#{ord(found[0])};", one_line(words))


def _in_a_list(words: str) -> str:
    return _LIST_MARKER.sub(lambda found: f"{found[1]}&#{ord(found[2])};", _text(words))


def _table(sheet: Sheet) -> list[str | RowTexts]:
    columns = [["Rank", "--:", *sheet.ranks]] if sheet.ranks else []
    columns.append([sheet.noun, ":--", *map(_text, sheet.names.values())])
    for series in sheet.series:
        pieces = ([cell.plain_text, cell.marks(with_verified=True), sheet.interval(cell)] for cell in series.cells)
        heading = _text(f"{series.column.short} {series.subheading()}")
        columns.append([heading, "--:", *(" ".join(filter(None, of_cell)) for of_cell in pieces)])
    header, alignment, *rows = (f"| {' | '.join(cells)} |" for cells in zip(*columns, strict=True))
    return [f"## {_text(sheet.title)}\n\n{header}\n{alignment}\n", RowTexts(dict(zip(sheet.names, rows, strict=True)))]


def _notes(sheet: Sheet) -> Iterator[str | RowTexts]:
    notes, legend = sheet.notes(with_verified=True), sheet.legend(with_verified=True)
    if notes:
        yield f"\n{_text(' '.join(notes))}\n"
    if legend:
        yield "\n"
    for meaning, models in legend.items():
        yield if_any_shown(models, f"{_text(meaning)}\n")
    if sheet.row_notes:
        yield "\n"
    for note, models in sheet.row_notes.items():
        names = {model: _in_a_list(sheet.names[model]) for model in models}
        yield RowTexts(names, between=", ", before="- ", after=f": {_text(note)}\n")
