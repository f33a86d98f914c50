"""What scoring a video gives: facts about the video, and a measurement for each metric."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

import msgspec
from msgspec import Meta
from pydantic import Field
from pydantic_core import core_schema, to_json

from worldatlas.metrics.errors import TRANSIENT_REASONS, Reason
from worldatlas.metrics.limits import MAX_FRAMES
from worldatlas.metrics.sampling import Timeline

TERM_DIGITS = 7
SCORE_DIGITS = 9
_ARRAY_TOLERANCE = 0.01  # of its length
_LONGEST_TEXT = 1000

Short = Annotated[str, Meta(max_length=_LONGEST_TEXT), Field(max_length=_LONGEST_TEXT)]
"""Both msgspec and pydantic hold it to that length."""


class _CheckedWhenMade(msgspec.StructMeta):
    """msgspec checks only what it decodes, and nothing may be stored that could not be read back."""

    def __call__(cls, **fields: Any) -> Any:
        return msgspec.json.decode(msgspec.json.encode(fields, enc_hook=lambda scalar: scalar.item()), type=cls)


class Stored(msgspec.Struct, metaclass=_CheckedWhenMade, frozen=True, forbid_unknown_fields=True, gc=False):
    """What evidence holds a million of. msgspec reads these three times as fast as pydantic does."""

    def as_dict(self) -> dict[str, Any]:
        """Without the fields that are None."""
        fields = ((name, value) for name, value in msgspec.structs.asdict(self).items() if value is not None)
        return {name: value.as_dict() if isinstance(value, Stored) else value for name, value in fields}

    def as_line(self) -> bytes:
        return to_json(self.as_dict()) + b"\n"

    def replace(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> core_schema.CoreSchema:
        """So that a journal's or a bundle's pydantic model can hold one."""
        writer = core_schema.plain_serializer_function_ser_schema(cls.as_dict)
        return core_schema.no_info_plain_validator_function(cls._checked, serialization=writer)

    @classmethod
    def _checked(cls, value: Any) -> Self:
        return value if isinstance(value, cls) else msgspec.json.decode(msgspec.json.encode(value), type=cls)


class VideoFacts(Stored, frozen=True, kw_only=True):
    frames: Annotated[int, Meta(ge=2, le=MAX_FRAMES)]
    """How many there are to score."""
    width: int
    height: int
    fps: Annotated[float, Meta(gt=0)] | None = None
    given_frames: Annotated[int, Meta(gt=0)] | None = None
    """How many more stand before them, repeating the case's input video."""

    @property
    def timeline(self) -> Timeline:
        return Timeline(self.frames, self.fps)


class Measurement(Stored, frozen=True, kw_only=True):
    status: Literal["ok", "failed"]
    raw: float | None = None
    score: Annotated[float, Meta(ge=0, le=1)] | None = None
    verdict: Short | None = None
    frames: list[int] | None = None
    """The indices of the sampled frames."""
    terms: dict[str, list[float]] | None = None
    reason: Reason | None = None
    detail: Short | None = None

    def __post_init__(self) -> None:
        if self.status == "ok":
            if self.raw is None or self.score is None or not self.frames or not self.terms or self.reason:
                raise ValueError("a scored row needs raw, score, frames and terms, and has no reason")
        elif self.score is not None or self.reason is None:
            raise ValueError("a failed row needs a reason, and has no score")

    @property
    def will_retry(self) -> bool:
        return self.reason in TRANSIENT_REASONS

    @property
    def is_our_fault(self) -> bool:
        """An error in our code, a plugin, a library or the machine, which says nothing about the video."""
        return self.reason == "error"

    def agrees_with(self, other: "Measurement", tolerance: float, arrays: Sequence[str] = ()) -> bool:
        """Whether two machines could have got these from one video. An audit and a merge both ask this."""
        if self.score is None or other.score is None:
            return self.status == other.status
        for name in arrays:  # which need not move the score
            own, theirs = (self.terms or {}).get(name, []), (other.terms or {}).get(name, [])
            if len(own) != len(theirs) or math.dist(own, theirs) > _ARRAY_TOLERANCE * math.hypot(*own):
                return False
        return abs(self.score - other.score) <= tolerance and self.frames == other.frames
