"""The table of scores, pivoted into an array for each model and metric, with each suite's Overall and its copies.

Arrays run over *slots*: one for each video, case by case, and an empty one for each video that a case lacks.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain
from typing import Any

import numpy as np
import polars as pl
from msgspec import Struct

from worldatlas.metrics.surface.evidence import FACTS, ScoreTable, VideoId, short_digest
from worldatlas.metrics.surface.model import LISTED, OverallRule, VideoFacts
from worldatlas.site_builder.results.spec import BenchmarkSpec, Column, Suite

OVERALL = "overall"


def suite_scores(spec: BenchmarkSpec, table: ScoreTable) -> dict[str, "SuiteScores"]:
    return {suite.name: SuiteScores(spec, suite, table.by_model(suite.name, suite.models)) for suite in spec.suites}


class SuiteScores:
    def __init__(self, spec: BenchmarkSpec, suite: Suite, by_model: Iterable[ScoreTable]) -> None:
        self.suite = suite
        self.applicable = {column.id: suite.applicable(column.id) for column in spec.measured_columns}
        self.positions = {case.sample_id: position for position, case in enumerate(suite.cases)}
        self.guards = [column.id for column in spec.measured_columns if column.dimension == "guard"]
        self.ratings = [rating for rating in spec.ratings if rating.suite in (None, suite.name)]
        self.models = {
            model: ModelScores(suite, spec.measured_columns, self.applicable, table)
            for model, table in zip(suite.models, by_model, strict=True)
        }

        named = suite.overall.metrics
        inapplicable = [name for name in named if self.models and not self.concerns(name)]
        scored = [name for name in named if any(scores.has_rows(name) for scores in self.models.values())]
        unscored = [name for name in named if self.models and name not in inapplicable and name not in scored]
        without_weights = [name for name in unscored if spec.column(name).weights]
        self.rule = suite.overall.without([*inapplicable, *without_weights])
        self.left_out = without_weights + [
            factor.metric for factor in suite.overall.members(LISTED) if factor.metric in inapplicable
        ]
        """Metrics of Overall whose weights were never at hand, and listed ones that apply to no video."""
        self.has_overall = self.rule.applies(self.applicable)
        for of_model in self.models.values():
            of_model.add_overall(self.rule, self.has_overall)
        self._find_copies()

    def concerns(self, metric_id: str) -> bool:
        """Whether the metric applies to any video that is here, or should be."""
        return any(scores.applies[metric_id].any() for scores in self.models.values())

    def rests_on(self, name: str) -> list[str]:
        """The metrics behind a metric's own scores, or behind OVERALL."""
        return self.rule.metrics if name == OVERALL else [name]

    def earlier_revisions(self, model: str, name: str) -> dict[str, str]:
        """Those of them whose rows for this model are an earlier revision's, with that one's signature."""
        earlier = self.suite.earlier.get(model, {})
        return {metric: earlier[metric] for metric in self.rests_on(name) if metric in earlier} if earlier else {}

    def file_digest(self, position: int, column: str) -> str | None:
        return self.suite.file_digests.get(self.suite.cases[position].sample_id, {}).get(column)

    def _find_copies(self) -> None:
        hashes = pl.concat([pl.Series(dtype=pl.String), *(model.hashes for model in self.models.values())])
        repeated_hashes = set(hashes.filter(hashes.is_duplicated()))
        references = [self.file_digest(position, "reference_video") for position in self.positions.values()]
        claims = defaultdict(list)
        for model, scores in self.models.items() if repeated_hashes or any(references) else ():
            for slot, (video, position) in enumerate(zip(scores.videos, scores.case_of.tolist(), strict=True)):
                if video and video.sha256 in repeated_hashes:
                    claims[position, video.sha256].append((video.copied, model, slot))
                if video and references[position]:
                    scores.is_reference[slot] = short_digest(video.sha256) == references[position]
        for claimed in claims.values():
            # The first claim is that of whoever had the video first, and then of whoever was scored here.
            _, _, first = min((copied, self.models[model].reported[slot], model) for copied, model, slot in claimed)
            for _, model, slot in claimed:
                if others := sorted({holder for _, holder, _ in claimed} - {model}):
                    self.models[model].shared_with[slot] = others
                if model != first:
                    self.models[model].copy_of[slot] = first


