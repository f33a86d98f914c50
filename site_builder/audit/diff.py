"""Why numbers moved between two sites: which tables and rows belong together, and what is said of each."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from worldatlas.metrics.errors import some
from worldatlas.metrics.surface.scoring import Settings, reader_pool
from worldatlas.site_builder.audit.causes import cell_causes, overall_causes, rater_changes
from worldatlas.site_builder.audit.sides import RowPair, Side
from worldatlas.site_builder.results.board import Table, TableRow
from worldatlas.site_builder.results.cells import Cell
from worldatlas.site_builder.results.loading import PublishedSite

_UNRANKED = {
    "partial": "some cases have no Overall",
    "missing": "it has no Overall",
    "historical": "its Overall rests on published summaries",
    "earlier_revision": "its Overall rests on an earlier revision",
    "rescore": "its videos need scoring again",
    "zeroed": "most of its videos count 0",
    "copy": "most of its videos are another model's, or the references",
}
_ORDER = {1: "now ahead of", 0: "now level with", -1: "now behind"}
_LEAD = {1: "now clearly ahead of", 0: "now within noise of", -1: "now clearly behind"}


def explain_changes(old_folder: Path, new_folder: Path) -> Iterator[str]:
    old, new = (PublishedSite(folder, partial(reader_pool, Settings(), ())) for folder in (old_folder, new_folder))
    for suite in dict.fromkeys(table.suite for site in (old, new) for table in site.tables.values()):
        if suite in old.tables and suite in new.tables:
            yield from _suite_changes(old, new, suite)
        else:
            yield f"{suite}: suite {'added' if suite in new.tables else 'removed'}"


def _suite_changes(old: PublishedSite, new: PublishedSite, suite: str) -> Iterator[str]:
    """A version is compared with itself, whichever one heads the site."""
    earlier, later = _versions(old, suite), _versions(new, suite)
    versions = {version: version for version in earlier if version in later}
    if not versions:  # versions were begun, ended or renamed: the oldest tables are each other's nearest
        was, now = next(iter(earlier)), next(iter(later))
        versions = {was: now}
        yield f"{suite}: {_version(was)} is compared with {_version(now)}"
    headed, heads = old.tables[suite].version, new.tables[suite].version
    if versions.get(headed) != heads:
        yield f"{suite}: {_version(heads)} now heads the site, in place of {_version(headed)}"
    yield from (f"{suite}: {_version(version)} removed" for version in earlier if version not in versions)
    yield from (f"{suite}: {_version(version)} added" for version in later if version not in versions.values())
    for was, now in versions.items():
        yield from _table_changes(later[now], Side(old, earlier[was]), Side(new, later[now]))


def _versions(site: PublishedSite, suite: str) -> dict[str | None, str]:
    """The name of each version's table, oldest first."""
    names = {table.version: name for name, table in site.tables.items() if table.suite == suite}
    in_order = (None, *site.spec.suite(suite).settings.versions)
    return {version: names[version] for version in in_order if version in names}


def _table_changes(name: str, old: Side, new: Side) -> Iterator[str]:
    names = _names_now(old, new)
    for model in old.rows:
        if model not in names:
            yield f"{name} / {model}: model removed"
            continue
        if names[model] != model:
            yield f"{name} / {model}: renamed to {names[model]}"
        pair = RowPair(old, new, old.rows[model], new.rows[names[model]])
        yield from (f"{name} / {names[model]} / {change}" for change in _row_changes(pair, names))
    yield from (f"{name} / {model}: model added" for model in new.rows if model not in names.values())


def _names_now(old: Side, new: Side) -> dict[str, str]:
    """Each old row's name on the new site. A row that is gone was renamed if a new row has its results."""
    names = {model: model for model in old.rows if model in new.rows}
    for model in (model for model in old.rows if model not in new.rows):
        came = [other for other in new.rows if other not in names.values()]
        heirs = [other for other in came if _is_one_model(old, model, new, other)]
        if heirs:
            names[model] = heirs[0]
    return names


