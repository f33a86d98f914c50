"""A metric's page: its prose, with its formulas, its parameters, its place in Overall and its examples."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from markupsafe import Markup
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
from worldatlas.site_builder.publish.explanations import metric_entry
from worldatlas.site_builder.publish.previews import preview_name, repeated_share
from worldatlas.site_builder.publish.render import Renderer
from worldatlas.site_builder.results.board import Board
from worldatlas.site_builder.results.spec import Column
from worldatlas.site_builder.wording import catalogue, prose

_COUNTING = {"part", "listed", "credit"}


class PlaceInOverall(NamedTuple):
    chip: str
    """Blank where it neither counts nor was meant to."""
    statements: list[tuple[str, str]]
    """The suites' titles, which are blank if all suites agree, and what holds for them."""


def parameters(site: Renderer, metric: Metric) -> Markup:
    described, shared = prose(type(metric), site.language).parameters, catalogue(site.language)

    def meaning(name: str) -> str:
        in_code = type(metric).model_fields[name].description
        return described.get(name) or shared.get(f"parameter.{name}") or in_code or ""

    values = metric.model_dump(mode="json", exclude={"weights"})
    if networks := metric.networks():
        values["weights"] = networks[0].public_name
    rows = [(name, parameter_text(value), meaning(name)) for name, value in values.items()]
    column = next((column for column in site.spec.measured_columns if column.id == metric.id), None)
    return site.render("parameters.md", rows=rows, column=column)


def _samples_a_fixed_count(metric: Metric) -> bool:
    """One that samples by the second says so on its own page."""
    if metric.frames == "all" or metric.frames == 1:
        return False
    return len(metric.indices(Timeline(2400, 24), Case(sample_id="any"))) <= metric.frames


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
            sampled=_samples_a_fixed_count(metric) and not metric.compares_sets,
            parameters=parameters(site, metric),
            unit=metric.network_title if isinstance(metric, SetDistance) else metric.unit,
            **shared,
        ),
        "examples": examples,
    }
    body = text.body
    for name, part in parts.items():
        marker = f"<!-- {name} -->"
        body = body.replace(marker, str(part)) if marker in body else f"{body}\n\n{part}"
    return site.render("metric.md", body=Markup(body), has_examples=bool(examples), **shared)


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
