"""What a reader must be told about a row: why it has no rank, what it lost points for, and whose its videos are.

Every sentence is plain text, and may hold users' words.
"""

from worldatlas.site_builder.benchmark.config import Text
from worldatlas.site_builder.publish.formatting import figure
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.publish.views import phrase
from worldatlas.site_builder.results.board import TableRow
from worldatlas.site_builder.results.spec import BenchmarkSpec, Column

_LEAST_SHOWN = 0.005
_LEAST_FLAGGED_POINTS = 1
_FLAGGED_REASONS = ("partial", "zeroed", "copy", "rescore", "earlier_revision", "elsewhere")


def notes_by_kind(site: Templates, row: TableRow) -> dict[str, list[str]]:
    return {"rank": rank_notes(site, row), "penalty": penalty_notes(site, row), "remark": remark_notes(site, row)}


def row_notes(row: TableRow, spec: BenchmarkSpec, language: str, why_unranked: bool = True) -> list[str]:
    site = Templates(spec, language)
    return [*(rank_notes(site, row) if why_unranked else []), *penalty_notes(site, row), *remark_notes(site, row)]


def flags(site: Templates, row: TableRow) -> list[str]:
    """The row's notes in a word or two each, for beside its name, which is always in view."""
    t, remarks, reason = site.t, row.remarks, unranked_reason(row)
    words = [t("status.self_reported")] if row.self_reported else []
    if reason in _FLAGGED_REASONS:
        words.append(t(f"rank.short_{reason}"))
    for penalty in row.overall_cell.lost[:1]:
        if penalty.points >= _LEAST_FLAGGED_POINTS:
            fault = penalty_reason(site.spec.column(penalty.metric), penalty.reason)[site.language]
            videos = row.overall_cell.videos
            in_some = t("flag.in_some", reason=fault, count=penalty.videos, videos=videos)
            words.append(fault if penalty.videos == videos else in_some)
    for remark in ("same_videos_as", "references", "other_prompt", "shorter"):
        if getattr(remarks, remark):
            words.append(t(f"flag.{remark}"))
    return words


def unranked_reason(row: TableRow) -> str | None:
    """As `row.unranked`, or "elsewhere" where a filter hides the cases that cost the row its rank."""
    overall = row.overall_cell
    if row.unranked in (None, "zeroed", "copy"):
        return row.unranked
    if row.unranked == "rescore":
        return "rescore" if overall.to_rescore else "elsewhere"
    return "elsewhere" if overall.complete else overall.status


def rank_notes(site: Templates, row: TableRow) -> list[str]:
    """Nothing for a ranked row."""
    if (reason := unranked_reason(row)) is None:
        return []
    notes = [site.t(f"rank.{reason}")]
    if to_rescore := row.overall_cell.to_rescore:
        notes.append(site.t("note.to_rescore", metrics=site.metric_titles(to_rescore)))
    return notes


def penalty_reason(credit: Column, verdict: str | None) -> Text:
    """A few words. A plugin's verdict that has no label is given as it is, after its metric's name."""
    if not verdict:
        return phrase("note.low", metric=credit.title)
    return credit.verdicts.get(verdict) or phrase("note.low_with_verdict", metric=credit.title, verdict=verdict)


def penalty_notes(site: Templates, row: TableRow) -> list[str]:
    """The largest first."""
    return [
        site.t(
            "note.penalty" if penalty.points >= _LEAST_SHOWN else "note.slight_penalty",
            points=figure(penalty.points),
            reason=penalty_reason(site.spec.column(penalty.metric), penalty.reason)[site.language],
            count=penalty.videos,
            videos=row.overall_cell.videos,
        )
        for penalty in row.overall_cell.lost
    ]


def remark_notes(site: Templates, row: TableRow) -> list[str]:
    remarks, notes = row.remarks, []

    def note(key: str, **values: object) -> None:
        notes.append(site.t(f"note.{key}", videos=remarks.videos, **values))

    for other, count in remarks.same_videos_as.items():
        note("same_videos", count=count, other=site.model_name(other))
    if remarks.references:
        note("references", count=remarks.references)
    if remarks.other_prompt:
        note("other_prompt", count=remarks.other_prompt)
    if remarks.shorter:
        own, others = remarks.shorter
        note("shorter", own=f"{own:g}", others=f"{others:g}")
    if remarks.seeds:
        fewest, most = remarks.seeds
        note("seeds", count=most if fewest == most else f"{fewest}–{most}")
    if row.overall_cell.seed_spread is not None:
        note("seed_spread", spread=figure(row.overall_cell.seed_spread))
    return notes
