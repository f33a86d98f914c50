"""The page that "Submit a model" leads to."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from worldatlas.site_builder.benchmark.config import Text, is_web_address
from worldatlas.site_builder.benchmark.versions import is_in_version, joined_in
from worldatlas.site_builder.exchange.kit import KIT_FILE, Kit
from worldatlas.site_builder.publish.render import Renderer
from worldatlas.site_builder.wording import catalogue


class _Task(NamedTuple):
    """A suite, or one of its versions."""

    title: str
    version: str
    cases: int
    new_cases: int
    seeds: int


def submit_page(site: Renderer, kit: Kit | None, contact: Text) -> str:
    tasks, words = list(_tasks(site)), catalogue(site.language)
    files = kit.contents.files if kit else []
    return site.render(
        "submit.md",
        kit=kit,
        kit_file=KIT_FILE,
        megabytes=f"{max(kit.size / 10**6, 0.1):.1f}" if kit else "",
        left_out=Counter(words.get(f"submit.kind.{file.kind}", file.kind) for file in files if not file.included),
        runs_code=any(file.kind == "plugin" and file.included for file in files),
        contact=contact[site.language],
        contact_link=_link(contact[site.language]),
        tasks=tasks,
        has_stems=any(case.prediction_stem for suite in site.spec.suites for case in suite.cases),
        has_seeds=any(task.seeds > 1 for task in tasks),
        has_suites=sum(bool(suite.cases) for suite in site.spec.suites) > 1,
        has_versions=any(task.version for task in tasks),
    )


def _tasks(site: Renderer) -> Iterator[_Task]:
    for suite in (suite for suite in site.spec.suites if suite.cases):
        settings = suite.settings
        for version in settings.versions or [""]:
            cases = sum(is_in_version(case, settings, version) for case in suite.cases)
            new_cases = sum(joined_in(case, settings) == version for case in suite.cases)
            yield _Task(site.suite_title(suite), version, cases, new_cases, settings.seeds)


def _link(contact: str) -> str:
    if is_web_address(contact):
        return contact
    return f"mailto:{contact}" if re.fullmatch(r"[\w.+-]+@[\w.-]+", contact) else ""
