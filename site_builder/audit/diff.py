"""Why numbers moved between two sites."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from pydantic import BaseModel

from worldatlas.metrics.evidence.rows import Row, VideoId
from worldatlas.metrics.files import read_json, validate
from worldatlas.metrics.registry import GUARDS
from worldatlas.site_builder.benchmark.check import some
from worldatlas.site_builder.publish.data import LEADERBOARD_FILE
from worldatlas.site_builder.results.board import Table, TableRow
from worldatlas.site_builder.results.cells import Cell
from worldatlas.site_builder.results.sources import SiteSource
from worldatlas.site_builder.results.spec import read_spec


class _Leaderboard(BaseModel):
    suites: dict[str, Table]


class _Site:
    def __init__(self, folder: Path) -> None:
        self.folder, self.spec = folder, read_spec(folder)
        path = folder / LEADERBOARD_FILE
        self.tables = validate(_Leaderboard, read_json(path), str(path)).suites
        self._source = SiteSource(folder, self.spec)
        self.suites = {name: self.spec.suite(table.suite) for name, table in self.tables.items()}
        self.signatures = {column.id: column.signature for column in self.spec.columns}

    def rows(self, suite: str, model: str, metric: str) -> Mapping[VideoId, Row]:
        known = self.signatures.get(metric) and model in self.suites[suite].models
        return self._source.rows(self.suites[suite].name, model, metric) if known else {}


def explain_changes(old_folder: Path, new_folder: Path) -> Iterator[str]:
    old, new = _Site(old_folder), _Site(new_folder)
    for suite in {**old.tables, **new.tables}:
        if suite not in old.tables or suite not in new.tables:
            yield f"{suite}: suite {'added' if suite in new.tables else 'removed'}"
            continue
        before, after = ({row.model: row for row in site.tables[suite].rows} for site in (old, new))
        for model in {**before, **after}:
            if model in before and model in after:
                yield from _row_changes(old, new, suite, before[model], after[model])
            else:
                yield f"{suite} / {model}: model {'added' if model in after else 'removed'}"


def _row_changes(old: _Site, new: _Site, suite: str, before: TableRow, after: TableRow) -> Iterator[str]:
    place, moved = f"{suite} / {after.model}", []
    for metric in {**before.cells, **after.cells}:
        cells = before.cells.get(metric), after.cells.get(metric)
        if _shown(cells[0]) != _shown(cells[1]):
            moved.append(metric)
            causes = _causes(old, new, suite, after.model, metric)
            if not (cells[0] and cells[1]):
                causes = [f"column {'added' if cells[1] else 'removed'}"]
            elif cells[0].summary != cells[1].summary:
                causes.append("the published summary changed")
            yield f"{place} / {metric}: {_shown(cells[0])} -> {_shown(cells[1])}: {_listed(causes)}"
    overall_moved = _shown(before.overall_cell) != _shown(after.overall_cell)
    if overall_moved:
        parts = [site.tables[suite].overall_metrics for site in (old, new)]
        causes = [f"{some(changed, 9)} moved"] if (changed := [name for name in moved if name in parts[1]]) else []
        if parts[0] != parts[1]:
            causes.append(f"its metrics were {some(parts[0], 9)}, and are {some(parts[1], 9)}")
        if (zeros := (before.overall_cell.zeroed, after.overall_cell.zeroed))[0] != zeros[1]:
            causes.append(f"videos that count 0: {zeros[0]} -> {zeros[1]}")
        if old.suites[suite].settings.allow_stills != new.suites[suite].settings.allow_stills:
            causes.append("allow_stills changed")
        causes += dict.fromkeys(cause for guard in GUARDS for cause in _causes(old, new, suite, after.model, guard))
        yield f"{place} / overall: {_shown(before.overall_cell)} -> {_shown(after.overall_cell)}: {_listed(causes)}"
    if (before.rank, before.rank_range) != (after.rank, after.rank_range):
        cause = "its Overall moved" if overall_moved else "other rows moved, came or went"
        yield f"{place} / rank: {_rank(before)} -> {_rank(after)}: {cause}"


def _causes(old: _Site, new: _Site, suite: str, model: str, metric: str) -> list[str]:
    causes = []
    signatures = [
        dict(part.partition(":")[::2] for part in (site.signatures.get(metric) or "").split("|")[1:])
        for site in (old, new)
    ]
    if all(signatures):
        causes += [
            f"parameter {metric}.{name}: {signatures[0].get(name)} -> {signatures[1].get(name)}"
            for name in {**signatures[0], **signatures[1]}
            if signatures[0].get(name) != signatures[1].get(name)
        ]
    elif any(signatures):
        causes.append("it is measured now" if signatures[1] else "it is no longer measured")
    cases = [{case.sample_id for case in site.suites[suite].cases} for site in (old, new)]
    before, after = old.rows(suite, model, metric), new.rows(suite, model, metric)
    found: dict[str, list[str]] = {
        "case set: added": sorted(cases[1] - cases[0]),
        "case set: removed": sorted(cases[0] - cases[1]),
    }
    for video in sorted({*before, *after}, key=lambda video: video.order) if all(signatures) else ():
        kind = _row_change(before.get(video), after.get(video), signatures[0] == signatures[1])
        if kind and video.sample_id in cases[0] & cases[1]:
            found.setdefault(kind, []).append(str(video))
    return causes + [f"{kind} {len(names)} ({some(names)})" for kind, names in found.items() if names]


def _row_change(before: Row | None, after: Row | None, same_signature: bool) -> str | None:
    if not (before and after):
        return "newly scored" if after else "evidence gone for" if before else None
    if before.video_sha256 != after.video_sha256:
        return "new video for"
    if not same_signature:
        return None
    if (before.case_digest, before.files_digest) != (after.case_digest, after.files_digest):
        return "prompt, input or reference changed for"
    return (
        "same video rescored for"
        if (before.score, before.self_reported) != (after.score, after.self_reported)
        else None
    )


def _shown(cell: Cell | None) -> str:
    if cell is None or cell.value is None:
        return cell.status if cell else "absent"
    interval = f" [{cell.interval[0]:.2f}, {cell.interval[1]:.2f}]" if cell.interval else ""
    return f"{cell.value:.4f}{interval} {'self-reported' if cell.self_reported else cell.status}"


def _rank(row: TableRow) -> str:
    return f"{row.rank} ({row.rank_range[0]}-{row.rank_range[1]})" if row.rank_range else f"unranked ({row.unranked})"


def _listed(causes: list[str]) -> str:
    return "; ".join(causes) or "nothing in the evidence explains it; audit both sites"
