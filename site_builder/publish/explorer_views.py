"""The data that the evidence page loads.

There is an index, a list of cases for each suite, and two files for each model. `model_files` makes those of its rows.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from worldatlas.metrics.surface.model import FIRST_FRAME, STANDARD_TAGS, Case, OverallRule, VideoFacts
from worldatlas.site_builder.publish import formatting
from worldatlas.site_builder.publish.display_table import row_names
from worldatlas.site_builder.publish.explanations import metric_entry
from worldatlas.site_builder.publish.model_files import SuiteLayout, suite_layout
from worldatlas.site_builder.publish.overall_text import part_sentences, range_note
from worldatlas.site_builder.publish.previews import preview_name, repeated_share
from worldatlas.site_builder.publish.row_notes import row_notes
from worldatlas.site_builder.publish.score_command import case_pieces, metric_pieces, video_piece
from worldatlas.site_builder.publish.table_columns import TableColumn, part_key, part_title, table_columns
from worldatlas.site_builder.publish.templating import Templates
from worldatlas.site_builder.publish.video_notes import VideoNotes
from worldatlas.site_builder.publish.views import Bilingual, DataFile, Numbering, phrase, view_file
from worldatlas.site_builder.resources import LANGUAGES
from worldatlas.site_builder.results.board import Board, Table, TableRow
from worldatlas.site_builder.results.cells import Cell
from worldatlas.site_builder.results.comparisons import HeadToHead, PairedComparison, head_to_head
from worldatlas.site_builder.results.scores import OVERALL, SuiteScores, VideoInfo
from worldatlas.site_builder.results.spec import BenchmarkSpec, Suite

_SHOWN_FILES = ("input_image", "input_video", "reference_video")
_WORST_VIDEOS = 8
_SHAPES = 4


def explorer_views(spec: BenchmarkSpec, boards: Mapping[str, Board]) -> Iterator[DataFile]:
    suites = []
    for suite in (suite for suite in spec.suites if suite.models):
        versions = [board for board in boards.values() if board.scores.suite.name == suite.name]
        layout, commands = suite_layout(spec, suite.name), metric_pieces(spec, versions[0].scores)
        yield view_file(f"{layout.view}-cases", _cases(versions, commands), f"{suite.name}: cases")
        compared = [(board, head_to_head(board)) for board in versions]
        for model in suite.models:
            views, name = ModelViews(spec, versions[0].scores, model), layout.model_view(model)
            yield view_file(name, views.summary(compared), f"{suite.name} / {model}")
            yield view_file(f"{name}-videos", views.videos(), f"{suite.name} / {model}: videos")
        suites.append(_suite_entry(spec, versions, layout) | {"commands": commands})
    metrics = {column.id: metric_entry(column) for column in spec.measured_columns}
    yield view_file("index", {"release": spec.version, "suites": suites, "metrics": metrics}, "the list of suites")


def _tags(suite: Suite) -> list[str]:
    return list(dict.fromkeys([*STANDARD_TAGS, *suite.filters]))


def _cases(boards: Sequence[Board], commands: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    suite = boards[0].scores.suite
    tags, read = _tags(suite), list(dict.fromkeys(name for command in commands.values() for name in command["columns"]))
    return {
        "cases": [_case_entry(suite, case, tags, read) for case in suite.cases],
        "on_boards": [np.flatnonzero(board.cases).tolist() for board in boards],
    }


def _suite_entry(spec: BenchmarkSpec, boards: Sequence[Board], layout: SuiteLayout) -> dict[str, Any]:
    """The first board is the current version's."""
    scores, suite = boards[0].scores, boards[0].scores.suite
    sites = {language: Templates(spec, language) for language in LANGUAGES}
    return {
        "name": suite.name,
        "view": layout.view,
        "title": {language: site.suite_title(suite) for language, site in sites.items()},
        "controls": suite.settings.controls,
        "tags": {language: _tag_titles(site, suite) for language, site in sites.items()},
        "credits": scores.rule.credit_metrics,
        "parts": {part_key(part): _part_entry(sites, scores.rule, part) for part in scores.rule.part_names},
        "rescaling": {language: part_sentences(site, scores.rule) for language, site in sites.items()},
        "boards": [_board_entry(spec, board, layout) for board in boards],
    }


def _part_entry(sites: Mapping[str, Templates], rule: OverallRule, part: str) -> dict[str, Any]:
    members = [
        {
            "metric": factor.metric,
            "weight": f"{factor.weight:g}",
            "range": {language: range_note(site, factor) for language, site in sites.items()},
        }
        for factor in rule.members(part)
    ]
    title = {language: part_title(site, part) for language, site in sites.items()}
    return {"name": part, "title": title, "members": members}


