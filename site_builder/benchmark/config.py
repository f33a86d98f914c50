"""The settings in benchmark.yml, and how that file is read."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, model_serializer, model_validator

from worldatlas.metrics.errors import InputError, nearest
from worldatlas.metrics.files import KnownKeys, read_text, validate
from worldatlas.metrics.limits import MAX_CONFIG_BYTES, MAX_NESTING
from worldatlas.metrics.surface.model import STANDARD_TAGS, Frames, Name, OverallSetting, check_name, split_names
from worldatlas.site_builder.benchmark.columns import column_name
from worldatlas.site_builder.benchmark.patterns import parse_pattern

CONFIG_FILES = ("benchmark.yml", "benchmark.yaml")
_EMPTY = ("", "~", "null", None)
_ON, _OFF = ("true", "yes", "on"), ("false", "no", "off")


class Section(KnownKeys):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, value: Any) -> Any:
        value = super()._known_keys({} if value in _EMPTY else value)  # type: ignore[operator]
        return {key: item for key, item in value.items() if item not in _EMPTY} if isinstance(value, dict) else value


class Text(Section):
    """Words in both languages. One string, or one language, serves for both."""

    en: str = ""
    zh: str = ""

    @model_validator(mode="wrap")
    @classmethod
    def _one_for_both(cls, value: Any, parse: Any) -> Self:
        return parse({"en": value} if isinstance(value, str) else value)

    def __getitem__(self, language: str) -> str:
        return getattr(self, language) or self.en or self.zh

    def __bool__(self) -> bool:
        return bool(self.en or self.zh)


def is_web_address(text: str) -> bool:
    return re.fullmatch(r"https?://[^\s<>\"]+", text, re.IGNORECASE) is not None


def _web_address(text: str) -> str:
    if text and not is_web_address(text):
        raise ValueError(f"{text[:60]!r} should be an address that starts with https:// or http://")
    return text


def _by_name(value: Any) -> Any:
    """A list of names means the same as a map of those names with no settings."""
    names = isinstance(value, list) and all(isinstance(name, str) for name in value)
    return {name: {} for name in value} if names else value


def _switch_or_parameters(value: Any) -> Any:
    if isinstance(value, dict):
        return value
    word = str(value).lower()
    if word in (*_EMPTY, *_ON, *_OFF):
        return False if word in _OFF else {}
    raise ValueError("should be a map of parameters, or false to turn the metric off")


Line = Annotated[str, Field(max_length=200)]
Address = Annotated[str, Field(max_length=2000), AfterValidator(_web_address)]
ColumnName = Annotated[str, AfterValidator(column_name)]
MetricSetting = Annotated[dict[str, Any] | Literal[False], BeforeValidator(_switch_or_parameters)]


def _release_date(text: str) -> str:
    if text and not re.fullmatch(r"\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?", text):
        raise ValueError(f"{text[:40]!r} should read YYYY-MM-DD, YYYY-MM or YYYY")
    return text


class Title(Text):
    """What readers see in place of a name. With Chinese alone, the English pages keep the name."""

    en: Line = ""
    zh: Line = ""

    def instead_of(self, name: str, language: str) -> str:
        return getattr(self, language) or self.en or name

    @model_serializer
    def _as_written(self) -> str | dict[str, str]:
        return {"en": self.en, "zh": self.zh} if self.zh else self.en


class Titles(Section):
    tags: dict[ColumnName, Title] = {}
    values: dict[ColumnName, dict[str, Title]] = {}
    """By tag and value."""
    questions: dict[ColumnName, Title] = {}
    """By the question's name in ratings or votes."""


class Card(Section):
    name: Title = Title()
    """What readers see in place of the model's id."""
    organisation: Line = ""
    link: Address = ""
    paper: Address = ""
    code: Address = ""
    released: Annotated[str, AfterValidator(_release_date)] = ""
    description: Text = Text()

    def updated(self, other: "Card") -> "Card":
        """This card with the other's fields laid over it, except those that the other leaves blank."""
        fields = {field: getattr(other, field) or getattr(self, field) for field in Card.model_fields}
        name = other.name if other.name.en else Title(en=self.name.en, zh=other.name.zh or self.name.zh)
        return Card(**fields | {"name": name})


def _one_or_more(value: Any) -> Any:
    if isinstance(value, dict):
        raise ValueError("put quotes around a pattern that starts with a brace")
    return [value] if isinstance(value, str) else value


def _pattern(text: str) -> str:
    parse_pattern(text, Path())
    return text


class ModelSettings(Card):
    videos: Annotated[list[Annotated[str, AfterValidator(_pattern)]], BeforeValidator(_one_or_more)] = Field(
        [], exclude=True
    )
    """Path patterns that replace outputs/<model>/. They are private, so they are left out of every dump."""


