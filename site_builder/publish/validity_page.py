"""The page that says whether a higher number means a better video."""

from collections.abc import Collection, Mapping
from typing import Any

from markupsafe import Markup

from worldatlas.site_builder.publish.render import Renderer
from worldatlas.site_builder.results.agreement import LEAST_VIDEOS, Question
from worldatlas.site_builder.results.analysis import Analysis
from worldatlas.site_builder.results.board import columns_in_use
from worldatlas.site_builder.results.intervals import RESAMPLES
from worldatlas.site_builder.results.scores import OVERALL
from worldatlas.site_builder.results.vote_agreement import VotedQuestion
from worldatlas.site_builder.validity import responses, source_videos
from worldatlas.site_builder.validity.figures import TARGETS, shipped_figures
from worldatlas.site_builder.validity.idle import SLOWED, SUBMISSIONS
from worldatlas.site_builder.validity.responses import Profile, Submission

_FEW_CASES = 10


def audited_part(site: Renderer, analysis: Analysis) -> Markup:
    """What follows from the site's own evidence."""
    return _agreement(site, analysis) + _correlations(site, analysis)


def validity_page(
    site: Renderer,
    analysis: Analysis,
    profiles: Mapping[str, Profile],
    idle: Mapping[str, Mapping[str, Submission]],
) -> str:
    """`idle` is the benchmark's own probe, by suite."""
    in_use = [column.id for column in columns_in_use(site.spec, analysis.boards) if not column.compares_sets]
    profiles = {name: profiles[name] for name in in_use if name in profiles}
    return site.render(
        "validity.md",
        default_overall=_default_overall(site),
        agreement=_agreement(site, analysis),
        idle=_own_idle(site, idle),
        heat_map=_heat_map(site, profiles, [name for name in in_use if name not in profiles]),
        blind_spots=_blind_spots(site, analysis, profiles),
        correlations=_correlations(site, analysis),
        faults=responses.FAULTS + responses.CHANGES,
        submissions=SUBMISSIONS,
    )


def _default_overall(site: Renderer) -> Markup:
    figures = shipped_figures()
    with_cases = [suite for suite in site.spec.suites if suite.cases]
    with_a_list = [site.suite_title(suite) for suite in with_cases if not suite.overall.is_default]
    return site.render(
        "default_overall.html",
        figures=figures,
        met=figures.met(),
        targets=TARGETS,
        closest=min(figures.idle, key=lambda name: figures.idle[name].least_loss),
        with_a_list=site.t("separator").join(with_a_list),
    )


def _own_idle(site: Renderer, idle: Mapping[str, Mapping[str, Submission]]) -> Markup:
    tables = [(site.suite_title(site.spec.suite(suite)), found) for suite, found in idle.items()]
    return site.render("own_idle.html", tables=tables, targets=TARGETS, slowed=SLOWED, sound=source_videos)


def _agreement(site: Renderer, analysis: Analysis) -> Markup:
    if not (found := analysis.vote_agreements):
        return _agreement_with_ratings(site, analysis)
    tables = [
        {"title": site.suite_title(site.spec.suite(suite)), "questions": of, "rows": _agreement_rows(site, of.values())}
        for suite, of in found.suites.items()
    ]
    with_votes = site.render("vote_agreement.html", tables=tables, unmatched=found.unmatched)
    return _agreement_with_ratings(site, analysis) + with_votes if site.spec.ratings else with_votes


def _agreement_with_ratings(site: Renderer, analysis: Analysis) -> Markup:
    found = analysis.agreements
    tables = [
        {
            "title": site.suite_title(site.spec.suite(suite)),
            "of": agreement,
            "rows": _agreement_rows(site, agreement.questions.values()),
        }
        for suite, agreement in found.suites.items()
    ]
    return site.render(
        "agreement.html",
        tables=tables,
        unmatched=found.unmatched,
        resamples=RESAMPLES,
        least_videos=LEAST_VIDEOS,
        few_cases=_FEW_CASES,
    )


def _agreement_rows(site: Renderer, questions: Collection[Question | VotedQuestion]) -> list[dict[str, Any]]:
    rows = [{"title": site.t("agreement.raters"), "leads": True, "cells": [question.raters for question in questions]}]
    titles = {column.id: column.title[site.language] for column in site.spec.scored_columns}
    for name, title in {OVERALL: site.t("board.overall"), **titles}.items():
        cells = [question.scores.get(name) for question in questions]
        if name == OVERALL or any(cells):
            rows.append({"title": title, "leads": name == OVERALL, "cells": cells})
    return rows


def _heat_map(site: Renderer, profiles: Mapping[str, Profile], unprobed: list[str]) -> Markup:
    sources: dict[tuple[str, int], list[str]] = {}
    for name, found in profiles.items():
        sources.setdefault((found.source, found.videos), []).append(site.spec.column(name).short[site.language])
    return site.render(
        "heat_map.html",
        profiles=profiles,
        sources=sources,
        faults=responses.FAULTS,
        changes=responses.CHANGES,
        meant_for=responses.MEANT_FOR,
        unprobed=site.metric_titles(unprobed),
        steady_fall=-responses.STEADY_FALL,
        least_fall=100 * responses.LEAST_FALL,
    )


def _blind_spots(site: Renderer, analysis: Analysis, profiles: Mapping[str, Profile]) -> Markup:
    of_overall = {name for scores in analysis.suites.values() if scores.models for name in scores.rule.metrics}
    spots = responses.blind_spots(profiles, of_overall)
    return site.render("blind_spots.html", spots=spots, large_change=100 * responses.LARGE_CHANGE)


def _correlations(site: Renderer, analysis: Analysis) -> Markup:
    return site.render("correlations.html", matrix=analysis.correlations)
