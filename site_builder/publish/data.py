"""Every data file that follows from the spec and the evidence. A build writes them; an audit compares them."""

import hashlib
import shlex
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Protocol

import numpy as np
from pydantic_core import to_json

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import parameter_text
from worldatlas.metrics.evidence.rows import Row
from worldatlas.metrics.networks.catalogue import NETWORKS
from worldatlas.metrics.registry import GUARDS
from worldatlas.site_builder.publish.exports import exports
from worldatlas.site_builder.publish.render import Renderer
from worldatlas.site_builder.resources import LANGUAGES
from worldatlas.site_builder.results.board import Board, Table
from worldatlas.site_builder.results.comparisons import correlations, head_to_head
from worldatlas.site_builder.results.scores import SuiteScores
from worldatlas.site_builder.results.slices import FIELDS, Choice, filters, slices
from worldatlas.site_builder.results.spec import BenchmarkSpec, Column

LEADERBOARD_FILE = "data/leaderboard.json"
CORRELATIONS_FILE = "data/correlations.json"
CHECKSUMS_FILE = "data/SHA256SUMS"
_OPTIONS = {
    "input_image": "--input",
    "reference_video": "--reference",
    "prompt": "--prompt",
    "camera_path": "--camera-path",
    "sample_id": "--sample-id",
}

ReadRun = Callable[[str, str], Iterable[tuple[str, Mapping[str, Row]]]]
"""For a suite and a model, each metric's rows."""


class Sink(Protocol):
    def file(self, path: str, content: bytes) -> None: ...

    def view(self, name: str, content: bytes, about: str) -> None: ...


def as_json(value: Any) -> bytes:
    return to_json(value, indent=1) + b"\n"


def checksums(digests: Mapping[str, str]) -> tuple[bytes, str]:
    """The list in the form that `sha256sum -c` reads, and its own digest, which stands for the site's data."""
    listing = "".join(f"{digests[path]}  {path}\n" for path in sorted(digests)).encode()
    return listing, f"sha256:{hashlib.sha256(listing).hexdigest()}"


def derive(spec: BenchmarkSpec, read_run: ReadRun, sink: Sink) -> tuple[dict[str, Board], dict[str, Any]]:
    """Gives each suite's board, and the correlations between metrics."""
    boards, index = {}, []
    for number, suite in enumerate(spec.suites):
        scores = SuiteScores(suite, spec)
        for position, model in enumerate(suite.models):
            for metric_id, rows in read_run(suite.name, model):
                scores.add(model, metric_id, rows)
                if rows and metric_id not in GUARDS:
                    about = f"{suite.name} / {model} / {metric_id}"
                    sink.view(f"s{number}-m{position}-{metric_id}", to_json(_details(rows)), about)
        boards[suite.name] = Board(spec, scores)
        index.append(_suite_views(spec, boards[suite.name], number, sink))
    metrics = {column.id: _metric_entry(column) for column in spec.columns}
    sink.view("index", to_json({"suites": index, "metrics": metrics, "cards": spec.cards}), "the list of suites")
    tables = {name: board.whole for name, board in boards.items()}
    sink.file(LEADERBOARD_FILE, as_json({"format": 1, "suites": tables}))
    for suffix, text in exports(spec, tables).items():
        sink.file(f"data/leaderboard.{suffix}", text.encode())
    between_metrics = correlations(spec, boards.values())
    sink.file(CORRELATIONS_FILE, as_json(between_metrics))
    return boards, between_metrics


def _details(rows: Mapping[str, Row]) -> dict[str, Any]:
    return {name: (row.raw, row.frames, row.terms, row.verdict or row.detail) for name, row in rows.items()}


