"""Bundle adjustment over inverse depths, which stays well posed when the camera only turns or stands still."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

_NEARNESS_WEIGHT = 0.01  # towards 1, which fixes the scale
_ZOOM_WEIGHT = 10.0
_MOST_STEPS = 20
_SETTLED = 3e-3  # of the cost


class Observations(NamedTuple):
    """A row for each later sight of a corner. Points are on the image plane at distance 1."""

    corner: np.ndarray
    first: np.ndarray
    later: np.ndarray
    """The keyframes where it was found, and seen again."""
    first_point: np.ndarray
    later_point: np.ndarray
    precision: np.ndarray
    """A 2x2 matrix that turns a miss into units of the noise that is expected."""


@dataclass(frozen=True, eq=False)
class Scene:
    rotations: np.ndarray
    centres: np.ndarray
    """Camera-to-world, for each keyframe."""
    nearness: np.ndarray
    """Each corner's inverse depth in its first keyframe."""
    zoom: float = 1.0
    """The focal length, over the one assumed."""


class _Projection:
    """Where a scene puts each observation, and how that moves with the scene."""

    def __init__(self, scene: Scene, seen: Observations) -> None:
        self.scene, self.seen = scene, seen
        self.first_rotation = scene.rotations[seen.first]
        axes = scene.rotations[seen.later].swapaxes(1, 2)
        self.first_ray = applied(self.first_rotation, rays(seen.first_point / scene.zoom))
        self.baseline = scene.centres[seen.first] - scene.centres[seen.later]
        self.later_ray = self.first_ray + scene.nearness[seen.corner, None] * self.baseline
        in_camera = applied(axes, self.later_ray)
        depth = np.maximum(in_camera[:, 2:], 0.01)
        self.point = in_camera[:, :2] / depth
        self.residuals = applied(seen.precision, scene.zoom * self.point - seen.later_point)
        self.squares = np.einsum("ni,ni->n", self.residuals, self.residuals)
        self.weights = 1 / (1 + self.squares)
        across_sight = axes[:, :2] - self.point[:, :, None] * axes[:, 2:]
        self.by_ray = seen.precision @ across_sight * (scene.zoom / depth)[:, None]
        self.by_nearness = applied(self.by_ray, self.baseline)

    def cost(self) -> float:
        """Cauchy's loss, under which moving objects and bad tracks count little; and two weak priors."""
        nearness_prior = _NEARNESS_WEIGHT * np.square(self.scene.nearness - 1).sum()
        zoom_prior = _ZOOM_WEIGHT * np.log(self.scene.zoom) ** 2
        return float(np.log1p(self.squares).sum() + nearness_prior + zoom_prior)

    def by_cameras(self) -> np.ndarray:
        """The residuals' derivatives by both cameras' turns and shifts, and by the zoom's logarithm."""
        by_shift = self.by_ray * self.scene.nearness[self.seen.corner, None, None]
        by_first_turn = np.cross(self.first_ray[:, None], self.by_ray)
        by_later_turn = np.cross(self.by_ray, self.later_ray[:, None])
        off_axis = self.first_ray - self.first_rotation[:, :, 2]
        by_zoom = applied(self.seen.precision, self.scene.zoom * self.point) - applied(self.by_ray, off_axis)
        return np.concatenate([by_first_turn, by_shift, by_later_turn, -by_shift, by_zoom[:, :, None]], axis=2)

    def along_nearness(self) -> tuple[np.ndarray, np.ndarray]:
        """The cost's slope and curvature in each corner's nearness."""

        def by_corner(values: np.ndarray) -> np.ndarray:
            return np.bincount(self.seen.corner, self.weights * np.einsum("ni,ni->n", self.by_nearness, values))

        slope = by_corner(self.residuals) + _NEARNESS_WEIGHT * (self.scene.nearness - 1)
        return slope, by_corner(self.by_nearness) + _NEARNESS_WEIGHT


