"""A set of metrics and its Overall, for scoring videos outside any benchmark."""

import ast
import math
import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from worldatlas.metrics.case import FILE_FIELDS, Case, check_name
from worldatlas.metrics.definition import Metric, parameter_text
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.evidence.hashes import Hashes
from worldatlas.metrics.evidence.weight_files import WeightFiles
from worldatlas.metrics.files import validate
from worldatlas.metrics.media.arrays import Clip
from worldatlas.metrics.media.video import ArrayVideo, open_video
from worldatlas.metrics.overall import MetricIds, OverallSetting, chosen_rule, overall_rule
from worldatlas.metrics.registry import DEFAULT_METRICS, GUARDS, WITH_ACTIONS, Registry, without_aliases
from worldatlas.metrics.runner.job import Job, JobSetup
from worldatlas.metrics.scoring import Outcome
from worldatlas.metrics.standalone.case_columns import refuse_near_misses
from worldatlas.metrics.standalone.video_result import MetricResult, VideoResult, video_result

Names = Iterable[str] | str
Parameters = Mapping[str, Mapping[str, Any] | bool]
"""By metric; False turns a metric off, as in benchmark.yml."""
Overall = Names | Mapping[str, Any]
"""Metrics to average, or a rule written out as in benchmark.yml."""
OVERALL = "overall"
_OPTIONAL_OVERALL: Any = OverallSetting | None

# One for the process, so that no later call reads a file or asks the hub again.
_weight_files = WeightFiles([], Path(), Hashes(), {})
_finding_weights = threading.Lock()


class Scorer:
    def __init__(
        self,
        metrics: Names | None = None,
        parameters: Parameters | None = None,
        plugins: Iterable[str | Path] = (),
        overall: Overall | None = None,
        allow_stills: bool = False,
    ) -> None:
        registry = Registry(validate(list[Path], [plugins] if isinstance(plugins, str | Path) else plugins, "plugins"))
        settings = without_aliases(validate(dict, parameters or {}, "parameters"))
        off = registry.turned_off(settings, "parameters")
        typed = {name: _typed(registry, name, values) for name, values in settings.items() if values is not False}
        rule = chosen_rule(validate(_OPTIONAL_OVERALL, overall, OVERALL), registry, OVERALL)

        by_default = [*DEFAULT_METRICS, WITH_ACTIONS, *registry.from_files, *typed, OVERALL]
        names = by_default if metrics is None else validate(MetricIds, metrics, "metrics")
        self.named = registry.resolve((name for name in names if name != OVERALL), "metrics")
        # The rule also covers metrics that will not run, so that a result can say what its Overall lacks.
        self._known = registry.configure({*self.named, *rule.metrics} - off, typed, "parameters")
        self._rule = overall_rule(self._known, rule, allow_stills)
        wanted = {*self.named, *GUARDS, *(self._rule.metrics if OVERALL in names or overall is not None else ())}
        self.metrics = [metric for metric in self._known if metric.id in wanted]
        self._plugins = registry.plugins

    def job(self, video: Path | Clip, fps: float | None = None, /, **columns: Any) -> Job:
        """Weights are fetched here, and only for the metrics that apply to the case."""
        if fps is not None and not 0 < fps < math.inf:
            raise InputError(f"fps: should be a number above 0, not {fps}")
        path = video if isinstance(video, Path) else Path("frames")
        opener = partial(open_video, fps=fps) if isinstance(video, Path) else lambda _: ArrayVideo(video, fps)
        case = self._case(path, columns)
        applying = [metric for metric in self.metrics if metric.applies(case) and not metric.compares_sets]
        with _finding_weights:
            _weight_files.look_for(applying)
            runnable = [metric for metric in applying if _weight_files.fetch(metric)]
            setup = JobSetup(Path(), self._plugins, runnable, _weight_files)
        return Job(setup, path.absolute(), case, opener=opener)

    def result(self, job: Job, outcome: Outcome) -> VideoResult:
        results = {metric.id: self._metric_result(metric, job, outcome) for metric in self._known}
        return video_result(outcome.facts, results, [metric.id for metric in self.metrics], self._rule)

    def _metric_result(self, metric: Metric, job: Job, outcome: Outcome) -> MetricResult:
        if measurement := outcome.measurements.get(metric.id):
            if (verdict := measurement.verdict) and verdict == metric.void_verdict:
                return MetricResult("not_applicable", detail=f"it does not apply: {verdict.replace('_', ' ')}")
            fields = {name: value for name, value in measurement.as_dict().items() if name != "reason"}
            return MetricResult(signature=_weight_files.signature(metric), **fields)
        if metric.compares_sets:
            return MetricResult("not_applicable", detail="it compares sets of videos, and so needs a benchmark")
        if not metric.applies(job.case):
            return MetricResult("not_applicable", detail=f"it needs a suitable {' or '.join(metric.reads) or 'case'}")
        if outcome.facts and not outcome.facts.timeline.lasts(metric.least_duration()):
            hint = "" if outcome.facts.fps else ", and these frames have no rate; give their fps"
            return MetricResult("not_applicable", detail=f"it needs {metric.least_duration():g} s of video{hint}")
        if metric.id in outcome.bad_weights:
            return MetricResult("unavailable", detail=outcome.bad_weights[metric.id])
        if metric not in self.metrics:
            return MetricResult("not_measured")
        return MetricResult("unavailable", detail=_weight_files.problem(metric))

    def _case(self, video: Path, columns: Mapping[str, Any]) -> Case:
        read_by_metrics = {name for metric in self.metrics for name in metric.case_fields()}
        refuse_near_misses(columns.keys() - read_by_metrics)
        fields = {name: str(value) for name, value in columns.items() if value is not None and str(value)}
        case = validate(Case, {"sample_id": _sample_id(video), **fields}, "case")
        file_columns = [*FILE_FIELDS, *(name for metric in self.metrics for name in metric.files)]
        files = [file for name in dict.fromkeys(file_columns) if (file := case.column(name))]
        if missing := [f"{file}: no such file" for file in files if not Path(file).exists()]:
            raise InputError(*missing)
        return case


def _typed(registry: Registry, metric_id: str, values: Mapping[str, Any] | bool) -> dict[str, Any]:
    """A metric's parameters, where any may be given as the text that a signature shows."""
    if values is True:
        return {}
    if not isinstance(values, Mapping):
        raise InputError(f"parameters: {metric_id}: should map its parameters to values, or be False")
    fields = registry.classes[metric_id].model_fields if metric_id in registry.classes else {}
    typed = dict(values)
    for name, text in values.items():
        if name in fields and isinstance(text, str):
            default = fields[name].default
            typed[name] = default if text == parameter_text(default) else _from_text(text, fields[name].annotation)
        elif isinstance(text, Path):
            typed[name] = str(text)
    return typed


def _from_text(text: str, annotation: Any) -> Any:
    """Pydantic reads numbers and booleans from text, but not None, a tuple or a choice among numbers."""
    try:
        TypeAdapter(annotation).validate_python(text)
    except ValidationError:
        with suppress(ValueError, SyntaxError):
            return ast.literal_eval(text)
    return text


def _sample_id(video: Path) -> str:
    try:
        return check_name(video.stem)
    except ValueError:  # only seeded anchors read it
        return "video"
