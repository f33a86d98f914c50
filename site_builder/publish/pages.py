"""One language's pages, as plain Markdown that needs no MkDocs hook or plugin."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markupsafe import Markup

from worldatlas.metrics.definition import DIMENSIONS, Metric, parameter_text
from worldatlas.metrics.files import read_text
from worldatlas.metrics.registry import GUARDS, builtin
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.publish.cards import cards
from worldatlas.site_builder.publish.data import Derived
from worldatlas.site_builder.publish.render import Renderer
from worldatlas.site_builder.publish.validity_page import validity_page
from worldatlas.site_builder.resources import PROJECT
from worldatlas.site_builder.results import intervals
from worldatlas.site_builder.results.spec import BenchmarkSpec, Column
from worldatlas.site_builder.validity.responses import FAULTS, Profile
from worldatlas.site_builder.wording import catalogue, prose

MANUAL = ("start", "benchmark", "commands", "submit", "publish", "scale", "extend", "formats")


@dataclass
class Content:
    benchmark: Benchmark
    spec: BenchmarkSpec
    derived: Derived
    examples: Sequence[dict[str, Any]]
    why_no_pair: Mapping[str, str]
    media: Sequence[str]
    profiles: Mapping[str, Profile]
    digest: str


def write_pages(content: Content, language: str, folder: Path) -> list[Any]:
    """Gives the navigation."""
    site = Renderer(content.spec, language)
    t, metrics = site.t, {metric.id: metric for metric in content.benchmark.metrics}
    columns = [column for column in content.spec.scored_columns if column.id in metrics]
    groups = {
        name: members for name in DIMENSIONS if (members := [column for column in columns if column.dimension == name])
    }
    texts = {
        name: prose(found, language)
        for name, found in (builtin() | {name: type(metric) for name, metric in metrics.items()}).items()
    }
    unused = [name for name in builtin() if name not in metrics]
    pages: dict[str, str] = {
        "index.md": site.render(
            "home.md", overview=site.overview(content.derived.boards, content.digest), groups=groups, texts=texts
        ),
        "leaderboard.md": site.render(
            "leaderboard.md",
            legend=site.legend(),
            boards=site.boards(content.derived.boards),
            titles=[site.suite_title(suite) for suite in content.spec.suites],
            citation=site.citation(content.digest),
        ),
        "explore.md": site.render("explore.md"),
        "metrics/index.md": site.render("metrics.md", groups=groups, texts=texts, unused=unused),
        "metrics/validity.md": validity_page(site, content.derived, content.profiles),
        "method.md": _method_page(site, metrics),
    }
    pages |= {f"metrics/{column.id}.md": _metric_page(site, content, column, metrics[column.id]) for column in columns}
    # The benchmark's own pages come last, so that they can replace the manual's.
    for docs in (PROJECT / "docs", content.benchmark.docs):
        pages |= {f"manual/{path.name}": read_text(path) for path in sorted((docs / language).glob("[!.]*.md"))}
    for name, text in pages.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"{text}\n", encoding="utf-8")
    (folder / "assets").mkdir()
    words = json.dumps({**catalogue(language), "withheld": content.spec.withheld[language]}, ensure_ascii=False)
    (folder / "assets" / "text.js").write_text(f"var atlasText = {words};\n", encoding="utf-8")

    manual = dict.fromkeys(
        [*(f"manual/{name}.md" for name in MANUAL), *(name for name in pages if name.startswith("manual/"))]
    )
    by_dimension = [
        {t(f"dimension.{name}"): [f"metrics/{column.id}.md" for column in members]} for name, members in groups.items()
    ]
    return [
        {t("nav.home"): "index.md"},
        {t("nav.leaderboard"): "leaderboard.md"},
        {t("nav.explore"): "explore.md"},
        {t("nav.metrics"): ["metrics/index.md", "metrics/validity.md", *by_dimension]},
        {t("nav.method"): "method.md"},
        {t("nav.manual"): list(manual)},
    ]


def _parameters(site: Renderer, metric: Metric, column: Column) -> Markup:
    described = prose(type(metric), site.language).parameters
    shared = catalogue(site.language)
    values = {**column.parameters, **({"weights": column.weights} if column.weights else {})}
    rows = [
        (
            name,
            parameter_text(value),
            described.get(name) or shared.get(f"parameter.{name}") or type(metric).model_fields[name].description or "",
        )
        for name, value in values.items()
    ]
    return site.render("parameters.md", rows=rows, column=column)


def _metric_page(site: Renderer, content: Content, column: Column, metric: Metric) -> str:
    text = prose(type(metric), site.language)
    profile = content.profiles.get(column.id)
    parts = {
        "formulas": site.render("formulas.html", formulas=metric.formulas),
        "details": site.render(
            "details.md",
            column=column,
            sampled=metric.frames not in (1, "all"),
            text=text,
            parameters=_parameters(site, metric, column),
        ),
        "examples": site.render(
            "examples.md",
            column=column,
            responses=site.render("responses.html", profile=profile, faults=FAULTS) if profile else "",
            cards=cards(site, column, content.examples, set(content.media)),
            why_none=content.why_no_pair.get(column.id),
        ),
    }
    body = text.body
    for name, part in parts.items():
        marker = f"<!-- {name} -->"
        body = body.replace(marker, str(part)) if marker in body else f"{body}\n\n{part}"
    return site.render("metric.md", column=column, text=text, body=Markup(body))


def _method_page(site: Renderer, metrics: Mapping[str, Metric]) -> str:
    guards = {
        name: Markup(prose(type(metrics[name]), site.language).body + "\n\n")
        + _parameters(site, metrics[name], site.spec.column(name))
        for name in GUARDS
    }
    return site.render(f"method.{site.language}.md", legend=site.legend(), intervals=intervals, guards=guards)
