"""Recomputing a published site from its own evidence, without torch and without its videos."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from hashlib import sha256
from importlib import import_module
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from worldatlas.metrics.errors import InputError, collecting
from worldatlas.metrics.files import validate
from worldatlas.metrics.surface.evidence import ScoreTable
from worldatlas.metrics.surface.model import GUARDS, Metric, Registry, overall_rule
from worldatlas.metrics.surface.scoring import Settings, reader_pool
from worldatlas.site_builder.audit.compare import Regions, SiteReader, audited_regions, differences, page_differences
from worldatlas.site_builder.audit.evidence import EvidenceChecker
from worldatlas.site_builder.examples import ExamplePool, Pair, described
from worldatlas.site_builder.publish.data import CHECKSUMS_FILE, checksums, is_cited, presentation_files, result_files
from worldatlas.site_builder.publish.explanations import example_views
from worldatlas.site_builder.publish.media import MEDIA_FOLDER
from worldatlas.site_builder.publish.render import Examples, board_views, cards, leaderboard_page, overview
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.publish.validity_page import audited_part
from worldatlas.site_builder.resources import LANGUAGES, MANIFEST, PACKAGE
from worldatlas.site_builder.results.analysis import Analysis, analyse
from worldatlas.site_builder.results.board import Board, columns_in_use
from worldatlas.site_builder.results.scores import SuiteScores
from worldatlas.site_builder.results.spec import EVIDENCE_FOLDER, GZIPPED, SPEC_FILE, BenchmarkSpec, Column, read_spec


class Audit(SiteReader):
    def __init__(self, site: Path, plugins: Sequence[Path]) -> None:
        super().__init__(site)
        self.spec = read_spec(site)
        self.registry = Registry(plugins)
        self.unverifiable: list[str] = []
        self.notes: list[str] = []
        self.metrics: dict[str, Metric] = {}
        self.boards: dict[str, Board] = {}
        self.suites: dict[str, SuiteScores] = {}

    def run(self, settings: Settings) -> None:
        measured = {column.id for column in self.spec.columns if column.measured}
        if not measured >= {*GUARDS, *(name for suite in self.spec.suites for name in suite.overall.metrics)}:
            self.findings.append(f"{SPEC_FILE}: a guard, or a metric of Overall, is not among its columns")
            return
        for column in self.spec.columns:
            if column.measured and (metric := self._metric(column)):
                self.metrics[column.id] = metric
        self.spec = self.spec.with_metrics(self.metrics)
        self._check_overall()
        cases_by_model = [len(suite.cases) for suite in self.spec.suites for _ in suite.models]
        with reader_pool(settings, self.registry.plugins, cases_by_model, __name__) as mapper:
            checkers = [EvidenceChecker(self.site, self.spec, suite) for suite in self.spec.suites]
            checked = [mapper(checker.check, checker.suite.models) for checker in checkers]
            published_pages = mapper(partial(_read_pages, self.spec), [self.site])  # by the worker that is done first
            import_module("scipy.special")  # the intervals need it, and this process would only be waiting
            for checker, by_model in zip(checkers, checked, strict=True):
                self.findings += checker.wrongly_counted()
                self.suites[checker.suite.name] = SuiteScores(self.spec, checker.suite, self._tables(by_model))
            analysis = analyse(self.spec, self.suites)
            self.boards = analysis.boards
            in_a_worker = mapper(partial(_check_board_views, self.spec, self.boards), [self.site])
            self.compare(chain(result_files(analysis), presentation_files(analysis)))
            examples = self._check_examples()
            with collecting(self.findings):
                self.compare(example_views(self.spec, examples))
            self._check_pages(next(published_pages), examples, analysis, self._check_digest())
            self.include(*in_a_worker)
        self._list_unverifiable()
        self.findings.sort(key=lambda finding: finding.startswith("data/views/"))
        cells = sum(1 + len(row.cells) for board in self.boards.values() for row in board.whole.rows)
        self.notes.append(
            f"Recomputed {self.recomputed} evidence rows, {cells} cells and {len(examples)} example pairs."
        )
        if self.spec.version != version("worldatlas"):
            self.notes.append(f"The site was built by worldatlas {self.spec.version}: audit it with that version.")

    def _metric(self, column: Column) -> Metric | None:
        if column.id not in self.registry.classes:
            self.unverifiable.append(
                f"UNVERIFIABLE {column.id}: a custom metric, taken as stored; give its file with --plugin"
            )
            return None
        place, weights = f"{SPEC_FILE}: {column.id}", {"weights": column.weights} if column.weights else {}
        try:
            metric = validate(self.registry.classes[column.id], column.parameters | weights, place)
        except InputError as error:
            self.findings += error.problems
            return None
        digests = {weights: column.digests.get(weights.network, "") for weights in metric.networks()}
        if column.signature and column.signature != metric.signature(digests):
            self.findings.append(f"{place}: its parameters give the signature {metric.signature(digests)}")
        counted = metric.least_duration(), bool(metric.credit), metric.void_verdict, metric.has_own_aggregate()
        as_published = column.least_duration, column.credit, column.void_verdict, column.own_aggregate
        same_arrays = column.arrays == list(metric.arrays) and column.compares_sets == metric.compares_sets
        if as_published != counted or not same_arrays:
            self.findings.append(f"{place}: it is not counted as its metric says")
        return metric

    def _check_overall(self) -> None:
        """A benchmark may have any rule, but none without its guards."""
        for suite in self.spec.suites:
            expected = overall_rule(list(self.metrics.values()), suite.overall, suite.settings.allow_stills)
            if not suite.overall.is_empty and suite.overall.restricted_to(self.metrics) != expected:
                self.findings.append(f"{SPEC_FILE}: {suite.name}: its Overall does not have the guards that it should")

    def _tables(self, checked: Iterable[tuple[ScoreTable, SiteReader]]) -> Iterator[ScoreTable]:
        for table, reader in checked:
            self.include(reader)
            yield table

    def _check_examples(self) -> list[dict[str, Any]]:
        """Gives the examples as the evidence describes them."""
        held, examples, pools = [], [], {name: ExamplePool(self.spec, scores) for name, scores in self.suites.items()}
        try:
            for shown in from_json(self.read(MANIFEST) or b"")["examples"]:
                place, pair = f"{MANIFEST}: {shown['metric']} / {shown['sample_id']}", self._pair(shown)
                if reason := pools[pair.suite].objection(pair, self.spec.column(pair.metric)):
                    self.findings.append(f"{place}: {reason}")
                else:
                    held.append((pair, shown, place))
            examples = described([pair for pair, _, _ in held], self.suites, self.spec, self.site)
            for (_, shown, place), example in zip(held, examples, strict=True):
                self.report(differences(shown, example, place))
        except (ValueError, LookupError, TypeError, AttributeError, InputError) as error:
            self.findings.append(f"{MANIFEST}: an entry does not describe this site's evidence ({error!r})")
        return examples

    def _pair(self, shown: dict[str, Any]) -> Pair:
        """Model names may be hidden, but a hash finds its video. Copies of one video score alike."""
        scores, by_hash = self.suites[shown["suite"]], {}
        for name, model in scores.models.items():
            slot = model.first_slots[scores.positions[shown["sample_id"]]]
            if (video := model.videos[slot]) and not model.reported[slot]:
                by_hash[video.sha256] = name
        sides = (side.get("model") or by_hash.get(side["video_sha256"], "?") for side in (shown["high"], shown["low"]))
        return Pair(shown["metric"], shown["suite"], shown["sample_id"], *sides)

    def _check_digest(self) -> str:
        present = {path.relative_to(self.site).as_posix() for path in (self.site / "data").rglob("*") if path.is_file()}
        strays = [path for path in sorted(present - self.asked_for) if path.startswith(f"{EVIDENCE_FOLDER}/")]
        digests = {
            path.removesuffix(GZIPPED): self.digests.get(path) or sha256(self.read(path, False) or b"").hexdigest()
            for path in filter(is_cited, (*present, MANIFEST))
        }
        lines = (self.read(CHECKSUMS_FILE) or b"").decode(errors="replace").split("\n")
        listed = {path: digest for digest, _, path in (line.partition("  ") for line in lines if line)}
        self.findings += [
            f"{path}: is not the file that {CHECKSUMS_FILE} lists"
            for path in sorted({*digests, *listed})
            if digests.get(path) != listed.get(path)
        ]
        self.findings += [f"{path}: evidence that belongs to no cell" for path in strays]
        return checksums(listed)[1]

    def _check_pages(self, published: dict[str, Regions], examples: Examples, analysis: Analysis, digest: str) -> None:
        media = {path.name for path in (self.site / MEDIA_FOLDER).glob("*")}
        with_pages = columns_in_use(self.spec, self.boards)
        for language in LANGUAGES:
            site = Templates(self.spec, language)
            pages = {
                "index": overview(site, self.boards, digest, examples, media),
                "leaderboard": leaderboard_page(site, self.boards, digest),
                "metrics/validity": audited_part(site, analysis),
                **{f"metrics/{column.id}": cards(site, column, examples, media) for column in with_pages},
            }
            for name, expected in pages.items():
                if self.read(path := f"{language}/{name}.html") is not None:
                    self.report(page_differences(published[path], audited_regions(expected), path))
        # A script or a style could show other numbers than the HTML holds.
        for ours in (*(PACKAGE / "static").glob("*.js"), *(PACKAGE / "static").glob("*.css")):
            if self.read(f"assets/{ours.name}") not in (None, ours.read_bytes()):
                self.findings.append(f"assets/{ours.name}: is not the file that worldatlas ships")

    def _list_unverifiable(self) -> None:
        for suite, board in self.boards.items():
            for row in board.whole.rows:
                cells = {"overall": row.overall_cell, **row.cells}
                for status in ("historical", "earlier_revision"):
                    if names := [name for name, cell in cells.items() if cell.status == status]:
                        kind = status.replace("_", " ")
                        self.unverifiable.append(f"UNVERIFIABLE {suite} / {row.model}: {kind}: {', '.join(names)}")
                if row.self_reported:
                    self.unverifiable.append(
                        f"UNVERIFIABLE {suite} / {row.model}: self-reported; only its arithmetic is checked"
                    )


def _read_pages(spec: BenchmarkSpec, site: Path) -> dict[str, Regions]:
    """Every page that can show numbers, by its path."""
    names = ["index", "leaderboard", "metrics/validity", *(f"metrics/{column.id}" for column in spec.scored_columns)]
    paths, reader = [f"{language}/{name}.html" for language in LANGUAGES for name in names], SiteReader(site)
    return {path: audited_regions((reader.read(path) or b"").decode(errors="replace")) for path in paths}


def _check_board_views(spec: BenchmarkSpec, boards: dict[str, Board], site: Path) -> SiteReader:
    reader = SiteReader(site)
    reader.compare(board_views(spec, boards))
    return reader
