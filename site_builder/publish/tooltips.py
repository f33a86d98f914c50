"""What the tooltips of the leaderboard say, and where they lead."""

from urllib.parse import quote

from worldatlas.metrics.surface.model import LISTED
from worldatlas.site_builder.benchmark.config import is_web_address
from worldatlas.site_builder.benchmark.summaries import Summary
from worldatlas.site_builder.publish.display_table import DisplayCell, DisplayTable, sources
from worldatlas.site_builder.publish.formatting import DECIMALS, figure, interval
from worldatlas.site_builder.publish.overall_text import member_titles
from worldatlas.site_builder.publish.row_notes import penalty_notes, rank_notes
from worldatlas.site_builder.publish.templating import Templates, explorer_link
from worldatlas.site_builder.results.board import TableRow
from worldatlas.site_builder.results.cells import Cell
from worldatlas.site_builder.results.scores import OVERALL
from worldatlas.site_builder.results.spec import Column, real_set_file


class Tooltips:
    def __init__(self, shown: DisplayTable) -> None:
        self._site, self._table = shown.site, shown.table
        chosen = shown.choice._asdict() if shown.choice else {}  # links keep the reader's filter
        self._where = {"suite": shown.table.suite, "version": shown.table.version or "", **chosen}

    def model_link(self, model: str) -> str:
        return explorer_link(view="model", model=model, **self._where)

    def of_rank(self, row: TableRow) -> list[str]:
        if not row.rank_range:
            return rank_notes(self._site, row)
        if sum(bool(other.rank) for other in self._table.rows) == 1:
            return [self._site.t("rank.alone")]
        low, high = row.rank_range
        key = "rank.exact" if low == high else "rank.range"
        return [self._site.t(key, rank=row.rank, low=low, high=high, cases=row.overall_cell.expected)]

    def small_print(self, shown: DisplayCell) -> str:
        if shown.column.kind == "overall" and shown.interval:
            return interval(shown.interval, decimals=1)
        return self._site.t("board.as_score") if shown.is_bare_score else ""

    def links(self, row: TableRow, shown: DisplayCell) -> list[tuple[str, str]]:
        """Words and addresses: the cell's videos, its evidence file, and the sources of its published figures."""
        t, column, cell, links = self._site.t, shown.column, shown.result, []
        has_failures = bool(cell.gaps.keys() - {"no_video", "unscored"})
        if cell.scored or has_failures:
            metric_id = OVERALL if column.kind == "penalty" else column.key
            if column.metric and column.metric.compares_sets:
                if cell.set_sizes:
                    real = real_set_file(self._table.suite, column.metric.signature or "")
                    links.append((t("tip.real_set_file"), f"../{quote(real)}"))
            else:
                address = explorer_link(view="cell", model=row.model, metric=metric_id, **self._where)
                links.append((t("tip.open_evidence"), address))
            if column.metric and (path := self._site.spec.evidence_file(self._table.suite, row.model, metric_id)):
                links.append((t("tip.evidence_file"), f"../{quote(path)}"))
        addresses = dict.fromkeys(source for source, _ in sources(cell) if is_web_address(source))
        for number, address in enumerate(addresses, 1):
            links.append((t("tip.open_source") + (f" {number}" if len(addresses) > 1 else ""), address))
        return links

    def of_cell(self, row: TableRow, shown: DisplayCell) -> list[str]:
        t, column, cell = self._site.t, shown.column, shown.result
        if column.kind in ("part", "penalty"):
            return self._of_part(row, shown)
        if cell.why == "unpublished" and column.metric and column.metric.measured and row.overall_cell.scored:
            return [t("tip.metric_does_not_apply")]
        lines = [*_coverage_lines(self._site, cell, column.metric), *_figure_lines(self._site, shown)]
        if column.kind == "overall" and row.overall_cell.lost:
            lines.append(t("tip.before_penalties", value=figure(row.overall_cell.how_well or 0)))
            lines += penalty_notes(self._site, row)
        if cell.self_reported:
            lines.append(t("tip.reported"))
        if cell.status == "earlier_revision" and column.metric:
            lines.append(self._site.spec.suite(self._table.suite).earlier[row.model][column.key])
        if cell.summary and column.metric:
            lines += _summary_lines(self._site, cell, cell.summary, column.metric)
        for source, date in sources(cell):
            lines.append(t("tip.source", source=source or t("tip.not_given"), date=date or t("tip.not_given")))
        return lines

    def _of_part(self, row: TableRow, shown: DisplayCell) -> list[str]:
        t, column, overall = self._site.t, shown.column, row.overall_cell
        if shown.value is None:
            return [t("tip.no_parts" if overall.how_well is None else "tip.part_does_not_apply")]
        if column.kind == "penalty":
            lines = penalty_notes(self._site, row) or [t("tip.no_penalty")]
        else:
            metrics = member_titles(self._site, self._table.overall_rule, column.part)
            lines = [t("tip.listed" if column.part == LISTED else "tip.part", metrics=metrics)]
        return [*lines, *_coverage_lines(self._site, overall, None)]


