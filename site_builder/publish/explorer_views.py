"""The data that the evidence page loads.

There is an index, a list of cases for each suite, and two files for each model. `model_files` makes those of its rows.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from worldatlas.metrics.surface.model import FIRST_FRAME, STANDARD_TAGS, Case, OverallRule, VideoFacts
from worldatlas.site_builder.benchmark.config import Text
from worldatlas.site_builder.publish import formatting
from worldatlas.site_builder.publish.display_table import DisplayTable, TableColumn, display_cell, part_key, part_title
from worldatlas.site_builder.publish.explanations import metric_entry
from worldatlas.site_builder.publish.model_files import SuiteLayout, suite_layout
from worldatlas.site_builder.publish.overall_text import part_sentences, range_note
from worldatlas.site_builder.publish.previews import SHOWN_CASE_FILES, WORST_VIDEOS, preview_name, repeated_share
from worldatlas.site_builder.publish.row_notes import row_notes
from worldatlas.site_builder.publish.score_command import case_pieces, metric_pieces, video_piece
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.publish.video_notes import VideoNotes
from worldatlas.site_builder.publish.views import DataFile, numbering, phrase, view_file
from worldatlas.site_builder.resources import LANGUAGES
from worldatlas.site_builder.results.analysis import head_to_head
from worldatlas.site_builder.results.board import Board, Table, TableRow
from worldatlas.site_builder.results.cells import Cell
from worldatlas.site_builder.results.scores import OVERALL, SuiteScores, VideoInfo
from worldatlas.site_builder.results.spec import BenchmarkSpec, Suite

_SHAPES = 4


def explorer_views(spec: BenchmarkSpec, boards: Mapping[str, Board]) -> Iterator[DataFile]:
    suites = []
    for suite in (suite for suite in spec.suites if suite.models):
        versions = [BoardViews(board) for board in boards.values() if board.scores.suite.name == suite.name]
        scores, layout = versions[0].board.scores, suite_layout(spec, suite.name)
        commands = metric_pieces(spec, scores)
        read = list(dict.fromkeys(name for command in commands.values() for name in command["columns"]))
        cases = {
            "cases": [_case_entry(suite, case, read) for case in suite.cases],
            "on_boards": [np.flatnonzero(version.board.cases) for version in versions],
        }
        yield view_file(f"{layout.view}-cases", cases, f"{suite.name}: cases")
        for model in suite.models:
            name, about = layout.model_view(model), f"{suite.name} / {model}"
            yield view_file(name, _model_summary(spec, scores, model, versions), about)
            yield view_file(f"{name}-videos", _model_videos(spec, scores, model), f"{about}: videos")
        entries = [version.entry(layout) for version in versions]
        suites.append(_suite_entry(spec, scores, layout) | {"boards": entries, "commands": commands})
    metrics = {column.id: metric_entry(column) for column in spec.measured_columns}
    yield view_file("index", {"release": spec.version, "suites": suites, "metrics": metrics}, "the list of suites")


def _by_language(spec: BenchmarkSpec, words: Callable[..., Any], *about: Any) -> dict[str, Any]:
    return {language: words(Templates(spec, language), *about) for language in LANGUAGES}


def _suite_entry(spec: BenchmarkSpec, scores: SuiteScores, layout: SuiteLayout) -> dict[str, Any]:
    suite, rule = scores.suite, scores.rule
    return {
        "name": suite.name,
        "view": layout.view,
        "title": _by_language(spec, Templates.suite_title, suite),
        "controls": suite.settings.controls,
        "tags": _by_language(spec, _tag_titles, suite),
        "credits": rule.credits,
        "parts": {part_key(part): _part_entry(spec, rule, part) for part in rule.parts},
        "rescaling": _by_language(spec, part_sentences, rule),
    }


def _part_entry(spec: BenchmarkSpec, rule: OverallRule, part: str) -> dict[str, Any]:
    members = [
        {"metric": factor.metric, "weight": f"{factor.weight:g}", "range": _by_language(spec, range_note, factor)}
        for factor in rule.members(part)
    ]
    return {"name": part, "title": _by_language(spec, part_title, part), "members": members}


def _tag_titles(site: Templates, suite: Suite) -> dict[str, Any]:
    """For each tag: its title, and those of its values that have one."""
    return {
        tag: {
            "title": site.tag_title(tag),
            "values": [(value, site.value_title(tag, value)) for value in site.spec.titles.values.get(tag, ())],
        }
        for tag in (*STANDARD_TAGS, *suite.filters)
    }


def _case_entry(suite: Suite, case: Case, read: list[str]) -> dict[str, Any]:
    digests = suite.file_digests.get(case.sample_id, {})
    return {
        **case.model_dump(include={"sample_id", "prompt", "prompt_source"}),
        "tags": {tag: str(value) for tag in (*STANDARD_TAGS, *suite.filters) if (value := case.column(tag))},
        "previews": {name: preview_name(digests.get(name, "")) for name in SHOWN_CASE_FILES if case.column(name)},
        "options": case_pieces(case, read),
    }


class BoardViews:
    """What the evidence page shows of one version's table."""

    def __init__(self, board: Board) -> None:
        self.board, self._versus = board, head_to_head(board)
        self._shown: dict[str, DisplayTable] = _by_language(board.spec, DisplayTable, board)
        self._columns = self._shown["en"].columns
        per_video = {column.id for column in board.spec.per_video_columns}
        self.metrics = [name for name in board.whole.columns if name in per_video]

    def entry(self, layout: SuiteLayout) -> dict[str, Any]:
        board = self.board
        return {
            "version": board.version,
            "parts": [column.key for column in self._columns if column.kind == "part"],
            "columns": self.metrics,
            "filters": list(board.slices),
            "models": [
                {
                    "id": row.model,
                    "name": {language: shown.rows[position].name for language, shown in self._shown.items()},
                    "view": layout.model_view(row.model),
                    "card": board.spec.cards.get(row.model),
                }
                for position, row in enumerate(board.whole.rows)
                if row.model in board.scores.models
            ],
        }

    def of_model(self, name: str, notes: VideoNotes) -> dict[str, Any]:
        board, model, row = self.board, self.board.scores.models[name], _row(self.board.whole, name)
        inside = board.cases[model.case_of]
        by_overall = np.argsort(model.scores[OVERALL], kind="stable")
        worst = by_overall[(inside & np.isfinite(model.scores[OVERALL]))[by_overall]]
        shapes = Counter(video.facts for slot, video in enumerate(model.videos) if video and inside[slot])
        return {
            "whole": self._figures(board.whole, row),
            "slices": list(self._slices(row)),
            "notes": {language: row_notes(row, board.spec, language) for language in LANGUAGES},
            "problems": notes.problems(board.cases, self.metrics),
            "worst": worst[:WORST_VIDEOS],
            "shapes": [(count, _shape(facts)) for facts, count in shapes.most_common(_SHAPES) if facts],
            "versus": self._versus[name],
        }

    def _slices(self, whole: TableRow) -> Iterator[dict[str, Any]]:
        """The weakest first."""
        rows = {choice: _row(table, whole.model) for choice, table in self.board.slices.items()}
        for choice, row in sorted(rows.items(), key=lambda item: (item[1].overall is None, item[1].overall)):
            entry = choice._asdict() | self._figures(self.board.slices[choice], row)
            if row.overall is not None and whole.overall is not None and whole.overall_cell.status != "historical":
                entry["from_whole"] = formatting.signed(row.overall - whole.overall)
            yield entry

    def _figures(self, table: Table, row: TableRow) -> dict[str, Any]:
        cells = {column.key: _cell(row.cells[column.key], column) for column in self._columns if column.metric}
        for part in (display_cell(row, column) for column in self._columns if column.kind == "part"):
            cells[part.column.key] = {"status": part.status, "value": part.text or None}
        return {
            "cases": table.cases,
            "rank": row.rank,
            "rank_range": formatting.rank_range(row.rank_range),
            "self_reported": row.self_reported,
            "cells": {OVERALL: _cell(row.overall_cell), **cells},
        }


