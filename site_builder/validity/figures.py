"""The validity figures that a site shows: those that ship with the package, and its own probe's."""

from functools import cache
from pathlib import Path

from worldatlas.metrics.files import Record, read_validated
from worldatlas.metrics.surface.evidence import short_digest
from worldatlas.metrics.surface.model import OverallRule
from worldatlas.site_builder.resources import PACKAGE
from worldatlas.site_builder.results.rating_correlations import Correlation
from worldatlas.site_builder.results.spec import BenchmarkSpec, Suite
from worldatlas.site_builder.validity.responses import PROBE_FILE, Probe, Submission, profile, shipped_probes

FIGURES_FILE = PACKAGE / "validity" / "overall.json"
TARGETS = {
    "filmed_wins": 94,
    "honest": 70,
    "collapse": 45,
    "faults": 20,
    "wrong_prompts": 67,
    "idle": 30,
    "slowed": 5,
    "slowed_unasked": 0,
    "temporal_quality": 0.55,
    "mean": 0.4,
}
"""The least that each figure should be: a percentage, a rank correlation, or points of Overall."""


class Filmed(Record):
    cases: int
    wins: int
    held_out_wins: int
    """By cross-validation."""
    lost_on: list[str]
    filmed: float
    generated: float
    lowest_filmed: float
    low_filmed: int
    """How many filmed clips score no more than an honest clip should."""


class RaterAgreement(Record):
    held_out: Correlation
    """By cross-validation."""
    overall: Correlation
    without_credits: Correlation
    raters: Correlation


class Collapse(Record):
    cases: int
    last: int
    """In how many cases the model that collapses scores below all three that do not."""
    collapsed: float
    sound: float


class WrongPrompts(Record):
    swapped: int
    before: float
    after: float
    honest: int
    honest_losing: int
    """How many videos lose any prompt credit under their own prompt."""


class ValidityFigures(Record):
    """Overalls are in points."""

    rule: OverallRule
    signatures: dict[str, str]
    filmed: Filmed
    lowest_honest: float
    """The lowest Overall among the clips that the submissions were made from."""
    idle: dict[str, Submission]
    faults: dict[str, Submission]
    slowed_unasked: dict[str, Submission]
    slowed_with_reference: dict[str, Submission]
    ratings: dict[str, RaterAgreement]
    collapse: Collapse
    wrong_prompts: WrongPrompts
    robots: dict[str, float]
    long: dict[str, float]
    """`robots` and `long` give each model's Overall on that data set, best first."""

    def met(self) -> dict[str, bool]:
        """A submission must lose enough on every clip, and not only on average."""
        return {
            "filmed_wins": 100 * self.filmed.held_out_wins >= TARGETS["filmed_wins"] * self.filmed.cases,
            "honest": self.lowest_honest > TARGETS["honest"],
            "idle": all(found.least_loss >= TARGETS["idle"] for found in self.idle.values()),
            "slowed": all(found.least_loss >= TARGETS["slowed"] for found in self.slowed_with_reference.values()),
            "slowed_unasked": all(found.loss >= TARGETS["slowed_unasked"] for found in self.slowed_unasked.values()),
            "faults": all(found.least_loss >= TARGETS["faults"] for found in self.faults.values()),
            "collapse": self.collapse.sound - self.collapse.collapsed >= TARGETS["collapse"],
            "wrong_prompts": 100 * (1 - self.wrong_prompts.after / self.wrong_prompts.before)
            >= TARGETS["wrong_prompts"],
            **{name: self.ratings[name].held_out.value >= TARGETS[name] for name in ("temporal_quality", "mean")},
            "robots": next(iter(self.robots)) == "reference",
            "long": next(iter(self.long)) == "long_live",
        }


@cache
def shipped_figures() -> ValidityFigures:
    return read_validated(ValidityFigures, FIGURES_FILE)


class SiteProbes:
    def __init__(self, root: Path, spec: BenchmarkSpec) -> None:
        own = _still_current(read_validated(Probe, root / PROBE_FILE), spec) if (root / PROBE_FILE).exists() else None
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
