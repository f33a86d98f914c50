"""A benchmark case: what every model is given, and is asked to do."""

import hashlib
import json
import unicodedata
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator, model_validator

from worldatlas.metrics.actions.log import ACTION_SUFFIXES, is_timed_text, parse_frames_per_action, parse_timed_text
from worldatlas.metrics.limits import MAX_NAME_BYTES
from worldatlas.metrics.prompts.camera_moves import parse_path

FILE_FIELDS = ("input_image", "input_video", "reference_video", "camera_poses", "actions")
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
    actions: str = ""
    """A file of keyboard and mouse actions."""
    action_text: str = ""
    """Where `actions` is given as timed text, it is kept here, so that a file column only ever names a file."""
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

    @model_validator(mode="before")
    @classmethod
    def _timed_text_apart(cls, columns: Any) -> Any:
        actions = columns.get("actions") if isinstance(columns, dict) else None
        if not (actions and isinstance(actions, str)) or actions.lower().endswith(ACTION_SUFFIXES):
            return columns
        if not is_timed_text(actions):
            raise ValueError(
                f"actions: {actions[:40]!r} should be timed text such as 'forward 2s, left 1s', or a file ending in "
                f"{', '.join(ACTION_SUFFIXES)}; rename the column if it means something else"
            )
        return columns | {"actions": "", "action_text": actions}

    @model_validator(mode="after")
    def _readable_actions(self) -> "Case":
        if self.actions and self.action_text:
            raise ValueError("give actions or action_text, and not both")
        try:
            frames_per_action = parse_frames_per_action(self.column("frames_per_action")) if self.has_actions else None
            if self.action_text:
                parse_timed_text(self.action_text).without_latents(frames_per_action)
        except ValueError as error:
            raise ValueError(f"actions: {error}") from None
        return self

    @property
    def has_actions(self) -> bool:
        return bool(self.actions or self.action_text)

    @property
    def stem(self) -> str:
        """The name of this case's videos, without the extension."""
        return self.prediction_stem or self.sample_id

    @property
    def prompt_digest(self) -> str:
        """A digest of what a model is told."""
        texts = [self.prompt, self.camera_path, *filter(None, [self.action_text])]
        return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16]

    @property
    def file_names(self) -> list[str]:
        return [getattr(self, name) for name in FILE_FIELDS if getattr(self, name)]

    @property
    def tags(self) -> dict[str, str]:
        """The columns that describe the case, and ask nothing of a model."""
        return {name: getattr(self, name) for name in STANDARD_TAGS} | self.__pydantic_extra__

    def column(self, name: str) -> Any:
        """The column's value, or a blank where the case has no such column."""
        return getattr(self, name) if name in _FIELDS else self.__pydantic_extra__.get(name, "")


_FIELDS = frozenset(Case.model_fields)  # pydantic takes longer to give these than `column` takes for the rest
