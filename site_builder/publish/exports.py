"""The leaderboard as CSV, Markdown and LaTeX. Every value keeps its provenance."""

import re
from collections.abc import Callable, Mapping

from worldatlas.site_builder.benchmark.tables import spreadsheet_text
from worldatlas.site_builder.results.board import Table, TableRow
from worldatlas.site_builder.results.cells import MARKS, Cell
from worldatlas.site_builder.results.spec import BenchmarkSpec
from worldatlas.site_builder.wording import catalogue

# An underscore inside a word is plain text.
_MARKDOWN_SIGNS = r"[\\`*\[\]<>|&$~!#{}:@]|(?<![^\W_])_|_(?![^\W_])"
_LATEX_MARKS = {
    "✓": r"\surd",
    "◐": r"\circ",
    "†": r"\dagger",
    "≠": r"\neq",
    "–": "-",
    "◇": r"\diamond",
    "‡": r"\ddagger",
}
_LATEX_ESCAPES = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


def exports(spec: BenchmarkSpec, tables: Mapping[str, Table]) -> dict[str, str]:
    return {"csv": _csv(tables), "md": _markdown(spec, tables), "tex": _latex(spec, tables)}


def rank_text(row: TableRow) -> str:
    low, high = row.rank_range or (None, None)
    return "–" if low is None else str(low) if low == high else f"{low}–{high}"


def _csv(tables: Mapping[str, Table]) -> str:
    import pandas as pd

    records = []
    for suite, table in tables.items():
        for row in table.rows:
            best, worst = row.rank_range or (None, None)
            record: dict[str, object] = {"suite": spreadsheet_text(suite), "model": spreadsheet_text(row.model)}
            record |= {"rank": row.rank, "best_rank": best, "worst_rank": worst, "self_reported": row.self_reported}
            for name, cell in {"overall": row.overall_cell, **row.cells}.items():
                low, high = cell.interval or (None, None)
                figures = {"": cell.value, "_status": cell.status, "_low": low, "_high": high}
                record |= {spreadsheet_text(name + part): value for part, value in figures.items()}
            records.append(record)
    # The byte-order mark tells Excel that this is UTF-8.
    return "\ufeff" + pd.DataFrame(records, dtype=object).to_csv(index=False, lineterminator="\n")


def _grid(spec: BenchmarkSpec, table: Table, text: Callable[[str], str], mark: Callable[[str], str]) -> list[list[str]]:
    def figure(cell: Cell) -> str:
        return "–" if cell.value is None else f"{cell.value:.2f}{mark(cell.mark)}"

    header = ["Rank", "Model", "Overall", *(text(spec.column(name).short["en"]) for name in table.columns)]
    rows = [
        [rank_text(row), text(row.model), *map(figure, (row.overall_cell, *row.cells.values()))] for row in table.rows
    ]
    return [header, *rows]


def _legend(mark: Callable[[str], str]) -> str:
    return ", ".join(
        f"{mark(sign).strip()} {catalogue('en')[f'status.{status}'].lower()}" for status, sign in MARKS.items()
    )


def _markdown(spec: BenchmarkSpec, tables: Mapping[str, Table]) -> str:
    def text(words: str) -> str:
        return re.sub(_MARKDOWN_SIGNS, lambda found: f"&#{ord(found[0])};", " ".join(words.split()))

    lines = []
    for suite, table in tables.items():
        header, *rows = _grid(spec, table, text, " {}".format)
        rule = ["--:", ":--", *["--:"] * (len(header) - 2)]
        lines += [f"## {text(suite)}", "", *(f"| {' | '.join(cells)} |" for cells in (header, rule, *rows)), ""]
    return "\n".join([*lines, _legend(str), ""])


def _latex(spec: BenchmarkSpec, tables: Mapping[str, Table]) -> str:
    def text(words: str) -> str:
        return " ".join(words.split()).translate(str.maketrans(_LATEX_ESCAPES))

    def mark(sign: str) -> str:
        return f"$^{{{_LATEX_MARKS[sign]}}}$"

    lines = [r"% Needs \usepackage{booktabs}."]
    for suite, table in tables.items():
        header, *rows = (" & ".join(cells).replace("–", "--") + r" \\" for cells in _grid(spec, table, text, mark))
        lines += [r"\begin{table*}", r"\centering", rf"\caption{{{text(suite)}. {_legend(mark)}.}}"]
        lines += [rf"\begin{{tabular}}{{rl{'r' * (1 + len(table.columns))}}}", r"\toprule", header, r"\midrule", *rows]
        lines += [r"\bottomrule", r"\end{tabular}", r"\end{table*}", ""]
    return "\n".join(lines)
