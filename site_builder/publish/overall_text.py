"""Overall's rule in words."""

from worldatlas.metrics.surface.model import GUARDS, LISTED, WHOLE_RANGE, Factor, OverallRule
from worldatlas.site_builder.publish.templating import Templates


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


def rule_sentences(site: Templates, rule: OverallRule) -> list[str]:
    guards = [site.t(f"rule.{name}") for name in rule.credit_metrics if name in GUARDS]
    credits = [name for name in rule.credit_metrics if name not in GUARDS]
    on_means = [site.t("rule.geometric")] if rule.mean == "geometric" else []
    on_means += [site.t("rule.floor", floor=100 * rule.floor)] if rule.floor else []
    if not rule.is_listed:
        on_credit = [site.t("rule.credit")] if "motion_credit" in credits else guards
        on_credit += [site.t(f"rule.{name}") for name in ("prompt_credit", "scene_persistence") if name in credits]
        return [site.t("rule.product"), site.t("rule.base"), *on_means, *on_credit]
    on_credit = [site.t("rule.listed_credits", metrics=site.metric_titles(credits))] if credits else []
    return [site.t("rule.listed", metrics=member_titles(site, rule, LISTED)), *on_means, *on_credit, *guards]


def rule_makeup(site: Templates, rule: OverallRule) -> dict[str, str]:
    """The metrics behind each part and behind the credit, by title. A list's sentence already names its own."""
    if rule.is_listed or rule.is_empty:
        return {}
    makeup = {site.t(f"dimension.{part}"): member_titles(site, rule, part) for part in rule.part_names}
    return makeup | ({site.t("board.credit"): member_titles(site, rule, None)} if rule.credit_metrics else {})
