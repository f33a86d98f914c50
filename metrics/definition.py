"""What a metric is: parameters, the features it needs, per-frame terms, and a formula over those terms."""

import hashlib
import json
import sys
import warnings
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path, PureWindowsPath
from types import ModuleType
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

import numpy as np
from pydantic import ConfigDict, Field, PlainValidator, field_serializer

from worldatlas.metrics.case import FILE_FIELDS, Case
from worldatlas.metrics.explanation import Direction, Explanation, Finding, ScoredVideo
from worldatlas.metrics.features.base import Feature
from worldatlas.metrics.files import KnownKeys, read_text
from worldatlas.metrics.networks.catalogue import Weights
from worldatlas.metrics.sampling import Timeline, frame_indices

Terms = dict[str, list[float]]
Features = Mapping[str, Feature]
Found = Mapping[str, Any]
"""What each of a metric's features found, under the same names."""
Dimension = Literal["quality", "control", "geometry", "guard"]
DIMENSIONS = ("quality", "control", "geometry")

# Part of every signature: change it with any change to the pixels that metrics.media delivers.
DECODING = "rgb8-bitexact"
_INSTALLED = {"site-packages", "dist-packages"}
# A plugin's parameters may have these names too. The first two only enter the signature; read the rest from the class.
SHARED_NAMES = ("revision", "preprocessing", "switches", "curve", "min_gap", "tolerance")
warnings.filterwarnings("ignore", f'Field name "({"|".join(SHARED_NAMES)})" .* shadows an attribute in parent')


def _frames(value: Any) -> int | str:
    if value == "all":
        return "all"
    if not str(value).isdecimal() or int(value) < 2:
        raise ValueError(f"should be 'all' or a whole number of 2 or more, not {str(value)[:20]!r}")
    return int(value)


