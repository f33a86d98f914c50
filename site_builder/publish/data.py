"""Every data file that follows from the analysis. A build writes them; an audit compares them."""

import hashlib
from collections.abc import Iterator, Mapping

from worldatlas.metrics.surface.evidence import serialise_real
from worldatlas.site_builder.publish.explorer_views import explorer_views
from worldatlas.site_builder.publish.exports import exports
from worldatlas.site_builder.publish.views import DataFile, json_file
from worldatlas.site_builder.resources import MANIFEST
from worldatlas.site_builder.results.analysis import Analysis
from worldatlas.site_builder.results.board import aggregate_key
from worldatlas.site_builder.results.spec import AGGREGATES_FILE, EVIDENCE_FOLDER, LEADERBOARD_FILE, SPEC_FILE

CHECKSUMS_FILE = "data/SHA256SUMS"


def is_cited(path: str) -> bool:
    """The data digest covers what was measured and concluded, and none of the files that only present it."""
    return path in (SPEC_FILE, LEADERBOARD_FILE, MANIFEST) or path.startswith(f"{EVIDENCE_FOLDER}/")


def checksums(digests: Mapping[str, str]) -> tuple[bytes, str]:
    """The list in the form that `sha256sum -c` reads, and its own digest, which stands for the site's data."""
    listing = "".join(f"{digests[path]}  {path}\n" for path in sorted(digests)).encode()
    return listing, f"sha256:{hashlib.sha256(listing).hexdigest()}"


def result_files(analysis: Analysis) -> Iterator[DataFile]:
    tables = {name: board.whole for name, board in analysis.boards.items()}
    yield from (DataFile(path, serialise_real(videos)) for path, videos in analysis.spec.real_sets.items())
    yield json_file(LEADERBOARD_FILE, {"format": 2, "suites": tables})
    yield json_file("data/correlations.json", analysis.correlations)
    yield json_file("data/agreement.json", analysis.with_ratings)
    if analysis.with_votes:
        yield json_file("data/vote_agreement.json", analysis.with_votes)


def presentation_files(analysis: Analysis) -> Iterator[DataFile]:
    """The exports, and the evidence page's views that follow from more than one model."""
    spec = analysis.spec
    for suffix, text in exports(spec, {name: board.whole for name, board in analysis.boards.items()}).items():
        yield DataFile(f"data/leaderboard.{suffix}", text.encode())
    yield from explorer_views(spec, analysis.boards)
    if names := [column.id for column in spec.columns if column.own_aggregate]:
        cells = {
            aggregate_key(board.name, table.cases_digest, row.model, name): row.cells[name]
            for board in analysis.boards.values()
            for table in (board.whole, *board.slices.values())
            for row in table.rows
            for name in names
            if name in row.cells
        }
        yield json_file(AGGREGATES_FILE, cells)
