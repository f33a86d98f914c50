"""The probes that a site shows: the benchmark's own as far as it is current, and then those that ship."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from worldatlas.metrics.files import Record, read_json, validate
from worldatlas.metrics.surface.evidence import short_digest
from worldatlas.site_builder.results.spec import BenchmarkSpec, Suite
from worldatlas.site_builder.validity.figures import shipped_figures
from worldatlas.site_builder.validity.responses import (
    PROBE_FILE,
    Probe,
    Profile,
    Submission,
    profile,
    shipped_probes,
    submissions,
)


class Shown(NamedTuple):
    files: dict[str, Record]
    """What the shown figures come from, by name."""
    profiles: dict[str, Profile]
    idle: dict[str, dict[str, Submission]]
    """By suite."""


def shown_probes(root: Path, spec: BenchmarkSpec) -> Shown:
    path = root / PROBE_FILE
    own = _still_current(validate(Probe, read_json(path), str(path)), spec) if path.exists() else None
    sources = ({"own": own} if own else {}) | shipped_probes()
    profiles = {column.id: found for column in spec.scored_columns if (found := profile(column.id, sources))}
    idle = idle_by_suite(own) if own else {}
    used = {found.source for found in profiles.values()} | ({"own"} if idle else set())
    files: dict[str, Record] = {name: probe for name, probe in sources.items() if name in used}
    files["overall"] = shipped_figures()
    return Shown(files, profiles, idle)


def idle_by_suite(probe: Probe) -> dict[str, dict[str, Submission]]:
    clips = defaultdict(list)
    for video in probe.videos:
        clips[video.suite].append(video.overalls)
    return {suite: found for suite, overalls in clips.items() if (found := submissions(overalls))}


def _still_current(probe: Probe, spec: BenchmarkSpec) -> Probe:
    today = {column.id: column.signature for column in spec.columns}
    signatures = {name: signature for name, signature in probe.signatures.items() if today.get(name) == signature}
    suites = {suite.name: suite for suite in spec.suites}
    videos = []
    for video in probe.videos:
        suite = suites.get(video.suite)
        same_overall = suite and video.overall_digest == overall_digest(spec, suite, video.sample_id)
        scores = {name: curves for name, curves in video.scores.items() if name in signatures}
        videos.append(video.model_copy(update={"scores": scores, "overalls": video.overalls if same_overall else {}}))
    return probe.model_copy(update={"signatures": signatures, "videos": videos})


def overall_digest(spec: BenchmarkSpec, suite: Suite, sample_id: str) -> str:
    """Of all that a video's Overall rests on besides its pixels: the rule, its metrics, and what the case asks."""
    signatures = [spec.column(name).signature for name in suite.overall.metrics]
    read = sorted({column for name in suite.overall.metrics for column in spec.column(name).reads})
    asked = [[case.column(column) for column in read] for case in suite.cases if case.sample_id == sample_id]
    files = sorted(suite.file_digests.get(sample_id, {}).items())
    return short_digest(repr([suite.overall.model_dump(), signatures, asked, files]))