class VideoInfo(Struct, frozen=True, gc=False):
    id: VideoId
    sha256: str
    file: str | None
    elsewhere: bool
    copied: bool
    facts: VideoFacts | None


def video_slots(sample_ids: Iterable[str], seeds: int, videos: Collection[VideoId]) -> list[list[VideoId | None]]:
    """Each case's slots: its videos by seed, and then None for each that it lacks."""
    by_case = defaultdict(list)
    for video in sorted(videos, key=lambda video: -1 if video.seed is None else video.seed):
        by_case[video.sample_id].append(video)
    return [[*found, *[None] * (seeds - len(found))] for found in map(by_case.__getitem__, sample_ids)]


def _ids(videos: pl.DataFrame) -> list[VideoId]:
    return list(map(VideoId, videos["sample_id"].to_list(), videos["seed"].to_list()))


@cache
def _facts(*values: Any) -> VideoFacts | None:
    """A model's videos mostly have the same size and length, and then share one object."""
    return VideoFacts(**dict(zip(FACTS, values, strict=True))) if values[0] else None


class ModelScores:
    def __init__(
        self, suite: Suite, columns: Sequence[Column], applicable: Mapping[str, np.ndarray], table: ScoreTable
    ) -> None:
        ids = _ids(table.videos)
        cases = video_slots(suite.prompt_digests, suite.settings.seeds, ids)
        slot_of = {video: slot for slot, video in enumerate(chain.from_iterable(cases))}
        sizes = [len(of_case) for of_case in cases]
        self.first_slots = np.cumsum([0, *sizes[:-1]])
        self.case_of = np.repeat(np.arange(len(sizes)), sizes)
        self.has_seeds = len(self.case_of) > len(cases)

        videos = self._videos = table.videos.with_columns(slot=pl.Series(list(map(slot_of.get, ids)), dtype=pl.Int64))
        scores = table.scores.join(videos.select(*VideoId._fields, "slot"), on=VideoId._fields, nulls_equal=True)
        self.hashes = videos["video_sha256"]
        self.present = self._by_slot(videos, pl.lit(True), False)
        self.durations = self._by_slot(videos, pl.col("frames") / pl.col("fps"), np.nan)
        """In seconds; NaN where unknown."""
        self.decoded = self._by_slot(videos, pl.col("frames").is_not_null(), False)
        self.other_prompt = self._by_slot(videos, "other_prompt", False)
        """Its case's prompt was edited after it came."""
        self.reported = self._by_slot(scores.filter("self_reported"), "self_reported", False)
        self.scores: dict[str, np.ndarray] = {}
        """By metric, and OVERALL. NaN where there is none."""
        self.applies: dict[str, np.ndarray] = {}
        self.raws: dict[str, np.ndarray] = {}
        self.failures: dict[str, dict[int, str]] = {}
        self.verdicts: dict[str, np.ndarray] = {}
        """Of the guards and credits, and of the other metrics that gave any."""
        self.over_time: dict[str, dict[int, np.ndarray]] = {}
        """For metrics whose curve runs along seconds: by slot, the seconds and the values."""
        self.arrays: dict[str, pl.DataFrame] = {}
        """For metrics that keep arrays: each slot, and its `terms`."""
        by_metric = scores.sort("slot").partition_by("metric", as_dict=True)
        for column in columns:
            self._add(column, applicable[column.id], by_metric.get((column.id,), scores.clear()))
        self.parts: dict[str, np.ndarray] = {}
        self.penalties: dict[str, np.ndarray] = {}
        """What each credit took from each video's Overall. With Overall, they add up to the mean of the parts."""
        self.copy_of: dict[int, str] = {}
        """By slot, the model that had this very video first."""
        self.shared_with: dict[int, list[str]] = {}
        self.is_reference = np.zeros(len(self.case_of), bool)
        self._case_scores: dict[str, tuple[np.ndarray, np.ndarray]] = {}

    @cached_property
    def videos(self) -> list[VideoInfo | None]:
        """By slot."""
        files = (self._videos[name].to_list() for name in ("video_sha256", "file", "elsewhere", "copied"))
        facts = map(_facts, *(self._videos[name].to_list() for name in FACTS))
        by_slot = dict(zip(self._videos["slot"], map(VideoInfo, _ids(self._videos), *files, facts), strict=True))
        return list(map(by_slot.get, range(len(self.case_of))))

    def _by_slot(self, rows: pl.DataFrame, value: str | pl.Expr, otherwise: object) -> np.ndarray:
        values = np.full(len(self.case_of), otherwise)
        found = rows[value] if isinstance(value, str) else rows.select(value).to_series()
        values[rows["slot"].to_numpy()] = found.to_numpy()
        return values

    def _add(self, column: Column, applicable_cases: np.ndarray, rows: pl.DataFrame) -> None:
        name, applies = column.id, applicable_cases[self.case_of] & self._long_enough(column.least_duration)
        self.failures[name] = {}
        if rows["score"].has_nulls():
            self.failures[name] = dict(rows.filter(pl.col("score").is_null()).select("slot", "reason").iter_rows())
            rows = rows.drop_nulls("score")
        if column.void_verdict:
            is_void = pl.col("verdict").eq_missing(column.void_verdict)
            applies[rows.filter(is_void)["slot"].to_numpy()] = False
            rows = rows.filter(~is_void)
        applies[rows["slot"].to_numpy()] = True  # an earlier revision may have scored cases that today's does not
        self.applies[name] = applies
        self.scores[name], self.raws[name] = self._by_slot(rows, "score", np.nan), self._by_slot(rows, "raw", np.nan)
        if column.credit or rows["verdict"].count():
            self.verdicts[name] = self._by_slot(rows, "verdict", None)
        if column.arrays:
            self.arrays[name] = rows.select("slot", "terms").drop_nulls()
        if column.table_terms != column.arrays:
            curves = rows.select("slot", pl.col("terms").list.tail(2)).drop_nulls()
            self.over_time[name] = {slot: np.array(curve) for slot, curve in curves.iter_rows()}

    def _long_enough(self, seconds: float) -> np.ndarray | bool:
        """A video that is missing or unread is taken to be as long as the model's others."""
        if not seconds:
            return True
        lasts = self.durations >= seconds
        return np.where(self.decoded, lasts, lasts.any())

    def add_overall(self, rule: OverallRule, applicable_cases: np.ndarray) -> None:
        self.applies[OVERALL] = applicable_cases[self.case_of]
        overall = rule.apply(self.scores, self.applies)
        self.scores[OVERALL], self.parts, self.penalties = overall.value, overall.parts, overall.penalties

    def has_rows(self, metric_id: str) -> bool:
        return bool(self.failures[metric_id]) or bool(np.isfinite(self.scores[metric_id]).any())

    def slots_of(self, position: int) -> range:
        end = self.first_slots[position + 1] if position + 1 < len(self.first_slots) else len(self.case_of)
        return range(self.first_slots[position], end)

    def case_scores(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """Each case's score on a metric or OVERALL, and whether the case counts."""
        if name not in self._case_scores:
            applies = self.applies[name]
            self._case_scores[name] = self.by_case(self.scores[name], applies), self.count_by_case(applies) > 0
        return self._case_scores[name]

    def by_case(self, values: np.ndarray, counted: np.ndarray) -> np.ndarray:
        """The mean over each case's counted slots. NaN if there is none, or one has no value."""
        if not self.has_seeds:
            return np.where(counted, values, np.nan)
        totals, counts = np.add.reduceat(np.where(counted, values, 0), self.first_slots), self.count_by_case(counted)
        return np.where(counts > 0, totals / np.maximum(counts, 1), np.nan)

    def count_by_case(self, flags: np.ndarray) -> np.ndarray:
        return np.add.reduceat(flags.astype(int), self.first_slots) if self.has_seeds else flags.astype(int)

    def gap(self, slot: int, metric_ids: list[str]) -> str:
        """Why a slot has no score on one of these metrics."""
        if not self.present[slot]:
            return "too_few_seeds" if self.present[self.first_slots[self.case_of[slot]]] else "no_video"
        failed = (self.failures[name][slot] for name in metric_ids if slot in self.failures[name])
        # An author's rows stop counting when the prompt is edited. Ours do not, so they leave some score behind.
        withdrawn = self.other_prompt[slot] and all(np.isnan(scores[slot]) for scores in self.scores.values())
        return next(failed, "other_prompt" if withdrawn else "unscored")
