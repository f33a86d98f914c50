"""Model selection: which of a window's hypotheses is the camera, by a conditional logit fitted on rendered clips."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from worldatlas.metrics.motion.camera import USUAL_FOCAL, Camera
from worldatlas.metrics.motion.naming import ACROSS, Displacement, Moves
from worldatlas.metrics.prompts.moves import opposite, side_of

if TYPE_CHECKING:  # these load numba, and every build imports this file to quote its weights
    from worldatlas.metrics.motion.bundle import Reconstruction
    from worldatlas.metrics.motion.window import Window


class Traits(NamedTuple):
    """What speaks for or against a hypothesis."""

    regret: float
    """The share of the background that another hypothesis explains clearly better."""
    excess: float
    """The mean log of the background's errors over the lowest, which still tells cameras apart where none fits well."""
    travels: float
    """1 if the camera travels. Depths soak up noise, and can pass a moving subject off as a near one."""
    pushes: float
    """1 if it mainly goes in or out, which a subject or a turn seldom imitates."""
    at_rest: float
    """If it travels, the share of the background that stays put all the same."""
    slant: float
    """The correlation of nearness with lowness in the picture, which is high where there is ground."""
    odd_lens: float
    """The squared log of a travelling camera's focal length over the usual one."""
    combined: float
    """1 if the camera makes several moves at once."""


WEIGHTS = Traits(regret=9.5, excess=1, travels=5.9, pushes=-1.8, at_rest=1.1, slant=-3.4, odd_lens=2.6, combined=1.7)
"""In log odds against a hypothesis. `python -m benchmarks.camera_selection` fits them."""
_DOUBT = 1.5  # log odds
_CLEARLY_BETTER = 0.5  # in the log of a track's error
_LEAST_ERROR = 0.1  # times the noise
_LEAST_RELIEF = 0.1  # of the mean inverse depth; a flatter scene has little slant, whatever its noise correlates with
_LEAST_MOVE = 0.02  # of the long side


def select(window: Window, hypotheses: list[Reconstruction], names: list[str], is_player: bool) -> tuple[int, bool]:
    """The likeliest, and whether one that contradicts it is nearly as likely."""
    # A player is expected to walk, also under a still sky, and to hold several keys at once.
    weights = WEIGHTS._replace(travels=WEIGHTS.travels / 4, at_rest=0, combined=0) if is_player else WEIGHTS
    penalties = traits(window, hypotheses, names) @ weights
    best = int(penalties.argmin())
    rivals = np.flatnonzero(penalties < penalties[best] + _DOUBT)
    return best, any(contradicts(names[best], names[rival]) for rival in rivals)


def traits(window: Window, hypotheses: list[Reconstruction], names: list[str]) -> np.ndarray:
    """A row of `Traits` for each hypothesis."""
    errors = np.array([window.track_errors(found) for found in hypotheses])
    # A depth can be found for any track that is seen only twice, so there travel fits no better than the turn.
    errors[2:] = np.where(window.sightings > 1, errors[2:], errors[1])
    # Nor does a track that stays put speak for any motion, however well that fits its noise.
    errors = np.maximum(errors, errors[0] * window.stays_put)
    log_errors = np.log(errors + _LEAST_ERROR)
    excesses = log_errors - log_errors.min(axis=0)
    background = window.areas * (1 - window.centrality) + 1e-9
    background /= background.sum()
    rows = []
    for found, name, error, excess in zip(hypotheses, names, errors, excesses, strict=True):
        travels = bool(found.centres.any())
        fitting = window.areas / (1 + (error / found.loss_scale) ** 2) ** 2
        (of_depths, of_both), (_, of_lowness) = np.cov(found.inverse_depths, window.lowness, aweights=fitting, ddof=0)
        flat = (_LEAST_RELIEF * np.average(found.inverse_depths, weights=fitting)) ** 2
        slant = of_both / math.sqrt((of_depths + flat) * of_lowness + 1e-12)
        rows.append(
            Traits(
                regret=background @ np.minimum(excess / _CLEARLY_BETTER, 1),
                excess=background @ excess,
                travels=travels,
                pushes=name.startswith(("push_in", "pull_out")),
                at_rest=travels * background @ window.stays_put,
                slant=slant,
                odd_lens=travels * math.log(found.focal) ** 2,
                combined="+" in name,
            )
        )
    return np.array(rows)


def main_moves(camera: Camera) -> str:
    """As a verdict names them, up to where the camera is farthest from its start."""
    focal = max(camera.focal, USUAL_FOCAL)
    steps = np.hstack([camera.turns, camera.travels]) * np.tile([focal, focal, 0.5], 2)
    farthest = Displacement(*max(np.cumsum(steps, axis=0), key=np.linalg.norm).tolist())
    return Moves(farthest, camera.flatness, camera.focal).named(_LEAST_MOVE) or "fixed"


def contradicts(seen: str, rival: str) -> bool:
    """Whether the rival moves where a fixed camera is seen, or goes across the view to the opposite side alone."""
    if seen == "fixed":
        return rival != "fixed"
    moves, rivals = ([move for move in name.split() if move.startswith(ACROSS)] for name in (seen, rival))
    sides = set(map(side_of, rivals))
    return any(side_of(opposite(move)) in sides and side_of(move) not in sides for move in moves)