def _coverage_lines(site: Templates, cell: Cell, metric: Column | None) -> list[str]:
    t, counts = site.t, {"scored": cell.scored, "expected": cell.expected}
    if cell.complete:
        lines = [t("tip.complete", **counts)]
    elif cell.status == "missing":
        lines = [t(f"missing.{cell.why}", metric=metric and metric.id, weights=metric and metric.weights)]
    else:
        lines = [t(f"tip.{cell.status}", **counts)]
    if cell.status in ("historical", "earlier_revision") and cell.gaps:
        lines.append(t("tip.progress", **counts))
    if cell.gaps and cell.why != "weights":
        gaps = [t("tip.gap", count=count, reason=t(f"reason.{why}")) for why, count in cell.gaps.items()]
        lines.append(t("tip.gaps", gaps=t("separator").join(gaps)))
    return lines


def _figure_lines(site: Templates, shown: DisplayCell) -> list[str]:
    t, column, cell, lines = site.t, shown.column, shown.result, []
    if cell.set_sizes and shown.value is not None:
        videos, real = cell.set_sizes
        lines.append(t("tip.distance", value=shown.text, videos=videos, real=real, network=column.unit))
    elif column.scale != "score" and shown.value is not None:
        in_unit = t("tip.in_unit", value=shown.text, unit=column.unit) if column.unit else shown.text
        lines.append(t(f"tip.direction_{column.direction}", value=in_unit))
    if shown.interval:
        lines.append(t("tip.interval", low=column.text(shown.interval[0]), high=column.text(shown.interval[1])))
    if column.scale == "raw" and cell.value is not None and not cell.set_sizes:
        key = "tip.score_only" if cell.raw is None else "tip.as_score"
        lines.append(t(key, value=figure(cell.value), unit=column.unit))
    if cell.bounds:
        lines.append(t("tip.bounds", low=figure(cell.bounds[0]), high=figure(cell.bounds[1])))
    if cell.seed_spread is not None:
        lines.append(t("tip.seed_spread", spread=figure(cell.seed_spread)))
    return lines


def _summary_lines(site: Templates, cell: Cell, summary: Summary, metric: Column) -> list[str]:
    t, lines = site.t, []
    if cell.complete and summary.score is not None:
        if cell.status == "mismatch":
            key = "tip.mismatch"
        else:
            key = "tip.agrees" if summary.signature == metric.signature else "tip.not_comparable"
        ours = figure((cell.raw if summary.unit else cell.value) or 0, max(DECIMALS, summary.decimals))
        published = f"{figure(summary.score, summary.decimals)} {summary.unit}".strip()
        lines.append(t(key, published=published, ours=ours))
    if summary.error_ref is not None:
        lines.append(t("tip.error_ref", value=f"{summary.error_ref:g}"))
    if summary.samples:
        lines.append(t("tip.samples", count=summary.samples))
    return lines
