"""Why a rating from votes, or a mean opinion score, moved. Raters are numbered anew on each site, and are ignored."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from worldatlas.site_builder.audit.sides import RowPair, Side
from worldatlas.site_builder.benchmark.ratings import Rating, Vote
from worldatlas.site_builder.results.rated_videos import matched_ratings, matched_votes
from worldatlas.site_builder.results.raters import Estimate

_Answers = tuple[Counter[object], Counter[object]]
"""All on a table's cases, and those of them that count."""


def rater_changes(pair: RowPair, names: Mapping[str, str]) -> Iterator[tuple[str, str, str, list[str]]]:
    """Each figure that moved: what it is, how it read before and after, and the causes. `names` has the renamed."""
    old, new, before, after = pair.old, pair.new, pair.before.model, pair.after.model
    were, are = _estimates(old, before), _estimates(new, after)
    for kind, question in were | are:
        was, now = were.get((kind, question), "absent"), are.get((kind, question), "absent")
        if was == now:
            continue
        if kind == "rating":
            causes = _causes("votes", _votes(old, question, names), _votes(new, question, {}))
        else:
            causes = _causes("human ratings", _ratings(old, question, before), _ratings(new, question, after))
        yield f"{kind} on {question}", was, now, causes


def _estimates(side: Side, model: str) -> dict[tuple[str, str], str]:
    if not (raters := side.table.raters):
        return {}
    by_model = {("rating", question): results.ratings for question, results in raters.votes.items()}
    by_model |= {("mean opinion score", question): means for question, means in raters.opinion_scores.items()}
    return {key: _shown(estimates[model]) for key, estimates in by_model.items() if model in estimates}


def _shown(estimate: Estimate) -> str:
    interval = f" [{estimate.interval[0]:.2f}, {estimate.interval[1]:.2f}]" if estimate.interval else ""
    return "unrated" if estimate.value is None else f"{estimate.value:.4f}{interval}"


def _votes(side: Side, question: str, names: Mapping[str, str]) -> _Answers:
    """Between any models, since ratings are relative."""

    def tally(votes: Iterable[Vote]) -> Counter[object]:
        asked = (vote for vote in votes if (vote.suite, vote.question) == (side.suite.name, question))
        return Counter(
            (vote.sample_id, vote.seed, *(names.get(model, model) for model in vote.models), vote.winner)
            for vote in asked
            if vote.sample_id in side.cases
        )

    return tally(side.site.spec.votes), tally(vote for vote, _, _ in matched_votes(side.site.spec, side.scores))


def _ratings(side: Side, question: str, model: str) -> _Answers:
    def tally(ratings: Iterable[Rating]) -> Counter[object]:
        own = (rating for rating in ratings if rating.model == model and rating.sample_id in side.cases)
        asked = (rating for rating in own if question in rating.answers)
        return Counter((rating.sample_id, rating.seed, rating.answers[question]) for rating in asked)

    return tally(side.scores.ratings), tally(rating for _, rating in matched_ratings(side.site.spec, side.scores))


def _causes(what: str, old: _Answers, new: _Answers) -> list[str]:
    (were, counted_before), (are, counted_now) = old, new
    added, removed, in_both = (are - were).total(), (were - are).total(), were & are
    causes = [f"the {what} changed: {added} added, {removed} removed"] if added or removed else []
    if ceased := ((counted_before & in_both) - counted_now).total():
        causes.append(f"{ceased} of the {what} no longer count, as their videos are gone, replaced or ambiguous")
    if began := ((counted_now & in_both) - counted_before).total():
        causes.append(f"{began} of the {what} now count, as their videos are here")
    return causes
