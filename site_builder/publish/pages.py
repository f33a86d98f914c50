"""One language's pages, as plain Markdown that needs no MkDocs hook or plugin."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markupsafe import Markup

from worldatlas.metrics.surface.model import DIMENSIONS, GUARDS, Metric, builtin
from worldatlas.site_builder.benchmark.config import is_web_address
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.benchmark.versions import joined_in
from worldatlas.site_builder.examples import Selection
from worldatlas.site_builder.exchange.kit import KIT_FILE, Kit
from worldatlas.site_builder.publish import overall_text
from worldatlas.site_builder.publish.manual import manual_pages
from worldatlas.site_builder.publish.metric_pages import guard_section, metric_page, shared_pages
from worldatlas.site_builder.publish.render import Examples, cards, leaderboard_page, overview
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.publish.validity_page import validity_page
from worldatlas.site_builder.resources import catalogue, prose
from worldatlas.site_builder.results import intervals
from worldatlas.site_builder.results.analysis import Analysis
from worldatlas.site_builder.results.board import columns_in_use
from worldatlas.site_builder.results.spec import BenchmarkSpec, Column
from worldatlas.site_builder.validity.figures import SiteProbes
from worldatlas.site_builder.validity.responses import FAULTS

_END_OF_CELL = re.compile(r"</(?:td|th|dt|dd)>(?=<(?:td|th|dt|dd)\b)")


@dataclass
class PageContent:
    benchmark: Benchmark
    spec: BenchmarkSpec
    analysis: Analysis
    examples: Examples
    selection: Selection
    media: Sequence[str]
    probed: SiteProbes
    digest: str
    kit: Kit | None


def write_pages(content: PageContent, language: str, folder: Path) -> list[Any]:
    """Writes them into `folder`, and returns the navigation for mkdocs.yml."""
    site, boards = Templates(content.spec, language), content.analysis.boards
    t, metrics = site.t, {metric.id: metric for metric in content.benchmark.metrics}
    columns = columns_in_use(content.spec, boards)
    idle = [column.id for column in content.spec.scored_columns if column not in columns]
    unused = {name: found() for name, found in builtin().items() if name not in metrics}
    groups = {
        name: members for name in DIMENSIONS if (members := [column for column in columns if column.dimension == name])
    }
    texts = {name: prose(type(metric), language) for name, metric in (metrics | unused).items()}
    leaders = overview(site, boards, content.digest, content.examples, set(content.media))
    pages: dict[str, str] = {
        "index.md": site.render("home.md", overview=leaders, groups=groups, texts=texts),
        "leaderboard.md": leaderboard_page(site, boards, content.digest),
        "explore.md": site.render("explore.md"),
        "metrics/index.md": site.render("metrics.md", groups=groups, texts=texts, idle=idle, unused=unused),
        "metrics/validity.md": validity_page(site, content.analysis, content.probed),
        "submit.md": submit_page(site, content.kit, content.benchmark.config.kit.contact[language]),
        "method.md": method_page(site, metrics),
    }
    for column in columns:
        examples = "" if column.compares_sets else _examples(site, content, column)
        pages[f"metrics/{column.id}.md"] = metric_page(site, metrics[column.id], boards, examples)
    # These stay out of the navigation, where each page costs time on every other. The metrics' index links to them.
    pages |= {f"metrics/{name}.md": metric_page(site, metrics[name], {}, unmeasured="idle") for name in idle}
    pages |= {f"metrics/{name}.md": metric_page(site, unused[name], {}, unmeasured="unused") for name in unused}
    shared = {f"metrics/{name}": text for name, text in shared_pages(language).items()}
    manual = manual_pages(content.benchmark.docs, language, folder / "manual" / "images")
    pages |= shared | {f"manual/{name}": text for name, text in manual.items()}
    for name, text in pages.items():
        spaced = _END_OF_CELL.sub(r"\g<0> ", str(text))  # or search would run two cells into one word
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"{spaced}\n", encoding="utf-8")
    (folder / "assets").mkdir()
    words = json.dumps({**catalogue(language), "withheld": content.spec.withheld[language]}, ensure_ascii=False)
    (folder / "assets" / "text.js").write_text(f"var atlasText = {words};\n", encoding="utf-8")

    by_dimension = [
        {t(f"dimension.{name}"): [f"metrics/{column.id}.md" for column in members]} for name, members in groups.items()
    ]
    return [
        {t("nav.home"): "index.md"},
        {t("nav.leaderboard"): "leaderboard.md"},
        {t("nav.explore"): "explore.md"},
        {t("nav.metrics"): ["metrics/index.md", "metrics/validity.md", *by_dimension, {t("metric.shared"): [*shared]}]},
        {t("nav.method"): "method.md"},
        {t("nav.manual"): [f"manual/{name}" for name in manual]},
    ]


def _examples(site: Templates, content: PageContent, column: Column) -> Markup:
    profile = content.probed.profiles.get(column.id)
    return site.render(
        "examples.md",
        column=column,
        responses=site.render("responses.html", profile=profile, faults=FAULTS) if profile else "",
        cards=cards(site, column, content.examples, set(content.media)),
        why_none=content.selection.why_none.get(column.id),
    )


def method_page(site: Templates, metrics: Mapping[str, Metric]) -> str:
    guards = {name: guard_section(site, metrics[name]) for name in GUARDS}
    return site.render(f"method.{site.language}.md", overall_text=overall_text, intervals=intervals, guards=guards)


def submit_page(site: Templates, kit: Kit | None, contact: str) -> str:
    tasks, words = list(_tasks(site)), catalogue(site.language)
    files = kit.contents.files if kit else []
    return site.render(
        "submit.md",
        kit=kit,
        kit_file=KIT_FILE,
        megabytes=f"{max(kit.size / 10**6, 0.1):.1f}" if kit else "",
        left_out=Counter(words.get(f"submit.kind.{file.kind}", file.kind) for file in files if not file.included),
        runs_code=any(file.kind == "plugin" and file.included for file in files),
        contact=contact,
        contact_link=_link(contact),
        tasks=tasks,
        has_stems=any(case.prediction_stem for suite in site.spec.suites for case in suite.cases),
        has_seeds=any(task["seeds"] > 1 for task in tasks),
        has_suites=sum(bool(suite.cases) for suite in site.spec.suites) > 1,
        has_versions=any(task["version"] for task in tasks),
    )


def _tasks(site: Templates) -> Iterator[dict[str, Any]]:
    """Each suite, or each of its versions."""
    for suite in (suite for suite in site.spec.suites if suite.cases):
        title, settings = site.suite_title(suite), suite.settings
        for version in settings.versions or [""]:
            cases = int(suite.in_version(version).sum())
            new_cases = sum(joined_in(case, settings) == version for case in suite.cases)
            yield {"title": title, "version": version, "cases": cases, "new_cases": new_cases, "seeds": settings.seeds}


def _link(contact: str) -> str:
    if is_web_address(contact):
        return contact
    return f"mailto:{contact}" if re.fullmatch(r"[\w.+-]+@[\w.-]+", contact) else ""