def _row(table: Table, model: str) -> TableRow:
    return next(row for row in table.rows if row.model == model)


def _cell(cell: Cell, column: TableColumn | None = None) -> dict[str, Any]:
    """Figures are text, so that they are rounded as in the leaderboard."""
    shown = {
        "value": cell.value is not None and formatting.figure(cell.value),
        "interval": cell.interval and formatting.interval(cell.interval),
        "spread": cell.seed_spread is not None and formatting.figure(cell.seed_spread),
    }
    if column and column.metric and cell.raw is not None:
        shown["raw"] = f"{column.text(cell.raw)} {column.metric.unit}"
        shown["raw_interval"] = cell.raw_interval and formatting.interval(cell.raw_interval, column.decimals)
    counts = {"status": cell.status, "scored": cell.scored, "expected": cell.expected}
    return counts | {name: text for name, text in shown.items() if text}


def _model_summary(spec: BenchmarkSpec, scores: SuiteScores, name: str, boards: list[BoardViews]) -> dict[str, Any]:
    model, notes = scores.models[name], VideoNotes(spec, scores, name)
    metrics = dict.fromkeys([OVERALL, *(metric for board in boards for metric in board.metrics)])
    by_slot = {metric: model.scores[metric] for metric in metrics}
    by_case = {metric: model.case_scores(metric) for metric in metrics}
    for part, values in model.parts.items():
        means = model.by_case(values, np.isfinite(values))
        # As in the leaderboard, a case counts for a part only if it has an Overall.
        counted = np.isfinite(means) & np.isfinite(model.case_scores(OVERALL)[0])
        by_slot[part_key(part)], by_case[part_key(part)] = values, (means, counted)
    return {
        "boards": [board.of_model(name, notes) for board in boards],
        "first_slots": [*model.first_slots.tolist(), len(model.videos)],
        # As text, since a seed can be too large for a number in JavaScript.
        "seeds": [None if not video or video.id.seed is None else str(video.id.seed) for video in model.videos],
        "previews": [video and video.facts and preview_name(video.sha256) for video in model.videos],
        "repeated": [repeated_share(video.facts if video else None) for video in model.videos],
        "scores": {key: _rounded_scores(values) for key, values in by_slot.items()},
        "means": {key: _rounded_scores(means) for key, (means, _) in by_case.items()} if model.has_seeds else None,
        "counted": {key: counted.astype(int) for key, (_, counted) in by_case.items()},
        "notes": {metric: notes.on_metric(metric) for metric in metrics},
        "remarks": notes.on_every_metric(),
        "unplayable": notes.unplayable(),
        "phrases": list(notes.phrases),
    }


