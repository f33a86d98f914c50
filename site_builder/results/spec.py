"""Everything besides evidence that the numbers depend on. A site publishes it as data/benchmark.json."""

from collections.abc import Mapping
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import Field, InstanceOf

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.files import Record, read_json, validate
from worldatlas.metrics.surface.evidence import Key, RealVideo, read_lines, real_set_path, videos_path
from worldatlas.metrics.surface.model import Case, Dimension, Direction, Metric, Name, OverallRule, table_terms
from worldatlas.site_builder.benchmark.config import Card, SuiteSettings, Text, Titles
from worldatlas.site_builder.benchmark.ratings import Rating, Vote
from worldatlas.site_builder.benchmark.summaries import Summary
from worldatlas.site_builder.benchmark.versions import is_in_version

SPEC_FILE = "data/benchmark.json"
LEADERBOARD_FILE = "data/leaderboard.json"
AGGREGATES_FILE = "data/aggregates.json"
EVIDENCE_FOLDER = "data/evidence"
GZIPPED = ".gz"


class Column(Record):
    id: Name
    title: Text
    short: Text
    dimension: Dimension | Literal["other"] = "other"
    measured: bool = False
    """False where the column only holds published summaries."""
    diagnostic: bool = False
    credit: bool = False
    signature: str | None = None
    parameters: dict[str, Any] = {}
    weights: str = ""
    default_weights: bool = True
    weights_file: str = ""
    """Where the weights are a file, its path from the benchmark folder; of one outside, only its name."""
    digests: dict[str, str] = {}
    reads: list[str] = []
    least_duration: float = 0
    void_verdict: str | None = None
    plugin: str = ""
    """Its file, from the benchmark folder."""
    formula: str = ""
    curve: str = ""
    axes: dict[str, str] = {}
    """For each term that does not run along the sampled frames, the term that it runs along; blank for none."""
    arrays: list[str] = []
    own_aggregate: bool = False
    """Whether its cell is anything but the mean."""
    compares_sets: bool = Field(False, exclude_if=lambda flag: not flag)
    """Such a column's unit names its network."""
    unit: str = ""
    unit_label: Text = Text()
    direction: Direction | Literal["unknown"] = "higher"
    """Of the figure in its unit. Only a published column can leave it unknown."""
    raw_label: Text = Text()
    terms: dict[str, Text] = {}
    verdicts: dict[str, Text] = {}
    better: dict[str, Direction] = {}
    explanations: dict[str, Text] = {}
    min_gap: float = 0
    metric: InstanceOf[Metric] | None = Field(None, exclude=True)
    """Its code, which a site never holds. An audit has a plugin's only if it is given the file."""

    @property
    def table_terms(self) -> list[str]:
        return table_terms(self.curve, self.axes, self.arrays)


class Suite(Record):
    name: Name
    settings: SuiteSettings
    overall: OverallRule
    models: list[Name]
    """Those with evidence or videos."""
    cases: list[Case]
    file_digests: dict[str, dict[str, str]] = {}
    """By case and column."""
    filters: list[str] = []
    not_applicable: dict[str, list[str]] = {}
    earlier: dict[str, dict[str, str]] = {}
    """By model and metric, the signature of an earlier revision whose rows are shown for want of today's."""

    @cached_property
    def prompt_digests(self) -> dict[str, str]:
        return {case.sample_id: case.prompt_digest for case in self.cases}

    def applicable(self, metric_id: str) -> np.ndarray:
        """By case."""
        skipped = set(self.not_applicable.get(metric_id, ()))
        return np.array([case.sample_id not in skipped for case in self.cases], bool)

    def in_version(self, version: str | None) -> np.ndarray:
        return np.array([is_in_version(case, self.settings, version or "") for case in self.cases], bool)

    def tag_values(self, tag: str) -> np.ndarray:
        return np.array([str(case.column(tag) or "") for case in self.cases], object)


