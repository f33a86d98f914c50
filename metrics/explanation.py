"""How a metric says why a video got its score: what changed, which way, and when.

An explanation holds keys and values. The sentences are in the metric's prose, one set for each language.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct  # made five times as fast as a NamedTuple, and a build makes millions

from worldatlas.metrics.sampling import Timeline

Direction = Literal["higher", "lower"]
Curve = Sequence[float | None]
"""None leaves a gap where nothing was measured."""


class Moment(Struct, frozen=True):
    """A place in the video. It is shown in seconds, as a link that seeks the video there."""

    frame: float
    label: str = ""
    """The key of the words that mark it on the curve, which may use {at}. By default, the time alone."""


class Words(NamedTuple):
    """Several of the prose's entries, joined by another of them."""

    keys: Sequence[str]
    joined_by: str = "and"


class Finding:
    """One sentence: its key under `explanations` in the prose, and a value for each {name} in it.

    A float is shown to three digits. A string that is a key of the prose is replaced by its words.
    """

    __slots__ = ("key", "values")

    def __init__(self, key: str, /, **values: Moment | Words | float | str) -> None:
        self.key, self.values = key, values


class Threshold(NamedTuple):
    """A line across the curve of a term."""

    term: str
    value: float
    label: str
    """The key of its words, which may use {value}."""


class Explanation(Struct, frozen=True):
    findings: Sequence[Finding] = ()
    """The most telling first. The first moment that they name is marked on the curve."""
    curve: str = ""
    """The curve to draw first, where that is not the metric's usual one."""
    threshold: Threshold | None = None
    span: tuple[float, ...] = ()
    """Values that the first curve's scale takes in, so that noise is not drawn as large as a signal."""
    drawn: Mapping[str, Curve] = {}
    """Curves to draw in place of the terms of the same name, or beside the terms."""
    cumulative: tuple[str, ...] = ()
    """Terms that are drawn as their running totals."""


class ScoredVideo(Struct, frozen=True):
    """What evidence keeps of one metric on one video."""

    score: float
    verdict: str | None
    terms: dict[str, list[float]]
    frames: Sequence[float]
    """The frames that were scored. A curve with fewer values than these belongs to the last ones."""
    timeline: Timeline

    @property
    def is_nearly_perfect(self) -> bool:
        """Whether what it lost is too little to be worth a sentence."""
        return self.score > 0.98

    def moment(self, curve: Curve, position: int) -> Moment:
        return Moment(self.frames[max(0, len(self.frames) - len(curve) + position)])

    def before(self, moment: Moment) -> Moment:
        """The scored frame before it, for a value that compares the two."""
        return Moment(self.frames[max(0, bisect_left(self.frames, moment.frame) - 1)])

    def at_second(self, second: float, label: str = "") -> Moment:
        return Moment(second * (self.timeline.fps or 0), label)

    def lowest(self, curve: Curve) -> tuple[float, Moment]:
        value = min([value for value in curve if value is not None])
        return value, self.moment(curve, curve.index(value))

    def highest(self, curve: Curve) -> tuple[float, Moment]:
        value = max([value for value in curve if value is not None])
        return value, self.moment(curve, curve.index(value))

    def worst(self, curve: Curve, better: Direction) -> tuple[float, Moment]:
        return self.lowest(curve) if better == "higher" else self.highest(curve)
