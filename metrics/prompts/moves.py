"""The camera moves that a case can ask for."""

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
)
_OPPOSITE_SIDES = {"left": "right", "right": "left", "up": "down", "down": "up"}


def opposite(move: str) -> str:
    kind, _, side = move.partition("_")
    if side in _OPPOSITE_SIDES:
        return f"{kind}_{_OPPOSITE_SIDES[side]}"
    return {"push_in": "pull_out", "pull_out": "push_in"}.get(move, move)