class SuiteSettings(Section):
    title: Text = Text()
    description: Text = Text()
    overall: OverallSetting | None = None
    allow_stills: bool = False
    controls: bool = False
    seeds: int = Field(1, ge=1, le=1000)
    """How many videos each case needs."""
    duration: Annotated[float, Field(gt=0)] | None = None
    pose_convention: str = ""
    versions: Annotated[list[Name], BeforeValidator(split_names)] = []
    """Oldest first."""
    current: str = ""

    @model_validator(mode="after")
    def _known_versions(self) -> Self:
        if len(set(self.versions)) < len(self.versions):
            raise ValueError("versions: a name is given twice")
        if self.current and self.current not in self.versions:
            hint = nearest(self.current, self.versions)
            raise ValueError(f"current: {self.current!r} is not among `versions`; {hint}")
        return self

    @property
    def current_version(self) -> str:
        """The one that the site shows first: the oldest, unless `current` is set. Blank without versions."""
        return self.current or next(iter(self.versions), "")


class ExampleSettings(Section):
    hide_model_names: bool = False
    min_gap: dict[str, Annotated[float, Field(gt=0, le=1)]] = {}


class MediaSettings(Section):
    budget_mb: float = Field(50, ge=0)
    withhold_videos: Text = Text()

    @model_validator(mode="after")
    def _a_notice(self) -> Self:
        if self.withhold_videos.en.lower() in (*_ON, *_OFF):
            raise ValueError("withhold_videos takes the notice that readers see; leave it out to show the videos")
        return self


class KitSettings(Section):
    """What authors download to score their model."""

    publish: bool = False
    inputs: bool = False
    """The cases' inputs and references go in it too."""
    plugins: bool = False
    contact: Text = Text()
    """Whom authors ask, and send their bundle to."""


class StudySettings(Section):
    questions: dict[Line, Text] = {}
    """By the name that their results go under."""

    @model_validator(mode="after")
    def _questions_have_words(self) -> Self:
        if blank := [name for name, text in self.questions.items() if not text]:
            raise ValueError(f"questions: {blank[0]!r} needs the words that raters see")
        return self


class Config(Section):
    format: Literal["1", 1] = 1
    title: Text = Text(en="WorldAtlas")
    description: Text = Text()
    docs: str = "docs"
    overall: OverallSetting | None = None
    filters: Annotated[list[ColumnName], BeforeValidator(split_names)] = list(STANDARD_TAGS)
    titles: Titles = Titles()
    reference_frames: Frames | None = None
    plugins: Annotated[list[str], BeforeValidator(split_names)] = []
    metrics: Annotated[dict[str, MetricSetting], BeforeValidator(_by_name)] = {}
    suites: Annotated[dict[str, SuiteSettings], BeforeValidator(_by_name)] = {}
    models: Annotated[dict[str, ModelSettings], BeforeValidator(_by_name)] = {}
    examples: ExampleSettings = ExampleSettings()
    media: MediaSettings = MediaSettings()
    kit: KitSettings = KitSettings()
    study: StudySettings = StudySettings()
    demo: bool = False

    @model_validator(mode="after")
    def _models_can_be_stored(self) -> Self:
        for model in self.video_patterns:
            check_name(model)
        return self

    @property
    def video_patterns(self) -> dict[str, list[str]]:
        """By model, for the models that have any."""
        return {model: settings.videos for model, settings in self.models.items() if settings.videos}

    def suite(self, name: str) -> SuiteSettings:
        return self.suites.get(name, _PLAIN_SUITE)


_PLAIN_SUITE = SuiteSettings()


class _TextLoader(yaml.BaseLoader):
    """Every scalar stays text, so that a model named 0012 or `no` keeps its name; pydantic converts the rest."""

    depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.depth > MAX_NESTING:
            raise yaml.MarkedYAMLError(problem=f"nested deeper than {MAX_NESTING} levels", problem_mark=self.get_mark())
        self.depth += 1
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        mapping, seen = super().construct_mapping(node, deep), set()
        for key, _ in node.value:
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value!r} is given twice", problem_mark=key.start_mark)
            seen.add(key.value)
        inherited = mapping.pop("<<", {})
        return {**inherited, **mapping} if isinstance(inherited, dict) else {"<<": inherited, **mapping}


def config_file(root: Path) -> Path:
    """Where the settings are, or would be written."""
    found = sorted(path for path in root.glob("*") if path.name.lower() in CONFIG_FILES)
    if len(found) > 1:
        raise InputError(f"{found[0]} and {found[1]}: keep only one")
    return found[0] if found else root / CONFIG_FILES[0]


def read_config(path: Path) -> Config:
    if not os.path.lexists(path):
        return Config()
    try:
        content = yaml.load(read_text(path, MAX_CONFIG_BYTES), _TextLoader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        is_pattern = error.problem_mark and re.search(r"videos:|\{\w+\}", error.problem_mark.get_snippet() or "")
        raise InputError(f"{path}{line}: {error.problem}{'; put patterns in quotes' if is_pattern else ''}") from None
    except yaml.YAMLError as error:
        raise InputError(f"{path}: {str(error).splitlines()[0]}") from None
    return validate(Config, content, str(path))