def _is_one_model(old: Side, model: str, new: Side, other: str) -> bool:
    ours, theirs = old.video_hashes(model), new.video_hashes(other)
    if ours or theirs:
        return 2 * len(ours & theirs) > len(ours)
    figures = _figures(old.rows[model])
    return bool(figures) and figures == _figures(new.rows[other])


def _figures(row: TableRow) -> dict[str, object]:
    return {metric: cell.summary.model_dump(exclude={"model"}) for metric, cell in row.cells.items() if cell.summary}


def _row_changes(pair: RowPair, names: dict[str, str]) -> Iterator[str]:
    before, after = pair.before, pair.after
    for metric in {**before.cells, **after.cells}:
        was, now = _shown(before.cells.get(metric)), _shown(after.cells.get(metric))
        if was != now:
            yield f"{metric}: {was} -> {now}: {_listed(cell_causes(pair, metric), pair)}"
    was, now = _shown(before.overall_cell), _shown(after.overall_cell)
    if was != now:
        yield f"overall: {was} -> {now}: {_listed(overall_causes(pair), pair)}"
    for figure, was, now, causes in rater_changes(pair, names):
        yield f"{figure}: {was} -> {now}: {_listed(causes, pair)}"
    if _rank(before) != _rank(after):
        yield f"rank: {_rank(before)} -> {_rank(after)}: {_listed(_rank_causes(pair, names), pair)}"


def _rank_causes(pair: RowPair, names: dict[str, str]) -> list[str]:
    before, after = pair.before, pair.after
    if after.unranked:
        return [_UNRANKED.get(after.unranked, after.unranked)]
    if before.unranked:
        return [f"it is no longer the case that {_UNRANKED.get(before.unranked, before.unranked)}"]
    ranked_before, ranked_now = _ranked(pair.old.table), _ranked(pair.new.table)
    rivals = {model: names[model] for model in ranked_before if names.get(model) in ranked_now}
    found = {
        "joined the ranking:": [model for model in ranked_now if model not in rivals.values()],
        "left the ranking:": [model for model in ranked_before if model not in rivals],
    }
    for was, now in rivals.items():
        order = _order(after, ranked_now[now])
        if before.rank != after.rank and order != _order(before, ranked_before[was]):
            found.setdefault(_ORDER[order], []).append(now)
        if before.rank_range != after.rank_range:
            lead = pair.new.lead(after.model, now)
            if lead != pair.old.lead(before.model, was):
                found.setdefault(_LEAD[lead], []).append(now)
    moved = ["its Overall moved"] if _value(before.overall_cell) != _value(after.overall_cell) else []
    return moved + [f"{what} {some(models)}" for what, models in found.items() if models]


def _ranked(table: Table) -> dict[str, TableRow]:
    return {row.model: row for row in table.rows if row.rank}


def _order(row: TableRow, other: TableRow) -> int:
    if row.rank == other.rank:
        return 0
    return 1 if (row.rank or 0) < (other.rank or 0) else -1


def _version(name: str | None) -> str:
    return f"version {name}" if name else "the table without versions"


def _value(cell: Cell) -> str:
    return "" if cell.value is None else f"{cell.value:.4f}"


def _shown(cell: Cell | None) -> str:
    if cell is None or cell.value is None:
        return cell.status if cell else "absent"
    interval = f" [{cell.interval[0]:.2f}, {cell.interval[1]:.2f}]" if cell.interval else ""
    status = cell.status.replace("self_reported", "self-reported").replace("_", " ")
    if cell.status == "partial":
        status += f" ({cell.scored} of {cell.expected} cases)"
    if cell.self_reported and cell.status != "self_reported":
        status += ", self-reported"
    return f"{_value(cell)}{interval} {status}"


def _rank(row: TableRow) -> str:
    return f"{row.rank} ({row.rank_range[0]}-{row.rank_range[1]})" if row.rank_range else f"unranked ({row.unranked})"


def _listed(causes: list[str], pair: RowPair) -> str:
    if causes:
        return "; ".join(causes)
    was, now = pair.old.site.spec.version, pair.new.site.spec.version
    advice = "audit both sites" if was == now else f"they were built by worldatlas {was} and {now}"
    return f"nothing in the evidence explains it; {advice}"
