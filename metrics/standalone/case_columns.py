"""A case's columns as keyword arguments: each is one value or a value for each clip, and a file may be an array."""

import json
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from worldatlas.metrics.actions.log import ACTION_SUFFIXES, is_timed_text
from worldatlas.metrics.case import FILE_FIELDS, Case
from worldatlas.metrics.errors import InputError
from worldatlas.metrics.media.arrays import axis_count, to_frames, to_numpy, to_picture

_ARGUMENTS = ("metrics", "parameters", "plugins", "device", "fps", "layout", "overall", "allow_stills")
_SHORT_NAMES = {
    "input": "input_image",
    "image": "input_image",
    "reference": "reference_video",
    "camera": "camera_path",
    "poses": "camera_poses",
    "frame_rate": "fps",
    "params": "parameters",
}
_AXES_OF_ONE = {"input_image": 3, "input_video": 4, "reference_video": 4, "camera_poses": 3}
_FIELDS_OF_A_LOG = ("frame_actions", "actions", "keyboard_condition", "mouse_condition", "data")
_FILE_OR_BLANK = str | Path | None


def refuse_near_misses(names: Iterable[str]) -> None:
    """Any name makes a free column, so a misspelt `input_image` would turn its guard off in silence."""
    for name in sorted(set(names) - Case.model_fields.keys()):
        if name in _ARGUMENTS:
            raise InputError(f"{name!r} is a setting of its own, and cannot name a column")
        if meant := _near_miss(name.lower()):
            raise InputError(f"unknown case field {name!r}; did you mean {meant!r}?")


def _near_miss(name: str) -> str | None:
    if name in _SHORT_NAMES:
        return _SHORT_NAMES[name]
    for known in get_close_matches(name, [*Case.model_fields, *_ARGUMENTS], n=1, cutoff=0.75):
        is_own_tag = name.startswith(f"{known}_") and known not in FILE_FIELDS  # such as prompt_id
        return None if is_own_tag else known
    return None


def columns_by_clip(
    columns: Mapping[str, Any], count: int, folder: Path, layout: str | None, fps: float | None
) -> list[dict[str, Any]]:
    """Arrays become lossless files in `folder`, so that every metric reads them as it reads a benchmark's."""
    by_clip: list[dict[str, Any]] = [{} for _ in range(count)]
    for name, value in columns.items():
        values = list(value) if _has_one_for_each_clip(name, value) else [value]
        if len(values) not in (1, count):
            raise InputError(f"{name}: has {len(values)} items for {count} clip(s); pass one, or one for each clip")
        stored = [_stored(name, one, folder / f"{name}-{index}", layout, fps) for index, one in enumerate(values)]
        for clip_columns, one in zip(by_clip, cycle(stored)):
            clip_columns[name] = one
    return by_clip


def _has_one_for_each_clip(name: str, value: Any) -> bool:
    if name == "actions":
        return isinstance(value, list | tuple) and any(map(_is_a_whole_log, value))
    if isinstance(value, list | tuple) and any(isinstance(item, _FILE_OR_BLANK) for item in value):
        return True
    if name in _AXES_OF_ONE:
        return axis_count(value) > _AXES_OF_ONE[name]
    return axis_count(value) > 0


def _is_a_whole_log(item: Any) -> bool:
    """Otherwise it is one frame's action: a label, or a mapping of keys to single values."""
    if isinstance(item, str):
        return item.lower().endswith(ACTION_SUFFIXES) or is_timed_text(item)
    if isinstance(item, Mapping):
        return any(name in item for name in _FIELDS_OF_A_LOG)
    return isinstance(item, Path | list | tuple)


def _stored(name: str, value: Any, stem: Path, layout: str | None, fps: float | None) -> Any:
    if isinstance(value, _FILE_OR_BLANK):
        return value
    if name == "input_image":
        path = stem.with_suffix(".bmp")
        Image.fromarray(_in_layout(to_picture, value, name, layout)).save(path)
    elif name in ("input_video", "reference_video"):
        path = stem.with_suffix(".npz")
        frames = _in_layout(to_frames, value, name, layout)
        if len({frame.shape for frame in frames}) != 1:
            raise InputError(f"{name}: should hold frames that all have one size")
        rate: dict[str, Any] = {"fps": fps} if fps else {}
        np.savez(path, frames=frames, **rate)
    elif name == "camera_poses":
        path = stem.with_suffix(".npy")
        np.save(path, to_numpy(value, name))
    elif name == "actions":
        path = stem.with_suffix(".json")
        path.write_text(json.dumps(value, default=_as_lists), encoding="utf-8")
    elif axis_count(value) > 0:
        raise InputError(f"{name}: a column holds text or a number, not an array")
    else:
        return value.item() if hasattr(value, "item") else value
    return path


def _as_lists(array: Any) -> Any:
    if not hasattr(array, "tolist"):
        raise InputError(f"actions: should be text, a file, or what such a file holds, not {type(array).__name__}")
    return array.tolist()


def _in_layout(convert: Any, value: Any, name: str, layout: str | None) -> Any:
    """The frames' layout holds for a case's arrays too, unless only another one fits them."""
    try:
        return convert(value, name, layout)
    except InputError:
        return convert(value, name)
