"""The raters' results as tables: ratings, wins and mean opinion scores. The leaderboard and the exports show these."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from worldatlas.site_builder.benchmark.ratings import DEFAULT_QUESTION
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.results.raters import Estimate, RaterResults, VoteResults


class RaterCell(NamedTuple):
    value: float | None
    interval: tuple[float, float] | None = None


class RaterColumn(NamedTuple):
    title: str
    decimals: int
    cells: list[RaterCell]
    higher_is_better: bool = False


class RaterTable(NamedTuple):
    key: str
    title: str
    models: list[str]
    names: list[str]
    columns: list[RaterColumn]
    notes: list[str]
    """How to read it."""
    warnings: list[str]
    """Why a figure is absent, or is not what the notes say."""


def rater_tables(site: Templates, results: RaterResults | None) -> Iterator[RaterTable]:
    for question, votes in results.votes.items() if results else ():
        about = (
            "" if question == DEFAULT_QUESTION else site.t("raters.question", question=site.question_title(question))
        )
        yield _ratings(site, votes, question, about)
        yield _wins(site, votes, question, about)
    if results and results.opinion_scores:
        yield _opinion_scores(site, results.opinion_scores)


def vote_warnings(site: Templates, votes: VoteResults) -> list[str]:
    unrated = [site.model_name(model) for model, rating in votes.ratings.items() if rating.value is None]
    warnings = [site.t("raters.regularised")] if votes.is_regularised else []
    if len(unrated) == len(votes.ratings):
        warnings.append(site.t("raters.none_connected"))
    elif unrated:
        warnings.append(site.t("raters.unconnected", models=site.t("separator").join(unrated)))
    return warnings


def _cell(estimate: Estimate | None) -> RaterCell:
    return RaterCell(estimate.value, estimate.interval) if estimate else RaterCell(None)


def _ratings(site: Templates, votes: VoteResults, question: str, about: str) -> RaterTable:
    t, ratings = site.t, votes.ratings.values()
    columns = [
        RaterColumn(t("raters.rating"), 0, list(map(_cell, ratings)), higher_is_better=True),
        RaterColumn(t("raters.votes"), 0, [RaterCell(rating.answers) for rating in ratings]),
        RaterColumn(t("raters.cases"), 0, [RaterCell(rating.cases) for rating in ratings]),
    ]
    notes = [t("raters.ratings_are"), t("raters.counts", votes=votes.votes, cases=votes.cases, raters=votes.raters)]
    models, names = list(votes.ratings), list(map(site.model_name, votes.ratings))
    return RaterTable(
        f"ratings {question}", t("raters.ratings") + about, models, names, columns, notes, vote_warnings(site, votes)
    )


def _wins(site: Templates, votes: VoteResults, question: str, about: str) -> RaterTable:
    models, names = list(votes.wins), list(map(site.model_name, votes.wins))
    decimals = int(any(wins % 1 for row in votes.wins.values() for wins in row.values()))
    columns = [
        RaterColumn(name, decimals, [RaterCell(row.get(loser)) for row in votes.wins.values()])
        for loser, name in zip(votes.wins, names, strict=True)
    ]
    return RaterTable(
        f"wins {question}", site.t("raters.wins") + about, models, names, columns, [site.t("raters.wins_are")], []
    )


def _opinion_scores(site: Templates, scores: Mapping[str, Mapping[str, Estimate]]) -> RaterTable:
    """A question can ask for faults as well as merits, so neither an arrow nor the order says which way is better."""
    models = sorted({model for by_model in scores.values() for model in by_model})
    columns = [
        RaterColumn(site.question_title(question), 2, [_cell(by_model.get(model)) for model in models])
        for question, by_model in scores.items()
    ]
    cases = [max(by_model[model].cases for by_model in scores.values() if model in by_model) for model in models]
    columns.append(RaterColumn(site.t("raters.cases"), 0, list(map(RaterCell, cases))))
    names = list(map(site.model_name, models))
    return RaterTable("opinion", site.t("raters.opinion"), models, names, columns, [site.t("raters.opinion_is")], [])
