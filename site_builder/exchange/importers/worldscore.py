"""WorldScore's worldscore.json."""

from collections.abc import Iterator
from typing import Any

from worldatlas.site_builder.exchange.importers.scores import ImportedScore, is_number

STATIC, _DYNAMIC = "WorldScore-Static", "WorldScore-Dynamic"
_MOTION_ASPECTS = {"motion_accuracy", "motion_magnitude", "motion_smoothness"}


def read(content: Any, notes: list[str]) -> Iterator[ImportedScore]:
    left_out = {aspect for aspect, score in content.items() if aspect not in (STATIC, _DYNAMIC) and _never_ran(score)}
    static_is_short = bool(left_out - _MOTION_ASPECTS)
    if left_out:
        left_out |= {STATIC, _DYNAMIC} if static_is_short else {_DYNAMIC}
        names = ", ".join(sorted(left_out & content.keys()))
        notes.append(f"left out {names}: WorldScore counts an aspect that never ran as 0")
    for aspect, score in content.items():
        if aspect not in left_out:
            yield ImportedScore("worldscore", f"worldscore_{aspect.removeprefix('WorldScore-').lower()}", float(score))


def _never_ran(score: Any) -> bool:
    """WorldScore starts each aspect at the integer 0, and a measured score is a float: a real zero is written 0.0."""
    return score is None or (is_number(score) and isinstance(score, int) and score == 0)
