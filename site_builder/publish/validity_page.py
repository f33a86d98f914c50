"""The page that says whether a higher number means a better video."""

from collections import defaultdict
from collections.abc import Collection
from functools import partial
from typing import Any

from markupsafe import Markup

from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.results.analysis import Analysis
from worldatlas.site_builder.results.board import columns_in_use
from worldatlas.site_builder.results.intervals import RESAMPLES
from worldatlas.site_builder.results.rating_correlations import LEAST_VIDEOS, QuestionCorrelations
from worldatlas.site_builder.results.scores import OVERALL
from worldatlas.site_builder.results.vote_accuracy import QuestionAccuracies
from worldatlas.site_builder.validity import idle, responses
from worldatlas.site_builder.validity.figures import TARGETS, SiteProbes, shipped_figures
from worldatlas.site_builder.validity.probe import LEAST_CREDIT

_FEW_CASES = 10


def audited_part(site: Templates, analysis: Analysis) -> Markup:
    """What follows from the site's own evidence."""
    return _agreement(site, analysis) + site.render("correlations.html", matrix=analysis.correlations)


def validity_page(site: Templates, analysis: Analysis, probed: SiteProbes) -> str:
    in_use = [column.id for column in columns_in_use(site.spec, analysis.boards) if not column.compares_sets]
    profiles = {name: probed.profiles[name] for name in in_use if name in probed.profiles}
    sources = defaultdict(list)
    for name, profile in profiles.items():
        sources[profile.source, profile.videos].append(site.spec.column(name).short[site.language])
    of_overall = {name for scores in analysis.suites.values() if scores.models for name in scores.rule.metrics}
    with_own_rule = [suite for suite in site.spec.suites if suite.cases and not suite.overall.is_default]
    figures = shipped_figures()
    return site.render(
        "validity.md",
        figures=figures,
        closest=min(figures.idle, key=lambda name: figures.idle[name].least_loss),
        with_a_list=site.t("separator").join(map(site.suite_title, with_own_rule)),
        agreement=_agreement(site, analysis),
        own_idle=probed.idle,
        profiles=profiles,
        sources=sources,
        unprobed=site.metric_titles(name for name in in_use if name not in profiles),
        spots=responses.BlindSpots(profiles, of_overall),
        matrix=analysis.correlations,
        targets=TARGETS,
        least_credit=LEAST_CREDIT,
        # For their constants, which the page quotes.
        responses=responses,
        idle=idle,
    )


def _agreement(site: Templates, analysis: Analysis) -> Markup:
    """With ratings, with votes, or both. Where there is neither, the first says how to add ratings."""
    rows, of_votes = partial(_agreement_rows, site), analysis.with_votes
    limits = {"resamples": RESAMPLES, "least_videos": LEAST_VIDEOS, "few_cases": _FEW_CASES}
    with_ratings = site.render("agreement.html", found=analysis.with_ratings, rows=rows, **limits)
    if not of_votes:
        return with_ratings
    with_votes = site.render("vote_agreement.html", found=of_votes, rows=rows)
    return with_ratings + with_votes if site.spec.ratings else with_votes


def _agreement_rows(
    site: Templates, questions: Collection[QuestionCorrelations | QuestionAccuracies]
) -> list[dict[str, Any]]:
    rows = [{"title": site.t("agreement.raters"), "leads": True, "cells": [question.raters for question in questions]}]
    titles = {column.id: column.title[site.language] for column in site.spec.scored_columns}
    for name, title in {OVERALL: site.t("board.overall"), **titles}.items():
        cells = [question.scores.get(name) for question in questions]
        if name == OVERALL or any(cells):
            rows.append({"title": title, "leads": name == OVERALL, "cells": cells})
    return rows