def applied(matrices: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return np.einsum("nij,nj->ni", matrices, vectors)


def rays(points: np.ndarray) -> np.ndarray:
    return np.column_stack([points, np.ones(len(points))])


def errors(scene: Scene, seen: Observations) -> np.ndarray:
    """How far off each observation is, in units of the noise that is expected of it."""
    return np.sqrt(_Projection(scene, seen).squares)


def adjust(scene: Scene, seen: Observations, free_zoom: bool, rough: bool = True) -> Scene:
    """Levenberg-Marquardt. The first camera stays where it is; so do all, if none has left that place."""
    if rough:  # a narrow loss would take a rough start's misses for outliers, and leave them
        lenient = seen._replace(precision=seen.precision / 2)
        scene = _step(_with_best_depths(scene, lenient), 1e-5, free_zoom)
    current, damping = _with_best_depths(scene, seen), 1e-7
    for _ in range(_MOST_STEPS):
        trial = _with_best_depths(_step(current, damping, free_zoom), seen)
        gain = current.cost() - trial.cost()
        if gain > 0:
            current = trial
        if abs(gain) < _SETTLED * current.cost() + 1:
            break
        damping = damping / 10 if gain > 0 else max(damping * 30, 1e-5)
    return current.scene


def _with_best_depths(scene: Scene, seen: Observations) -> _Projection:
    """Depths and travel multiply, so the cost has curved valleys. Fitting the depths afresh follows them."""
    slope, curvature = _Projection(scene, seen).along_nearness()
    return _Projection(replace(scene, nearness=np.maximum(scene.nearness - slope / curvature, 0)), seen)


def _step(projection: _Projection, damping: float, free_zoom: bool) -> Scene:
    scene, seen = projection.scene, projection.seen
    corners, unknowns = len(scene.nearness), 6 * len(scene.centres) + 1
    six, zoom_column = np.arange(6), np.full((len(seen.corner), 1), unknowns - 1)
    columns = np.hstack([6 * seen.first[:, None] + six, 6 * seen.later[:, None] + six, zoom_column])
    by_cameras = projection.by_cameras()
    weighted = by_cameras * projection.weights[:, None, None]

    def summed(cells: np.ndarray, values: np.ndarray, rows: int) -> np.ndarray:
        return np.bincount(cells.ravel(), values.ravel(), rows * unknowns).reshape(rows, unknowns)

    pairs_of_columns = unknowns * columns[:, :, None] + columns[:, None]
    curvature = summed(pairs_of_columns, weighted.swapaxes(1, 2) @ by_cameras, unknowns)
    slope = summed(columns, projection.residuals[:, None] @ weighted, 1)[0]
    coupling = summed(unknowns * seen.corner[:, None] + columns, projection.by_nearness[:, None] @ weighted, corners)
    curvature[np.diag_indices(unknowns)] += damping * curvature.diagonal() + 1e-3
    curvature[-1, -1] += _ZOOM_WEIGHT
    slope[-1] += _ZOOM_WEIGHT * np.log(scene.zoom)

    # Each depth is coupled to cameras alone, so the depths are eliminated first (the Schur complement).
    depth_slope, depth_curvature = projection.along_nearness()
    at_infinity = (scene.nearness == 0) & (depth_slope > 0)
    give = ~at_infinity / depth_curvature / (1 + damping)
    curvature -= (coupling.T * give) @ coupling
    slope -= coupling.T @ (give * depth_slope)
    travels = scene.centres.any()
    free = np.append(np.tile([True] * 3 + [travels] * 3, len(scene.centres)), free_zoom)
    free[:6] = False
    change = np.zeros(unknowns)
    change[free] = np.linalg.solve(curvature[np.ix_(free, free)], -slope[free])

    turns, shifts = np.hsplit(change[:-1].reshape(-1, 6), 2)
    return Scene(
        rotations=Rotation.from_rotvec(turns).as_matrix() @ scene.rotations,
        centres=scene.centres + shifts,
        nearness=np.maximum(scene.nearness - give * (depth_slope + coupling @ change), 0),
        zoom=scene.zoom * float(np.exp(np.clip(change[-1], -1, 1))),
    )
