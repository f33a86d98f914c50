"""The eight actions, and the labels and named fields that people write for them."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from worldatlas.metrics.errors import nearest

# A set of keys is an integer with one bit for each, in this order. Evidence stores those integers.
KEYS = ("forward", "back", "left", "right", "camera_l", "camera_r", "camera_up", "camera_down")
BITS = {key: 1 << position for position, key in enumerate(KEYS)}
AXES = (("forward", "back"), ("right", "left"), ("camera_r", "camera_l"), ("camera_up", "camera_down"))
"""Each axis of motion, as its positive and its negative key."""

_LOOK = r"(?:camera|look|turn|yaw|pitch)"
_MOVE = r"(?:(?:move|walk|strafe) )?"
_SPELLINGS = {
    "camera_l": rf"{_LOOK} (?:l|left)|j|左转",
    "camera_r": rf"{_LOOK} (?:r|right)|l|右转",
    "camera_up": rf"{_LOOK} (?:u|up)|i|抬头",
    "camera_down": rf"{_LOOK} (?:d|down)|k|低头",
    "forward": rf"{_MOVE}forwards?|w|前进",
    "back": rf"{_MOVE}back(?:wards?)?|s|后退",
    "left": rf"{_MOVE}left|a|左移",
    "right": rf"{_MOVE}right|d|右移",
    "idle": "idle|none|no ?op|静止",
    "unscored": "jump|sprint|sneak|attack|use",  # games have these keys too
}
_ANY_SPELLING = re.compile("|".join(f"(?P<{key}>{spellings}) " for key, spellings in _SPELLINGS.items()))
LABEL_FIELDS = ("action", "actions", "frame_actions", "key", "keys", "label", "move")
# MIND's: 1 is the first key, and 2 the second.
_CODED_FIELDS = {
    "ws": ("forward", "back"),
    "ad": ("left", "right"),
    "ud": ("camera_up", "camera_down"),
    "lr": ("camera_l", "camera_r"),
}
# How far the mouse turns the camera in this frame: the key for plus, and the key for minus.
_MOUSE_FIELDS = {"pitch": ("camera_up", "camera_down"), "yaw": ("camera_r", "camera_l")}
_MOUSE_AT_REST = 1e-6
_WORDS_FOR_NUMBERS = {"": 0, "none": 0, "false": 0, "no": 0, "true": 1, "yes": 1, "x": 1}


def key_set(keys: Iterable[str]) -> int:
    """Opposite keys cancel each other, as they do in a game."""
    held = set(keys)
    cancelled = {key for axis in AXES if held.issuperset(axis) for key in axis}
    return sum(BITS[key] for key in held - cancelled)


def keys_in(key_set: int) -> list[str]:
    return [key for key in KEYS if key_set & BITS[key]]


def label_of(key_set: int) -> str:
    return "+".join(keys_in(key_set)) or "idle"


@lru_cache(maxsize=4096)
def parse_label(label: str, sides_look: bool = False) -> tuple[str, ...]:
    """The keys of a label such as "forward+camera_l". With `sides_look`, a bare "left" or "up" turns the camera."""
    words = re.sub(r"[\s_+&|-]+", " ", unicodedata.normalize("NFKC", label).lower()).strip()
    words = re.sub(r"\b([ws])([ad])\b", r"\1 \2", words)
    words = re.sub(r"\bcamera ([ud])([lr])\b", r"camera \1 camera \2", words)
    if sides_look:
        words = re.sub(rf"\b(?:{_LOOK} )?(left|right|up|down)\b", r"camera \1", words)
    keys: list[str] = []
    rest = f"{words} ".lstrip()
    while found := _ANY_SPELLING.match(rest):
        keys += [key for key in KEYS if found[key]]
        rest = rest[found.end() :]
    if unknown := rest.strip()[:40]:
        raise ValueError(f"unknown action {unknown!r}; {nearest(unknown, [*KEYS, 'idle'])}")
    if len(set(keys)) < len(keys):
        raise ValueError(f"{label[:40]!r} names a key twice; a label holds the keys of one frame")
    return tuple(keys)


def is_action_field(name: str) -> bool:
    return name in (*LABEL_FIELDS, "view", *_CODED_FIELDS, *_MOUSE_FIELDS) or bool(_key_named(name))


def frame_keys(record: Any) -> int:
    if not isinstance(record, Mapping):
        return key_set(_labelled(record))
    fields = {name.lower(): value for name, value in record.items() if is_action_field(name.lower())}
    if record and not fields:
        raise ValueError(f"none of {', '.join(list(record)[:5])} names an action; expected `move` and `view`, or keys")
    return key_set(key for name, value in fields.items() for key in _field_keys(name, value))


def _field_keys(name: str, value: Any) -> Iterator[str]:
    if name in (*LABEL_FIELDS, "view"):
        yield from _labelled(value, sides_look=name == "view")
    elif name in _CODED_FIELDS:
        if (code := number(value, name)) not in (0, 1, 2):
            raise ValueError(f"{name} should be 0, 1 or 2, not {code:g}")
        if code:
            yield _CODED_FIELDS[name][int(code) - 1]
    elif name in _MOUSE_FIELDS:
        if abs(turn := number(value, name)) > _MOUSE_AT_REST:
            yield _MOUSE_FIELDS[name][turn < 0]
    else:
        if not 0 <= (pressed := number(value, name)) <= 1:
            raise ValueError(f"{name} should be from 0 for up to 1 for held, not {pressed:g}")
        if pressed > 0.5:
            yield from _key_named(name)


def _labelled(label: Any, sides_look: bool = False) -> tuple[str, ...]:
    """A label may also be a list of keys, or null."""
    parts = label if isinstance(label, list) else ["" if label is None else label]
    if not all(isinstance(part, str) for part in parts):
        raise ValueError(f"{str(label)[:40]} should be a label such as 'forward+camera_l'; numbers name no key")
    return parse_label("+".join(parts), sides_look)


def _key_named(name: str) -> tuple[str, ...]:
    with suppress(ValueError):
        return parse_label(name.removeprefix("key_"))
    return ()


def number(value: Any, name: str) -> float:
    text = str(value).strip().lower()
    with suppress(ValueError):
        parsed = float(_WORDS_FOR_NUMBERS.get(text, text.replace(",", ".")))
        if math.isfinite(parsed):
            return parsed
    raise ValueError(f"{name} should be a number, not {str(value)[:20]!r}")
