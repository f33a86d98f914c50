"""What lies behind a figure that moved. A video is named only if its own score, or who scored it, changed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

import polars as pl

from worldatlas.metrics.errors import some
from worldatlas.metrics.surface.evidence import signature_parts
from worldatlas.site_builder.audit.sides import RowPair, Side
from worldatlas.site_builder.benchmark.ratings import Rating, Vote
from worldatlas.site_builder.results.board import TableRow
from worldatlas.site_builder.results.cells import Cell
from worldatlas.site_builder.results.raters import Estimate, matched_ratings, matched_votes
from worldatlas.site_builder.results.scores import OVERALL

_FROM_SUMMARY = ("historical", "mismatch")
# Conditions on the join of the two sites' results.
_BEGAN = pl.col("applies_now") & ~pl.col("applies")
_CEASED = pl.col("applies") & ~pl.col("applies_now")
_RESCORED = pl.col("score").ne_missing(pl.col("score_now"))
_OTHER_SCORER = (pl.col("self_reported") != pl.col("self_reported_now")) & pl.col("score").is_not_null()
_MOVED = pl.col("applies") & pl.col("applies_now") & (_RESCORED | _OTHER_SCORER)

_Answers = tuple[Counter[object], Counter[object]]
"""All on a table's cases, and those of them that count."""


def cell_causes(pair: RowPair, metric: str) -> list[str]:
    if not (metric in pair.before.cells and metric in pair.after.cells):
        return ["column added" if metric in pair.after.cells else "column removed"]
    causes = ["the published summary changed"] if _summary_changed(pair, metric) else []
    causes += _metric_changes(pair, metric)
    if all(side.site.spec.column(metric).measured for side in (pair.old, pair.new)):
        causes += _coverage_changes(pair, metric)
        causes += _counted(_video_changes(pair, metric, pair.joined.filter(_MOVED, metric=metric)))
    return causes


def overall_causes(pair: RowPair) -> list[str]:
    old, new, before, after = pair.old, pair.new, pair.before, pair.after
    old_roles, new_roles = _roles(old, before), _roles(new, after)
    in_both = [metric for metric in old_roles if metric in new_roles]
    overall_moved = pl.col("video").is_in(pair.videos(OVERALL, _MOVED))
    causes, rescored, coverage = [], [], {}
    videos: dict[str, list[str]] = defaultdict(list)
    for metric in in_both:
        of_metric = pair.joined.filter(_MOVED, overall_moved, metric=metric)
        if len(of_metric.filter(_RESCORED)):
            rescored.append(metric)
        if len(of_metric) or old.is_earlier(before.model, metric) != new.is_earlier(after.model, metric):
            causes += _metric_changes(pair, metric)
        for kind, ids in _video_changes(pair, metric, of_metric).items():
            videos[kind] += ids
        coverage[f"{metric} now applies to"] = pair.videos(metric, _BEGAN, overall_moved)
        coverage[f"{metric} no longer applies to"] = pair.videos(metric, _CEASED, overall_moved)
    if rescored:
        causes.insert(0, f"scores changed on {some(rescored, 9)}")
    is_historical = "historical" in (before.overall_cell.status, after.overall_cell.status)
    if is_historical and (changed := [name for name in old_roles | new_roles if _summary_changed(pair, name)]):
        causes.append(f"the published summary changed for {some(changed, 9)}")
    causes += _rule_changes(old_roles, new_roles) + _counted(coverage)
    if before.overall_cell.zeroed != after.overall_cell.zeroed:
        causes.append(f"videos that count 0: {before.overall_cell.zeroed} -> {after.overall_cell.zeroed}")
    return causes + _coverage_changes(pair, OVERALL) + _counted(videos)


def _summary_changed(pair: RowPair, metric: str) -> bool:
    """Beside complete evidence that agrees with it, a summary moves nothing."""
    cells = [row.cells.get(metric, Cell()) for row in (pair.before, pair.after)]
    was, now = (cell.summary and cell.summary.model_dump(include={"score", "decimals", "signature"}) for cell in cells)
    return was != now and any(cell.status in _FROM_SUMMARY for cell in cells)


def _metric_changes(pair: RowPair, metric: str) -> list[str]:
    old, new, before, after = pair.old, pair.new, pair.before, pair.after
    if before.model not in old.suite.models and after.model not in new.suite.models:
        return []
    was, now = old.signature(before.model, metric), new.signature(after.model, metric)
    if not (was and now):
        return [f"{metric} is {'measured now' if now else 'no longer measured'}"] if was or now else []
    parts = signature_parts(was), signature_parts(now)
    causes = []
    for name in (name for name in parts[0] | parts[1] if parts[0].get(name) != parts[1].get(name)):
        what = {"rev": f"revision of {metric}", "code": f"code of {metric}"}.get(name, f"parameter {metric}.{name}")
        causes.append(f"{what}: {parts[0].get(name, 'none')} -> {parts[1].get(name, 'none')}")
    if new.is_earlier(after.model, metric) and not old.is_earlier(before.model, metric):
        causes.append(f"{metric} was revised, and the scores shown are the earlier revision's")
    elif old.is_earlier(before.model, metric) and not new.is_earlier(after.model, metric) and was == now:
        causes.append(f"{metric} is back at the revision that scored it")
    return causes


def _roles(side: Side, row: TableRow) -> dict[str, object]:
    """Of the metrics of Overall that count for this row."""
    is_measured = row.model in side.suite.models
    roles = side.table.overall_rule.roles
    return {name: role for name, role in roles.items() if not is_measured or side.counted(row.model, name)}


