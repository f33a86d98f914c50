"""Which camera move a stretch of flow is."""

from typing import NamedTuple

# A turn counts for less than a shift, as pushing past a wall also bends the flow a little.
TURN_WEIGHT = 0.2
_PARALLAX_SHARE = 0.3
_TURN_SHARE = 0.25


class Motion(NamedTuple):
    """Summed over some steps. Lengths are shares of the long side."""

    shift_x: float
    shift_y: float
    zoom: float
    turn: float
    """The shift that the camera's turn alone would cause."""
    parallax: float
    depth: float
    """Steady flow beyond any shift, zoom and spin."""
    length: float
    """Of the picture's path, however it winds."""
    moving: float
    """How many of the steps kept the motion up."""

    def without(self, axes: set[str]) -> "Motion":
        fields = {"across": ("shift_x", "turn"), "up": ("shift_y",), "ahead": ("zoom",), "none": ()}
        return self._replace(**{name: 0 for axis in axes for name in fields[axis]})

    def size(self, axis: str) -> float:
        """How much the picture changes along this axis. Near things move more than the picture as a whole."""
        whole = {"across": max(abs(self.shift_x), abs(self.turn) / 2), "up": abs(self.shift_y), "ahead": abs(self.zoom)}
        return whole[axis] + min(self.depth, whole[axis])


def axis_of(move: str) -> str:
    side = move.rpartition("_")[2]
    return {"left": "across", "right": "across", "up": "up", "down": "up", "fixed": "none"}.get(side, "ahead")


def possible_moves(motion: Motion, least: float) -> tuple[str, ...]:
    """The moves that the largest motion could be; none if it is under `least`."""
    across = max(abs(motion.shift_x), TURN_WEIGHT * abs(motion.turn))
    up, ahead = abs(motion.shift_y), abs(motion.zoom) / 2
    if max(across, up, ahead) < least:
        # A slow orbit holds the picture in place, and shows only as a turn together with parallax.
        return (_orbit(motion),) if min(abs(motion.turn), motion.parallax) >= least else ()
    if across >= max(up, ahead):
        return _sideways_moves(motion)
    if up >= ahead:
        return ("tilt_up" if motion.shift_y > 0 else "tilt_down",)
    return ("push_in" if motion.zoom > 0 else "pull_out",)


def _orbit(motion: Motion) -> str:
    return "orbit_right" if motion.turn > 0 else "orbit_left"


def _sideways_moves(motion: Motion) -> tuple[str, ...]:
    travelled = motion.parallax > _PARALLAX_SHARE * max(abs(motion.shift_x), abs(motion.turn))
    turned = abs(motion.turn) > _TURN_SHARE * abs(motion.shift_x)
    # An orbit travels one way and turns the other, so the picture shifts less than its turn alone would make it.
    if turned and motion.shift_x / motion.turn < (1.3 if travelled else 0.3):
        return (_orbit(motion),)
    side = "left" if motion.shift_x > 0 else "right"
    if turned == travelled:
        return f"pan_{side}", f"move_{side}"
    return (f"pan_{side}" if turned else f"move_{side}",)
