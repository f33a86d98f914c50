"""The files that ship with the package: where they are, and the site's words in them, in both languages."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict

from worldatlas.metrics.errors import InputError
from worldatlas.metrics.files import validate
from worldatlas.metrics.surface.model import Metric

PACKAGE = Path(__file__).parent
# A wheel carries the manual, mkdocs.yml and the demo inside the package; a checkout has them beside it.
_BUNDLED = PACKAGE.parent / "bundled"
PROJECT = _BUNDLED if _BUNDLED.is_dir() else PACKAGE.parent
LANGUAGES = ("en", "zh")
MANIFEST = "assets/metric_examples/curated_same_case_manifest.json"

# libyaml's are ten times as fast, and PyYAML can be built without it.
_TextLoader, _SafeLoader = getattr(yaml, "CBaseLoader", yaml.BaseLoader), getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@cache
def catalogue(language: str) -> dict[str, str]:
    """Interface text by dotted key."""

    def flatten(tree: dict[str, Any], prefix: str = "") -> dict[str, str]:
        flat: dict[str, str] = {}
        for key, value in tree.items():
            flat |= flatten(value, f"{prefix}{key}.") if isinstance(value, dict) else {f"{prefix}{key}": value}
        return flat

    words: dict[str, str] = {}
    for path in sorted((PACKAGE / "text" / language).glob("*.yml")):
        words |= flatten(yaml.load(path.read_text(encoding="utf-8"), _TextLoader))
    return words


class Prose(BaseModel):
    """A metric's page: front matter, then Markdown with `<!-- formulas -->`, `details` and `examples` to fill."""

    model_config = ConfigDict(extra="forbid")

    title: str
    short: str
    summary: str = ""
    raw_label: str = "raw"
    unit_label: str = ""
    """The unit in words, for the table's heading. By default, the metric's `unit`."""
    cost: str = ""
    sampling: str = ""
    """Which frames it takes, unless they are evenly spaced: Markdown, or a key under `sampling` in the site's text."""
    parameters: dict[str, str] = {}
    terms: dict[str, str] = {}
    """A label for each term."""
    verdicts: dict[str, str] = {}
    """A few words for each verdict. A credit's say why it was lost."""
    explanations: dict[str, str] = {}
    """The sentences that the metric's `explain` names, with a {name} for each value."""
    body: str = ""


@cache
def prose(metric: type[Metric], language: str) -> Prose:
    if metric.__module__.startswith("worldatlas.metrics."):
        text = (PACKAGE / "prose" / language / f"{metric.id}.md").read_text(encoding="utf-8")
    else:
        text = metric.prose.get(language) or next(iter(metric.prose.values()), "")
    place, front, text = f"the {language} prose of {metric.id}", None, text.strip()
    if text.startswith("---\n"):
        matter, _, text = text[4:].partition("\n---")
        try:
            front = yaml.load(matter, _SafeLoader)
        except yaml.YAMLError as error:
            raise InputError(f"{place}: {error}") from None
    front = front if isinstance(front, dict) else {}
    title = front.get("title", metric.id.replace("_", " ").capitalize())
    return validate(Prose, {"title": title, "short": title, "body": text.strip(), **front}, place)
