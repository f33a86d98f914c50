"""A build, from current evidence to a finished folder."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from importlib.resources import files
from itertools import chain
from pathlib import Path

from pydantic_core import to_json

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.files import naming
from worldatlas.metrics.surface.evidence import for_each_model
from worldatlas.metrics.surface.scoring import Settings, reader_pool
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.examples import described, select
from worldatlas.site_builder.exchange.kit import KIT_FILE, write_kit
from worldatlas.site_builder.publish.data import CHECKSUMS_FILE, checksums, is_cited, presentation_files, result_files
from worldatlas.site_builder.publish.destination import replacing
from worldatlas.site_builder.publish.explanations import example_views
from worldatlas.site_builder.publish.generator import generating_pages
from worldatlas.site_builder.publish.media import publish_media
from worldatlas.site_builder.publish.model_files import model_files_job
from worldatlas.site_builder.publish.pages import PageContent
from worldatlas.site_builder.publish.rater_tables import all_vote_warnings
from worldatlas.site_builder.publish.render import board_views
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.publish.views import DataFile, json_file
from worldatlas.site_builder.resources import LANGUAGES, MANIFEST, PACKAGE, catalogue
from worldatlas.site_builder.results.analysis import analyse
from worldatlas.site_builder.results.loading import folder_results
from worldatlas.site_builder.results.spec import SPEC_FILE
from worldatlas.site_builder.validity.figures import SiteProbes


def publish(
    benchmark: Benchmark, out: Path, settings: Settings, engine: str
) -> tuple[PageContent, list[str], list[str]]:
    """Gives the content, the metrics that apply to some video and have neither evidence nor weights, and warnings."""
    evidence, readers = benchmark.evidence, partial(reader_pool, settings, benchmark.registry.plugins)
    states = evidence.states()
    model_files = model_files_job(benchmark)
    spec, suites = folder_results(benchmark, readers, [model_files])
    with replacing(out) as site:
        digests: dict[str, str] = {}
        for _, (made, of_evidence) in for_each_model(evidence, model_files, readers):
            digests |= of_evidence
            _write(site, (DataFile(name, made[name]) for name in made if not _linked(name, made[name], out, site)))
        evidence.hashes.save()
        if states != evidence.states():
            raise InputError(f"{evidence.store.root}: another run changed it during the build; build again")

        analysis = analyse(spec, suites)
        selection = select(spec, suites, benchmark.manifest)
        examples = described(selection.pairs, suites, spec, site)
        results = [
            DataFile(SPEC_FILE, to_json(spec, exclude_none=True) + b"\n"),
            json_file(MANIFEST, {"format": 1, "examples": examples, "without_pairs": selection.why_none}),
            *result_files(analysis),
        ]
        digests |= {file.path: hashlib.sha256(file.content).hexdigest() for file in results if is_cited(file.path)}
        listing, digest = checksums(digests)
        _write(site, [*results, DataFile(CHECKSUMS_FILE, listing)])

        media = publish_media(benchmark, suites, selection.pairs, site, settings)
        probed, has_kit = SiteProbes(benchmark.workspace, spec), benchmark.config.kit.publish and benchmark.suites
        kit = write_kit(benchmark, spec, site / KIT_FILE, benchmark.config.kit) if has_kit else None
        content = PageContent(benchmark, spec, analysis, examples, selection, media, probed, digest, kit)
        with ExitStack() as generators:
            for language in LANGUAGES:
                generators.enter_context(generating_pages(content, language, site / language, engine))
            _write(site, chain(board_views(spec, analysis.boards), presentation_files(analysis)))
            _write(site, chain(example_views(spec, examples), _assets(content)))
            shutil.copytree(PACKAGE / "static", site / "assets", dirs_exist_ok=True, copy_function=shutil.copyfile)
    in_use = [column for column in spec.scored_columns if any(scores.concerns(column.id) for scores in suites.values())]
    unmeasured = [column.id for column in in_use if not column.signature]
    tables = {name: board.whole for name, board in analysis.boards.items()}
    warnings = [*(kit.warnings if kit else []), *all_vote_warnings(spec, tables)]
    return content, unmeasured, warnings


def _write(site: Path, data_files: Iterable[DataFile]) -> None:
    for file in data_files:
        path = site / file.path
        path.parent.mkdir(parents=True, exist_ok=True)
        with naming(path):
            path.write_bytes(file.packed())


def _linked(name: str, content: bytes, old_site: Path, site: Path) -> bool:
    """A file that the old site holds unchanged is linked, which costs far less than writing it again."""
    old, new = old_site / name, site / name
    with suppress(OSError):  # some file systems have no links
        if old.is_file() and not old.is_symlink() and old.read_bytes() == content:
            new.parent.mkdir(parents=True, exist_ok=True)
            new.hardlink_to(old)
            return True
    return False


def _assets(content: PageContent) -> Iterator[DataFile]:
    for name, figures in content.probed.files.items():
        yield DataFile(f"data/probes/{name}.json", to_json(figures) + b"\n")
    yield DataFile("assets/vendor/plotly.min.js", (files("plotly") / "package_data" / "plotly.min.js").read_bytes())
    site, words = Templates(content.spec, "en"), {language: catalogue(language) for language in LANGUAGES}
    yield DataFile("index.html", site.render("entrance.html").encode())
    yield DataFile("404.html", site.render("not_found.html", words=words).encode())
