"""The leaderboard as CSV, Markdown and LaTeX. Every value keeps its provenance."""

from collections.abc import Mapping

from worldatlas.site_builder.publish.exports.latex import as_latex
from worldatlas.site_builder.publish.exports.markdown import as_markdown
from worldatlas.site_builder.publish.exports.raters import rater_sheets
from worldatlas.site_builder.publish.exports.records import UTF8_MARK, as_csv
from worldatlas.site_builder.publish.exports.sheet import ExportOptions, Sheet, sheets
from worldatlas.site_builder.results.board import Table
from worldatlas.site_builder.results.spec import BenchmarkSpec


def all_sheets(spec: BenchmarkSpec, tables: Mapping[str, Table], options: ExportOptions) -> list[Sheet]:
    """The raters' follow the scores', unless the columns were chosen."""
    return [*sheets(spec, tables, options), *(rater_sheets(spec, tables, options) if options.with_raters else ())]


def exports(spec: BenchmarkSpec, tables: Mapping[str, Table]) -> dict[str, str]:
    """The files that a site offers, by suffix."""
    options = ExportOptions()
    laid_out = all_sheets(spec, tables, options)
    return {"csv": UTF8_MARK + as_csv(spec, tables, options), "md": as_markdown(laid_out), "tex": as_latex(laid_out)}
