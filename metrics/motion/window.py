"""The cameras that could explain the tracks of a few keyframes."""

from dataclasses import replace

import numpy as np

from worldatlas.metrics.motion.bundle import LONGEST_FOCAL, Observations, Reconstruction
from worldatlas.metrics.motion.initialisation import chained_path
from worldatlas.metrics.motion.projection import RESIDUAL
from worldatlas.metrics.motion.tracking import strength
from worldatlas.metrics.motion.tracks import Tracks

_NOISE_PX = 0.3  # of a track, from one keyframe to the next
_AT_REST = 0.75  # of the area
_NARROW_SCALE, _WIDE_SCALE = 1.5, 5  # times the noise
_FAINT_CONTRAST = 400  # the trace of the structure tensor at which a corner counts half
_GROUND_SLOPE = 1.5  # how much the inverse depth grows from the picture's top to its bottom
_DEPTH_RANGE = 0.02, 0.98  # quantiles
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
        self._on_plane = (corners.points - lens[keyframes, 2:]) / lens[keyframes, :2]
        self._focal_px = float(lens[0, :2].mean())
        self._across_edges = _across_edges(corners.structure[self._rows])
        self._contrast = np.trace(corners.structure[self._rows], axis1=1, axis2=2).clip(0.1)
        # A track's error is a random walk, so it grows with the root of its age.
        noise = _NOISE_PX / self._focal_px * np.sqrt(keyframes[self._rows] - keyframes[first_rows])
        self._observations = Observations(
            np.column_stack([self._track, keyframes[first_rows], keyframes[self._rows]]),
            np.stack([self._on_plane[first_rows], self._on_plane[self._rows]], axis=1),
            self._across_edges / noise[:, None, None],
            tracks.area_weights(corners.points[self._rows]),
        )

        self.sightings = np.bincount(self._track)
        """For each track, how many observations it has."""
        places = np.column_stack([self._track_means(axis) for axis in corners.points[self._rows].T])
        self.centrality = tracks.centrality(places)
        self.lowness = places[:, 1] / tracks.size[1] - 0.5
        """For each track, from -0.5 at the picture's top to 0.5 at its bottom."""
        self.areas = np.bincount(self._track, self._observations.weights)
        """For each track, how much of the picture and of the time it stands for."""
        rotations, centres = np.tile(np.eye(3), (len(tracks), 1, 1)), np.zeros((len(tracks), 3))
        self._at_rest = Reconstruction(self._observations, rotations, centres, np.ones(len(self.areas)))
        self.stays_put = self.track_errors(self._at_rest) < 1
        """For each track, whether it moves by no more than the noise."""

    def hypotheses(self) -> list[Reconstruction]:
        """Bundle adjustment finds the nearest minimum, so it starts from each kind of shot."""
        # Under a narrow loss, this one holds on to a still background, however large a subject moves before it.
        staying = self._at_rest.adjusted(free_focal=False, iterations=3, scale=_NARROW_SCALE)
        if np.average(self.stays_put, weights=self.areas) > _AT_REST:
            return [staying]

        ground = 1 + _GROUND_SLOPE * self.lowness
        gliding = self._settled(self._start(ground, turns=False))
        circling = self._settled(self._start(ground + self.centrality))
        depths = gliding.inverse_depths[self._track][gliding.squared_errors < gliding.loss_scale**2]
        mirrored = gliding.with_depths_reversed(*np.quantile(depths, _DEPTH_RANGE))
        if self._free_focal:  # mirroring adds a large turn, which only a longer lens would hide
            mirrored = mirrored.with_focal(2 * mirrored.focal)
        return [staying, self._turning(), gliding, circling, self._settled(mirrored)]

    def track_errors(self, found: Reconstruction) -> np.ndarray:
        """Each track's root mean square error, in units of the noise."""
        return np.sqrt(self._track_means(found.squared_errors))

    def refined(self, found: Reconstruction) -> Reconstruction:
        """A narrow loss tells the hypotheses apart. A wider one, in which faint corners count less, is more exact."""
        precision = np.sqrt(self._contrast / (self._contrast + _FAINT_CONTRAST))
        whitening = self._observations.whitening * (precision / np.median(precision))[:, None, None]
        weighted = replace(found, observations=self._observations._replace(whitening=whitening))
        adjusted = weighted.adjusted(self._free_focal, scale=max(weighted.loss_scale, _WIDE_SCALE))
        return replace(adjusted, observations=self._observations)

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

    def _turning(self) -> Reconstruction:
        """A picture that shifts with no sign of perspective gets the longest lens, which says just that."""
        found = self._start(np.zeros(len(self.areas))).adjusted(self._free_focal, 4).adjusted(self._free_focal)
        if not self._free_focal:
            return found
        flat = found.with_focal(LONGEST_FOCAL).adjusted(False, iterations=3)
        return flat if flat.cost(found.loss_scale) < _AS_GOOD * found.cost(found.loss_scale) else found

    def _settled(self, found: Reconstruction) -> Reconstruction:
        """The loss narrows with each run. The lens is held until the path is roughly right."""
        for free_focal, iterations in (False, 3), (self._free_focal, 5), (self._free_focal, 5):
            found = found.adjusted(free_focal, iterations)
        return found

    def _start(self, inverse_depths: np.ndarray, turns: bool = True) -> Reconstruction:
        """The path that the flow gives if the tracks lie at these inverse depths. At 0, the camera only turns."""
        earlier, later = self._on_plane[self._rows_before], self._on_plane[self._rows]
        weights, noise = self._observations.weights, _NOISE_PX / self._focal_px
        path = chained_path(self.steps, earlier, later, inverse_depths[self._track], weights, noise, turns)
        return Reconstruction(self._observations, *path, inverse_depths if inverse_depths.any() else inverse_depths + 1)

    def _track_means(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self._track, values) / self.sightings


def _across_edges(structure: np.ndarray) -> np.ndarray:
    """2x2 matrices that shrink an error along an edge, where a track may slide, and keep one across it.

    Each is the square root of a structure tensor, over the root of its larger eigenvalue.
    """
    tensors = structure.astype(float) + 0.01 * np.eye(2)
    trace, smaller = np.trace(tensors, axis1=1, axis2=2), strength(tensors)
    root = np.sqrt(smaller * (trace - smaller))
    return (tensors + root[:, None, None] * np.eye(2)) / np.sqrt((trace + 2 * root) * (trace - smaller))[:, None, None]