def _rule_changes(was: Mapping[str, object], now: Mapping[str, object]) -> list[str]:
    found = {
        "Overall now counts": [name for name in now if name not in was],
        "Overall no longer counts": [name for name in was if name not in now],
        "Overall weighs differently:": [name for name in now if was.get(name, now[name]) != now[name]],
    }
    return [f"{what} {some(names, 9)}" for what, names in found.items() if names]


def _coverage_changes(pair: RowPair, name: str) -> list[str]:
    """Cases and videos that count on only one of the sites."""
    old, new, before, after = pair.old, pair.new, pair.before, pair.after
    if before.model not in old.suite.models or after.model not in new.suite.models:
        return _counted({"video added for": pair.videos(name, _BEGAN), "video gone for": pair.videos(name, _CEASED)})
    cases_were, cases_are = old.counted(before.model, name), new.counted(after.model, name)
    in_both = pl.col("sample_id").is_in(list(cases_were & cases_are))
    held_on_both = pl.col("sha256").is_not_null() & pl.col("sha256_now").is_not_null()
    began, ceased = (pair.videos(name, change, in_both, held_on_both) for change in (_BEGAN, _CEASED))
    causes = _counted(
        {
            "case set: added": cases_are - old.cases.keys(),
            "case set: removed": cases_were - new.cases.keys(),
            "it now applies to": [*(cases_are - cases_were) & old.cases.keys(), *began],
            "it no longer applies to": [*(cases_were - cases_are) & new.cases.keys(), *ceased],
            "video added for": pair.videos(name, _BEGAN, in_both, ~held_on_both),
            "video gone for": pair.videos(name, _CEASED, in_both, ~held_on_both),
        }
    )
    seeds = old.suite.settings.seeds, new.suite.settings.seeds
    cells = [row.overall_cell if name == OVERALL else row.cells[name] for row in (before, after)]
    if seeds[0] != seeds[1] and any("too_few_seeds" in cell.gaps for cell in cells):
        causes.append(f"seeds required: {seeds[0]} -> {seeds[1]}")
    return causes


def _video_changes(pair: RowPair, metric: str, moved: pl.DataFrame) -> dict[str, list[str]]:
    is_same_metric = pair.old.signature(pair.before.model, metric) == pair.new.signature(pair.after.model, metric)
    # Frames that repeat the input video are not scored, so every metric reads it.
    columns = list(dict.fromkeys([*pair.new.site.spec.column(metric).reads, "input_video"]))
    found = defaultdict(list)
    for video in moved.iter_rows(named=True):
        was, now = (side.case_columns(video["sample_id"], columns) for side in (pair.old, pair.new))
        edited = [column for column in columns if was[column] != now[column]] if is_same_metric else []
        if kind := _video_change(video, edited, is_same_metric):
            found[kind].append(video["video"])
    return found


def _video_change(video: Mapping[str, Any], edited: list[str], is_same_metric: bool) -> str | None:
    if video["sha256"] != video["sha256_now"]:
        return "new video for"
    if video["score_now"] is None and video["self_reported"] and video["other_prompt_now"]:
        return "prompt edited after it was self-reported for"
    if edited:
        return f"{' and '.join(edited)} changed for"
    if video["score_now"] is None:
        return "scoring failed for" if video["failed_now"] else "no current score for"
    if video["score"] is None:
        return "newly scored"
    if video["self_reported"] != video["self_reported_now"]:
        return "scored here, and no longer self-reported, for" if video["self_reported"] else "self-reported now for"
    return "same video rescored for" if is_same_metric else None


def _counted(found: Mapping[str, Collection[object]]) -> list[str]:
    names = {kind: sorted(set(map(str, members))) for kind, members in found.items()}
    return [f"{kind} {len(listed)} ({some(listed)})" for kind, listed in names.items() if listed]


def rater_changes(pair: RowPair, names: Mapping[str, str]) -> Iterator[tuple[str, str, str, list[str]]]:
    """Each rating from votes or mean opinion score that moved: what it is, how it read before and after, and why.

    `names` has the renamed models. Raters are numbered anew on each site, and are ignored.
    """
    old, new, before, after = pair.old, pair.new, pair.before.model, pair.after.model
    were, are = _estimates(old, before), _estimates(new, after)
    for kind, question in were | are:
        was, now = were.get((kind, question), "absent"), are.get((kind, question), "absent")
        if was == now:
            continue
        if kind == "rating":
            causes = _answer_changes("votes", _votes(old, question, names), _votes(new, question, {}))
        else:
            causes = _answer_changes("human ratings", _ratings(old, question, before), _ratings(new, question, after))
        yield f"{kind} on {question}", was, now, causes


def _estimates(side: Side, model: str) -> dict[tuple[str, str], str]:
    if not (raters := side.table.raters):
        return {}
    by_model = {("rating", question): results.ratings for question, results in raters.votes.items()}
    by_model |= {("mean opinion score", question): means for question, means in raters.opinion_scores.items()}
    return {key: _estimate_text(estimates[model]) for key, estimates in by_model.items() if model in estimates}


def _estimate_text(estimate: Estimate) -> str:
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


def _answer_changes(what: str, old: _Answers, new: _Answers) -> list[str]:
    (were, counted_before), (are, counted_now) = old, new
    added, removed, in_both = (are - were).total(), (were - are).total(), were & are
    causes = [f"the {what} changed: {added} added, {removed} removed"] if added or removed else []
    if ceased := ((counted_before & in_both) - counted_now).total():
        causes.append(f"{ceased} of the {what} no longer count, as their videos are gone, replaced or ambiguous")
    if began := ((counted_now & in_both) - counted_before).total():
        causes.append(f"{began} of the {what} now count, as their videos are here")
    return causes
