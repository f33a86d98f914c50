"""Each metric's explanations of its own scores, as the view files hold them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import Any

from orjson import Fragment

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.surface.model import (
    Explanation,
    Finding,
    Measurement,
    Moment,
    ScoredVideo,
    Timeline,
    VideoFacts,
    Words,
)
from worldatlas.site_builder.benchmark.config import Text
from worldatlas.site_builder.publish.curves import rounded_curves
from worldatlas.site_builder.publish.views import DataFile, label, numbering, phrase, view_file, view_json
from worldatlas.site_builder.resources import LANGUAGES
from worldatlas.site_builder.results.spec import BenchmarkSpec, Column

_MEASURED = ("raw", "score", "verdict", "frames", "terms")
_FOR_SCRIPTS = {"title", "signature", "raw_label", "unit", "curve", "terms", "axes", "better", "explanations"}


def metric_entry(column: Column) -> dict[str, Any]:
    """What the scripts need to know of a metric."""
    is_guard = column.dimension == "guard"
    page = f"method.html#{column.id.replace('_', '-')}" if is_guard else f"metrics/{column.id}.html"
    about = column.model_dump(include=_FOR_SCRIPTS)
    return about | {"page": page, "against_reference": "reference_video" in column.reads}


def example_views(spec: BenchmarkSpec, examples: Sequence[Mapping[str, Any]]) -> Iterator[DataFile]:
    """For each metric with example pairs, the explanations of their videos: the higher and the lower, pair by pair."""
    for column in spec.scored_columns:
        sides = [example[side] for example in examples if example["metric"] == column.id for side in ("high", "low")]
        if sides and column.metric:
            rows = [Measurement(status="ok", **{name: side.get(name) for name in _MEASURED}) for side in sides]
            timelines = [side["facts"] and VideoFacts(**side["facts"]).timeline for side in sides]
            explanations = ExplanationView(column)
            explanations.add(rows, timelines)
            yield view_file(f"examples-{column.id}", explanations.content(), f"the examples of {column.id}")


class ExplanationView:
    """By row: the number of its chart's settings, its findings in both languages, and curves to draw for its terms."""

    def __init__(self, column: Column, earlier: bool = False) -> None:
        # Today's code and parameters cannot explain a row of an earlier revision.
        self._explain = column.metric.explain if column.metric and not earlier else _by_its_verdict
        words = column.terms | column.verdicts | column.explanations
        self._joined = cache(partial(_joined, words))  # a cached method would be a cycle, and keep the rows alive
        self._metric_id, self._charts = column.id, numbering()
        self._batches: list[bytes] = []
        self._error: Exception | None = None

    def add(self, rows: Sequence[Measurement | None], timelines: Sequence[Timeline | None]) -> None:
        explain, charts, shown = self._explain, self._charts, list[Any]()
        for row, known in zip(rows, timelines, strict=True):
            if not (row and row.terms and row.frames and row.score is not None):
                shown.append(None)
                continue
            timeline = known or Timeline(row.frames[-1] + 1)
            video = ScoredVideo(row.score, row.verdict, row.terms, row.terms.get("frame", row.frames), timeline)
            try:
                explanation = explain(video)
            except Exception as error:  # `content` reports it, so that an audit still checks the other rows
                self._error = self._error or error
                continue
            span, cumulative = tuple(explanation.span), tuple(explanation.cumulative)
            chart = charts[timeline.fps, explanation.curve, explanation.threshold, span, cumulative]
            findings = self._in_words(explanation.findings, timeline) if explanation.findings else ()
            shown.append([chart, findings, explanation.drawn])
        if with_curves := [entry for entry in shown if entry and entry[-1]]:
            rounded = iter(rounded_curves([curve for _, _, drawn in with_curves for curve in drawn.values()]))
            for entry in with_curves:
                entry[-1] = dict(zip(entry[-1], rounded, strict=False))
        self._batches.append(view_json(shown)[1:-1])  # written now, while they are in the processor's cache

    def content(self) -> dict[str, Any]:
        if error := self._error:
            raise InputError(f"{self._metric_id}: its explain() raised {type(error).__name__}: {error}") from error
        return {"rows": Fragment(b"[%s]" % b",".join(self._batches)), "charts": list(self._charts)}

    def _in_words(self, findings: Sequence[Finding], timeline: Timeline) -> list[tuple[str, dict[str, Any]]]:
        said = []
        for finding in findings:
            texts: dict[str, Any] = {}
            for name, value in finding.values.items():
                if isinstance(value, Moment):
                    texts[name] = _seek_link(value.frame, value.label, timeline)
                elif isinstance(value, str):
                    texts[name] = self._joined((value,), "and")
                elif isinstance(value, Words):
                    texts[name] = self._joined(tuple(value.keys), value.joined_by)
                else:
                    texts[name] = f"{value:.0f}" if abs(value) >= 100 else f"{value:z.3g}"
            said.append((finding.key, texts))
        return said


def _joined(words: Mapping[str, Text], keys: tuple[str, ...], joined_by: str) -> dict[str, str]:
    joiner, *parts = (words.get(key, label("explanation", key)) for key in (joined_by, *keys))
    return {language: joiner[language].join(part[language] for part in parts) for language in LANGUAGES}


def _by_its_verdict(video: ScoredVideo) -> Explanation:
    return Explanation([Finding("verdict", verdict=video.verdict)] if video.verdict else [])


@lru_cache(maxsize=65536)
def _seek_link(frame: float, caption: str, timeline: Timeline) -> dict[str, Any]:
    """Players seek by share of the video, since a preview may have another rate. They aim at the frame's middle."""
    if timeline.fps:
        time = phrase("explanation.at_second", second=f"{round(frame / timeline.fps, 1):g}")
    else:
        time = phrase("explanation.at_frame", frame=round(frame))
    share = round((frame + 0.5) / timeline.frame_count, 4)
    return {"en": time.en, "zh": time.zh, "frame": float(frame), "share": share, "label": caption}
