"""Bundle adjustment over inverse depths, which stays well posed when the camera only turns or stands still."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from worldatlas.metrics.motion.projection import INVERSE_DEPTH, RESIDUAL, linearise, normal_equations

_DEPTH_PRIOR = 0.01  # the weight that draws inverse depths towards 1, and so fixes the scale
# Weights on the focal length's log. A travelling camera needs more: a long lens would let it explain almost any flow.
_FOCAL_PRIOR_TURNING, _FOCAL_PRIOR_TRAVELLING = 2.0, 100.0
SHORTEST_FOCAL, LONGEST_FOCAL = 0.3, 4.0  # times the focal length that was assumed
_OUTLIER_COST = 4
_SCALE_QUANTILE, _LEAST_SCALE = 0.3, 0.5
_CONVERGED = 3e-3  # of the cost


class Observations(NamedTuple):
    """A row for each sighting of a track after its first."""

    indices: np.ndarray
    """The track, the keyframe where it was first seen, and this keyframe."""
    points: np.ndarray
    """Where those two show it, on the image plane at distance 1 of the lens that is assumed."""
    whitening: np.ndarray
    """A 2x2 matrix that turns a reprojection error into units of the noise that is expected."""
    weights: np.ndarray
    """How much each counts in the cost, 1 on average."""


@dataclass(frozen=True, eq=False)
class Reconstruction:
    observations: Observations
    rotations: np.ndarray
    centres: np.ndarray
    """Camera-to-world, for each keyframe. If all are 0, the camera only turns, and adjusting keeps it so."""
    inverse_depths: np.ndarray
    """Of each track, in its first keyframe."""
    focal: float = 1.0
    """As a multiple of the one assumed."""

    @cached_property
    def rows(self) -> np.ndarray:
        indices, points, whitening, _ = self.observations
        return linearise(self.rotations, self.centres, self.inverse_depths, self.focal, indices, points, whitening)

    @cached_property
    def squared_errors(self) -> np.ndarray:
        return self.rows[:, 0, RESIDUAL] ** 2 + self.rows[:, 1, RESIDUAL] ** 2

    def cost(self, scale: float) -> float:
        """The Geman-McClure loss, under which moving objects and bad tracks lose their pull; and two weak priors."""
        priors = _DEPTH_PRIOR * np.square(self.inverse_depths - 1).sum()
        priors += self._focal_prior * np.log(self.focal) ** 2
        losses = self.squared_errors / (scale**2 + self.squared_errors)
        return float(_OUTLIER_COST * self.observations.weights @ losses + priors)

    def with_focal(self, focal: float) -> "Reconstruction":
        """About the same flow through another lens: a longer one needs less sideways turn and travel."""
        across_sight = np.array([self.focal / focal, self.focal / focal, 1])
        rotations = Rotation.from_rotvec(Rotation.from_matrix(self.rotations).as_rotvec() * across_sight).as_matrix()
        return replace(self, rotations=rotations, centres=self.centres * across_sight, focal=focal)

    def with_depths_reversed(self, far: float, near: float) -> "Reconstruction":
        """About the same flow with near and far swapped (the Necker reversal), which reverses the sideways travel.

        The inverse depths are mirrored between these two, and a turn makes up for the shift that this changes.
        """
        right, down, _ = ((far + near) * self.centres).T
        turns = Rotation.from_rotvec(np.column_stack([-down, right, np.zeros_like(right)])).as_matrix()
        mirrored = np.maximum(far + near - self.inverse_depths, 0)
        centres = self.centres * (-1, -1, 1)
        return replace(self, rotations=turns @ self.rotations, centres=centres, inverse_depths=mirrored)

    @cached_property
    def loss_scale(self) -> float:
        """Errors beyond this count less and less. It shrinks as the fit improves, and so sheds what moves."""
        return max(3 * float(np.sqrt(np.quantile(self.squared_errors, _SCALE_QUANTILE))), _LEAST_SCALE)

    def adjusted(self, free_focal: bool, iterations: int = 10, scale: float | None = None) -> "Reconstruction":
        """By Levenberg-Marquardt."""
        scale = scale or self.loss_scale
        current, damping = self._with_best_depths(scale), 1e-6
        cost = current.cost(scale)
        for _ in range(iterations):
            trial = current._stepped(free_focal, scale, damping)._with_best_depths(scale)
            gain = cost - trial.cost(scale)
            if gain > 0:
                current, cost = trial, cost - gain
            if abs(gain) < _CONVERGED * cost + 1:
                break
            damping = damping / 10 if gain > 0 else max(damping * 30, 1e-5)
        return current

    def _weights(self, scale: float) -> np.ndarray:
        return _OUTLIER_COST * self.observations.weights * (scale / (scale**2 + self.squared_errors)) ** 2

    @property
    def _focal_prior(self) -> float:
        return _FOCAL_PRIOR_TRAVELLING if self.centres.any() else _FOCAL_PRIOR_TURNING

    def _along_depths(self, scale: float) -> tuple[np.ndarray, np.ndarray]:
        """The cost's gradient and curvature in each inverse depth."""
        weighted = self.rows[:, :, INVERSE_DEPTH] * self._weights(scale)[:, None]
        gradient, curvature = (
            np.bincount(self.observations.indices[:, 0], np.einsum("ni,ni->n", weighted, self.rows[:, :, column]))
            for column in (RESIDUAL, INVERSE_DEPTH)
        )
        return gradient + _DEPTH_PRIOR * (self.inverse_depths - 1), curvature + _DEPTH_PRIOR

    def _with_best_depths(self, scale: float) -> "Reconstruction":
        """Depths and travel multiply, so the cost has curved valleys. Fitting the depths afresh follows them."""
        if not self.centres.any():
            return self
        gradient, curvature = self._along_depths(scale)
        return replace(self, inverse_depths=np.maximum(self.inverse_depths - gradient / curvature, 0))

    def _stepped(self, free_focal: bool, scale: float, damping: float) -> "Reconstruction":
        cameras, tracks, travels = len(self.centres), len(self.inverse_depths), self.centres.any()
        indices = self.observations.indices
        hessian, gradient, coupling = normal_equations(self.rows, self._weights(scale), indices, cameras, tracks)
        hessian[np.diag_indices_from(hessian)] += damping * hessian.diagonal() + 1e-3
        hessian[-1, -1] += self._focal_prior
        gradient[-1] += self._focal_prior * np.log(self.focal)

        # Each depth is coupled to cameras alone, so the depths are eliminated first (the Schur complement).
        depth_gradient, depth_curvature = self._along_depths(scale)
        at_infinity = (self.inverse_depths == 0) & (depth_gradient > 0)
        depth_variance = ~at_infinity / depth_curvature / (1 + damping)
        if travels:
            scaled = coupling * np.sqrt(depth_variance)[:, None]
            hessian -= scaled.T @ scaled
            gradient -= coupling.T @ (depth_variance * depth_gradient)
        free = np.append(np.tile([True] * 3 + [travels] * 3, cameras), free_focal)
        free[:6] = False  # the first camera is the world
        change = np.zeros(len(free))
        change[free] = np.linalg.solve(hessian[free][:, free], -gradient[free])

        turns, shifts = np.hsplit(change[:-1].reshape(-1, 6), 2)
        return Reconstruction(
            self.observations,
            Rotation.from_rotvec(turns).as_matrix() @ self.rotations,
            self.centres + shifts,
            np.maximum(self.inverse_depths - depth_variance * (depth_gradient + coupling @ change), 0),
            float(np.clip(self.focal * np.exp(np.clip(change[-1], -0.7, 0.7)), SHORTEST_FOCAL, LONGEST_FOCAL)),
        )
