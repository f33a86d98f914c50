"""A metric's page: its prose, with its formulas, its parameters, its place in Overall and its examples."""

from collections.abc import Mapping
from typing import Literal

from markupsafe import Markup
from pydantic import ValidationError
from pydantic_core import to_json

from worldatlas.metrics.surface.model import Case, Metric, SetDistance, Timeline, parameter_text
from worldatlas.site_builder.publish.constants import published_constants, source_path, with_values
from worldatlas.site_builder.publish.overall_text import place_in_overall
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.resources import PACKAGE, catalogue, prose
from worldatlas.site_builder.results.board import Board

_EXAMPLE_VIDEOS = Timeline(81, 16), Timeline(1440, 24)
_EXAMPLE_CASE = Case(sample_id="example")


def _parameters(site: Templates, metric: Metric) -> Markup:
    """With the source files, and the constants in each."""
    described, shared = prose(type(metric), site.language).parameters, catalogue(site.language)

    def meaning(name: str) -> str:
        in_code = type(metric).model_fields[name].description
        return described.get(name) or shared.get(f"parameter.{name}") or in_code or ""

    values = metric.model_dump(mode="json", exclude={"weights"})
    if networks := metric.networks():
        values["weights"] = networks[0].public_name
    rows = [(name, parameter_text(value), with_values(meaning(name), metric)) for name, value in values.items()]
    column = next((column for column in site.spec.measured_columns if column.id == metric.id), None)
    own_file = (column and column.plugin) or source_path(type(metric).__module__)
    files = {own_file: [], **published_constants(type(metric))}
    return site.render("parameters.md", rows=rows, column=column, files=files)


def _sampling(site: Templates, metric: Metric) -> Markup:
    """The rule in words, and what the metric's own sampler gives."""
    own = type(metric)
    is_even = (own.indices, own.watched) == (Metric.indices, Metric.watched)
    rule = prose(own, site.language).sampling or ("even" if is_even else "")
    if not rule:  # a plugin that samples in its own way, and does not say how
        return Markup()
    text = Markup(with_values(catalogue(site.language).get(f"sampling.{rule}", rule), metric))
    if own.prose and not is_even:  # a plugin's sampler may need columns that the example case lacks
        return site.render("sampling.md", rule=text, on_all="", examples={})
    timelines = [timeline for timeline in _EXAMPLE_VIDEOS if timeline.lasts(metric.least_duration())]
    examples = {timeline: metric.indices(timeline, _EXAMPLE_CASE) for timeline in timelines}
    return site.render("sampling.md", rule=text, on_all=_on_all_frames(metric), examples=examples)


def _on_all_frames(metric: Metric) -> Literal["all_accepted", "all_refused", ""]:
    """What `frames: all` would do. Blank where it would change nothing."""
    try:
        on_all = metric.model_validate({**dict(metric), "frames": "all"})
    except ValidationError:
        return "all_refused"
    timeline = _EXAMPLE_VIDEOS[-1]
    takes_more = len(on_all.indices(timeline, _EXAMPLE_CASE)) > len(metric.indices(timeline, _EXAMPLE_CASE))
    return "all_accepted" if takes_more else ""


def metric_page(
    site: Templates, metric: Metric, boards: Mapping[str, Board], examples: str = "", unmeasured: str = ""
) -> str:
    """`unmeasured` is "idle" for a metric that applies to none of the videos, and "unused" for one that is off."""
    text = prose(type(metric), site.language)
    place = None if unmeasured else place_in_overall(site, metric, boards)
    shared = {"metric": metric, "text": text, "place": place, "unmeasured": unmeasured}
    parts = {
        "formulas": site.render("formulas.html", formulas=metric.formulas),
        "details": site.render(
            "details.md",
            sampling=_sampling(site, metric),
            parameters=_parameters(site, metric),
            unit=metric.network_title if isinstance(metric, SetDistance) else metric.unit,
            **shared,
        ),
        "examples": examples,
    }
    body = with_values(text.body, metric)
    for name, part in parts.items():
        marker = f"<!-- {name} -->"
        body = body.replace(marker, str(part)) if marker in body else f"{body}\n\n{part}"
    search_word = Markup(to_json(text.short).decode())  # readers search for a column's heading
    return site.render("metric.md", body=Markup(body), search_word=search_word, has_examples=bool(examples), **shared)


def guard_section(site: Templates, guard: Metric) -> Markup:
    """A guard has no column, and is described on the Method page."""
    return Markup(with_values(prose(type(guard), site.language).body, guard) + "\n\n") + _parameters(site, guard)


def shared_pages(language: str) -> dict[str, str]:
    """By file name, the pages on the methods that several metrics share."""
    paths = sorted((PACKAGE / "prose" / language / "shared").glob("*.md"))
    return {path.name: with_values(path.read_text(encoding="utf-8")) for path in paths}
