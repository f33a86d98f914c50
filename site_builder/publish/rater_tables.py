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

Figure = Estimate | float | None


class RaterTables:
    """Those that go with a table of scores, or with a slice of it."""

    def __init__(self, site: Templates, table: Table, options: ExportOptions) -> None:
        self._site, self._results = site, table.raters
        # Votes may be on a model that has only summaries, and so has no row in a slice or an earlier version.
        voted_on = [model for votes in table.raters.votes.values() for model in votes.ratings] if table.raters else []
        self._names = row_names(site, [*(row.model for row in table.rows), *voted_on])
        self._options = replace(options, metrics=(), intervals=True)  # no column is left out for want of room

    def __iter__(self) -> Iterator[Sheet]:
        for question, votes in self._results.votes.items() if self._results else ():
            title = self._site.question_title(question)
            about = "" if question == DEFAULT_QUESTION else self._site.t("raters.question", question=title)
            yield self._ratings(votes, question, about)
            yield self._wins(votes, question, about)
        if self._results and self._results.opinion_scores:
            yield self._opinion_scores(self._results.opinion_scores)

    def _ratings(self, votes: VoteResults, question: str, about: str) -> Sheet:
        t, ratings = self._site.t, votes.ratings.values()
        series = [
            _series(t("raters.rating"), ratings, self._options.decimals or 0, higher_is_better=True),
            _series(t("raters.votes"), [rating.answers for rating in ratings]),
            _series(t("raters.cases"), [rating.cases for rating in ratings]),
        ]
        notes = [t("raters.ratings_are"), t("raters.counts", votes=votes.votes, cases=votes.cases, raters=votes.raters)]
        sheet = self._sheet(f"ratings {question}", t("raters.ratings") + about, votes.ratings, series, notes)
        return replace(sheet, warnings=vote_warnings(self._site, votes))

    def _wins(self, votes: VoteResults, question: str, about: str) -> Sheet:
        t, rows = self._site.t, votes.wins.values()
        decimals = int(any(wins % 1 for row in rows for wins in row.values()))
        series = [_series(self._names[loser], [row.get(loser) for row in rows], decimals) for loser in votes.wins]
        return self._sheet(f"wins {question}", t("raters.wins") + about, votes.wins, series, [t("raters.wins_are")])

    def _opinion_scores(self, scores: Mapping[str, Mapping[str, Estimate]]) -> Sheet:
        """A question can ask for faults as well as merits, so no arrow or order says which way is better."""
        site, models = self._site, sorted({model for by_model in scores.values() for model in by_model})
        decimals = 2 if self._options.decimals is None else self._options.decimals
        series = [_series(site.question_title(name), map(scores[name].get, models), decimals) for name in scores]
        cases = [max(by_model[model].cases for by_model in scores.values() if model in by_model) for model in models]
        series.append(_series(site.t("raters.cases"), cases))
        return self._sheet("opinion", site.t("raters.opinion"), models, series, [site.t("raters.opinion_is")])

    def _sheet(self, key: str, title: str, models: Iterable[str], series: list[Series], notes: list[str]) -> Sheet:
        names = {model: self._names[model] for model in models}
        return Sheet(key, title, names, series, notes, self._options, of_raters=True)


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


def _series(title: str, figures: Iterable[Figure], decimals: int = 0, higher_is_better: bool = False) -> Series:
    direction: Literal["higher", "unknown"] = "higher" if higher_is_better else "unknown"
    column = TableColumn(title, "metric", title, title, scale="published", direction=direction, decimals=decimals)
    pairs = ((figure.value, figure.interval) if isinstance(figure, Estimate) else (figure, None) for figure in figures)
    return Series(column, [DisplayCell(column, value, interval) for value, interval in pairs])
