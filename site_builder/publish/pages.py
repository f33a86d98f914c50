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
from worldatlas.site_builder.publish.render import Renderer
from worldatlas.site_builder.resources import PROJECT
from worldatlas.site_builder.results import intervals
from worldatlas.site_builder.results.board import Board
from worldatlas.site_builder.results.spec import BenchmarkSpec, Column
from worldatlas.site_builder.validity.responses import CHANGES, FAULTS, LEAST_FALL, MEANT_FOR, STEADY_FALL, Profile
from worldatlas.site_builder.wording import catalogue, prose

MANUAL = ("start", "benchmark", "commands", "submit", "publish", "scale", "extend", "formats")


@dataclass
class Content:
    benchmark: Benchmark
    spec: BenchmarkSpec
    boards: Mapping[str, Board]
    correlations: Mapping[str, Any]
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
            "home.md", overview=site.overview(content.boards, content.digest), groups=groups, texts=texts
        ),
        "leaderboard.md": site.render(
            "leaderboard.md",
            legend=site.legend(),
            boards=site.boards(content.boards),
            titles=[site.suite_title(suite) for suite in content.spec.suites],
            citation=site.citation(content.digest),
        ),
        "explore.md": site.render("explore.md"),
        "metrics/index.md": site.render("metrics.md", groups=groups, texts=texts, unused=unused),
        "metrics/validity.md": _validity_page(site, content, columns),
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
            cards=site.cards(column, content.examples, set(content.media)),
            why_none=content.why_no_pair.get(column.id),
        ),
    }
    body = text.body
    for name, part in parts.items():
        marker = f"<!-- {name} -->"
        body = body.replace(marker, str(part)) if marker in body else f"{body}\n\n{part}"
    return site.render("metric.md", column=column, text=text, body=Markup(body))


def _validity_page(site: Renderer, content: Content, columns: Sequence[Column]) -> str:
    profiles = {column.id: content.profiles[column.id] for column in columns if column.id in content.profiles}
    sources: dict[tuple[str, int], list[str]] = {}
    for name, found in profiles.items():
        sources.setdefault((found.source, found.videos), []).append(site.spec.column(name).short[site.language])
    return site.render(
        "validity.md",
        profiles=profiles,
        sources=sources,
        faults=FAULTS,
        changes=CHANGES,
        meant_for=MEANT_FOR,
        misses=[
            (name, MEANT_FOR[name])
            for name, found in profiles.items()
            if name in MEANT_FOR and found.responses[MEANT_FOR[name]].verdict != "sees"
        ],
        unseen=[
            fault for fault in FAULTS if all(found.responses[fault].verdict != "sees" for found in profiles.values())
        ],
        unprobed=[column for column in columns if column.id not in profiles],
        steady_fall=-STEADY_FALL,
        least_fall=100 * LEAST_FALL,
        correlations=site.correlations(content.correlations),
    )


def _method_page(site: Renderer, metrics: Mapping[str, Metric]) -> str:
    guards = {
        name: Markup(prose(type(metrics[name]), site.language).body + "\n\n")
        + _parameters(site, metrics[name], site.spec.column(name))
        for name in GUARDS
    }
    return site.render(f"method.{site.language}.md", legend=site.legend(), intervals=intervals, guards=guards)