class BenchmarkSpec(Record):
    format: Literal[2] = 2
    version: str
    title: Text
    description: Text
    columns: list[Column]
    suites: list[Suite]
    cards: dict[str, Card]
    titles: Titles = Field(Titles(), exclude_if=lambda titles: titles == Titles())
    summaries: list[Summary]
    ratings: list[Rating]
    votes: list[Vote] = Field([], exclude_if=lambda votes: not votes)
    hide_model_names: bool
    withheld: Text
    gzipped_evidence: bool = False
    aggregates: dict[str, Any] = Field({}, exclude=True)
    """A site's cells of the metrics with their own aggregate. They stand in where the metric's code is not at hand."""
    real_sets: dict[str, list[RealVideo]] = Field({}, exclude=True)
    """What the distances compare with, by the files that a site holds them in."""

    @cached_property
    def by_id(self) -> dict[str, Column]:
        return {column.id: column for column in self.columns}

    @property
    def measured_columns(self) -> list[Column]:
        return [column for column in self.columns if column.measured]

    @property
    def scored_columns(self) -> list[Column]:
        return [column for column in self.measured_columns if column.dimension != "guard"]

    @property
    def per_video_columns(self) -> list[Column]:
        return [column for column in self.scored_columns if not column.compares_sets]

    def column(self, metric_id: str) -> Column:
        return self.by_id[metric_id]

    def with_metrics(self, metrics: Mapping[str, Metric]) -> "BenchmarkSpec":
        fields = {name: getattr(self, name) for name in type(self).model_fields}
        columns = [column.model_copy(update={"metric": metrics.get(column.id)}) for column in self.columns]
        return BenchmarkSpec(**fields | {"columns": columns})

    def suite(self, name: str) -> Suite:
        return next(suite for suite in self.suites if suite.name == name)

    def counts_in_overall(self, metric_id: str) -> bool:
        return any(metric_id in suite.overall.metrics for suite in self.suites)

    def display_name(self, model: str, language: str = "en") -> str:
        return self.cards[model].name.instead_of(model, language) if model in self.cards else model

    def evidence_key(self, suite: str, model: str, metric_id: str) -> Key | None:
        signature = self.suite(suite).earlier.get(model, {}).get(metric_id) or self.column(metric_id).signature
        return Key(suite, signature, model) if signature else None

    def evidence_file(self, suite: str, model: str, metric_id: str) -> str | None:
        key = self.evidence_key(suite, model, metric_id)
        return key and self.published_path(key.path)

    def videos_file(self, suite: str, model: str) -> str:
        return self.published_path(videos_path(suite, model))

    def published_path(self, stored: str) -> str:
        return f"{EVIDENCE_FOLDER}/{stored}{GZIPPED if self.gzipped_evidence else ''}"


def real_set_file(suite: str, signature: str) -> str:
    return f"{EVIDENCE_FOLDER}/{real_set_path(suite, signature)}"


def read_spec(site: Path) -> BenchmarkSpec:
    path = site / SPEC_FILE
    if not path.is_file():
        raise InputError(f"{site}: not a worldatlas site: it has no {SPEC_FILE}")
    document = read_json(path)
    if not isinstance(document, dict):
        raise InputError(f"{path}: should be a JSON object")
    if document.get("format") != BenchmarkSpec.model_fields["format"].default:
        release = str(document.get("version"))[:20]
        raise InputError(
            f"{site}: built by worldatlas {release}; use that release, or build it again from its evidence"
        )
    aggregates = read_json(site / AGGREGATES_FILE) if (site / AGGREGATES_FILE).exists() else {}
    spec = validate(BenchmarkSpec, document | {"aggregates": aggregates, "real_sets": {}}, str(path))
    for suite, column in product(spec.suites, spec.columns):
        name = real_set_file(suite.name, column.signature or "")
        if column.arrays and (videos := read_lines(RealVideo, site / name)):
            spec.real_sets[name] = videos
    return spec
