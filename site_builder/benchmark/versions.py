"""A suite's versions. Each holds the cases of the one before it, and those whose `since` names it."""

from collections.abc import Collection, Iterator, Sequence

from worldatlas.metrics.errors import nearest
from worldatlas.metrics.surface.evidence import Evidence, video_table
from worldatlas.metrics.surface.model import Case
from worldatlas.site_builder.benchmark.config import Config, SuiteSettings


def joined_in(case: Case, settings: SuiteSettings) -> str:
    """Blank in a suite without versions."""
    return (case.since or settings.versions[0]) if settings.versions else ""


def is_in_version(case: Case, settings: SuiteSettings, version: str) -> bool:
    versions = settings.versions
    return not versions or joined_in(case, settings) in versions[: versions.index(version) + 1]


def joined_since(case: Case, settings: SuiteSettings, version: str) -> bool:
    """In this version or a later one."""
    versions = settings.versions
    return version in versions and joined_in(case, settings) in versions[versions.index(version) :]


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


def how_to_start_versions(suite: str) -> str:
    return (
        f"set `suites: {{{suite}: {{versions: [v1, v2]}}}}` in benchmark.yml, "
        "and write v2 in a `since` column of the new cases"
    )


def ranks_lost_to_new_cases(evidence: Evidence, config: Config) -> Iterator[str]:
    """A case is taken for new while no model has evidence on it."""
    videos = video_table(evidence).filter("case_stored")
    for suite, cases in evidence.suites.items():
        settings = config.suite(suite)
        ranked_on = {case.sample_id for case in cases if is_in_version(case, settings, settings.current_version)}
        by_model = videos.filter(suite=suite).group_by("model").agg("sample_id")
        stored = {model: set(sample_ids) for model, sample_ids in by_model.iter_rows()}
        new = ranked_on.difference(*stored.values())
        losing = []
        for model, answered in stored.items():
            lacking = new.difference(video.sample_id for video in evidence.videos.get((suite, model), ()))
            if lacking and new != ranked_on and answered >= ranked_on - new:
                losing.append(model)
        if losing:
            use_versions = "name a later version in their `since` column"
            advice = use_versions if settings.versions else how_to_start_versions(suite)
            yield (
                f"suite {suite}: {len(losing)} model(s) are unranked only for want of {len(new)} case(s) that nobody "
                f"has been scored on, such as {min(new)}. If those are new, the ranks can stay as they were: {advice}"
            )