Frames = Annotated[int | Literal["all"], PlainValidator(_frames)]
Positive = Annotated[float, Field(gt=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Rate = Annotated[float, Field(ge=0, le=50)]
Steepness = Annotated[float, Field(gt=0, le=500)]
Pixels = Annotated[int, Field(ge=32, le=4096)]


class Score(NamedTuple):
    raw: float
    score: float
    verdict: str | None = None


class VideoSet(NamedTuple):
    """The videos of one cell. Every array has a row for each."""

    cases: np.ndarray
    """A number for each video's case, which its seeds share."""
    scores: np.ndarray
    raws: np.ndarray
    arrays: Mapping[str, np.ndarray]
    real: np.ndarray = np.empty((0, 0))
    """A row for each real video, if the metric has a `real_array`."""
    real_cases: np.ndarray = np.empty(0, int)
    """A reference has its case's number, and a video of a folder has one of its own."""


class Metric(KnownKeys):
    """Subclass it. Fields are parameters and enter the signature; an instance is the metric as configured."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    id: ClassVar[str]
    revision: ClassVar[int] = 1
    """Raise it with any change that moves a score: older evidence then stops being current."""
    dimension: ClassVar[Dimension] = "quality"
    diagnostic: ClassVar[bool] = False
    credit: ClassVar[Literal["motion", "other"] | None] = None
    """A credit multiplies Overall, and its verdict says why it is under 1. `allow_stills` waives those for motion."""
    void_verdict: ClassVar[str | None] = None
    """A row with this verdict counts as not applicable. It is for metrics that can tell only by scoring."""
    reads: ClassVar[tuple[str, ...]] = ()
    """The case's columns that the score depends on."""
    switches: ClassVar[tuple[str, ...]]
    """Columns whose values it ignores, but which change how a video is measured if they are set. It has no default."""
    files: ClassVar[tuple[str, ...]] = ()
    """Columns of the user's own that name a file which the score depends on."""
    unit: ClassVar[str] = ""
    """The unit of `raw`, such as "dB". Set it where papers report `raw` and not a score."""
    direction: ClassVar[Direction] = "higher"
    """Which way `raw` is better. A score is always better higher."""
    axes: ClassVar[Mapping[str, str | None]] = {}
    """What a term runs along: another term, by name, or None for plain figures. By default, the sampled frames."""
    arrays: ClassVar[tuple[str, ...]] = ()
    """Terms that hold a vector for each video, such as an embedding. `aggregate` gets them, and no chart draws them."""
    compares_sets: ClassVar[bool] = False
    """A distance between sets has a cell, and gives a single video no score."""
    real_array: ClassVar[str] = ""
    """One of `arrays`, which is also measured on real videos, for `aggregate`. Those are the cases' references, or the
    videos in the folder that the metric's parameter `real` names."""
    is_biased: ClassVar[bool] = False
    """Whether its distance from the real videos grows as videos get fewer. If so, every case needs a video."""
    shares_passes: ClassVar[bool] = False
    """Whether its features call `context.compare`. A case's videos are then scored in batches."""
    preprocessing: ClassVar[str] = "native"
    formulas: ClassVar[tuple[str, ...]] = ()
    """TeX, ending with the score."""
    curve: ClassVar[str] = ""
    """The term that charts draw; by default the first."""
    better: ClassVar[Mapping[str, Direction]] = {}
    """Which way each curve is good, for those that have a good way."""
    min_gap: ClassVar[float] = 0.05
    """The least difference in score that makes an example pair."""
    tolerance: ClassVar[float] = 0.0005
    """How far a score may move between machines."""
    prose: ClassVar[Mapping[str, str]] = {}
    """A user's metric gives its page here, as Markdown by language."""

    frames: Frames = 12

    @field_serializer("real", check_fields=False)
    def _without_the_private_path(self, real: Any) -> Any:
        return real_name(self) if self.real_array else real

    def features(self, case: Case) -> Features:
        """What to measure on the frames. Equal features are measured once for all metrics."""
        raise NotImplementedError

    def terms(self, found: Found, case: Case) -> Terms:
        """The numbers that evidence keeps; by default, the features as found."""
        return dict(found)

    def reduce(self, terms: Terms) -> Score:
        """The score, from the terms and the parameters alone, so that an audit can repeat it."""
        raise NotImplementedError

    def aggregate(self, videos: VideoSet) -> Score | None:
        """How videos add up to a cell, or None if they are too few. By default, the mean of the cases' means."""
        weights = 1 / np.bincount(videos.cases)[videos.cases]
        return Score(float(np.average(videos.raws, weights=weights)), float(np.average(videos.scores, weights=weights)))

    @classmethod
    def has_own_aggregate(cls) -> bool:
        return cls.aggregate is not Metric.aggregate

    def explain(self, video: ScoredVideo) -> Explanation:
        """Why it scored so. By default: the verdict, and where the first curve under `better` is at its worst."""
        findings = [Finding("verdict", verdict=video.verdict)] if video.verdict else []
        term = next(iter(self.better), "")
        values = video.terms.get(term, [])
        if len(set(values)) > 1 and self.axes.get(term, "frame") == "frame":
            value, at = video.worst(values, self.better[term])
            findings.append(Finding("worst", term=term, value=value, at=at))
        return Explanation(findings)

    def applies(self, case: Case) -> bool:
        return not self.real_array or bool(real_folder(self) or case.reference_video)

    def least_duration(self) -> float:
        """In seconds. The metric does not apply to a shorter video, and evidence holds no row for one."""
        return 0

    def indices(self, timeline: Timeline, case: Case) -> list[int]:
        return frame_indices(timeline.frame_count, self.frames)

    def watched(self, timeline: Timeline, case: Case) -> list[int]:
        """The frames that its features are shown. More than it scores, if that lets it share another's work."""
        return self.indices(timeline, case)

    def networks(self) -> tuple[Weights, ...]:
        return ()

    def case_fields(self) -> tuple[str, ...]:
        return (*self.reads, *self.files)

    def parameters(self) -> dict[str, Any]:
        """Those in the signature. It holds a digest in place of `weights`, and no video's row depends on `real`."""
        places = ("weights", "real") if self.real_array else ("weights",)
        return {name: value for name, value in self if name not in places}

    def signature(self, digests: Mapping[Weights, str]) -> str:
        parts = {"rev": self.revision, **self.parameters(), "decode": DECODING, "prep": self.preprocessing}
        parts |= {weights.network: digests[weights][:16] for weights in self.networks()}
        if code := code_digest(type(self)):
            parts["code"] = code
        return "|".join([self.id, *(f"{name}:{parameter_text(value)}" for name, value in parts.items())])

    def case_values(self, case: Case) -> list[Any]:
        """What the score takes from the case, files aside. Evidence is current only while this stays the same."""
        return [case.column(name) for name in self.case_fields() if name not in (*FILE_FIELDS, *self.files)]

    def case_digest(self, case: Case) -> str | None:
        values = self.case_values(case)
        return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:16] if values else None

    def file_columns(self) -> list[str]:
        """The columns of the files that it depends on. The input video is one, as frames that repeat it go unscored."""
        columns = [name for name in self.case_fields() if name in (*FILE_FIELDS, *self.files)]
        return list(dict.fromkeys([*columns, "input_video"]))

    def case_files(self, case: Case) -> list[str]:
        return [path for name in self.file_columns() if (path := case.column(name))]


def table_terms(curve: str, axes: Mapping[str, str | None], arrays: Sequence[str]) -> list[str]:
    """The terms that the table of scores keeps: a metric's arrays, and then its curve's two if it runs along time."""
    axis = axes.get(curve) or ""
    return [*arrays, axis, curve] if axis in ("second", "seconds_away") else list(arrays)


def real_folder(metric: Metric) -> str:
    """The folder of real videos, or a blank for the references. It is no method, as a parameter may have this name."""
    return str(getattr(metric, "real", None) or "") if metric.real_array else ""


def real_name(metric: Metric) -> str:
    """The name of the folder of real videos. It may be published, and the rest of the path may not."""
    return real_folder(metric) and (PureWindowsPath(real_folder(metric)).name or ".")


def parameter_text(value: Any) -> str:
    """A parameter as users type it; 4 and 4.0 read the same."""
    if isinstance(value, bool):
        return str(value).lower()
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)


