"""The camera moves that a case can ask for."""

from collections.abc import Collection

# Evidence stores a move as its position here, so new moves go at the end.
MOVES = (
    "fixed",
    "pan_left",
    "pan_right",
    "move_left",
    "move_right",
    "orbit_left",
    "orbit_right",
    "tilt_up",
    "tilt_down",
    "push_in",
    "pull_out",
    "roll_left",
    "roll_right",  # clockwise, as the camera's operator sees it
    "move_up",
    "move_down",
    "orbit",  # to either side
)
Stages = tuple[tuple[str, ...], ...]
"""Stages follow one another, and the moves of one stage are made together."""

_OPPOSITE_SIDES = {"left": "right", "right": "left", "up": "down", "down": "up"}


def side_of(move: str) -> str:
    """Such as "left" or "in". It is blank for `fixed` and `orbit`."""
    return move.partition("_")[2]


def opposite(move: str) -> str:
    if move in ("push_in", "pull_out"):
        return "pull_out" if move == "push_in" else "push_in"
    side = side_of(move)
    return move.removesuffix(side) + _OPPOSITE_SIDES[side] if side else move


def can_be_combined(moves: Collection[str]) -> bool:
    """Whether a camera can make all these moves at once."""
    if len(moves) == 1:
        return True
    return "fixed" not in moves and not any(opposite(move) in moves for move in moves if side_of(move))
