"""The main table of a paper: one tabular, in source that a person can edit."""

import math
import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import groupby, pairwise, product
from string import ascii_letters

from anyascii import anyascii

from worldatlas.site_builder.publish.display_table import DisplayCell
from worldatlas.site_builder.publish.exports.document import Document, RowTexts, TableText, if_any_shown
from worldatlas.site_builder.publish.sheet import Series, Sheet, in_blocks, one_line

LONGEST_WORD = 14
"""In ems. A longer one may break after a separator, or failing that wherever it reaches this width."""

_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
_GREEK_NAMES = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi"
_GREEK_NAMES += " chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
_COMMANDS = {
    **{letter: f"$\\{name}$" for letter, name in zip(_GREEK, _GREEK_NAMES.split(), strict=True)},
    **{
        unicodedata.normalize("NFC", letter + accent): f"\\{command}{{{letter}}}"
        for letter, (accent, command) in product(ascii_letters, _ACCENTS.items())
    },
    **{character: f"\\{character}" for character in "&%$#_{}"},
    # After the end of a table's row, these would be read as its options.
    **{character: f"{{{character}}}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "ł": r"\l{}",
    "Ł": r"\L{}",
    "–": r"\textendash{}",
    "—": r"\textemdash{}",
    "°": r"$^\circ$",
    "×": r"$\times$",
    "↑": r"$\uparrow$",
    "↓": r"$\downarrow$",
    "◇": r"$^\diamond$",
    "◐": r"$^\ast$",
    "‡": r"$^\ddagger$",
    "†": r"$^\dagger$",
    "≠": r"$^{\neq}$",
}
# Widths are in ems of 7 pt type, the smallest that a table should shrink to. The default columns fit the
# standard article class. Those that a user chooses may fill the 6.875 inches of a two-column paper.
_ARTICLE_WIDTH, _WIDEST_PAGE, _PAGE_LINES = 46.3, 67, 44
_COLUMN_GAP = 0.9
_NAME_WIDTH = LONGEST_WORD + 1
_HEADING_LETTERS, _LONGEST_HEADING_WORD = 9, 16
_MOST_WAITING_TABLES = 15
_PREAMBLE = r"% Needs \usepackage{booktabs,graphicx}"
_TYPE = rf"\centering\fontsize{{8}}{{9.5}}\selectfont\setlength{{\tabcolsep}}{{{_COLUMN_GAP / 2}em}}"
_SHRINK_IF_TOO_WIDE = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{% shrinks only if too wide"
_wrapped = lru_cache(maxsize=8192)(textwrap.wrap)  # every slice of a table has the same headings


@lru_cache(maxsize=8192)
def tex(text: str) -> str:
    """Any text, in a form that pdflatex sets with its standard fonts and no further package."""
    return " ".join(map(_word, settable(text).split(" ")))


def label_text(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", anyascii(text).lower()).strip("-")


@lru_cache(maxsize=8192)
def settable(text: str) -> str:
    """Scripts that the fonts lack, such as Chinese, are spelt in Latin letters."""
    composed = unicodedata.normalize("NFC", one_line(text))
    return one_line("".join(sign if sign in _COMMANDS else anyascii(sign) for sign in composed))


@lru_cache(maxsize=8192)
def width(text: str) -> float:
    """In ems of Computer Modern, roughly."""
    return sum(map(_character_width, settable(text)))


def _character_width(character: str) -> float:
    if character in " .,:;'!|()[]ijlftr-":
        return 0.34
    if character in "MW%@&#<>+=—":
        return 1.03
    return 0.8 if character.isupper() or character in "mw" else 0.52


def _word(word: str) -> str:
    commands, is_long, unbroken = [], width(word) > LONGEST_WORD, 0.0
    for before, character in zip(f"a{word}", word, strict=False):
        unbroken += _character_width(character)
        if is_long and (before in "-_/" or unbroken > LONGEST_WORD):
            commands.append(r"\allowbreak{}")
            unbroken = _character_width(character)
        commands.append(_COMMANDS.get(character, character))
    return re.sub(r"([-'])(?=\1)", r"\1{}", "".join(commands))  # doubled, these would be set as one sign


def latex_document(sheets: Sequence[Sheet]) -> Document:
    tables: list[TableText] = []
    label_uses: Counter[str] = Counter()
    for whole in sheets:
        sheet, comment = _compact(whole) if whole.options.metrics is None else (whole, [])
        label = f"tab:{label_text(f'results {sheet.key}')}"
        for number, (page, body) in enumerate(_bodies(sheet)):
            label_uses[label] += 1
            own_label = label if label_uses[label] == 1 else f"{label}:{label_uses[label]}"
            caption = rf"\caption{{Results on {tex(sheet.title)}{' (continued)' if number else ''}.}}"
            opening = [r"\begin{table*}[tp]", caption, rf"\label{{{own_label}}}", r"\smallskip", _TYPE]
            # LaTeX can hold back only so many floats.
            flush = [r"\clearpage"] if tables and len(tables) % _MOST_WAITING_TABLES == 0 else []
            lines = [*([""] if tables else []), *flush, *comment, *opening, *body, r"\end{table*}"]
            pieces = [f"{line}\n" if isinstance(line, str) else line for line in lines]
            tables.append(TableText([*sheet.names], pieces, not sheet.of_raters, page.start, page.stop))
    return [f"{_PREAMBLE}\n", *tables]


def _compact(sheet: Sheet) -> tuple[Sheet, list[str]]:
    """The sheet with the columns that fit an article, and a comment that names the others."""

    def importance(series: Series) -> tuple[bool, ...]:
        column = series.column
        return column.kind == "overall", column.scale != "score", column.in_summary, column.counts_in_overall

    room = _ARTICLE_WIDTH - _leading_width(sheet)
    kept: set[str] = set()
    for series in sorted(sheet.series, key=importance, reverse=True):
        room -= _width(sheet, series)
        if room >= 0 or not kept:
            kept.add(series.column.key)
    left_out = ", ".join(anyascii(series.column.key) for series in sheet.series if series.column.key not in kept)
    comment = f"% Left out for want of room: {left_out}. Choose others with `worldatlas export --columns`."
    fitting = [series for series in sheet.series if series.column.key in kept]
    return replace(sheet, series=fitting), [comment] if left_out else []


def _bodies(sheet: Sheet) -> Iterator[tuple[range, list[str | RowTexts]]]:
    """The rows and the source lines of each table. A sheet is one table, unless it is too wide or long for a page."""
    leading, column_width = _leading_width(sheet), partial(_width, sheet)
    fits = leading + sum(map(column_width, sheet.series)) <= _WIDEST_PAGE
    blocks = [sheet.series] if fits else in_blocks(sheet.series, column_width, _ARTICLE_WIDTH - leading)
    pages = _pages(sheet)
    for block in blocks:
        shown = replace(sheet, series=block, row_notes=sheet.row_notes if block is blocks[0] else {})
        lines = [*_tabular(shown), *_notes(shown)]
        yield from ((page, lines) for page in pages)


def _pages(sheet: Sheet) -> list[range]:
    """The range of rows on each page. A row takes room with its name, its intervals and its notes."""
    names, models, starts = _names(sheet), list(sheet.names), [0]
    in_columns = {model: width(name) / _NAME_WIDTH for model, name in names.items()}
    name_lines = {model: 1 if share <= 1 else 1 + math.ceil(share) for model, share in in_columns.items()}
    room = _PAGE_LINES - width(" ".join([sheet.title, *sheet.notes(), *sheet.legend()])) / _ARTICLE_WIDTH

    def lines(page: set[str]) -> float:
        noted = {note: [names[model] for model in about if model in page] for note, about in sheet.row_notes.items()}
        notes = sum(width(note) + sum(width(f"{name}, ") for name in about) for note, about in noted.items() if about)
        return sum(name_lines[model] + sheet.options.intervals for model in page) + notes / _ARTICLE_WIDTH

    for row in range(1, len(models)):
        if lines(set(models[starts[-1] : row + 1])) > room:
            starts.append(row)
    return [range(start, stop) for start, stop in pairwise([*starts, len(models)])]


def _names(sheet: Sheet) -> dict[str, str]:
    """By model. Names that differ can be spelt alike in Latin letters, and are then numbered."""
    spelt = [settable(name) or "?" for name in sheet.names.values()]
    return {
        model: name if spelt.count(name) == 1 else f"{name} ({spelt[: position + 1].count(name)})"
        for position, (model, name) in enumerate(zip(sheet.names, spelt, strict=True))
    }


def _is_part(series: Series) -> bool:
    return series.column.group == "parts"


def _heading_lines(series: Series) -> list[str]:
    words = _wrapped(settable(series.column.short), _HEADING_LETTERS, break_long_words=False)
    lines = [line for word in words for line in _wrapped(word, _LONGEST_HEADING_WORD)] or [""]
    if not _is_part(series):
        lines += _wrapped(settable(series.subheading().removesuffix(series.column.arrow)), _LONGEST_HEADING_WORD)
    return [*lines[:-1], lines[-1] + series.column.arrow]


def _width(sheet: Sheet, series: Series) -> float:
    figures = [(1.1 if cell.best else 1) * width(cell.plain_text) for cell in series.cells]
    intervals = [0.9 * width(sheet.interval(cell)) for cell in series.cells if sheet.options.intervals]
    return _COLUMN_GAP + max([*map(width, _heading_lines(series)), *figures, *intervals])


def _leading_width(sheet: Sheet) -> float:
    """The width of the columns of ranks and names."""
    ranks = _COLUMN_GAP + max(map(width, ["Rank↓", *sheet.ranks])) if sheet.ranks else 0
    return ranks + _COLUMN_GAP + min(_NAME_WIDTH, max(map(width, [sheet.noun, *_names(sheet).values()])))


def _tabular(sheet: Sheet) -> list[str | RowTexts]:
    leading, names = [r"Rank$\downarrow$", sheet.noun] if sheet.ranks else [sheet.noun], _names(sheet)
    return [
        _SHRINK_IF_TOO_WIDE,
        rf"\begin{{tabular}}{{{'l' * len(leading)}{'r' * len(sheet.series)}}}",
        r"\toprule",
        *_over_the_parts(sheet, len(leading)),
        _line([*leading, *map(_heading, sheet.series)]),
        r"\midrule",
        RowTexts({model: "\n".join(_row(sheet, names[model], row)) for row, model in enumerate(names)}),
        r"\bottomrule",
        r"\end{tabular}}",
    ]


def _line(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _over_the_parts(sheet: Sheet, column: int) -> Iterator[str]:
    for is_part, group in groupby(sheet.series, _is_part):
        count = len(list(group))
        if is_part:
            title = "Parts of Overall" if count > 1 else "Part"
            yield _line([*[""] * column, rf"\multicolumn{{{count}}}{{c}}{{{title}}}"]).strip()
            yield rf"\cmidrule(lr){{{column + 1}-{column + count}}}"
        column += count


def _heading(series: Series) -> str:
    first, *others = map(tex, _heading_lines(series))
    stacked = r" \\ ".join([first, *others])
    return rf"\shortstack[r]{{{stacked}}}" if others else first


def _row(sheet: Sheet, name: str, position: int) -> Iterator[str]:
    cells = [series.cells[position] for series in sheet.series]
    leading = [sheet.ranks[position].replace("–", "--")] if sheet.ranks else []
    is_long = width(name) > _NAME_WIDTH
    leading.append(rf"\parbox[t]{{{_NAME_WIDTH}em}}{{\raggedright {tex(name)}\strut}}" if is_long else tex(name))
    yield _line([*leading, *map(_figure, cells)])
    if any(intervals := [sheet.interval(cell) for cell in cells]):
        yield _line([""] * len(leading) + [interval and rf"{{\scriptsize {interval}}}" for interval in intervals])


def _figure(cell: DisplayCell) -> str:
    number = cell.plain_text.replace("-", "$-$").replace("–", "--")
    text, mark = rf"\textbf{{{number}}}" if cell.best else number, cell.marks()
    # Marks hang in the gap between the columns, so that the digits line up.
    return rf"{text}\rlap{{{tex(mark)}}}" if mark else text


def _notes(sheet: Sheet) -> list[str | RowTexts]:
    """One paragraph, with a line of source for each note, so that any can be deleted."""
    names, notes = _names(sheet), sheet.notes()
    if sheet.options.notes and any(cell.best for cell in sheet.cells):
        notes.append("Bold is a column's best, among complete results whose videos are neither still nor copied.")
    if sheet.options.notes and any(settable(name) != one_line(name) for name in sheet.names.values()):
        notes.append("Names in other scripts are spelt in Latin letters.")
    lines: list[str | RowTexts] = list(map(tex, notes))
    for meaning, models in sheet.legend().items():
        tied_to_its_mark = re.sub(r"^(\$\^\S+\$) ", r"\1~", tex(meaning))
        lines.append(if_any_shown(models, f"{tied_to_its_mark}\n"))
    for note, models in sheet.row_notes.items():
        lines.append(RowTexts({model: tex(names[model]) for model in models}, ", ", after=f": {tex(note)}\n"))
    return [r"\par\smallskip", r"\parbox{\linewidth}{\scriptsize", *lines, "}"] if lines else []
