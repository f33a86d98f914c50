"""A suite's versions. Each holds the cases of the one before it, and those whose `since` names it."""

from collections.abc import Collection, Sequence

from worldatlas.metrics.case import Case
from worldatlas.metrics.errors import nearest
from worldatlas.site_builder.benchmark.config import SuiteSettings


def joined_in(case: Case, settings: SuiteSettings) -> str:
    """Blank in a suite without versions."""
    return (case.since or settings.versions[0]) if settings.versions else ""


def is_in_version(case: Case, settings: SuiteSettings, version: str) -> bool:
    versions = settings.versions
    return not versions or versions.index(joined_in(case, settings)) <= versions.index(version)


def joined_with(sample_ids: Collection[str], cases: Sequence[Case], settings: SuiteSettings) -> list[Case]:
    """The cases that joined the suite together with any of these. Without versions, all of them."""
    versions = {"", *(joined_in(case, settings) for case in cases if case.sample_id in sample_ids)}
    return [case for case in cases if joined_in(case, settings) in versions]


def version_problems(suite: str, cases: Sequence[Case], settings: SuiteSettings) -> list[str]:
    unknown = {joined_in(case, settings) for case in cases} - {"", *settings.versions}
    return [
        f"cases: suite {suite} has no version {name!r} under `versions`; {nearest(name, settings.versions)}"
        for name in sorted(unknown)
    ]
