"""Changing a model's entry in benchmark.yml. Only its own characters are touched, so comments and layout stay."""

import json
import re
from contextlib import suppress
from typing import Any

import yaml


def edit_entry(text: str, model: str, new: str | None) -> tuple[str, str] | None:
    """The settings with the entry renamed or, without a new name, deleted; and the text that went.

    None if the entry is tied to other settings, through an anchor or a merge.
    """
    models = next((value for key, value in _pairs(yaml.compose(text, yaml.BaseLoader)) if key.value == "models"), None)
    name, card = next(((name, card) for name, card in _pairs(models) if name.value == model), (None, None))
    if not (models and name):
        return None
    start, end = name.start_mark.index, name.end_mark.index if new else max(_end_of(name), _end_of(card))
    if new:
        edited = text[:start] + _spelling(new) + text[end:]
    elif models.flow_style:
        edited = text[:start] + re.sub(r"\A\s*, *", "", text[end:])
    else:  # whole lines go
        start = text.rfind("\n", 0, start) + 1
        end = text.find("\n", end - 1) + 1 or len(text)
        edited = text[:start] + text[end:]
    with suppress(yaml.YAMLError):
        if _settings_besides(edited, new) == _settings_besides(text, model):
            return edited, text[start:end].rstrip()
    return None


def _spelling(name: str) -> str:
    """In quotes, unless YAML reads it as this very text."""
    is_plain = re.fullmatch(r"[^\W\d][\w.+-]*", name) and yaml.safe_load(name) == name
    return name if is_plain else json.dumps(name, ensure_ascii=False)


def _settings_besides(text: str, model: str | None) -> tuple[Any, Any]:
    settings = yaml.load(text, yaml.BaseLoader)
    models = settings.pop("models")
    cards = models if isinstance(models, dict) else dict.fromkeys(models)
    return settings, {name: card for name, card in cards.items() if name != model}


def _pairs(node: Any) -> list[tuple[Any, Any]]:
    """A list of names counts as a map of those names."""
    if isinstance(node, yaml.SequenceNode):
        return [(item, item) for item in node.value]
    return node.value if isinstance(node, yaml.MappingNode) else []


def _end_of(node: Any) -> int:
    """A block's own end lies past the comments that follow it, and those belong to the next entry."""
    if isinstance(node, yaml.ScalarNode) or node.flow_style:
        return int(node.end_mark.index)
    return max(_end_of(part) for pair in _pairs(node) for part in pair)
