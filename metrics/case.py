"""A benchmark case: what every model is given, and is asked to do."""

import unicodedata
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, field_validator

from worldatlas.metrics.camera_moves import parse_path
from worldatlas.metrics.limits import MAX_NAME_BYTES

FILE_FIELDS = ("input_image", "reference_video")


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
    model_config = ConfigDict(frozen=True)

    sample_id: Name
    suite: Name = "default"
    input_image: str = ""
    prompt: str = ""
    prompt_source: str = ""
    style: str = ""
    environment: str = ""
    scene: str = ""
    camera_path: str = ""
    reference_video: str = ""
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
