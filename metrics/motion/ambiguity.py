"""Where the tracks leave open to which side the camera went."""

import re

import numpy as np

from worldatlas.metrics.motion.camera import NARROW_LENS, Camera, fit_flow
from worldatlas.metrics.motion.naming import ACROSS, Displacement, Moves
from worldatlas.metrics.motion.window import Window
from worldatlas.metrics.prompts.moves import opposite, side_of

_SIGNIFICANT = 3.5  # standard errors
_LEAST_FORESHORTENING = 0.025  # of the pan; the tracker's own slip gives less


def is_unclear(window: Window, seen: Camera, rivals: list[Camera]) -> bool:
    """Whether a camera that went to the opposite side explains the window's tracks about as well."""
    if any(_are_opposed(seen, rival) for rival in rivals):
        return True
    is_orbit = any(move.startswith("orbit") for move in _main_moves(seen))
    return not is_orbit and any(_may_be_orbit(window, one) for one in (seen, *rivals))


def _may_be_orbit(window: Window, seen: Camera) -> bool:
    """An orbit's background slides as in a pan the other way, and its subject may hold too few corners to show travel.

    That subject is a pivot, which stays in the middle. A pan that follows a subject has one too, but never shows the
    background from a new angle.
    """
    moves = _main_moves(seen)
    is_only_pan = bool(moves & {"pan_left", "pan_right"}) and len(set(map(side_of, moves))) == 1
    # An orbit turns against its travel, and a turn shows perspective, which a picture that only slides does not.
    may_turn = seen.turns[:, 0] @ seen.travels[:, 0] <= 0 and seen.field_of_view >= NARROW_LENS
    if not (is_only_pan and may_turn and window.has_pivot()):
        return False
    # How much more the background's width grows than its height, which no turn or zoom changes.
    residuals, statics = window.residual_flow(window.turning), [step.is_static for step in seen.steps]
    foreshortening = [
        2 * fit_flow(earlier.points[static], residuals[window.steps == number][static], affine=True)[2].real
        for number, ((earlier, _), static) in enumerate(zip(window.tracks.steps, statics, strict=True))
        if seen.tracked[number]
    ]
    count, total = len(foreshortening), abs(sum(foreshortening))
    is_large = total > _LEAST_FORESHORTENING * seen.focal * abs(seen.turns[:, 0].sum())
    return count > 2 and is_large and total > _SIGNIFICANT * np.std(foreshortening, ddof=1) * count**0.5


def _are_opposed(seen: Camera, rival: Camera) -> bool:
    """Whether the rival goes to the side opposite to that of a move across the view, and not to its side as well."""
    rival_sides = set(map(side_of, _main_moves(rival)))
    across = (move for move in _main_moves(seen) if move.startswith(ACROSS))
    return any(side_of(opposite(move)) in rival_sides and side_of(move) not in rival_sides for move in across)


def _main_moves(camera: Camera) -> set[str]:
    """Up to where the camera is farthest from its start."""
    steps = np.hstack([camera.turns, camera.travels]) * np.tile([camera.focal, camera.focal, 0.5], 2)
    farthest = max(np.cumsum(steps, axis=0), key=np.linalg.norm)
    moves = Moves(Displacement(*farthest.tolist()), camera.flatness, camera.field_of_view < NARROW_LENS)
    return set(re.findall(r"\w+", moves.named(least=1e-6)))
