"""A build, from current evidence to a finished folder."""

import hashlib
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from pydantic_core import to_json

from worldatlas.metrics.evidence.rows import Row, read_rows, serialise
from worldatlas.metrics.files import naming
from worldatlas.metrics.runner.settings import Settings
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.examples.pairs import select
from worldatlas.site_builder.examples.published import ReadRow, describe
from worldatlas.site_builder.publish.data import CHECKSUMS_FILE, LEADERBOARD_FILE, as_json, checksums, derive
from worldatlas.site_builder.publish.destination import replacing
from worldatlas.site_builder.publish.generator import finish_generator, start_generator
from worldatlas.site_builder.publish.media import publish_media
from worldatlas.site_builder.publish.pages import Content, write_pages
from worldatlas.site_builder.publish.render import Renderer
from worldatlas.site_builder.publish.views import pack_view, view_path
from worldatlas.site_builder.resources import LANGUAGES, MANIFEST, PACKAGE
from worldatlas.site_builder.results.spec import SPEC_FILE, BenchmarkSpec, spec_of
from worldatlas.site_builder.validity.responses import probes, profile


class Published(NamedTuple):
    pairs: int
    dropped: list[str]
    unmeasured: list[str]
    digest: str


def is_cited(path: str) -> bool:
    """The data digest covers what was measured and concluded, and none of the files that only present it."""
    return path in (SPEC_FILE, LEADERBOARD_FILE, MANIFEST) or path.startswith("data/evidence/")


def row_reader(site: Path, spec: BenchmarkSpec) -> ReadRow:
    rows = lru_cache(maxsize=8)(read_rows)

    def read_row(suite: str, model: str, metric: str, sample_id: str) -> Row:
        return rows(site / str(spec.evidence_file(suite, model, metric)))[sample_id]

    return read_row


class _Writer:
    def __init__(self, site: Path) -> None:
        self.site = site
        self.digests: dict[str, str] = {}

    def file(self, path: str, content: bytes) -> None:
        (self.site / path).parent.mkdir(parents=True, exist_ok=True)
        with naming(self.site / path):
            (self.site / path).write_bytes(content)
        if is_cited(path):
            self.digests[path] = hashlib.sha256(content).hexdigest()

    def view(self, name: str, content: bytes, about: str = "") -> None:
        self.file(view_path(name), pack_view(name, content))


def publish(benchmark: Benchmark, out: Path, settings: Settings, engine: str = "mkdocs") -> Published:
    spec = spec_of(benchmark)
    with replacing(out) as site:
        writer = _Writer(site)

        def publish_run(suite: str, model: str) -> Iterator[tuple[str, Mapping[str, Row]]]:
            for metric, rows in benchmark.evidence.current(suite, model):
                if rows:
                    writer.file(str(spec.evidence_file(suite, model, metric.id)), serialise(rows.values()))
                yield metric.id, rows

        writer.file(SPEC_FILE, to_json(spec, exclude_none=True) + b"\n")
        boards, correlations = derive(spec, publish_run, writer)
        suites = {name: board.scores for name, board in boards.items()}
        selection = select(spec.scored_columns, suites, benchmark.manifest)
        read_row = row_reader(site, spec)
        examples = [describe(pair, suites[pair.suite], read_row, spec.hide_model_names) for pair in selection.pairs]
        writer.file(MANIFEST, as_json({"format": 1, "examples": examples, "without_pairs": selection.why_none}))
        listing, digest = checksums(writer.digests)
        writer.file(CHECKSUMS_FILE, listing)

        media = publish_media(benchmark, boards, selection.pairs, site, settings)
        writer.file("assets/media/index.js", pack_view("media", to_json(sorted(media))))
        sources = probes(benchmark.root, {column.id: column.signature for column in spec.columns})
        profiles = {column.id: found for column in spec.scored_columns if (found := profile(column.id, sources))}
        for source in {found.source for found in profiles.values()}:
            writer.file(f"data/probes/{source}.json", to_json(sources[source]) + b"\n")

        content = Content(benchmark, spec, boards, correlations, examples, selection.why_none, media, profiles, digest)
        _write_languages(content, site, engine)
        shutil.copytree(PACKAGE / "static", site / "assets", dirs_exist_ok=True, copy_function=shutil.copyfile)
        writer.file("assets/vendor/plotly.min.js", (files("plotly") / "package_data" / "plotly.min.js").read_bytes())
        writer.file("index.html", Renderer(spec, "en").render("entrance.html").encode())
    unmeasured = [
        column.id for column in spec.scored_columns if not column.signature and any(benchmark.evidence.runs())
    ]
    return Published(len(examples), selection.dropped, unmeasured, digest)


def _write_languages(content: Content, site: Path, engine: str) -> None:
    with ExitStack() as stack:
        started = []
        for language in LANGUAGES:
            work = Path(stack.enter_context(TemporaryDirectory()))
            nav = write_pages(content, language, work / "docs")
            process = start_generator(engine, work, language, content.spec.title[language], nav)
            started.append((stack.enter_context(process), work, site / language))
        for process, work, out in started:
            finish_generator(process, work, out)
