"""A benchmark case: what every model is given, and is asked to do."""

import hashlib
import json
import unicodedata
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator

from worldatlas.metrics.limits import MAX_NAME_BYTES
from worldatlas.metrics.prompts.camera_moves import parse_path

FILE_FIELDS = ("input_image", "input_video", "reference_video", "camera_poses")
STANDARD_TAGS = ("style", "environment", "scene")


def check_name(name: str) -> str:
    """Ids, suites and models become file names, so they may not leave their folder."""
    if not name.strip() or name.startswith(".") or "/" in name or "\\" in name:
        raise ValueError(f"{name!r} cannot be a file name: it is blank, starts with a dot or holds a slash")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise ValueError(f"{name!r} cannot be a file name: it holds a control character")
    if len(name.encode()) > MAX_NAME_BYTES:
        raise ValueError(f"{name[:40]!r}... is longer than the limit of {MAX_NAME_BYTES} bytes")
    return unicodedata.normalize("NFC", name)


Name = Annotated[str, AfterValidator(check_name)]


class Case(BaseModel):
    """Any further column is kept as text, and read like the others: `case.difficulty`."""

    model_config = ConfigDict(frozen=True, extra="allow", allow_inf_nan=False, coerce_numbers_to_str=True)
    __pydantic_extra__: dict[str, str] = Field(init=False)

    sample_id: Name
    suite: Name = "default"
    input_image: str = ""
    input_video: str = ""
    prompt: str = ""
    prompt_source: str = ""
    style: str = ""
    environment: str = ""
    scene: str = ""
    camera_path: str = ""
    camera_poses: str = ""
    reference_video: str = ""
    duration: Annotated[float, Field(gt=0)] | None = None
    """How many seconds of video are asked for."""
    since: str = ""
    """The version of its suite that the case joined in; blank for the first."""
    prediction_stem: Name | None = None

    @field_validator("camera_path")
    @classmethod
    def _known_moves(cls, path: str) -> str:
        parse_path(path)
        return path

    @property
    def stem(self) -> str:
        """The name of this case's videos, without the extension."""
        return self.prediction_stem or self.sample_id

    @property
    def prompt_digest(self) -> str:
        """Of what a model is told."""
        return hashlib.sha256(json.dumps([self.prompt, self.camera_path]).encode()).hexdigest()[:16]

    @property
    def file_names(self) -> list[str]:
        return [getattr(self, name) for name in FILE_FIELDS if getattr(self, name)]

    @property
    def tags(self) -> dict[str, str]:
        """The columns that describe the case, and ask nothing of a model."""
        return {name: getattr(self, name) for name in STANDARD_TAGS} | self.__pydantic_extra__

    def column(self, name: str) -> Any:
        """Blank where the case has no such column."""
        return getattr(self, name) if name in Case.model_fields else self.__pydantic_extra__.get(name, "")
