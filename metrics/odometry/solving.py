"""From tracks to a camera path, with the lens and the kind of motion that explain them best."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from worldatlas.metrics.odometry.fitting import Fit, fit
from worldatlas.metrics.odometry.starts import for_any_scene, for_few_tracks, for_flat_scene, for_pure_turn
from worldatlas.metrics.odometry.tracking import Sighting
from worldatlas.metrics.poses.paths import degrees

_MOST_ZOOM = 2.2
_CLEARLY_BETTER = 0.8  # of the usual error, for a less likely lens to replace a likelier one
_TRAVEL_GAINS = 2  # times smaller than a pure turn's must the usual error be, for travel to count
_STARTS_AGREE = 1  # degrees
_HARDLY_TRAVELS = 0.01
_STRETCH, _OVERLAP = 25, 4  # keyframes; a long video is solved in stretches, so time grows only with its length


class MeasuredPath(NamedTuple):
    rotations: np.ndarray
    centres: np.ndarray
    """Camera-to-world, where the world is the first camera, and the median corner is at distance 1."""
    tracked: np.ndarray
    """For each keyframe after the first, whether the camera could be followed into it."""


def solve(sightings: list[Sighting], lenses: list[np.ndarray], is_given: bool) -> MeasuredPath:
    """The likeliest lens comes first. Unless it `is_given`, its focal length is only where the search starts."""
    path = None
    for first in range(0, max(len(sightings) - _OVERLAP, 1), _STRETCH - _OVERLAP):
        stretch = slice(first, first + _STRETCH)
        part = _solve_stretch(sightings[stretch], [lens[stretch] for lens in lenses], is_given)
        path = part if path is None else _joined(path, part)
    assert path is not None
    return path


def _joined(path: MeasuredPath, part: MeasuredPath) -> MeasuredPath:
    """The keyframes that both hold tell how their units of length compare."""
    known, anew = path.centres[-_OVERLAP:], part.centres[:_OVERLAP]
    known_length, new_length = (np.linalg.norm(np.diff(centres, axis=0), axis=1).sum() for centres in (known, anew))
    scale = known_length / new_length if min(known_length, new_length) > _HARDLY_TRAVELS else 1
    turn = path.rotations[-1] @ part.rotations[_OVERLAP - 1].T
    centres = known[-1] + scale * (part.centres[_OVERLAP:] - anew[-1]) @ turn.T
    added = turn @ part.rotations[_OVERLAP:], centres, part.tracked[_OVERLAP - 1 :]
    return MeasuredPath(*(np.concatenate(both) for both in zip(path, added, strict=True)))


def _solve_stretch(sightings: list[Sighting], lenses: list[np.ndarray], is_given: bool) -> MeasuredPath:
    count = len(sightings)
    if not any(np.isin(later.numbers, earlier.numbers).any() for earlier, later in pairwise(sightings)):
        return MeasuredPath(np.tile(np.eye(3), (count, 1, 1)), np.zeros((count, 3)), np.zeros(count - 1, bool))
    best = _best_fit(sightings, lenses, is_given)
    return MeasuredPath(best.scene.rotations, best.centres, best.tracked)


def _best_fit(sightings: list[Sighting], lenses: list[np.ndarray], is_given: bool) -> Fit:
    turns = [fit(sightings, lens, for_pure_turn, free_zoom=not is_given) for lens in lenses]
    turn = _likeliest(turns)
    if is_given:
        turn = _likeliest([turn, turn.with_free_zoom()])
    could_be_a_turn = 1 / _MOST_ZOOM < turn.scene.zoom < _MOST_ZOOM and turn.usual_error < 1.5
    if could_be_a_turn and np.quantile(turn.errors, 0.95) < 1:
        return turn
    best = _with_given_lens(sightings, lenses) if is_given else _with_unknown_lens(sightings, lenses[0])
    # Travel always fits somewhat better: depths soak up noise, and can pass a moving object off as a near one.
    return turn if could_be_a_turn and turn.usual_error < _TRAVEL_GAINS * best.usual_error else best


def _with_given_lens(sightings: list[Sighting], lenses: list[np.ndarray]) -> Fit:
    best = _likeliest([_from_several_starts(sightings, lens) for lens in lenses])
    return _likeliest([best, best.with_free_zoom()])  # a crop may be tighter than its shape tells


def _from_several_starts(sightings: list[Sighting], lens: np.ndarray) -> Fit:
    one, other = (fit(sightings, lens, start) for start in (for_any_scene, for_flat_scene))
    if degrees(one.scene.rotations.swapaxes(1, 2) @ other.scene.rotations).max() < _STARTS_AGREE:
        return _closest([one, other])
    return _closest([one, other, fit(sightings, lens, for_few_tracks)])


def _with_unknown_lens(sightings: list[Sighting], usual: np.ndarray) -> Fit:
    tries = (0.75, for_any_scene), (1.3, for_any_scene), (1, for_flat_scene)
    return _closest([fit(sightings, _zoomed(usual, zoom), start, free_zoom=True) for zoom, start in tries])


def _zoomed(lens: np.ndarray, zoom: float) -> np.ndarray:
    return lens * (zoom, zoom, 1, 1)


def _closest(fits: list[Fit]) -> Fit:
    return min(fits, key=lambda found: found.misfit)


def _likeliest(fits: list[Fit]) -> Fit:
    """The first, unless another is clearly better."""
    closest = _closest(fits)
    return closest if closest.usual_error < _CLEARLY_BETTER * fits[0].usual_error else fits[0]
