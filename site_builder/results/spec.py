"""Everything besides evidence that the numbers depend on. A site publishes it as data/benchmark.json."""

from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

from worldatlas.metrics.case import FILE_FIELDS, Case, Name
from worldatlas.metrics.definition import Dimension, Metric
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.evidence.store import Key
from worldatlas.metrics.files import Record, read_json, validate
from worldatlas.metrics.registry import builtin, without_aliases
from worldatlas.site_builder.benchmark.config import Card, SuiteSettings, Text
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.benchmark.summaries import Summary, public_path
from worldatlas.site_builder.resources import LANGUAGES
from worldatlas.site_builder.wording import prose

SPEC_FILE = "data/benchmark.json"


class Column(Record):
    id: Name
    title: Text
    short: Text
    dimension: Dimension | Literal["other"] = "other"
    measured: bool = False
    """False where the column only holds published summaries."""
    diagnostic: bool = False
    signature: str | None = None
    parameters: dict[str, Any] = {}
    weights: str = ""
    digests: dict[str, str] = {}
    reads: list[str] = []
    plugin: str = ""
    formula: str = ""
    curve: str = ""
    raw_label: Text = Text()
    min_gap: float = 0


class Suite(Record):
    name: Name
    settings: SuiteSettings
    models: list[Name]
    """Those with evidence or videos."""
    cases: list[Case]
    not_applicable: dict[str, list[str]]


class BenchmarkSpec(Record):
    format: Literal[1] = 1
    version: str
    title: Text
    description: Text
    overall: list[str]
    columns: list[Column]
    suites: list[Suite]
    cards: dict[str, Card]
    summaries: list[Summary]
    hide_model_names: bool
    withheld: Text

    @property
    def scored_columns(self) -> list[Column]:
        return [column for column in self.columns if column.measured and column.dimension != "guard"]

    def column(self, metric_id: str) -> Column:
        return next(column for column in self.columns if column.id == metric_id)

    def evidence_file(self, suite: str, model: str, metric_id: str) -> str | None:
        signature = self.column(metric_id).signature
        return signature and f"data/evidence/{Key(suite, signature, model).path}"


def read_spec(site: Path) -> BenchmarkSpec:
    path = site / SPEC_FILE
    if not path.is_file():
        raise InputError(f"{site}: not a worldatlas site: it has no {SPEC_FILE}")
    return validate(BenchmarkSpec, read_json(path), str(path))


def spec_of(benchmark: Benchmark) -> BenchmarkSpec:
    config = benchmark.config
    columns = [_measured_column(metric, benchmark) for metric in benchmark.metrics]
    others = {*benchmark.overall, *(summary.metric for summary in benchmark.summaries)} - {
        column.id for column in columns
    }
    columns += [_summary_column(metric_id) for metric_id in sorted(others)]
    dimensions = ["quality", "control", "geometry", "other", "guard"]
    present = {*benchmark.suites, *(summary.suite for summary in benchmark.summaries)}
    names = [name for name in dict.fromkeys([*config.suites, *benchmark.suites, *sorted(present)]) if name in present]
    return BenchmarkSpec(
        version=version("worldatlas"),
        title=config.title,
        description=config.description,
        overall=benchmark.overall,
        columns=sorted(columns, key=lambda column: dimensions.index(column.dimension)),
        suites=[_suite(name, benchmark) for name in names],
        cards=benchmark.cards(),
        summaries=benchmark.summaries,
        hide_model_names=config.examples.hide_model_names or benchmark.manifest.hides_names,
        withheld=config.media.withhold_videos,
    )


def _suite(name: str, benchmark: Benchmark) -> Suite:
    cases = benchmark.suites.get(name, [])
    skipped = {
        metric.id: [case.sample_id for case in cases if not metric.applies(case)] for metric in benchmark.metrics
    }
    return Suite(
        name=name,
        settings=benchmark.config.suites.get(name, SuiteSettings()),
        models=benchmark.evidence.models(name) if cases else [],
        cases=[
            case.model_copy(
                update={field: public_path(getattr(case, field)) for field in (*FILE_FIELDS, "prompt_source")}
            )
            for case in cases
        ],
        not_applicable={metric_id: ids for metric_id, ids in skipped.items() if ids},
    )


def _labels(metric: type[Metric]) -> dict[str, Any]:
    pages = {language: prose(metric, language) for language in LANGUAGES}
    texts = {
        name: Text(**{language: getattr(page, name) for language, page in pages.items()})
        for name in ("title", "short", "raw_label")
    }
    return {"id": metric.id, "dimension": metric.dimension, "diagnostic": metric.diagnostic, **texts}


def _measured_column(metric: Metric, benchmark: Benchmark) -> Column:
    weight_files, networks = benchmark.evidence.weight_files, metric.networks()
    return Column(
        **_labels(type(metric)),
        measured=True,
        signature=weight_files.signature(metric),
        parameters=metric.model_dump(mode="json", exclude={"weights"}),
        weights=networks[0].public_name if networks else "",
        digests={
            weights.network: weight_files.digests[weights] for weights in networks if weights in weight_files.digests
        },
        reads=list(metric.case_fields()),
        plugin=benchmark.registry.from_files.get(metric.id, ""),
        formula=metric.formulas[-1] if metric.formulas else "",
        curve=metric.curve,
        min_gap=without_aliases(benchmark.config.examples.min_gap).get(metric.id, metric.min_gap),
    )


def _summary_column(metric_id: str) -> Column:
    if metric_id in builtin():
        return Column(**_labels(builtin()[metric_id]))
    return Column(id=metric_id, title=Text(en=metric_id), short=Text(en=metric_id.replace("_", " ")))