def _suite_views(spec: BenchmarkSpec, board: Board, number: int, sink: Sink) -> dict[str, Any]:
    scores, suite = board.scores, board.scores.suite
    choices = slices(suite.cases) if scores.runs else {}
    by_field: dict[Choice, Table] = {}
    for position, (choice, cases) in enumerate(choices.items()):
        table = board.slice(cases)
        about = f"{suite.name}, filtered to {' / '.join(filter(None, choice))}"
        for language in LANGUAGES:
            body = Renderer(spec, language).table_body(suite, table, choice)
            sink.view(f"s{number}-slice{position}-{language}", to_json(body), about)
        if sum(map(bool, choice)) == 1:
            by_field[choice] = table
    entries = [_case_entry(case, digest) for case, digest in zip(suite.cases, scores.input_digests, strict=True)]
    sink.view(
        f"s{number}-cases", to_json({"cases": entries, "not_applicable": suite.not_applicable}), f"{suite.name}: cases"
    )

    versus, rows = head_to_head(board), {row.model: row for row in board.whole.rows}
    strengths = _strengths(by_field)
    for position, (model, run) in enumerate(scores.runs.items()):
        values = {"overall": board.video_overall[model][0]} | {
            name: run.scores[name] for name in board.whole.columns if name in run.scores
        }
        still, different = scores.zeroed(run)
        summary = {
            "row": rows[model],
            "scores": {name: _listed(series) for name, series in values.items()},
            "zeroed": np.select([different, still], ["different", "still"], "").tolist(),
            "failures": run.failures,
            "shapes": sorted(((count, *shape) for shape, count in run.shapes.items()), key=lambda shape: -shape[0])[:3],
            "strengths": strengths.get(model, []),
            "versus": versus[model],
            "standing": rows[model].standing,
        }
        sink.view(f"s{number}-m{position}", to_json(summary), f"{suite.name} / {model}")
        files = [file and shlex.quote(f"outputs/{model}/{file}") for file in run.files]
        videos = {
            "hashes": run.hashes,
            "files": files,
            "motion": _listed(run.motion),
            "first_frames": run.first_frames.tolist(),
        }
        sink.view(f"s{number}-v{position}", to_json(videos), f"{suite.name} / {model}: videos")
    return {
        "name": suite.name,
        "title": suite.settings.title,
        "controls": suite.settings.controls,
        "models": suite.models,
        "order": [row.model for row in board.whole.rows if row.model in scores.runs],
        "columns": [name for name in board.whole.columns if name in scores.applicable],
        "overall_metrics": board.overall_metrics,
        "filters": filters(suite.cases),
        "slices": [list(choice) for choice in choices],
        "evidence": {
            column.id: path.rpartition("/")[0]
            for column in spec.columns
            if (path := spec.evidence_file(suite.name, "", column.id))
        },
    }


def _listed(values: np.ndarray) -> list[float | None]:
    return [None if value != value else value for value in values.round(6).tolist()]


def _strengths(by_field: Mapping[Choice, Table]) -> dict[str, list[dict[str, Any]]]:
    strengths: dict[str, list[dict[str, Any]]] = {}
    for choice, table in sorted(by_field.items(), key=lambda item: [not value for value in item[0]]):
        field, value = next((field, value) for field, value in zip(FIELDS, choice, strict=True) if value)
        for row in table.rows:
            figures = {
                "overall": row.overall,
                "status": row.overall_cell.status,
                "rank": row.rank,
                "range": row.rank_range,
            }
            strengths.setdefault(row.model, []).append(
                {"field": field, "value": value, "cases": table.cases, **figures}
            )
    return strengths


def _case_entry(case: Case, input_digest: str | None) -> dict[str, Any]:
    options = {
        field: f"{option}={shlex.quote(getattr(case, field))}"
        for field, option in _OPTIONS.items()
        if getattr(case, field)
    }
    shown = case.model_dump(include={"sample_id", "prompt", "prompt_source", *FIELDS})
    return {**shown, "input": input_digest, "options": options}


def _metric_entry(column: Column) -> dict[str, Any]:
    # Every parameter is spelt out, so that the command still gives this score if a default changes.
    settings = dict(column.parameters)
    if column.weights not in ("", *(network.repository for network in NETWORKS.values())):
        settings["weights"] = column.weights
    options = ["--metrics", column.id, *(["--plugin", column.plugin] if column.plugin else [])]
    for name, value in settings.items():
        options += ["--set", f"{column.id}.{name}={parameter_text(value)}"]
    shown = column.model_dump(include={"title", "short", "signature", "curve", "raw_label", "reads"})
    return {**shown, "options": shlex.join(options)}
