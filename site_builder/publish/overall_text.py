"""Overall's rule in words: under a table, in exports and tooltips, and on the pages of its metrics."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from worldatlas.metrics.surface.model import GUARDS, LISTED, WHOLE_RANGE, Factor, Metric, OverallRule
from worldatlas.site_builder.publish.formatting import with_and
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.results.board import Board, Table
from worldatlas.site_builder.results.spec import BenchmarkSpec

_COUNTING = {"part", "listed", "credit"}


def factor_note(site: Templates, factor: Factor) -> str:
    """Its weight and range, in brackets. Blank for a metric that counts plainly."""
    notes = [site.t("rule.weight", weight=factor.weight)] if factor.weight != 1 else []
    if rescaled := range_note(site, factor):
        notes.append(rescaled)
    return site.t("rule.bracketed", notes=site.t("separator").join(notes)) if notes else ""


def range_note(site: Templates, factor: Factor) -> str:
    low, high = factor.range
    return site.t("rule.range", low=100 * low, high=100 * high) if factor.range != WHOLE_RANGE else ""


def part_sentences(site: Templates, rule: OverallRule) -> str:
    """How to get a video's part from the scores of its metrics."""
    sentences = [site.t(f"explore.{rule.mean}_part")]
    if rule.floor or any(factor.range != WHOLE_RANGE for factor in rule.factors if factor.part):
        sentences.append(site.t("explore.rescaled", floor=100 * rule.floor))
    return site.t("between_sentences").join(sentences)


def member_titles(site: Templates, rule: OverallRule, part: str | None) -> str:
    """The metrics of a part; or with None, the credits."""
    titles = (site.metric_titles([factor.metric]) + factor_note(site, factor) for factor in rule.members(part))
    return site.t("separator").join(titles)


def mean_sentences(site: Templates, rule: OverallRule) -> list[str]:
    """How its means differ from plain ones."""
    sentences = [site.t("rule.geometric")] if rule.mean == "geometric" else []
    return [*sentences, site.t("rule.floor", floor=100 * rule.floor)] if rule.floor else sentences


def table_sentences(site: Templates, table: Table) -> list[str]:
    if all(row.overall is None for row in table.rows):
        return [site.t("rule.none" if table.cases else "rule.none_published")]
    if not table.cases:
        return [site.t("rule.published", metrics=site.metric_titles(table.overall_metrics))]
    sentences = _rule_sentences(site, table.overall_rule)
    if table.earlier_revisions:
        sentences.append(site.t("board.earlier_revisions", metrics=site.metric_titles(table.earlier_revisions)))
    if site.spec.suite(table.suite).settings.allow_stills:
        sentences.append(site.t("board.stills_allowed"))
    return sentences


def _rule_sentences(site: Templates, rule: OverallRule) -> list[str]:
    guards = [site.t(f"rule.{name}") for name in rule.credits if name in GUARDS]
    credits, on_means = [name for name in rule.credits if name not in GUARDS], mean_sentences(site, rule)
    if not rule.is_listed:
        on_credit = [site.t("rule.credit")] if "motion_credit" in credits else guards
        on_credit += [site.t(f"rule.{name}") for name in ("prompt_credit", "scene_persistence") if name in credits]
        return [site.t("rule.product"), site.t("rule.base"), *on_means, *on_credit]
    on_credit = [site.t("rule.listed_credits", metrics=site.metric_titles(credits))] if credits else []
    return [site.t("rule.listed", metrics=member_titles(site, rule, LISTED)), *on_means, *on_credit, *guards]


def overall_note(spec: BenchmarkSpec, table: Table) -> str:
    """For the exports: one English sentence that gives the whole rule, as no page of the site stands beside it."""
    rule = table.overall_rule
    if rule.is_empty:
        return "There is no Overall, as none of its metrics has a value here."

    def described(factor: Factor) -> str:
        weight = f" at weight {factor.weight:g}" if factor.weight != 1 else ""
        low, high = factor.range
        rescaled = f" from {100 * low:g} to {100 * high:g}" if factor.range != WHOLE_RANGE else ""
        return spec.column(factor.metric).short["en"] + rescaled + weight

    mean = "geometric mean" if rule.mean == "geometric" else "mean"
    members = {part: with_and([described(factor) for factor in rule.members(part)]) for part in rule.parts}
    if LISTED in members:
        averaged = members[LISTED]
    else:
        parts = [f"{part} ({metrics})" for part, metrics in members.items()]
        averaged = f"{with_and(parts)}, each where it applies"
    if rule.floor:
        averaged += f", with a floor of {100 * rule.floor:g} on each metric"
    if not table.cases:
        return f"Overall is the {mean} of {averaged}, where all were published."
    credits = with_and([described(factor) for factor in rule.members(None)]) if rule.credits else ""
    times = f", times the credit, from 0 to 1, that it earns on {credits}" if credits else ""
    return f"A video's Overall is the {mean} of {averaged}{times}."


def rule_makeup(site: Templates, rule: OverallRule) -> dict[str, str]:
    """The metrics behind each part and behind the credit, by title. A list's sentence already names its own."""
    if rule.is_listed or rule.is_empty:
        return {}
    makeup = {site.t(f"dimension.{part}"): member_titles(site, rule, part) for part in rule.parts}
    return makeup | ({site.t("board.credit"): member_titles(site, rule, None)} if rule.credits else {})


class PlaceInOverall(NamedTuple):
    chip: str
    """Blank where it neither counts nor was meant to."""
    statements: list[tuple[str, str]]
    """The suites' titles, which are blank if all suites agree, and what holds for them."""


def place_in_overall(site: Templates, metric: Metric, boards: Mapping[str, Board]) -> PlaceInOverall:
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


def _role(site: Templates, metric: Metric, board: Board) -> tuple[str, str]:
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


def _chip(site: Templates, roles: set[str]) -> str:
    if not roles & _COUNTING:
        return site.t("counts.chip_left_out") if "no_weights" in roles else ""
    if roles - _COUNTING:
        return site.t("counts.chip_some")
    return site.t("counts.chip_credit" if roles == {"credit"} else "board.in_overall")