def _tag_titles(site: Templates, suite: Suite) -> dict[str, Any]:
    """For each tag: its title, and those of its values that have one."""
    return {
        tag: {
            "title": site.tag_title(tag),
            "values": [(value, site.value_title(tag, value)) for value in site.spec.titles.values.get(tag, ())],
        }
        for tag in _tags(suite)
    }


def _board_entry(spec: BenchmarkSpec, board: Board, layout: SuiteLayout) -> dict[str, Any]:
    scores, per_video = board.scores, {column.id for column in spec.per_video_columns}
    names = {language: row_names(Templates(spec, language), board.whole) for language in LANGUAGES}
    return {
        "version": board.version,
        "parts": [column.key for column in table_columns(Templates(spec, "en"), board.whole) if column.kind == "part"],
        "columns": [name for name in board.whole.columns if name in per_video],
        "filters": list(board.slices),
        "models": [
            {
                "id": row.model,
                "name": {language: names[language][row.model] for language in LANGUAGES},
                "view": layout.model_view(row.model),
                "card": spec.cards.get(row.model),
            }
            for row in board.whole.rows
            if row.model in scores.models
        ],
    }


def _case_entry(suite: Suite, case: Case, tags: list[str], read: list[str]) -> dict[str, Any]:
    digests = suite.file_digests.get(case.sample_id, {})
    return {
        **case.model_dump(include={"sample_id", "prompt", "prompt_source"}),
        "tags": {tag: str(value) for tag in tags if (value := case.column(tag))},
        "previews": {name: preview_name(digests.get(name, "")) for name in _SHOWN_FILES if case.column(name)},
        "options": case_pieces(case, read),
    }


