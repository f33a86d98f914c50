"""Why a video has no score, or lost credit."""

from collections import defaultdict
from functools import partial
from typing import Any

import numpy as np

from worldatlas.site_builder.benchmark.config import Text
from worldatlas.site_builder.publish.row_notes import penalty_reason
from worldatlas.site_builder.publish.views import in_both, joined, label, numbering, phrase
from worldatlas.site_builder.results.scores import OVERALL, SuiteScores
from worldatlas.site_builder.results.spec import BenchmarkSpec

_EXAMPLES = 3


class VideoNotes:
    """Of one model in one suite. Lists run over its slots, and hold numbers of `phrases`."""

    def __init__(self, spec: BenchmarkSpec, scores: SuiteScores, name: str) -> None:
        self._spec, self._scores, self._model = spec, scores, scores.models[name]
        self.phrases = numbering()
        self._gaps: dict[str, dict[int, Text]] = {}
        self._zeroed, self._reduced = self._lost_credits()

    def on_metric(self, metric_id: str) -> list[int]:
        """Why a video has no score on it. On Overall, also what reduced a score."""
        model = self._model
        said = {slot: self._not_applicable(metric_id, slot) for slot in _slots(~model.applies[metric_id])}
        if metric_id == OVERALL:
            said |= {slot: joined(*notes, separator="why.and") for slot, notes in self._reduced.items()}
        return self._numbered(said | self._gaps_of(metric_id))

    def on_every_metric(self) -> list[int]:
        """A frozen or copied video can score well on a metric, so this stands beside each of its scores."""
        notes = defaultdict(list, {slot: list(zeroed) for slot, zeroed in self._zeroed.items()})
        for slot, other in self._model.copy_of.items():
            notes[slot].append(phrase("why.copy", other=in_both(partial(self._spec.display_name, other))))
        for slot in _slots(self._model.is_reference):
            notes[slot].append(phrase("why.reference"))
        return self._numbered({slot: joined(*said, separator="why.and") for slot, said in notes.items()})

    def unplayable(self) -> list[int]:
        model = self._model
        unread = (slot for slot, video in enumerate(model.videos) if not (video and video.facts))
        gaps = {slot: model.gap(slot, list(model.failures)) for slot in unread}
        return self._numbered({slot: phrase("why.unplayable", reason=label("why", gap)) for slot, gap in gaps.items()})

    def problems(self, cases: np.ndarray, metric_ids: list[str]) -> list[dict[str, Any]]:
        """Each kind of failure or loss in these cases, the commonest first, with its worst videos."""
        groups: dict[tuple[str, Text], list[int]] = defaultdict(list)
        without_overall = self._gaps_of(OVERALL)
        for slot, note in without_overall.items():
            groups[OVERALL, note].append(slot)
        for slot, notes in (*self._zeroed.items(), *self._reduced.items()):
            for note in notes:
                groups[OVERALL, note].append(slot)
        for metric_id in metric_ids:
            title, failures = self._spec.column(metric_id).title, self._model.failures[metric_id]
            for slot in sorted(failures.keys() - without_overall.keys()):
                note = phrase("why.no_score_on", metrics=title, reason=label("why", failures[slot]))
                groups[metric_id, note].append(slot)
        counted, overall = cases[self._model.case_of], np.nan_to_num(self._model.scores[OVERALL])
        problems: list[dict[str, Any]] = []
        for (metric_id, note), slots in groups.items():
            if inside := sorted((slot for slot in slots if counted[slot]), key=lambda slot: (overall[slot], slot)):
                problems.append({"metric": metric_id, "note": note, "count": len(inside), "slots": inside[:_EXAMPLES]})
        return sorted(problems, key=lambda problem: -problem["count"])

    def _numbered(self, notes: dict[int, Text]) -> list[int]:
        numbers = [0] * len(self._model.videos)
        for slot in sorted(notes):
            numbers[slot] = self.phrases[notes[slot]]
        return numbers

    def _not_applicable(self, metric_id: str, slot: int) -> Text:
        if metric_id == OVERALL or not self._scores.applicable[metric_id][self._model.case_of[slot]]:
            return phrase("why.not_applicable")
        column = self._spec.column(metric_id)
        if column.least_duration and not self._model.durations[slot] >= column.least_duration:
            return phrase("why.too_brief", seconds=f"{column.least_duration:g}")
        verdict = column.void_verdict or ""
        return phrase("why.void", verdict=column.verdicts.get(verdict, verdict))

    def _gaps_of(self, metric_id: str) -> dict[int, Text]:
        if metric_id not in self._gaps:
            lacking = self._model.applies[metric_id] & np.isnan(self._model.scores[metric_id])
            self._gaps[metric_id] = {slot: self._gap(metric_id, slot) for slot in _slots(lacking)}
        return self._gaps[metric_id]

    def _gap(self, metric_id: str, slot: int) -> Text:
        model = self._model
        needed = self._scores.rule.metrics if metric_id == OVERALL else [metric_id]
        gap = model.gap(slot, needed)
        if gap == "unscored" and metric_id != OVERALL and not self._spec.column(metric_id).signature:
            gap = "weights"
        video = model.videos[slot]
        if metric_id == OVERALL and video and video.facts:
            lacking = [name for name in needed if model.applies[name][slot] and np.isnan(model.scores[name][slot])]
            titles = [self._spec.column(name).title for name in lacking if model.gap(slot, [name]) == gap]
            if not titles:
                return phrase("why.no_part")
            return phrase("why.no_score_on", metrics=joined(*titles), reason=label("why", gap))
        return phrase("why.no_score", reason=label("why", gap))

    def _lost_credits(self) -> tuple[dict[int, list[Text]], dict[int, list[Text]]]:
        """By slot: the credits that are 0, and those between 0 and 1."""
        model = self._model
        zeroed: dict[int, list[Text]] = defaultdict(list)
        reduced: dict[int, list[Text]] = defaultdict(list)
        for credit in self._scores.rule.credits:
            column, factors = self._spec.column(credit), self._scores.rule.rescaled(credit, model.scores[credit])
            for slot in _slots(model.applies[OVERALL] & (factors < 1)):
                notes, key = (reduced, "why.reduced") if factors[slot] else (zeroed, "why.zeroed")
                notes[slot].append(phrase(key, reason=penalty_reason(column, model.verdicts[credit][slot])))
        return zeroed, reduced


def _slots(flags: np.ndarray) -> list[int]:
    return np.flatnonzero(flags).tolist()
