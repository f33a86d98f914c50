"""Fitting a scene to tracks, given a lens and a way to start."""

from typing import NamedTuple

import numpy as np

from worldatlas.metrics.odometry.bundle import Observations, Scene, adjust, applied, errors, rays
from worldatlas.metrics.odometry.starts import Start, triangulate
from worldatlas.metrics.odometry.tracking import LEAST_TRACKS, Sighting

_NOISE_PX = 0.3  # of a track, from one keyframe to the next
_FITS_WITHIN = 4  # times the noise


class Fit(NamedTuple):
    scene: Scene
    seen: Observations
    errors: np.ndarray

    @property
    def misfit(self) -> float:
        """Capped, so that nothing is gained by half explaining a moving object."""
        return float(np.minimum(self.errors, 1).mean())

    @property
    def usual_error(self) -> float:
        """That of the scene, as long as moving objects hold under a third of the corners."""
        return float(np.quantile(self.errors, 2 / 3))

    @property
    def centres(self) -> np.ndarray:
        """In units of the median corner's distance. A moving object is not the median, so it moves no camera."""
        fitting = self.seen.corner[self.errors < _FITS_WITHIN]
        return self.scene.centres * (np.median(self.scene.nearness[fitting]) if len(fitting) else 0)

    @property
    def tracked(self) -> np.ndarray:
        """For each keyframe after the first, whether enough corners agree on its pose."""
        agreeing = np.bincount(self.seen.later[self.errors < _FITS_WITHIN], minlength=len(self.scene.centres))
        return agreeing[1:] >= LEAST_TRACKS

    def with_free_zoom(self) -> "Fit":
        scene = adjust(self.scene, self.seen, free_zoom=True, rough=False)
        return Fit(scene, self.seen, errors(scene, self.seen))


def fit(sightings: list[Sighting], lens: np.ndarray, start: Start, free_zoom: bool = False) -> Fit:
    """`lens` holds fx, fy, cx and cy for each keyframe, in pixels."""
    on_plane = [
        sighting._replace(points=(sighting.points - camera[2:]) / camera[:2])
        for sighting, camera in zip(sightings, lens, strict=True)
    ]
    focal_px = float(lens[0, :2].mean())
    seen = _observations(on_plane, focal_px)
    rotations, centres = start(on_plane, focal_px)
    scene = adjust(Scene(rotations, centres, _first_nearness(rotations, centres, seen)), seen, free_zoom)
    return Fit(scene, seen, errors(scene, seen))


def _observations(sightings: list[Sighting], focal_px: float) -> Observations:
    numbers, points, certainty = (np.concatenate(parts) for parts in zip(*sightings, strict=True))
    keyframes = np.repeat(np.arange(len(sightings)), [len(sighting.numbers) for sighting in sightings])
    _, first_of_corner, corner_of_row = np.unique(numbers, return_index=True, return_inverse=True)
    first_of_row = first_of_corner[corner_of_row]
    later = np.flatnonzero(first_of_row != np.arange(len(numbers)))
    first = first_of_row[later]
    _, corners = np.unique(numbers[later], return_inverse=True)
    # A track's error is a random walk, so it grows with the root of its age.
    noise = _NOISE_PX / focal_px * np.sqrt(keyframes[later] - keyframes[first])
    precision = certainty[later] / noise[:, None, None]
    return Observations(corners, keyframes[first], keyframes[later], points[first], points[later], precision)


def _first_nearness(rotations: np.ndarray, centres: np.ndarray, seen: Observations) -> np.ndarray:
    """The mean over a corner's sights, weighted by their baselines; 1 where it has none."""
    first_rays = applied(rotations[seen.first], rays(seen.first_point))
    later_rays = applied(rotations[seen.later], rays(seen.later_point))
    travel = centres[seen.later] - centres[seen.first]
    estimates = np.clip(triangulate(first_rays, later_rays, travel), 0, 10)
    weights = np.square(travel).sum(axis=1)
    return (np.bincount(seen.corner, weights * estimates) + 1e-6) / (np.bincount(seen.corner, weights) + 1e-6)