def _model_videos(spec: BenchmarkSpec, scores: SuiteScores, name: str) -> dict[str, Any]:
    model, suite, rule, phrases = scores.models[name], scores.suite, scores.rule, numbering()
    earlier = suite.earlier.get(name, {})
    stale = [*earlier, OVERALL] if earlier.keys() & set(rule.metrics) else list(earlier)
    with_rows = [metric for metric in model.failures if model.has_rows(metric)]
    where = [video and _where(video, reported) for video, reported in zip(model.videos, model.reported, strict=True)]
    first_frames = [verdict and phrase(f"explore.first_{verdict}") for verdict in model.verdicts[FIRST_FRAME]]
    return {
        "hashes": [video and video.sha256 for video in model.videos],
        "commands": [video and video_piece(name, video) for video in model.videos],
        "where": [phrases[sentence] for sentence in where],
        "shapes": [phrases[video and video.facts and _shape(video.facts)] for video in model.videos],
        "first_frames": [phrases[verdict] for verdict in first_frames],
        "credits": {credit: _rounded_scores(rule.rescaled(credit, model.scores[credit])) for credit in rule.credits},
        "costliest": rule.apply(model.scores, model.applies).costliest.tolist(),
        "files": {metric: spec.evidence_file(suite.name, name, metric) for metric in with_rows},
        "signatures": earlier,
        "without_command": dict.fromkeys(stale, phrase("command.earlier")),
        "phrases": list(phrases),
    }


def _where(video: VideoInfo, is_self_reported: bool) -> Text:
    if video.file is None:
        return phrase("command.no_file")
    if video.elsewhere:
        return phrase("command.elsewhere")
    return phrase("command.reported" if is_self_reported else "command.here")


def _rounded_scores(scores: np.ndarray) -> list[float]:
    """To the digits that `worldatlas score` prints. NaN is written as null."""
    rounded = scores.round(6)
    # NumPy multiplies before it rounds, and so may go the wrong way at a half.
    near_a_half = np.flatnonzero(np.abs(scores - rounded) > 0.4999e-6)
    rounded[near_a_half] = [round(score, 6) for score in scores[near_a_half].tolist()]
    return rounded.tolist()


@lru_cache(maxsize=4096)
def _shape(facts: VideoFacts) -> Text:
    shape = phrase("explore.shape_text", width=facts.width, height=facts.height, frames=facts.frames)
    if facts.fps:
        shape = phrase("explore.timed", shape=shape, fps=f"{facts.fps:.4g}", seconds=f"{facts.frames / facts.fps:.1f}")
    return phrase("explore.repeating", shape=shape, count=facts.given_frames) if facts.given_frames else shape