class ModelViews:
    def __init__(self, spec: BenchmarkSpec, scores: SuiteScores, name: str) -> None:
        self._spec, self._scores, self._name, self._model = spec, scores, name, scores.models[name]
        self._per_video = {OVERALL, *(column.id for column in spec.per_video_columns)}
        self._notes = VideoNotes(spec, scores, name)

    def summary(self, boards: Sequence[tuple[Board, HeadToHead]]) -> dict[str, Any]:
        model, notes = self._model, self._notes
        shown = dict.fromkeys([OVERALL, *(name for board, _ in boards for name in board.whole.columns)])
        metrics = [name for name in shown if name in self._per_video]
        by_slot = {name: model.scores[name] for name in metrics}
        by_case = {name: model.case_scores(name) for name in metrics}
        for part, values in model.parts.items():
            by_slot[part_key(part)], by_case[part_key(part)] = values, self._part_by_case(values)
        has_seeds = len(model.videos) > len(model.first_slots)
        return {
            "boards": [self._on_board(board, versus[self._name]) for board, versus in boards],
            "first_slots": [*model.first_slots.tolist(), len(model.videos)],
            # As text, since a seed can be too large for a number in JavaScript.
            "seeds": [None if not video or video.id.seed is None else str(video.id.seed) for video in model.videos],
            "previews": [video and video.facts and preview_name(video.sha256) for video in model.videos],
            "repeated": [repeated_share(video.facts if video else None) for video in model.videos],
            "scores": {name: _listed(scores) for name, scores in by_slot.items()},
            "means": {name: _listed(means) for name, (means, _) in by_case.items()} if has_seeds else None,
            "counted": {name: counted.astype(int).tolist() for name, (_, counted) in by_case.items()},
            "notes": {name: notes.on_metric(name) for name in metrics},
            "remarks": notes.on_every_metric(),
            "unplayable": notes.unplayable(),
            "phrases": notes.phrases.values,
        }

    def _part_by_case(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each case's mean, and whether it counts. As in the leaderboard, it does only if the case has an Overall."""
        means = self._model.by_case(values, np.isfinite(values))
        return means, np.isfinite(means) & np.isfinite(self._model.case_scores(OVERALL)[0])

    def videos(self) -> dict[str, Any]:
        model, suite, phrases = self._model, self._scores.suite, Numbering()
        earlier = suite.earlier.get(self._name, {})
        stale = [*earlier, OVERALL] if earlier.keys() & set(self._scores.rule.metrics) else list(earlier)
        rule = self._scores.rule
        first_frames = [verdict and phrase(f"explore.first_{verdict}") for verdict in model.verdicts[FIRST_FRAME]]
        return {
            "hashes": [video and video.sha256 for video in model.videos],
            "commands": [video and video_piece(self._name, video) for video in model.videos],
            "where": [phrases.number(video and self._where(slot, video)) for slot, video in enumerate(model.videos)],
            "shapes": [phrases.number(video and video.facts and _shape(video.facts)) for video in model.videos],
            "first_frames": [phrases.number(verdict) for verdict in first_frames],
            "credits": {name: _listed(rule.rescaled(name, model.scores[name])) for name in rule.credit_metrics},
            "costliest": self._notes.costliest(),
            "files": {
                name: self._spec.evidence_file(suite.name, self._name, name)
                for name in model.failures
                if model.has_rows(name)
            },
            "signatures": earlier,
            "without_command": dict.fromkeys(stale, phrase("command.earlier")),
            "phrases": phrases.values,
        }

    def _where(self, slot: int, video: VideoInfo) -> Bilingual:
        if video.file is None:
            return phrase("command.no_file")
        if video.elsewhere:
            return phrase("command.elsewhere")
        return phrase("command.reported" if self._model.reported[slot] else "command.here")

    def _on_board(self, board: Board, versus: dict[str, dict[str, PairedComparison]]) -> dict[str, Any]:
        model, row = self._model, self._row(board.whole)
        inside = board.cases[model.case_of]
        by_overall = np.argsort(model.scores[OVERALL], kind="stable")
        worst = by_overall[(inside & np.isfinite(model.scores[OVERALL]))[by_overall]]
        shapes = Counter(video.facts for slot, video in enumerate(model.videos) if video and inside[slot])
        metrics = [name for name in board.whole.columns if name in self._per_video]
        columns = table_columns(Templates(self._spec, "en"), board.whole)
        return {
            "whole": self._figures(board.whole, columns),
            "slices": self._slices(board, row, columns),
            "notes": {language: row_notes(row, self._spec, language) for language in LANGUAGES},
            "problems": self._notes.problems(board.cases, metrics),
            "worst": worst[:_WORST_VIDEOS].tolist(),
            "shapes": [(count, _shape(facts)) for facts, count in shapes.most_common(_SHAPES) if facts],
            "versus": versus,
        }

    def _slices(self, board: Board, whole: TableRow, columns: Sequence[TableColumn]) -> list[dict[str, Any]]:
        """The weakest first."""
        rows = {choice: self._row(table) for choice, table in board.slices.items()}
        slices = []
        for choice in sorted(rows, key=lambda choice: (rows[choice].overall is None, rows[choice].overall)):
            own, entry = rows[choice].overall, {**choice._asdict(), **self._figures(board.slices[choice], columns)}
            if own is not None and whole.overall is not None and whole.overall_cell.status != "historical":
                entry["from_whole"] = formatting.signed(own - whole.overall)
            slices.append(entry)
        return slices

    def _row(self, table: Table) -> TableRow:
        return next(row for row in table.rows if row.model == self._name)

    def _figures(self, table: Table, columns: Sequence[TableColumn]) -> dict[str, Any]:
        row = self._row(table)
        cells = {column.key: _cell(column.cell(row), column) for column in columns if column.metric}
        cells |= {column.key: _part_cell(row, column) for column in columns if column.kind == "part"}
        return {
            "cases": table.cases,
            "rank": row.rank,
            "rank_range": formatting.rank_range(row.rank_range),
            "self_reported": row.self_reported,
            "cells": {OVERALL: _cell(row.overall_cell), **cells},
        }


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


def _part_cell(row: TableRow, column: TableColumn) -> dict[str, Any]:
    value = column.value(row)
    return {"status": "missing"} if value is None else {"status": row.overall_cell.status, "value": column.text(value)}


def _listed(scores: np.ndarray) -> list[float]:
    """To the digits that `worldatlas score` prints. NaN is written as null."""
    rounded = scores.round(6)
    # NumPy multiplies before it rounds, and so may go the wrong way at a half.
    near_a_half = np.flatnonzero(np.abs(scores - rounded) > 0.4999e-6)
    rounded[near_a_half] = [round(score, 6) for score in scores[near_a_half].tolist()]
    return rounded.tolist()


def _shape(facts: VideoFacts) -> Bilingual:
    shape = phrase("explore.shape_text", width=facts.width, height=facts.height, frames=facts.frames)
    if facts.fps:
        shape = phrase("explore.timed", shape=shape, fps=f"{facts.fps:.4g}", seconds=f"{facts.frames / facts.fps:.1f}")
    return phrase("explore.repeating", shape=shape, count=facts.given_frames) if facts.given_frames else shape
