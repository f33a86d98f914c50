"""From a benchmark folder to what a site may say about it."""

from collections.abc import Iterator
from importlib.metadata import version
from itertools import product
from typing import Any, TypeVar

import polars as pl

from worldatlas.metrics.surface.evidence import RealSet, RealVideo, ScoreTable, score_table
from worldatlas.metrics.surface.model import (
    FILE_FIELDS,
    STANDARD_TAGS,
    Case,
    Metric,
    SetDistance,
    builtin,
    without_aliases,
)
from worldatlas.site_builder.benchmark.config import Text, Titles
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.benchmark.ratings import Rating, Vote
from worldatlas.site_builder.benchmark.summaries import Summary, public_path
from worldatlas.site_builder.resources import LANGUAGES, prose
from worldatlas.site_builder.results.spec import BenchmarkSpec, Column, Suite, real_set_file

Answer = TypeVar("Answer", Rating, Vote)
_DIMENSION_ORDER = ("quality", "control", "geometry", "other", "guard")
# With the default metrics, about 150 MB of plain evidence. GitHub Pages allows a site 1 GB.
MOST_PLAIN_VIDEOS = 20_000


def spec_of(benchmark: Benchmark, table: ScoreTable | None = None) -> BenchmarkSpec:
    config, table = benchmark.config, table or score_table(benchmark.evidence)
    present = benchmark.suite_names
    names = [name for name in dict.fromkeys([*config.suites, *benchmark.suites, *sorted(present)]) if name in present]
    suites = [_suite(name, benchmark, table) for name in names]
    columns = [_measured_column(metric, benchmark) for metric in benchmark.metrics]
    published = {summary.metric: summary for summary in benchmark.summaries}
    only_published = sorted(published.keys() - {column.id for column in columns})
    columns += [_summary_column(published[name]) for name in only_published]
    measured = {model for suite in suites for model in suite.models}
    shown = measured | {summary.model for summary in benchmark.summaries}
    return BenchmarkSpec(
        version=version("worldatlas"),
        title=config.title,
        description=config.description,
        columns=sorted(columns, key=lambda column: _DIMENSION_ORDER.index(column.dimension)),
        suites=suites,
        cards={model: card for model, card in benchmark.cards().items() if model in shown},
        titles=_public_titles(config.titles, {*STANDARD_TAGS, *config.filters}),
        summaries=benchmark.summaries,
        ratings=_anonymous([rating for rating in benchmark.ratings if rating.model in measured]),
        # Any other vote would publish the name of a model or a case that the site does not have.
        votes=_anonymous(benchmark.votes_between((suite.name, model) for suite in suites for model in suite.models)),
        hide_model_names=config.examples.hide_model_names or benchmark.manifest.hides_names,
        withheld=config.media.withhold_videos,
        gzipped_evidence=len(table.videos) > MOST_PLAIN_VIDEOS,
        real_sets=dict(_real_sets(benchmark)),
    )


def _public_titles(titles: Titles, shown_tags: set[str]) -> Titles:
    """A tag that stays private keeps its titles private too."""
    return Titles(
        tags={tag: title for tag, title in titles.tags.items() if tag in shown_tags},
        values={tag: by_value for tag, by_value in titles.values.items() if tag in shown_tags},
        questions=titles.questions,
    )


def _real_sets(benchmark: Benchmark) -> Iterator[tuple[str, list[RealVideo]]]:
    evidence = benchmark.evidence
    for suite, metric in product(benchmark.suites, benchmark.metrics):
        if not (metric.real_array and (signature := evidence.weight_files.signature(metric))):
            continue
        if videos := RealSet(evidence, suite, metric, signature).videos:
            yield real_set_file(suite, signature), list(videos.values())


def _anonymous(ratings: list[Answer]) -> list[Answer]:
    """Raters are often listed by name or address, so they are published by number."""
    numbers = {rater: str(number) for number, rater in enumerate(sorted({rating.rater for rating in ratings}), 1)}
    return [rating.model_copy(update={"rater": numbers[rating.rater]}) for rating in ratings]


