"""Templates and words, in one language.

Users' text appears only inside raw HTML blocks, escaped and on one line, where Markdown leaves it alone.
"""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import quote_plus

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup, escape

from worldatlas.metrics.surface.model import STANDARD_TAGS
from worldatlas.site_builder.benchmark.columns import column_name
from worldatlas.site_builder.benchmark.config import Title
from worldatlas.site_builder.benchmark.ratings import DEFAULT_QUESTION
from worldatlas.site_builder.publish.formatting import figure
from worldatlas.site_builder.resources import PACKAGE, catalogue
from worldatlas.site_builder.results.board import Board
from worldatlas.site_builder.results.cells import MARKS
from worldatlas.site_builder.results.spec import BenchmarkSpec, Suite

_quoted = cache(quote_plus)  # every cell of every slice has links, and they share their few names


def _as_text(value: Any) -> Any:
    if isinstance(value, str) and not isinstance(value, Markup) and not value.isprintable():
        return Markup(str(escape(value)).translate({10: "&#10;", 13: None, 9: "&#9;"}))
    return value


def _template_source(name: str) -> str:
    """HTML templates are indented for their readers. Markdown would take that for code, and pages would grow."""
    source = (PACKAGE / "templates" / name).read_text(encoding="utf-8")
    return re.sub(r"(?m)^ +", "", source) if name.endswith(".html") else source


def explorer_link(**state: str) -> str:
    return "explore.html#" + "&".join([f"{name}={_quoted(value)}" for name, value in state.items() if value])


def table_id(board: Board) -> str:
    """Links go by the suite's name and version, which stay the same when other suites come and go."""
    return f"table-{board.scores.suite.name}" + (f"@{board.version}" if board.version else "")


_ENVIRONMENT = Environment(
    loader=FunctionLoader(_template_source),
    autoescape=True,
    finalize=_as_text,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.globals.update(figure=figure, explorer_link=explorer_link, table_id=table_id, MARKS=MARKS)


class Templates(NamedTuple):
    spec: BenchmarkSpec
    language: str

    def t(self, key: str, **values: Any) -> str:
        return catalogue(self.language)[key].format(**values)

    def render(self, template: str, **values: Any) -> Markup:
        shared = {"site": self, "t": self.t, "language": self.language, "spec": self.spec}
        return Markup(_ENVIRONMENT.get_template(template).render(**shared, **values))

    def suite_title(self, suite: Suite) -> str:
        untitled = self.t("board.all_cases") if suite.name == "default" else suite.name
        return suite.settings.title[self.language] or untitled

    def board_title(self, board: Board) -> str:
        title = self.suite_title(board.scores.suite)
        return self.t("board.versioned", title=title, version=board.version) if board.version else title

    def model_name(self, model: str) -> str:
        return self.spec.display_name(model, self.language)

    def tag_title(self, tag: str) -> str:
        untitled = self.t(f"field.{tag}") if tag in STANDARD_TAGS else tag
        return self.spec.titles.tags.get(tag, Title()).instead_of(untitled, self.language)

    def value_title(self, tag: str, value: str) -> str:
        return self.spec.titles.values.get(tag, {}).get(value, Title()).instead_of(value, self.language)

    def question_title(self, question: str) -> str:
        untitled = self.t("raters.preference") if question == DEFAULT_QUESTION else question.replace("_", " ")
        return self.spec.titles.questions.get(column_name(question), Title()).instead_of(untitled, self.language)

    def metric_titles(self, metric_ids: Iterable[str]) -> str:
        return self.t("separator").join(self.spec.column(name).title[self.language] for name in metric_ids)
