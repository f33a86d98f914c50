"""Fits the weights that choose among a window's cameras: `python -m benchmarks.camera_selection`, about 5 minutes."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from benchmarks.camera_moves import GENERATED, PLAIN, is_right
from worldatlas.metrics.features.motion import MotionModel, motion_of
from worldatlas.metrics.media.video import ArrayVideo
from worldatlas.metrics.motion.odometry import named, usual_lens
from worldatlas.metrics.motion.selection import Traits, traits
from worldatlas.metrics.motion.tracking import LEAST_TRACKS
from worldatlas.metrics.motion.window import Window

_SEEDS = (PLAIN, range(600)), (GENERATED, range(1200))


def credit(moves: str, name: str) -> float:
    """A name that hedges between two moves, or leaves one out, is right but less so."""
    return is_right(moves, name) * (0.4 if "/" in name else 1) * (0.5 if moves.count("+") > name.count("+") else 1)


def examples() -> tuple[np.ndarray, np.ndarray]:
    """The traits and the credit of each hypothesis, for each clip that leaves a choice and has a right one."""
    all_traits, credits = [], []
    for clips, seeds in _SEEDS:
        for moves, frames in map(clips.clip, seeds):
            tracks = motion_of(ArrayVideo(frames, None), MotionModel()).tracks
            if min(len(earlier.ids) for earlier, _ in tracks.steps) < LEAST_TRACKS:
                continue
            window = Window(tracks, usual_lens(tracks), free_focal=True)
            hypotheses = window.hypotheses()
            names = [named(window, found) for found in hypotheses]
            if len(names) > 1 and any(is_right(moves, name) for name in names):
                all_traits.append(traits(window, hypotheses, names))
                credits.append([credit(moves, name) for name in names])
    return np.array(all_traits), np.array(credits)


def fit(all_traits: np.ndarray, credits: np.ndarray) -> np.ndarray:
    """The weights under which a softmax over each clip's hypotheses has the greatest log of its expected credit."""

    def loss(weights: np.ndarray) -> float:
        log_odds = -all_traits @ weights
        return (logsumexp(log_odds, axis=1) - logsumexp(log_odds, axis=1, b=credits)).sum()

    return minimize(loss, np.zeros(all_traits.shape[2])).x


if __name__ == "__main__":
    print(Traits(*fit(*examples()).round(1).tolist()))
