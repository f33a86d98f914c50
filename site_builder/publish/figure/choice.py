"""Which cases and videos a figure shows, and the words that say how they were chosen."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from worldatlas.metrics.errors import InputError, require_known, some
from worldatlas.site_builder.benchmark.folder import Benchmark
from worldatlas.site_builder.benchmark.manifest import Vetoes
from worldatlas.site_builder.results.board import Board
from worldatlas.site_builder.results.loading import folder_results
from worldatlas.site_builder.results.scores import OVERALL

_PICTURE_COLUMNS = ("input_image", "input_video", "reference_video")


class ChosenCases(NamedTuple):
    positions: list[int]
    label: str
    """Printed in the figure, so that it is not lost with the caption."""
    sentence: str


class FigureSource:
    """One suite's videos, less those that may not be shown."""

    def __init__(self, benchmark: Benchmark, suite: str | None, ids: Sequence[str], models: Sequence[str]) -> None:
        if benchmark.config.media.withhold_videos:
            raise InputError("benchmark.yml: media.withhold_videos is set, and a figure would show their frames")
        self.benchmark, self.suite = benchmark, _suite_name(benchmark, suite, ids)
        self.spec, suites = folder_results(benchmark)
        self.scores, self.cases = suites[self.suite], benchmark.suites[self.suite]
        self.board = Board(self.spec, self.scores)
        self._vetoes = Vetoes(benchmark.manifest, benchmark.evidence)
        at_hand = [row.model for row in self.board.whole.rows if benchmark.outputs.videos.get((self.suite, row.model))]
        if not at_hand:
            raise InputError(f"{benchmark.root}: no model's videos are here, and a figure is made from the full videos")
        require_known(models, at_hand, "--models: there are no videos of")
        allowed = [model for model in at_hand if not all(self.is_vetoed(at, model) for at in range(len(self.cases)))]
        self.models = list(dict.fromkeys(models)) or allowed or at_hand

    def is_vetoed(self, position: int, model: str | None = None) -> bool:
        """Whether a veto hides the case or, given a model, that model's video of it."""
        video = self.scores.models[model].videos[self.slot(position, model)] if model else None
        is_hidden_video = video is not None and video.sha256 in self._vetoes.videos
        return is_hidden_video or self._vetoes.hide_case(self.cases[position], _PICTURE_COLUMNS)

    def slot(self, position: int, model: str) -> int:
        """Of a case's seeds, the lowest is shown: the best would be picked by luck."""
        return self.scores.models[model].first_slots[position]

    def video(self, position: int, model: str) -> Path | None:
        video = self.scores.models[model].videos[self.slot(position, model)]
        return self.benchmark.outputs.videos[self.suite, model].get(video.id) if video else None

    def case_file(self, position: int, column: str) -> Path | None:
        if not (name := self.cases[position].column(column)):
            return None
        if not (path := self.benchmark.root / name).exists():
            raise InputError(f"{path}: no such file, and it is the {column} of case {self.cases[position].sample_id}")
        return path

    def by_id(self, ids: Sequence[str]) -> ChosenCases:
        require_known(ids, self.scores.positions, "--cases: there is no case")
        for sample_id in ids:
            if self.is_vetoed(self.scores.positions[sample_id]):
                raise InputError(f"--cases: case {sample_id} is vetoed in the manifest, or shares a vetoed picture")
        positions = [self.scores.positions[sample_id] for sample_id in dict.fromkeys(ids)]
        return ChosenCases(positions, "chosen by hand", f"{_subject(len(positions))} chosen by hand.")

    def median(self, count: int) -> ChosenCases:
        """The middle cases by their mean Overall over the models, which favours no model."""
        by_model = [self.scores.models[model].case_scores(OVERALL)[0] for model in self.models]
        means = np.mean(by_model, axis=0)
        scored = [position for position in self._complete_cases() if np.isfinite(means[position])]
        self._require(count, scored, "--median", "a video and an Overall")
        in_order = sorted(scored, key=lambda position: means[position])
        start = (len(in_order) - count) // 2
        middle = "The case is the median" if count == 1 else f"The cases are the middle {count}"
        sentence = f"{middle} of {self._pool(scored)}, by the mean Overall of the models shown."
        return ChosenCases(in_order[start : start + count], f"median of {len(scored):,} cases", sentence)

    def random(self, count: int, seed: int) -> ChosenCases:
        """Cases are drawn by a hash, so that a seed gives the same ones on every machine and release."""

        def draw(position: int) -> bytes:
            return hashlib.sha256(f"{seed}:{self.cases[position].sample_id}".encode()).digest()

        complete = self._complete_cases()
        self._require(count, complete, "--random", "a video")
        sentence = f"{_subject(count)} drawn at random, with seed {seed}, from {self._pool(complete)}."
        return ChosenCases(sorted(complete, key=draw)[:count], f"drawn at random, seed {seed}", sentence)

    def _complete_cases(self) -> list[int]:
        return [
            position
            for position in np.flatnonzero(self.board.cases).tolist()
            if all(self.video(position, model) and not self.is_vetoed(position, model) for model in self.models)
        ]

    def _pool(self, positions: Sequence[int]) -> str:
        total = self.board.whole.cases
        if len(positions) == total:
            return f"all {total:,}"
        return f"the {len(positions):,} of {total:,} that can be shown for every model"

    def _require(self, count: int, positions: Sequence[int], option: str, needed: str) -> None:
        if len(positions) < count:
            raise InputError(
                f"{option} {count}: {len(positions)} case(s) have no veto and {needed} from each of "
                f"{some(self.models)}. Run `worldatlas evaluate`, choose fewer --models, or name the --cases"
            )


def _subject(count: int) -> str:
    return "The case was" if count == 1 else "The cases were"


def _suite_name(benchmark: Benchmark, name: str | None, ids: Sequence[str]) -> str:
    """The suite that is named, or else the one that holds most of these cases."""
    if name is not None:
        require_known([name], benchmark.suites, "--suite: there is no suite")
        return name
    found = {suite: sum(case.sample_id in ids for case in cases) for suite, cases in benchmark.suites.items()}
    holders = [suite for suite, count in found.items() if count == max(found.values())]
    if len(holders) != 1:
        raise InputError(f"--suite: a figure shows one suite's cases; choose from {some(holders) or 'none'}")
    return holders[0]
