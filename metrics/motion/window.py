"""The camera over a few keyframes: the simplest motion that explains their tracks."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from worldatlas.metrics.motion.bundle import LONGEST_FOCAL, Observations, Reconstruction
from worldatlas.metrics.motion.initialisation import chained_path
from worldatlas.metrics.motion.projection import RESIDUAL
from worldatlas.metrics.motion.tracking import LEAST_TRACKS, strength
from worldatlas.metrics.motion.tracks import Tracks

_NOISE_PX = 0.3  # of a track, from one keyframe to the next
_FITS_WITHIN = 2  # times the noise
_FITS_WITHIN_FLOW = 0.03
_MOSTLY = 0.7  # of the observations
_LEAST_PARALLAX, _LEAST_PARALLAX_IF_EXPECTED = 0.12, 0.03  # of the observations
_TRAVEL_GAINS, _TRAVEL_GAINS_ON_ONE_SUBJECT = 3, 12  # times smaller than a turn's must a track's error be
_LEAST_SIGHTINGS = 3  # of a track, after its first
_FAINT_CONTRAST = 400  # the trace of the structure tensor at which a corner counts half
_WIDE_SCALE = 4  # times the noise
_GROUND_SLOPE = 1.5  # how much the inverse depth grows from the picture's top to its bottom
_GROUND_PRIOR = 0.3  # of the cost
_GROUND_SLANT = 0.5  # the correlation of nearness with lowness that shows ground
_DEPTH_RANGE = 0.02, 0.98  # quantiles
_RULED_OUT = 1.2  # times the cost
_LEAST_SWING = 0.02  # radians
_AS_GOOD = 1.02  # times the cost


class Window:
    """Keyframes that tracks link one to the next. `lens` holds fx, fy, cx and cy for each, in pixels."""

    def __init__(self, tracks: Tracks, lens: np.ndarray, free_focal: bool) -> None:
        self.tracks, self._free_focal = tracks, free_focal
        keyframes, corners = tracks.table()
        _, first_row_of_id, id_of_row = np.unique(corners.ids, return_index=True, return_inverse=True)
        self._rows = np.flatnonzero(first_row_of_id[id_of_row] != np.arange(len(keyframes)))
        first_rows = first_row_of_id[id_of_row[self._rows]]
        # Sorted by track, each sighting follows the one before it.
        by_track = np.argsort(corners.ids, kind="stable")
        self._rows_before = np.roll(by_track, 1)[np.argsort(by_track)][self._rows]

        self.steps = keyframes[self._rows] - 1
        """For each observation, the step that leads to it."""
        self._track = np.unique(corners.ids[self._rows], return_inverse=True)[1]
        self._points = corners.points[self._rows]
        self._on_plane = (corners.points - lens[keyframes, 2:]) / lens[keyframes, :2]
        self._focal_px = float(lens[0, :2].mean())
        self._across_edges = _across_edges(corners.structure[self._rows])
        # A track's error is a random walk, so it grows with the root of its age.
        noise = _NOISE_PX / self._focal_px * np.sqrt(keyframes[self._rows] - keyframes[first_rows])
        self._contrast = np.trace(corners.structure[self._rows], axis1=1, axis2=2).clip(0.1)
        self._observations = Observations(
            np.column_stack([self._track, keyframes[first_rows], keyframes[self._rows]]),
            np.stack([self._on_plane[first_rows], self._on_plane[self._rows]], axis=1),
            self._across_edges / noise[:, None, None],
        )

    def solve(self, expects_travel: bool) -> list[Reconstruction]:
        """A fixed camera, or else one that only turns, or else one that travels too; then any close rival."""
        still = self._fits(self._staying)
        least_parallax = _LEAST_PARALLAX_IF_EXPECTED if expects_travel else _LEAST_PARALLAX
        if still.mean() > (1 - least_parallax if expects_travel else _MOSTLY):
            return [self._staying.adjusted(free_focal=False)]
        found = [self.turning]
        if 1 - self._fits(self.turning).mean() >= least_parallax:
            travelling = self._travelling(expects_travel)
            parallax = self._parallax(travelling[0])
            if parallax >= least_parallax:
                found = travelling
            elif parallax >= least_parallax / 2:  # too little to trust the travel, and too much to rule it out
                found.append(travelling[0])
        return [self._staying] if self._follows_subject(found[0], still) else found

    def residual_flow(self, found: Reconstruction) -> np.ndarray:
        """For each observation, its flow in that step less the flow that the camera explains, in pixels."""
        unweighted = self._observations._replace(whitening=np.tile(np.eye(2), (len(self._rows), 1, 1)))
        errors = np.zeros_like(self._on_plane)
        errors[self._rows] = replace(found, observations=unweighted).rows[:, :, RESIDUAL]
        flow = (errors[self._rows_before] - errors[self._rows]) * self._focal_px
        return np.einsum("nij,nj->ni", self._across_edges, flow)

    def inverse_depths(self, found: Reconstruction) -> np.ndarray:
        """For each observation, in its own keyframe."""
        track, first, later = self._observations.indices.T
        in_first = found.inverse_depths[track]
        on_plane = self._observations.points[:, 0] / found.focal
        rays = np.einsum("nij,nj->ni", found.rotations[first], np.column_stack([on_plane, np.ones(len(track))]))
        rays += in_first[:, None] * (found.centres[first] - found.centres[later])
        return in_first / np.maximum(np.einsum("ni,ni->n", rays, found.rotations[later, :, 2]), 0.1)

    def has_pivot(self) -> bool:
        """Whether a central track lasts, and is nearer to staying put than to following the turn."""
        lags = self._lasts & (self._track_errors(self._staying) < self._track_errors(self.turning))
        return bool(self.tracks.are_central(self._points[lags])[:, 0].any())

    @cached_property
    def turning(self) -> Reconstruction:
        """A picture that shifts with no sign of perspective gets the longest lens, which says just that."""
        found = self._start(0 * self._staying.inverse_depths)
        found = found.adjusted(self._free_focal, iterations=4).adjusted(self._free_focal)
        if not self._free_focal or found.swing < _LEAST_SWING:
            return found
        flat = found.with_focal(LONGEST_FOCAL).adjusted(False, iterations=3)
        return flat if flat.cost(found.loss_scale) < _AS_GOOD * found.cost(found.loss_scale) else found

    @cached_property
    def _lasts(self) -> np.ndarray:
        """For each observation, whether its track lasts for a third of the window."""
        return np.bincount(self._track)[self._track] >= len(self.tracks) // 3

    @cached_property
    def _is_long(self) -> np.ndarray:
        return np.bincount(self._track)[self._track] >= _LEAST_SIGHTINGS

    @cached_property
    def _staying(self) -> Reconstruction:
        count = len(self.tracks)
        rotations, centres = np.tile(np.eye(3), (count, 1, 1)), np.zeros((count, 3))
        return Reconstruction(self._observations, rotations, centres, np.ones(self._track.max() + 1))

    def _travelling(self, is_walk: bool) -> list[Reconstruction]:
        """Near and far can be swapped with little change in the flow, so both orders are tried, the likelier first."""

        def settled(found: Reconstruction) -> Reconstruction:
            # Under a wide, still sky, a narrow loss would shed a walker's ground as if it moved by itself.
            for free_focal in (False, self._free_focal, self._free_focal):
                found = found.adjusted(free_focal, 3, _WIDE_SCALE if is_walk else 0)
            return found

        heights = self._track_means(self._points[:, 1]) / self.tracks.size[1] - 0.5
        slopes = [_GROUND_SLOPE] if is_walk else [_GROUND_SLOPE, 0]
        first, *_ = self._likeliest([settled(self._start(1 + slope * heights)) for slope in slopes])
        depths = first.inverse_depths[self._track][self._fits(first)]
        swapped = settled(first.with_depths_reversed(*np.quantile(depths if len(depths) else 1, _DEPTH_RANGE)))
        best, *rivals = self._likeliest([first, swapped])
        return [self._refined(best), *rivals]

    def _likeliest(self, tries: list[Reconstruction]) -> list[Reconstruction]:
        """The best first, and without those that it rules out. A scene with ground is favoured."""
        scale = min(found.loss_scale for found in tries)
        costs = {found: found.cost(scale) * (1 - _GROUND_PRIOR * self._slant(found)) for found in tries}
        ranked = sorted(costs, key=costs.__getitem__)
        return [found for found in ranked if costs[found] <= _RULED_OUT * costs[ranked[0]]]

    def _follows_subject(self, found: Reconstruction, still: np.ndarray) -> bool:
        """However many corners one subject holds, it is not the scene while a background stays put.

        Travel leaves a background at rest only if that is a horizon, with a wide ground that moves below it.
        """
        if still.sum() < LEAST_TRACKS * (len(self.tracks) - 1) or not self._is_wide(still):
            return False
        fitting = self._fits(found)
        if fitting.sum() <= still.sum() or not self._is_wide(fitting & ~still):
            return True
        at_rest, explained = (np.median(self._track_errors(one)[still]) for one in (self._staying, found))
        # An orbit also leaves its subject and a HUD at rest, but it turns, and explains far more besides.
        is_no_orbit = still.sum() > _MOSTLY * fitting.sum() or (found.centres.any() and found.swing < _LEAST_SWING)
        return bool(is_no_orbit and at_rest < _RULED_OUT * explained and self._slant(found) < _GROUND_SLANT)

    def _slant(self, found: Reconstruction) -> float:
        """The correlation of nearness with lowness in the picture, which is high where there is ground."""
        fitting = self._track_means(self._fits(found)) > 0
        depths, heights = found.inverse_depths[fitting], self._track_means(self._points[:, 1])[fitting]
        is_known = len(depths) >= LEAST_TRACKS and depths.std() * heights.std() > 0
        return np.corrcoef(depths, heights)[0, 1] if is_known else 0

    def _refined(self, found: Reconstruction) -> Reconstruction:
        """A narrow loss tells the starts apart. A wider one, in which faint corners count less, is more exact."""
        precision = np.sqrt(self._contrast / (self._contrast + _FAINT_CONTRAST))
        whitening = self._observations.whitening * (precision / np.median(precision))[:, None, None]
        weighted = replace(found, observations=self._observations._replace(whitening=whitening))
        return replace(weighted.adjusted(self._free_focal, least_scale=_WIDE_SCALE), observations=self._observations)

    def _start(self, inverse_depths: np.ndarray) -> Reconstruction:
        """The path that the flow gives if the tracks lie at these inverse depths. At 0, the camera only turns."""
        earlier, later = self._on_plane[self._rows_before], self._on_plane[self._rows]
        path = chained_path(self.steps, earlier, later, inverse_depths[self._track], _NOISE_PX / self._focal_px)
        return Reconstruction(self._observations, *path, inverse_depths if inverse_depths.any() else inverse_depths + 1)

    def _parallax(self, travelling: Reconstruction) -> float:
        """The share of the observations that only travel explains.

        Travel always fits somewhat better: depths soak up noise, and can pass a moving object off as a near one.
        """
        unexplained = ~self._fits(self.turning)
        gains = self._track_errors(self.turning) / np.maximum(self._track_errors(travelling), 1e-6)
        # A depth can be found for almost any short track.
        gains *= unexplained & self._is_long
        gains[~self._fits(travelling)] /= 2  # where the picture warps, even the true camera fits badly
        is_scene = unexplained.mean() > _MOSTLY or self._is_wide(gains > _TRAVEL_GAINS)
        return float(np.mean(gains > (_TRAVEL_GAINS if is_scene else _TRAVEL_GAINS_ON_ONE_SUBJECT)))

    def _is_wide(self, chosen: np.ndarray) -> bool:
        return self.tracks.are_wide(self._points[chosen])

    def _track_means(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self._track, values) / np.bincount(self._track)

    def _track_errors(self, found: Reconstruction) -> np.ndarray:
        """For each observation, its whole track's root mean square error, in units of the noise."""
        return np.sqrt(self._track_means(found.squared_errors))[self._track]

    def _fits(self, found: Reconstruction) -> np.ndarray:
        return self._track_errors(found) < _FITS_WITHIN + _FITS_WITHIN_FLOW * self._track_errors(self._staying)


def _across_edges(structure: np.ndarray) -> np.ndarray:
    """2x2 matrices that shrink an error along an edge, where a track may slide, and keep one across it.

    Each is the square root of a structure tensor, over the root of its larger eigenvalue.
    """
    tensors = structure.astype(float) + 0.01 * np.eye(2)
    trace, smaller = np.trace(tensors, axis1=1, axis2=2), strength(tensors)
    root = np.sqrt(smaller * (trace - smaller))
    return (tensors + root[:, None, None] * np.eye(2)) / np.sqrt((trace + 2 * root) * (trace - smaller))[:, None, None]
