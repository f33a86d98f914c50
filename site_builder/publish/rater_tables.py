"""The raters' results as tables: ratings, wins and mean opinion scores. The leaderboard and the exports show these."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Literal

from worldatlas.site_builder.benchmark.ratings import DEFAULT_QUESTION
from worldatlas.site_builder.publish.display_table import DisplayCell, TableColumn, row_names
from worldatlas.site_builder.publish.sheet import ExportOptions, Series, Sheet
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.results.board import Table
from worldatlas.site_builder.results.raters import Estimate, VoteResults
from worldatlas.site_builder.results.spec import BenchmarkSpec


def rater_tables(site: Templates, table: Table, options: ExportOptions) -> Iterator[Sheet]:
    if not table.raters:
        return
    t, names, opinions = site.t, row_names(site, table), table.raters.opinion_scores
    in_full = replace(options, metrics=(), intervals=True)  # no column is left out for want of room

    def sheet(key: str, title: str, models: Iterable[str], series: list[Series], notes: list[str]) -> Sheet:
        return Sheet(key, title, {model: names[model] for model in models}, series, notes, in_full, of_raters=True)

    for question, votes in table.raters.votes.items():
        about = "" if question == DEFAULT_QUESTION else t("raters.question", question=site.question_title(question))
        notes = [t("raters.ratings_are"), t("raters.counts", votes=votes.votes, cases=votes.cases, raters=votes.raters)]
        series = _ratings(site, votes, options.decimals or 0)
        ratings = sheet(f"ratings {question}", t("raters.ratings") + about, votes.ratings, series, notes)
        yield replace(ratings, warnings=vote_warnings(site, votes))
        series = _wins(names, votes)
        yield sheet(f"wins {question}", t("raters.wins") + about, votes.wins, series, [t("raters.wins_are")])
    if models := sorted({model for by_model in opinions.values() for model in by_model}):
        series = _opinion_scores(site, opinions, models, 2 if options.decimals is None else options.decimals)
        yield sheet("opinion", t("raters.opinion"), models, series, [t("raters.opinion_is")])


def vote_warnings(site: Templates, votes: VoteResults) -> list[str]:
    unrated = [site.model_name(model) for model, rating in votes.ratings.items() if rating.value is None]
    warnings = [site.t("raters.regularised")] if votes.is_regularised else []
    if len(unrated) == len(votes.ratings):
        warnings.append(site.t("raters.none_connected"))
    elif unrated:
        warnings.append(site.t("raters.unconnected", models=site.t("separator").join(unrated)))
    return warnings


def all_vote_warnings(spec: BenchmarkSpec, tables: Mapping[str, Table]) -> list[str]:
    return [
        f"{name}, {question}: {warning}"
        for name, table in tables.items()
        for question, votes in (table.raters.votes.items() if table.raters else ())
        for warning in vote_warnings(Templates(spec, "en"), votes)
    ]


def _series(title: str, figures: Iterable[Estimate | float | None], decimals: int, is_ranked: bool = False) -> Series:
    direction: Literal["higher", "unknown"] = "higher" if is_ranked else "unknown"
    column = TableColumn(title, "metric", title, title, scale="published", direction=direction, decimals=decimals)
    pairs = ((figure.value, figure.interval) if isinstance(figure, Estimate) else (figure, None) for figure in figures)
    return Series(column, [DisplayCell(column, value, interval) for value, interval in pairs])


def _ratings(site: Templates, votes: VoteResults, decimals: int) -> list[Series]:
    ratings = votes.ratings.values()
    return [
        _series(site.t("raters.rating"), ratings, decimals, is_ranked=True),
        _series(site.t("raters.votes"), [rating.answers for rating in ratings], 0),
        _series(site.t("raters.cases"), [rating.cases for rating in ratings], 0),
    ]


def _wins(names: Mapping[str, str], votes: VoteResults) -> list[Series]:
    rows = votes.wins.values()
    decimals = int(any(wins % 1 for row in rows for wins in row.values()))
    return [_series(names[loser], [row.get(loser) for row in rows], decimals) for loser in votes.wins]


def _opinion_scores(
    site: Templates, scores: Mapping[str, Mapping[str, Estimate]], models: list[str], decimals: int
) -> list[Series]:
    """A question can ask for faults as well as merits, so neither an arrow nor the order says which way is better."""
    means = [_series(site.question_title(question), map(scores[question].get, models), decimals) for question in scores]
    cases = [max(by_model[model].cases for by_model in scores.values() if model in by_model) for model in models]
    return [*means, _series(site.t("raters.cases"), cases, 0)]
