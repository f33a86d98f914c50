"""A metric's page: its prose, with its formulas, its parameters, its place in Overall and its examples."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from markupsafe import Markup
from pydantic import ValidationError
from pydantic_core import to_json

from worldatlas.metrics.surface.model import (
    LISTED,
    WHOLE_RANGE,
    Case,
    Metric,
    SetDistance,
    Timeline,
    VideoFacts,
    parameter_text,
)
from worldatlas.site_builder.publish.constants import published_constants, source_path, with_values
from worldatlas.site_builder.publish.explanations import metric_entry
from worldatlas.site_builder.publish.previews import preview_name, repeated_share
from worldatlas.site_builder.publish.render import Renderer
from worldatlas.site_builder.resources import PACKAGE
from worldatlas.site_builder.results.board import Board
from worldatlas.site_builder.results.spec import Column
from worldatlas.site_builder.wording import catalogue, prose

_COUNTING = {"part", "listed", "credit"}
_EXAMPLE_VIDEOS = Timeline(81, 16), Timeline(1440, 24)
_EXAMPLE_CASE = Case(sample_id="example")


class PlaceInOverall(NamedTuple):
    chip: str
    """Blank where it neither counts nor was meant to."""
    statements: list[tuple[str, str]]
    """The suites' titles, which are blank if all suites agree, and what holds for them."""


def _parameters(site: Renderer, metric: Metric) -> Markup:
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


def _sampling(site: Renderer, metric: Metric) -> Markup:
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


def metric_page(site: Renderer, metric: Metric, boards: Mapping[str, Board], examples: Markup) -> str:
    return _page(site, metric, place_in_overall(site, metric, boards), "" if metric.compares_sets else examples)


def unmeasured_page(site: Renderer, metric: Metric, why: Literal["idle", "unused"]) -> str:
    """Of a metric that applies to none of the videos, or that is not turned on."""
    return _page(site, metric, PlaceInOverall(site.t("metric.chip_unmeasured"), []), examples="", unmeasured=why)


def _page(site: Renderer, metric: Metric, place: PlaceInOverall, examples: str, unmeasured: str = "") -> str:
    text = prose(type(metric), site.language)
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


def guard_section(site: Renderer, guard: Metric) -> Markup:
    """A guard has no column, and is described on the Method page."""
    return Markup(with_values(prose(type(guard), site.language).body, guard) + "\n\n") + _parameters(site, guard)


def shared_pages(language: str) -> dict[str, str]:
    """By file name, the pages on the methods that several metrics share."""
    paths = sorted((PACKAGE / "prose" / language / "shared").glob("*.md"))
    return {path.name: with_values(path.read_text(encoding="utf-8")) for path in paths}


def place_in_overall(site: Renderer, metric: Metric, boards: Mapping[str, Board]) -> PlaceInOverall:
    """As the leaderboard's current tables have it."""
    titles_by_statement, roles = defaultdict(list), set()
    for board in boards.values():
        has_overall = board.whole.cases or any(row.overall is not None for row in board.whole.rows)
        if board.is_current and has_overall:
            role, statement = _role(site, metric, board)
            roles.add(role)
            titles_by_statement[statement].append(site.suite_title(board.scores.suite))
    statements = [
        (site.t("separator").join(titles) if len(titles_by_statement) > 1 else "", statement)
        for statement, titles in titles_by_statement.items()
    ]
    return PlaceInOverall(_chip(site, roles), statements or [("", site.t("counts.not_counted"))])


def _role(site: Renderer, metric: Metric, board: Board) -> tuple[str, str]:
    table, suite = board.whole, board.scores.suite
    factor = next((factor for factor in table.overall_rule.factors if factor.metric == metric.id), None)
    part = factor and factor.part
    if metric.id not in suite.overall.metrics:
        role = "waived" if metric.credit == "motion" and suite.settings.allow_stills else "not_counted"
    elif metric.id not in table.columns:
        role = "no_video" if table.cases else "not_counted"
    elif factor:
        role = {None: "credit", LISTED: "listed"}.get(factor.part, "part")
    else:
        role = "no_weights" if board.scores.concerns(metric.id) else "no_video"
    sentences = [site.t(f"counts.{role}", part=site.t(f"dimension.{part}") if role == "part" else "")]
    if factor and role in _COUNTING and factor.weight != 1:
        sentences.append(site.t("counts.weight", weight=f"{factor.weight:g}"))
    if factor and role in _COUNTING and factor.range != WHOLE_RANGE:
        sentences.append(site.t("counts.range", low=100 * factor.range[0], high=100 * factor.range[1]))
    return role, " ".join(sentences)


def _chip(site: Renderer, roles: set[str]) -> str:
    if not roles & _COUNTING:
        return site.t("counts.chip_left_out") if "no_weights" in roles else ""
    if roles - _COUNTING:
        return site.t("counts.chip_some")
    return site.t("counts.chip_credit" if roles == {"credit"} else "board.in_overall")


def cards(site: Renderer, column: Column, examples: Sequence[dict[str, Any]], media: Collection[str]) -> Markup:
    """The metric's example pairs."""

    def url(digest: str | None, suffix: str) -> str:
        name = f"{preview_name(digest or '')}{suffix}"
        return f"../../assets/media/{name}" if name in media else ""

    shown = [_card(site, column, example) for example in examples if example["metric"] == column.id]
    return site.render("cards.html", column=column, examples=shown, url=url)


def _card(site: Renderer, column: Column, example: dict[str, Any]) -> dict[str, Any]:
    suite, about = site.spec.suite(example["suite"]), metric_entry(column)
    sides = {role: _side(example[role]) for role in ("high", "low")}
    rows = [{name: side[name] for name in ("frames", "terms")} for side in sides.values()]
    shows_truth = example["reference_digest"] and (example["input_video"] or about["against_reference"])
    clips = {"input_video": example["input_video_digest"]} if example["input_video"] else {}
    return {
        **example,
        **sides,
        "suite_title": site.suite_title(suite) if len(site.spec.suites) > 1 else "",
        "controls": suite.settings.controls,
        "clips": clips | ({"reference_video": example["reference_digest"]} if shows_truth else {}),
        "charts": to_json({"view": f"examples-{column.id}", "about": about, "rows": rows}).decode(),
    }


def _side(side: dict[str, Any]) -> dict[str, Any]:
    return {**side, "repeated": repeated_share(side["facts"] and VideoFacts(**side["facts"]))}
