"""First camera paths for bundle adjustment to refine, from the optical flow of each step."""

import numpy as np
from scipy.spatial.transform import Rotation

_REWEIGHTINGS = 6
_RIDGE = 1e-4  # through a narrow lens, turn and travel give nearly the same flow, and noise must not decide


def chained_path(
    steps: np.ndarray,
    earlier: np.ndarray,
    later: np.ndarray,
    inverse_depths: np.ndarray,
    weights: np.ndarray,
    noise: float,
    turns: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """The rotations and centres that explain each step's flow, if the points lie at these inverse depths.

    There is a row for each point of each step, in the order of `steps`, on the image plane at distance 1.
    With inverse depths of 0 the camera only turns, and without `turns` it only travels.
    """
    slots = np.arange(len(steps)) - np.searchsorted(steps, steps)
    system = np.zeros((steps[-1] + 1, slots.max() + 1, 2, 7))
    system[steps, slots, :, :6] = _motion_field((earlier + later) / 2, inverse_depths)
    system[steps, slots, :, 6] = later - earlier
    system[..., :3] *= turns
    priors = np.zeros(system.shape[:3])
    priors[steps, slots] = weights[:, None]
    twists = _least_absolute_deviations(system, priors, noise)

    rotations, centres = [np.eye(3)], [np.zeros(3)]
    for turn, travel in zip(Rotation.from_rotvec(twists[:, :3]).as_matrix(), twists[:, 3:], strict=True):
        centres.append(centres[-1] + rotations[-1] @ travel)
        rotations.append(rotations[-1] @ turn)
    return np.array(rotations), np.array(centres)


def _motion_field(points: np.ndarray, inverse_depths: np.ndarray) -> np.ndarray:
    """Points x 2 x 6: the flow that a small turn about, or travel along, each of the camera's axes causes."""
    x, y = points.T
    zero = np.zeros_like(x)
    across = [x * y, -1 - x * x, y, -inverse_depths, zero, x * inverse_depths]
    down = [1 + y * y, -x * y, -x, zero, -inverse_depths, y * inverse_depths]
    return np.moveaxis(np.array([across, down]), 2, 0)


def _least_absolute_deviations(system: np.ndarray, priors: np.ndarray, noise: float) -> np.ndarray:
    """Solves every step's equations at once, by reweighting, so that moving objects count little."""
    equations = system.reshape(len(system), -1, 7)
    design, flow = equations[..., :6], equations[..., 6:]
    weights = priors = priors.reshape(flow.shape)
    for _ in range(_REWEIGHTINGS):
        weighted = (design * weights / weights.sum(axis=1, keepdims=True)).swapaxes(1, 2)
        twists = np.linalg.solve(weighted @ design + _RIDGE * np.eye(6), weighted @ flow)
        misses = design @ twists - flow
        weights = priors / np.hypot(np.hypot(misses[:, ::2], misses[:, 1::2]), noise).repeat(2, axis=1)
    return twists[..., 0]
