"""What a reader must be told about a row: why it has no rank, what it lost points for, and whose its videos are.

Every sentence is plain text, and may hold users' words.
"""

from worldatlas.site_builder.publish.formatting import figure
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.results.board import TableRow
from worldatlas.site_builder.results.overall_cell import Penalty
from worldatlas.site_builder.results.spec import BenchmarkSpec
from worldatlas.site_builder.wording import catalogue

_LEAST_SHOWN = 0.005
_LEAST_FLAGGED_POINTS = 1
_FLAGGED_REASONS = ("partial", "zeroed", "copy", "rescore", "earlier_revision", "elsewhere")


def notes_by_kind(row: TableRow, spec: BenchmarkSpec, language: str) -> dict[str, list[str]]:
    writers = {"rank": rank_notes, "penalty": penalty_notes, "remark": remark_notes}
    return {kind: write(row, spec, language) for kind, write in writers.items()}


def row_notes(row: TableRow, spec: BenchmarkSpec, language: str, why_unranked: bool = True) -> list[str]:
    by_kind = notes_by_kind(row, spec, language)
    return [note for kind, notes in by_kind.items() if why_unranked or kind != "rank" for note in notes]


def flags(site: Templates, row: TableRow) -> list[str]:
    """The row's notes in a word or two each, for beside its name, which is always in view."""
    t, remarks, reason = site.t, row.remarks, unranked_reason(row)
    words = [t("status.self_reported")] if row.self_reported else []
    if reason in _FLAGGED_REASONS:
        words.append(t(f"rank.short_{reason}"))
    for penalty in row.overall_cell.lost[:1]:
        if penalty.points >= _LEAST_FLAGGED_POINTS:
            fault, videos = penalty_reason(penalty, site.spec, site.language), row.overall_cell.videos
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


def rank_notes(row: TableRow, spec: BenchmarkSpec, language: str) -> list[str]:
    """Nothing for a ranked row."""
    words, reason = catalogue(language), unranked_reason(row)
    if reason is None:
        return []
    notes = [words[f"rank.{reason}"]]
    if to_rescore := row.overall_cell.to_rescore:
        titles = words["separator"].join(spec.column(name).title[language] for name in to_rescore)
        notes.append(words["note.to_rescore"].format(metrics=titles))
    return notes


def penalty_reason(penalty: Penalty, spec: BenchmarkSpec, language: str) -> str:
    """A few words. A plugin's verdict that has no label is given as it is, after its metric's name."""
    words, column = catalogue(language), spec.column(penalty.metric)
    if penalty.reason in column.verdicts:
        return column.verdicts[penalty.reason][language]
    key = "note.low_with_verdict" if penalty.reason else "note.low"
    return words[key].format(metric=column.title[language], verdict=penalty.reason)


def penalty_notes(row: TableRow, spec: BenchmarkSpec, language: str) -> list[str]:
    """The largest first."""
    words, overall = catalogue(language), row.overall_cell
    return [
        words["note.penalty" if penalty.points >= _LEAST_SHOWN else "note.slight_penalty"].format(
            points=figure(penalty.points),
            reason=penalty_reason(penalty, spec, language),
            count=penalty.videos,
            videos=overall.videos,
        )
        for penalty in overall.lost
    ]


def remark_notes(row: TableRow, spec: BenchmarkSpec, language: str) -> list[str]:
    words, remarks, notes = catalogue(language), row.remarks, []

    def note(key: str, **values: object) -> None:
        notes.append(words[f"note.{key}"].format(videos=remarks.videos, **values))

    for other, count in remarks.same_videos_as.items():
        note("same_videos", count=count, other=spec.display_name(other, language))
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
