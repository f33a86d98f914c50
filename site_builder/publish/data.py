"""Every data file that follows from the spec and the evidence. A build writes them; an audit compares them."""

import hashlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from pydantic_core import to_json

from worldatlas.site_builder.publish.board_views import write_board_views
from worldatlas.site_builder.publish.explorer_views import WithDetailViews, write_explorer_views
from worldatlas.site_builder.publish.exports import exports
from worldatlas.site_builder.publish.views import Sink
from worldatlas.site_builder.results.agreement import Agreements, agreements
from worldatlas.site_builder.results.board import Board, boards_of
from worldatlas.site_builder.results.comparisons import correlations
from worldatlas.site_builder.results.scores import SuiteScores, read_suite
from worldatlas.site_builder.results.sources import Source
from worldatlas.site_builder.results.spec import BenchmarkSpec

LEADERBOARD_FILE = "data/leaderboard.json"
AGREEMENT_FILE = "data/agreement.json"
CORRELATIONS_FILE = "data/correlations.json"
CHECKSUMS_FILE = "data/SHA256SUMS"


class Derived(NamedTuple):
    suites: dict[str, SuiteScores]
    boards: dict[str, Board]
    """A suite's current version goes by the suite's name, and any other by <suite>@<version>."""
    correlations: dict[str, Any]
    agreements: Agreements


def as_json(value: Any) -> bytes:
    return to_json(value, indent=1) + b"\n"


def checksums(digests: Mapping[str, str]) -> tuple[bytes, str]:
    """The list in the form that `sha256sum -c` reads, and its own digest, which stands for the site's data."""
    listing = "".join(f"{digests[path]}  {path}\n" for path in sorted(digests)).encode()
    return listing, f"sha256:{hashlib.sha256(listing).hexdigest()}"


def derive(spec: BenchmarkSpec, source: Source, sink: Sink) -> Derived:
    source = WithDetailViews(source, spec, sink)
    return derive_tables(spec, {suite.name: read_suite(spec, suite, source) for suite in spec.suites}, sink)


def derive_tables(spec: BenchmarkSpec, suites: dict[str, SuiteScores], sink: Sink) -> Derived:
    """All but the views of each model's rows."""
    boards = {board.name: board for scores in suites.values() for board in boards_of(spec, scores)}
    tables = {name: board.whole for name, board in boards.items()}
    sink.file(LEADERBOARD_FILE, as_json({"format": 2, "suites": tables}))
    for suffix, text in exports(spec, tables).items():
        sink.file(f"data/leaderboard.{suffix}", text.encode())
    write_board_views(spec, boards, sink)
    write_explorer_views(spec, boards, sink)
    between_metrics = correlations(spec, suites.values())
    sink.file(CORRELATIONS_FILE, as_json(between_metrics))
    with_people = agreements(spec, suites.values())
    sink.file(AGREEMENT_FILE, as_json(with_people))
    return Derived(suites, boards, between_metrics, with_people)