def _suite(name: str, benchmark: Benchmark, table: ScoreTable) -> Suite:
    cases, evidence = benchmark.suites.get(name, []), benchmark.evidence
    # A model that has only unreadable videos leaves no evidence, so a build far from the videos could not show it.
    known = {*evidence.store.models(name), *table.videos.filter(suite=name)["model"].unique()}
    models = sorted(known) if cases else []
    required = {metric.id: evidence.requirements(name, metric) for metric in benchmark.metrics} if cases else {}
    skipped = {
        metric_id: [case.sample_id for case in cases if case.sample_id not in of_metric.case_digests]
        for metric_id, of_metric in required.items()
    }
    earlier: dict[str, dict[str, str]] = {}
    today = [of_metric.signature for of_metric in required.values() if of_metric.signature]
    revised = table.scores.lazy().filter(~pl.col("signature").is_in(today), suite=name)
    files = revised.select("model", "metric", "signature").unique(maintain_order=True).collect()
    for model, metric_id, signature in files.rows():
        earlier.setdefault(model, {})[metric_id] = signature
    read = {column for metric in benchmark.metrics for column in metric.case_fields()}
    paths = {*FILE_FIELDS, "prompt_source", *(column for metric in benchmark.metrics for column in metric.files)}
    digests = evidence.case_files[name].by_case if cases else {}
    return Suite(
        name=name,
        settings=benchmark.config.suite(name),
        overall=benchmark.overall_rule(name),
        models=models,
        cases=[_public(case, {*read, *benchmark.config.filters}, paths) for case in cases],
        file_digests={sample_id: of_case for sample_id, of_case in digests.items() if of_case},
        filters=benchmark.config.filters,
        not_applicable={metric_id: ids for metric_id, ids in skipped.items() if ids},
        earlier=earlier,
    )


def _public(case: Case, used_tags: set[str], paths: set[str]) -> Case:
    """A column of the maintainer's own stays private, unless a filter or a metric uses it."""
    private = (case.model_extra or {}).keys() - used_tags
    renamed = {name: public_path(path) for name in paths - private if (path := case.column(name))}
    if not private and all(case.column(name) == path for name, path in renamed.items()):
        return case
    return Case(**{name: value for name, value in case if name not in private} | renamed)


def _labels(metric: type[Metric]) -> dict[str, Any]:
    pages = {language: prose(metric, language) for language in LANGUAGES}

    def in_both(field: str) -> Text:
        return Text(**{language: getattr(page, field) for language, page in pages.items()})

    def each_in_both(field: str) -> dict[str, Text]:
        by_language = {language: getattr(page, field) for language, page in pages.items()}
        keys = dict.fromkeys(key for labels in by_language.values() for key in labels)
        return {key: Text(**{language: labels.get(key) for language, labels in by_language.items()}) for key in keys}

    return {
        "id": metric.id,
        "dimension": metric.dimension,
        "diagnostic": metric.diagnostic,
        "credit": bool(metric.credit),
        "unit": metric.unit,
        "direction": metric.direction,
        **{field: in_both(field) for field in ("title", "short", "raw_label", "unit_label")},
        **{field: each_in_both(field) for field in ("terms", "verdicts", "explanations")},
    }


def _measured_column(metric: Metric, benchmark: Benchmark) -> Column:
    weight_files, networks = benchmark.evidence.weight_files, metric.networks()
    weights_field = type(metric).model_fields.get("weights")
    labels = _labels(type(metric))
    if isinstance(metric, SetDistance):  # a distance means nothing without its network
        labels["unit"] = metric.network_title
    return Column(
        **labels,
        measured=True,
        metric=metric,
        better=dict(metric.better),
        signature=weight_files.signature(metric),
        parameters=metric.model_dump(mode="json", exclude={"weights"}),
        weights=networks[0].public_name if networks else "",
        default_weights=weights_field is None or dict(metric)["weights"] == weights_field.default,
        weights_file=public_path(networks[0].source) if networks and networks[0].is_file else "",
        digests={found.network: weight_files.digests[found] for found in networks if found in weight_files.digests},
        reads=list(dict.fromkeys([*metric.case_fields(), *getattr(type(metric), "switches", ())])),
        least_duration=metric.least_duration(),
        void_verdict=metric.void_verdict,
        plugin=_plugin_file(metric.id, benchmark),
        formula=metric.formulas[-1] if metric.formulas else "",
        curve=type(metric).curve,
        axes={term: axis or "" for term, axis in metric.axes.items()},
        arrays=list(metric.arrays),
        compares_sets=metric.compares_sets,
        own_aggregate=metric.has_own_aggregate(),
        min_gap=without_aliases(benchmark.config.examples.min_gap).get(metric.id, type(metric).min_gap),
    )


def _plugin_file(metric_id: str, benchmark: Benchmark) -> str:
    path = benchmark.registry.from_files.get(metric_id)
    if path is None:
        return ""
    return public_path((path.relative_to(benchmark.root) if path.is_relative_to(benchmark.root) else path).as_posix())


def _summary_column(summary: Summary) -> Column:
    """Every summary of a metric that we do not compute has the column's unit and direction."""
    if summary.metric in builtin():
        return Column(**_labels(builtin()[summary.metric]))
    title, short = Text(en=summary.label), Text(en=summary.label.replace("_", " "))
    return Column(id=summary.metric, title=title, short=short, unit=summary.unit, direction=summary.direction)
