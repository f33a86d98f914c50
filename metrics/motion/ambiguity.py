"""Where the tracks leave open to which side the camera went."""

import re

import numpy as np

from worldatlas.metrics.motion.camera import NARROW_LENS, Camera, fit_flow
from worldatlas.metrics.motion.naming import ACROSS, Displacement, Moves
from worldatlas.metrics.motion.window import Window
from worldatlas.metrics.prompts.moves import opposite, side_of

_SIGNIFICANT = 3.5  # standard errors


def may_be_orbit(window: Window, seen: Camera) -> bool:
    """An orbit's background slides as in a pan the other way, and its subject may hold too few corners to show travel.

    That subject is a pivot, which stays in the middle. A pan that follows a subject has one too, but never shows the
    background from a new angle.
    """
    moves = _main_moves(seen)
    is_only_pan = bool(moves & {"pan_left", "pan_right"}) and len(set(map(side_of, moves))) == 1
    if not is_only_pan or seen.turns[:, 0] @ seen.travels[:, 0] > 0 or not window.has_pivot():
        return False
    # How much more the background's width grows than its height, which no turn or zoom changes.
    residuals = window.residual_flow(window.turning)
    foreshortening = [
        fit_flow(earlier.points[step.is_static], residuals[window.steps == number][step.is_static], affine=True)[2].real
        for number, ((earlier, _), step) in enumerate(zip(window.tracks.steps, seen.steps, strict=True))
        if step.tracked
    ]
    count = len(foreshortening)
    return count > 2 and abs(np.mean(foreshortening)) > _SIGNIFICANT * np.std(foreshortening, ddof=1) / count**0.5


def are_opposed(seen: Camera, rival: Camera) -> bool:
    """Whether the rival makes a move across the view to the side opposite to one that was seen."""
    moves, rival_moves = _main_moves(seen), _main_moves(rival)
    across = {move for move in moves - rival_moves if move.startswith(ACROSS)}
    return any(side_of(opposite(move)) in map(side_of, rival_moves) for move in across)


def _main_moves(camera: Camera) -> set[str]:
    """Up to where the camera is farthest from its start."""
    steps = np.hstack([camera.turns, camera.travels]) * np.tile([camera.focal, camera.focal, 0.5], 2)
    farthest = max(np.cumsum(steps, axis=0), key=np.linalg.norm)
    moves = Moves(Displacement(*farthest.tolist()), camera.flatness, camera.field_of_view < NARROW_LENS)
    return set(re.findall(r"\w+", moves.named(least=1e-6)))