@cache
def code_digest(metric: type) -> str | None:
    """A digest of a plugin's module and of the author's modules that it uses, so that an edit outdates its scores."""
    sources = author_sources(metric)
    return hashlib.sha256("\0".join(sorted(sources.values())).encode()).hexdigest()[:16] if sources else None


def author_sources(metric: type) -> dict[str, str]:
    """The text of a plugin's modules, by name. Our own metrics have a revision instead, and give none."""
    package = _package(metric.__module__)
    sources: dict[str, str] = {}
    waiting = [] if package == "worldatlas" else [sys.modules[metric.__module__]]
    while waiting:
        module = waiting.pop()
        if module.__name__ not in sources:
            sources[module.__name__] = vars(module).get("__source__") or read_text(Path(str(module.__file__)))
            values = vars(module).values()
            homes = [sys.modules.get(str(getattr(value, "__module__", ""))) for value in values if callable(value)]
            used = [found for found in (*values, *homes) if isinstance(found, ModuleType)]
            waiting += [other for other in used if _is_authors(other, package)]
    return sources


def _package(module_name: str) -> str:
    return module_name.partition(".")[0]


def _is_authors(module: ModuleType, own_package: str) -> bool:
    package, file = _package(module.__name__), Path(vars(module).get("__file__") or "")
    if file.suffix != ".py" or package == "worldatlas" or package in sys.stdlib_module_names:
        return False
    return package == own_package or not _INSTALLED.intersection(file.parts)
