"""The probes that a site shows: the benchmark's own as far as it is current, and then those that ship."""

from pathlib import Path

from worldatlas.metrics.surface.evidence import short_digest
from worldatlas.site_builder.results.spec import BenchmarkSpec, Suite
from worldatlas.site_builder.validity.figures import shipped_figures
from worldatlas.site_builder.validity.responses import PROBE_FILE, Probe, profile, read_probe, shipped_probes


class SiteProbes:
    def __init__(self, root: Path, spec: BenchmarkSpec) -> None:
        own = _still_current(read_probe(root / PROBE_FILE), spec) if (root / PROBE_FILE).exists() else None
        sources = ({"own": own} if own else {}) | shipped_probes()
        self.profiles = {column.id: found for column in spec.scored_columns if (found := profile(column.id, sources))}
        self.idle = own.submissions_by_suite() if own else {}
        used = {found.source for found in self.profiles.values()} | ({"own"} if self.idle else set())
        self.files = {**{name: probe for name, probe in sources.items() if name in used}, "overall": shipped_figures()}
        """What the figures come from, by name."""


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
    """A digest of what a video's Overall rests on besides its pixels: the rule, its metrics and the case."""
    signatures = [spec.column(name).signature for name in suite.overall.metrics]
    read = sorted({column for name in suite.overall.metrics for column in spec.column(name).reads})
    asked = [[case.column(column) for column in read] for case in suite.cases if case.sample_id == sample_id]
    files = sorted(suite.file_digests.get(sample_id, {}).items())
    return short_digest(repr([suite.overall.model_dump(), signatures, asked, files]))
