"""What a case asks of the camera, read from its `camera_path` or found in its prompt."""

import re
from functools import lru_cache

from worldatlas.metrics.errors import nearest
from worldatlas.metrics.prompts.moves import MOVES, Stages, can_be_combined, opposite
from worldatlas.metrics.prompts.reading import Reading, read_prompt


def parse_path(path: str) -> Stages:
    """The moves of a `camera_path` such as "pan_left + push in, tilt_up"."""
    return tuple(_parse_stage(stage) for stage in re.split(r"[,;>|]", path.lower()) if stage.strip())


def _parse_stage(stage: str) -> tuple[str, ...]:
    moves = tuple(dict.fromkeys(re.sub(r"[\s-]+", "_", part.strip()) for part in stage.split("+")))
    for move in moves:
        if move not in MOVES:
            raise ValueError(f"unknown camera move {move!r}; {nearest(move, MOVES)}")
    if not can_be_combined(moves):
        raise ValueError(f"{' and '.join(moves)} cannot be made together; a comma puts moves in order")
    return moves


@lru_cache(maxsize=65536)
def reading(camera_path: str, prompt: str) -> Reading:
    """The moves of a `camera_path` override the prompt's."""
    stages, from_prompt = parse_path(camera_path), read_prompt(prompt)
    if not stages or stages == from_prompt.stages:
        return from_prompt
    return Reading(stages, no_motion=from_prompt.no_motion and set(stages) == {("fixed",)})


def instructions(camera_path: str, prompt: str) -> tuple[str, ...]:
    """The moves that are asked of the camera. "A dog moves left" asks for none."""
    return reading(camera_path, prompt).moves


def asks_for_fixed_camera(camera_path: str, prompt: str) -> bool:
    """Objects in front of a fixed camera are still expected to move."""
    return set(instructions(camera_path, prompt)) == {"fixed"}


def returns_to_start(moves: tuple[str, ...]) -> bool:
    """Whether the camera leaves, and every move is undone by an opposite one."""
    if "orbit" in moves:  # its side is open, so nothing is known to undo it
        return False
    return any(move != "fixed" for move in moves) and sorted(moves) == sorted(map(opposite, moves))
