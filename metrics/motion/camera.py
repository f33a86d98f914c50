"""The camera through a video, and the tracks' flow, split into what the camera causes and the residual motion."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from worldatlas.metrics.motion.naming import FLAT, LONG_FOCAL
from worldatlas.metrics.motion.tracks import Tracks
from worldatlas.metrics.poses.paths import Poses

USUAL_FOCAL = 0.75
"""As a share of the long side: a field of view of 67 degrees."""
_REWEIGHTINGS, _FLOW_NOISE_PX = 6, 0.1


class CameraStep(NamedTuple):
    """From one keyframe to the next. The arrays run over the tracks that last through it."""

    residual_flow: np.ndarray
    """Each one's flow less the flow that the camera explains, in pixels."""
    is_static: np.ndarray
    tracked: bool = False
    """Whether enough tracks agree on the camera. Where not, it is taken to stay put."""
    rotation: np.ndarray = np.eye(3)
    travel: np.ndarray = np.zeros(3)
    """In the earlier camera's axes, which are OpenCV's."""
    near: float = 1
    far: float = 1
    """The inverse depths of the nearest and the farthest tenth of the static scene."""
    unclear: bool = False
    """Whether another camera is nearly as likely, which went to the opposite side, or moved where this is fixed."""


@dataclass(frozen=True, eq=False)
class Camera:
    steps: list[CameraStep]
    focal: float
    """As a share of the long side."""
    error: float = 0
    """The reprojection error that two thirds of the observations stay under, in units of the expected noise."""

    @property
    def field_of_view(self) -> float:
        """Along the long side, in degrees."""
        return 2 * math.degrees(math.atan(0.5 / self.focal))

    @cached_property
    def tracked(self) -> np.ndarray:
        return np.array([step.tracked for step in self.steps])

    @cached_property
    def turns(self) -> np.ndarray:
        """For each step, in radians: to the right, up, and clockwise as the operator sees it."""
        from scipy.spatial.transform import Rotation  # slow to import

        return Rotation.from_matrix([step.rotation for step in self.steps]).as_rotvec()[:, [1, 0, 2]]

    @cached_property
    def travels(self) -> np.ndarray:
        """For each step, over the distance of the near scene: to the camera's right, up, and forwards."""
        return np.array([step.travel * step.near for step in self.steps]) * (1, -1, 1)

    @cached_property
    def flatness_by_step(self) -> np.ndarray:
        """The near scene's distance over the far scene's: 1 for a wall, 0 for a horizon."""
        return np.array([step.far / step.near for step in self.steps])

    @property
    def flatness(self) -> float:
        """Its mean while the camera travels."""
        return float(np.average(self.flatness_by_step, weights=np.linalg.norm(self.travels, axis=1) + 1e-9))

    @property
    def turn_or_travel(self) -> np.ndarray:
        """For each step, whether a turn cannot be told from travel sideways or up."""
        return np.where(self.travels.any(axis=1), self.flatness_by_step > FLAT, self.focal > LONG_FOCAL)

    def poses(self) -> Poses:
        """One for each keyframe. The unit of length is the usual distance of the near scene."""
        rotations, centres = [np.eye(3)], [np.zeros(3)]
        for step in self.steps:
            centres.append(centres[-1] + rotations[-1] @ step.travel)
            rotations.append(rotations[-1] @ step.rotation)
        return Poses(np.array(rotations), np.array(centres) * np.median([step.near for step in self.steps]))


class TrackFlow(NamedTuple):
    """Of the tracks that last from one keyframe to a later one, in pixels."""

    ids: np.ndarray
    start: np.ndarray
    end: np.ndarray
    residual: np.ndarray
    """The part that the camera does not explain."""
    is_static: np.ndarray
    """In every step on the way."""

    def select(self, chosen: np.ndarray) -> "TrackFlow":
        return TrackFlow(*(column[chosen] for column in self))


class SceneFlow(NamedTuple):
    tracks: Tracks
    camera: Camera

    def between(self, first: int, last: int) -> TrackFlow:
        earlier, later = self.tracks.steps[first] if last == first + 1 else self.tracks.through(first, last)
        residual, is_static = np.zeros((len(earlier.ids), 2)), np.ones(len(earlier.ids), bool)
        for (lasting, _), step in zip(self.tracks.steps[first:last], self.camera.steps[first:last], strict=True):
            rows = np.searchsorted(lasting.ids, earlier.ids)
            residual += step.residual_flow[rows]
            is_static &= step.is_static[rows]
        return TrackFlow(earlier.ids, earlier.points, later.points, residual, is_static)


def fit_flow(points: np.ndarray, flow: np.ndarray, affine: bool = False) -> np.ndarray:
    """By least absolute deviations, as complex numbers: the shift, the zoom with spin, and if `affine` the shear."""
    places, moves = points @ (1, 1j), flow @ (1, 1j)
    design = np.column_stack([np.ones(len(places)), places, places.conj()][: 3 if affine else 2])
    weights = np.ones(len(places))
    for _ in range(_REWEIGHTINGS):
        weighted = design.conj().T * weights
        fitted = np.linalg.lstsq(weighted @ design, weighted @ moves)[0]
        weights = 1 / np.maximum(np.abs(moves - design @ fitted), _FLOW_NOISE_PX)
    return fitted
