"""Changing a model's entry in benchmark.yml. Only its own characters are touched, so comments and layout stay."""

import json
import re
import unicodedata
from pathlib import Path
from typing import Any, NamedTuple

import yaml


class Entry(NamedTuple):
    text: str
    """The whole file."""
    name: yaml.Node
    end: int
    in_brackets: bool


def find_entry(path: Path, model: str) -> Entry | None:
    """`models` is a map of names, or a list of them."""
    text = path.read_bytes().decode()
    models = next((value for key, value in _pairs(yaml.compose(text, yaml.BaseLoader)) if key.value == "models"), None)
    for name, card in _pairs(models):
        if unicodedata.normalize("NFC", name.value) == model:
            return Entry(text, name, max(name.end_mark.index, _end_of(card)), bool(models and models.flow_style))
    return None


def with_name(entry: Entry, new: str) -> str:
    is_plain = re.fullmatch(r"\w[\w.+-]*", new) and yaml.safe_load(new) == new
    name = new if is_plain else json.dumps(new, ensure_ascii=False)
    return entry.text[: entry.name.start_mark.index] + name + entry.text[entry.name.end_mark.index :]


def without(entry: Entry) -> tuple[str, str] | None:
    """The file without the entry, and the entry as it read. None if other settings lean on it, through an anchor."""
    text, start, end = entry.text, entry.name.start_mark.index, entry.end
    if entry.in_brackets:
        cut = text[start:end]
        rest = text[:start] + re.sub(r"\A\s*, *", "", text[end:])
    else:
        first = text.rfind("\n", 0, start) + 1
        last = text.find("\n", end - 1) + 1 or len(text)
        cut, rest = text[first:last], text[:first] + text[last:]
    try:
        is_same_otherwise = _settings_besides(rest, entry.name.value) == _settings_besides(text, entry.name.value)
    except yaml.YAMLError:
        return None
    return (rest, cut.rstrip()) if is_same_otherwise else None


def _settings_besides(text: str, model: str) -> tuple[Any, Any]:
    settings = yaml.load(text, yaml.BaseLoader)
    models = settings.pop("models")
    cards = models if isinstance(models, dict) else dict.fromkeys(models)
    return settings, {name: card for name, card in cards.items() if name != model}


def _pairs(node: Any) -> list[tuple[Any, Any]]:
    if isinstance(node, yaml.SequenceNode):
        return [(item, item) for item in node.value]
    return node.value if isinstance(node, yaml.MappingNode) else []


def _end_of(node: Any) -> int:
    """A block's own end lies past the comments that follow it, and those belong to the next entry."""
    if isinstance(node, yaml.ScalarNode) or node.flow_style:
        return int(node.end_mark.index)
    return max(_end_of(part) for pair in _pairs(node) for part in pair)
