"""Naming the moves that a camera made. Plain Python, as an audit repeats it for every row."""

from collections.abc import Collection
from typing import NamedTuple

LONG_FOCAL = 1.37
"""A field of view of 40 degrees. Through a longer lens, a turn shifts the picture just as travel past a wall does."""
FLAT = 0.9
"""The flatness from which a scene is a wall."""
_LEAST_ORBIT, _MOST_ORBIT = 0.1, 1.7
"""They bound an orbit's turn, over its travel."""
_MAINLY_TRAVEL, _MAINLY_TURN = 0.35, 1.5
"""Towards the ends of that range, it is as well a sideways move, or a pan."""
_ALSO_NAMED = 0.5  # of the largest move
ACROSS = ("pan", "tilt", "move", "orbit")
UNCLEAR = "unclear"
"""Stands in a verdict for a move across the view whose side is not known."""


class Displacement(NamedTuple):
    """What each of a camera's motions does to the picture, in shares of its long side."""

    pan: float
    tilt: float
    roll: float
    right: float
    up: float
    forward: float


class Moves:
    """The size of each move in a displacement.

    `flatness` is the near scene's distance over the far scene's, and `focal` is in long sides. A picture that only
    shifts counts both as a turn and as travel. With `unclear`, the side of a move across the view is not known.
    """

    def __init__(self, made: Displacement, flatness: float, focal: float, unclear: bool = False) -> None:
        self._unclear = unclear
        pan, right = _without_shared_shift(made.pan, made.right, flatness)
        tilt, up = _without_shared_shift(made.tilt, made.up, flatness)
        ratio = _orbit_ratio(made.pan, made.right, flatness)
        # Only a long lens can hide all that lies between a near pivot and a far scene.
        is_orbit = _LEAST_ORBIT < ratio < 1 + _MOST_ORBIT * focal
        only_shifts = not is_orbit and (flatness > FLAT if made.right or made.up else focal > LONG_FOCAL)
        if only_shifts:
            pan = right = pan + right
            tilt = up = tilt + up
        turn, tilting = "pan_right" if pan > 0 else "pan_left", "tilt_up" if tilt > 0 else "tilt_down"
        travel, rising = "move_right" if right > 0 else "move_left", "move_up" if up > 0 else "move_down"
        self._sizes = {
            turn: abs(pan),
            tilting: abs(tilt),
            travel: abs(right),
            rising: abs(up),
            "roll_right" if made.roll > 0 else "roll_left": abs(made.roll),
            "push_in" if made.forward > 0 else "pull_out": abs(made.forward),
        }
        self._readings = self._sizes.copy()
        """The moves that a verdict can name, with their sizes."""
        self._twins: dict[str, str] = {}
        """For a turn, the travel that looks the same."""
        self._orbit_parts: dict[str, bool] = {}
        """For the pan and the move that make up an orbit, whether each would pass by itself."""
        if only_shifts:
            self._twins = {turn: travel, tilting: rising}
            del self._readings[travel], self._readings[rising]
        elif is_orbit:
            orbit = "orbit_right" if made.right > 0 else "orbit_left"
            self._sizes[orbit] = self._sizes["orbit"] = max(abs(made.pan), abs(made.right))
            self._readings = {orbit: self._sizes[orbit]} | self._readings
            del self._readings[turn], self._readings[travel]
            self._orbit_parts = {turn: ratio > _MAINLY_TURN, travel: ratio < _MAINLY_TRAVEL}
        self.largest = max(self._readings.values())

    def size(self, move: str, asked: Collection[str]) -> float:
        """The halves of an orbit count only where both are asked for, or one is most of it."""
        is_only_half = not self._orbit_parts.get(move, True) and not all(part in asked for part in self._orbit_parts)
        return 0 if is_only_half or self._is_unclear(move) else self._sizes.get(move, 0)

    def largest_except(self, aside: Collection[str]) -> float:
        return max([0, *[size for move, size in self._readings.items() if move not in aside]])

    def named(self, least: float) -> str:
        """Such as "push_in + pan_left / move_left", the largest first; blank if all are under `least`."""
        least = max(least, _ALSO_NAMED * self.largest)
        large = [move for move, size in self._readings.items() if size >= least]
        if len(large) == 1:
            return self._name(large[0])
        large.sort(key=self._readings.__getitem__, reverse=True)
        return " + ".join(dict.fromkeys(map(self._name, large)))

    def _name(self, move: str) -> str:
        if self._is_unclear(move):
            return UNCLEAR
        return f"{move} / {self._twins[move]}" if move in self._twins else move

    def _is_unclear(self, move: str) -> bool:
        return self._unclear and move.startswith(ACROSS)


def _orbit_ratio(pan: float, right: float, flatness: float) -> float:
    """0 if the turn keeps the far scene in place, 1 if it keeps the near scene, and 2 for a pivot half as distant."""
    ratio = -pan / right if right else 0
    return ratio if ratio >= 1 else max(ratio - flatness, 0) / max(1 - flatness, 1e-9)


def _without_shared_shift(turn: float, travel: float, flatness: float) -> tuple[float, float]:
    """A turn against the travel looks like a farther scene (the bas-relief ambiguity).

    So it counts only as far as it carries even the far scene the other way.
    """
    if turn * travel >= 0:
        return turn, travel
    shared = min(abs(turn), flatness * abs(travel)) * (1 if travel > 0 else -1)
    return turn + shared, travel - shared
