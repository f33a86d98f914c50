"""The data that the evidence page loads."""

import shlex
from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic_core import to_json

from worldatlas.metrics.case import STANDARD_TAGS, Case
from worldatlas.metrics.definition import parameter_text
from worldatlas.metrics.evidence.current import Records
from worldatlas.metrics.evidence.rows import Row, VideoId
from worldatlas.metrics.registry import FIRST_FRAME, STILL
from worldatlas.site_builder.publish.views import Sink
from worldatlas.site_builder.results.board import Board
from worldatlas.site_builder.results.comparisons import head_to_head
from worldatlas.site_builder.results.model_scores import OVERALL
from worldatlas.site_builder.results.sources import Source
from worldatlas.site_builder.results.spec import BenchmarkSpec, Column

_OPTIONS = {
    "input_image": "--input",
    "reference_video": "--reference",
    "prompt": "--prompt",
    "camera_path": "--camera-path",
    "sample_id": "--sample-id",
}


class WithDetailViews:
    """Writes each file of rows as a view while it is read, so that the terms need not stay in memory."""

    def __init__(self, source: Source, spec: BenchmarkSpec, sink: Sink) -> None:
        self._source, self._spec, self._sink = source, spec, sink

    def videos(self, suite: str, model: str) -> Records:
        return self._source.videos(suite, model)

    def rows(self, suite: str, model: str, metric_id: str) -> Mapping[VideoId, Row]:
        rows = self._source.rows(suite, model, metric_id)
        if rows and self._spec.column(metric_id).dimension != "guard":
            number = [found.name for found in self._spec.suites].index(suite)
            position = self._spec.suite(suite).models.index(model)
            details = {
                row.sample_id: (row.raw, row.frames, row.terms, row.verdict or row.detail) for row in rows.values()
            }
            self._sink.view(f"s{number}-m{position}-{metric_id}", to_json(details), f"{suite} / {model} / {metric_id}")
        return rows


def write_explorer_views(spec: BenchmarkSpec, boards: Mapping[str, Board], sink: Sink) -> None:
    suites = [_suite_views(spec, boards[suite.name], number, sink) for number, suite in enumerate(spec.suites)]
    metrics = {column.id: _metric_entry(column) for column in spec.columns}
    sink.view("index", to_json({"suites": suites, "metrics": metrics, "cards": spec.cards}), "the list of suites")


def _suite_views(spec: BenchmarkSpec, board: Board, number: int, sink: Sink) -> dict[str, Any]:
    scores, suite = board.scores, board.scores.suite
    cases = [_case_entry(case, scores.file_digest(place, "input_image")) for place, case in enumerate(suite.cases)]
    listed = {"cases": cases, "not_applicable": suite.not_applicable}
    sink.view(f"s{number}-cases", to_json(listed), f"{suite.name}: cases")
    versus, rows, strengths = head_to_head(board), {row.model: row for row in board.whole.rows}, _strengths(board)
    columns = [name for name in board.whole.columns if name in scores.applicable]
    for position, (name, model) in enumerate(scores.models.items()):
        firsts = model.first_slots
        different, still = (model.scores[guard][firsts] == 0 for guard in (FIRST_FRAME, STILL))
        summary = {
            "row": rows[name],
            "scores": {metric: _listed(model.case_scores(metric)[0]) for metric in (OVERALL, *columns)},
            "zeroed": np.select([different, still], ["different", "still"], "").tolist(),
            "failures": model.failures,
            "shapes": [],
            "strengths": strengths.get(name, []),
            "versus": versus[name],
            "standing": rows[name].standing,
        }
        sink.view(f"s{number}-m{position}", to_json(summary), f"{suite.name} / {name}")
        shown = [model.videos[slot] for slot in firsts]
        videos = {
            "hashes": [video and video.sha256 for video in shown],
            "files": [video and video.facts and shlex.quote(f"outputs/{name}/{video.file}") for video in shown],
            "motion": _listed(model.raws[STILL][firsts]),
            "first_frames": model.verdicts[FIRST_FRAME][firsts].tolist(),
        }
        sink.view(f"s{number}-v{position}", to_json(videos), f"{suite.name} / {name}: videos")
    files = {column.id: spec.evidence_file(suite.name, "", column.id) for column in spec.columns}
    return {
        "name": suite.name,
        "title": suite.settings.title,
        "controls": suite.settings.controls,
        "models": suite.models,
        "order": [row.model for row in board.whole.rows if row.model in scores.models],
        "columns": columns,
        "overall_metrics": board.whole.overall_metrics,
        "filters": board.filters,
        "evidence": {metric: path.rpartition("/")[0] for metric, path in files.items() if path},
    }


def _listed(values: np.ndarray) -> list[float | None]:
    return [None if np.isnan(value) else value for value in values.round(6).tolist()]


def _strengths(board: Board) -> dict[str, list[dict[str, Any]]]:
    strengths: dict[str, list[dict[str, Any]]] = {}
    for choice, table in board.slices.items():
        for row in table.rows:
            figures = {"overall": row.overall, "status": row.overall_cell.status, "range": row.rank_range}
            entry = {"field": choice.tag, "value": choice.value, "cases": table.cases, "rank": row.rank, **figures}
            strengths.setdefault(row.model, []).append(entry)
    return strengths


def _case_entry(case: Case, input_digest: str | None) -> dict[str, Any]:
    options = {
        name: f"{option}={shlex.quote(case.column(name))}" for name, option in _OPTIONS.items() if case.column(name)
    }
    shown = case.model_dump(include={"sample_id", "prompt", "prompt_source", *STANDARD_TAGS})
    return {**shown, "input": input_digest, "options": options}


def _metric_entry(column: Column) -> dict[str, Any]:
    # Every parameter is spelt out, so that the command still gives this score if a default changes.
    settings = dict(column.parameters) | ({} if column.default_weights else {"weights": column.weights})
    options = ["--metrics", column.id, *(["--plugin", column.plugin] if column.plugin else [])]
    for name, value in settings.items():
        options += ["--set", f"{column.id}.{name}={parameter_text(value)}"]
    shown = column.model_dump(include={"title", "short", "signature", "curve", "raw_label", "reads"})
    return {**shown, "options": shlex.join(options)}
