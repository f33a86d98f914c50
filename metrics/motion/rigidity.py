"""How closely the static scene follows the camera, and whether what moves by itself holds together."""

from typing import NamedTuple

import numpy as np

from worldatlas.metrics.motion.camera import TrackFlow
from worldatlas.metrics.motion.model import Motion
from worldatlas.metrics.motion.tracking import LEAST_TRACKS, MOST_CORNERS, strength

_HALF_WEIGHT_STRENGTH = 200  # a faint corner is tracked less exactly, through no fault of the video
_FULL_WEIGHT = 4
"""With less, the background is plain, and what little can be judged is mostly a subject."""
_NEIGHBOURS = 5
_INLIER_PX, _INLIER_POWER = 0.1, 3
"""A track's inlier weight is 1 over this power of these pixels plus its neighbours' mean residual flow."""
_TORN_PX, _TORN_SHARE = 1.2, 0.3
"""A track is torn from its neighbours if its residual flow differs by more than these pixels and this share of it."""
_SLOW_FLOW = 0.005
"""Of the long side. Beyond it, corners are blurred, covered or carried out of view in step with the flow."""
_FEWEST_COUNTED = MOST_CORNERS // 2
"""A picture with fewer corners is partly plain, and its plain part counts as sound."""


class Rigidity(NamedTuple):
    """Of one step."""

    measured: bool = False
    error: float = 0
    """The static scene's median flow that neither the camera nor neighbours share, in thousandths of the long side."""
    flow: float = 0
    """Its median flow, as a share of the long side."""
    kept: float = 0
    """The share of the picture where no static corner vanishes, and nothing that moves tears apart."""


def rigidity(motion: Motion) -> list[Rigidity]:
    flows = [motion.scene.between(step, step + 1) for step in range(len(motion.frames) - 1)]
    # A track is judged static by the step before, or its own error would decide whether it counts.
    judges = [flows[min(1, len(flows) - 1)], *flows[:-1]]
    return [_of_step(motion, step, flow, judge) for step, (flow, judge) in enumerate(zip(flows, judges, strict=True))]


def plain_share(motion: Motion) -> float:
    """The share of the steps that show a subject, or a few things, before a plain background."""
    counts = np.array([len(corners.ids) for corners in motion.tracks.keyframes[:-1]])
    return float(np.mean(motion.subject_only | (counts < _FEWEST_COUNTED)))


def _of_step(motion: Motion, step: int, flow: TrackFlow, judge: TrackFlow) -> Rigidity:
    corners, side = motion.tracks.keyframes[step], max(motion.tracks.size)
    is_lost, static_ids = ~np.isin(corners.ids, flow.ids), judge.ids[judge.is_static]
    if motion.subject_only[step]:
        # There is no static scene to judge. Whatever cannot be followed may have torn.
        flow = flow._replace(residual=flow.end - flow.start)
        torn = _torn(flow, _strains(flow, _neighbours(flow))) if len(flow.ids) > _NEIGHBOURS else len(flow.ids)
        return Rigidity(True, kept=1 - (torn + is_lost.sum()) / max(len(corners.ids), _FEWEST_COUNTED))
    if not motion.camera.tracked[step]:
        return Rigidity()

    usual_flow = np.median(np.linalg.norm(flow.end - flow.start, axis=1)[flow.is_static]) / side
    vanished = np.isin(corners.ids[is_lost], static_ids).sum()
    neighbours = _neighbours(flow)
    strains = _strains(flow, neighbours)
    broken = (vanished + _torn(flow, strains)) / max(len(flow.ids) + vanished, _FEWEST_COUNTED)

    judged = np.isin(flow.ids, static_ids)
    judged |= judged.sum() < LEAST_TRACKS
    strengths = np.abs(strength(corners.structure[~is_lost])) + 1e-6
    background = 1 - motion.tracks.centrality(flow.start) + 1e-6
    weights = judged * background * strengths / (strengths + _HALF_WEIGHT_STRENGTH)
    # A subject that moves slowly passes for static. But its tracks agree with each other, and the rest of the picture
    # has less residual flow than it has, which is not so in a warp.
    residuals = np.linalg.norm(flow.residual, axis=1)
    inlier_weights = (_INLIER_PX + residuals[neighbours].mean(axis=1)) ** -_INLIER_POWER
    errors = np.minimum(residuals, strains)
    error = np.quantile(errors, 0.5, weights=weights * inlier_weights, method="inverted_cdf")
    error *= min(1, weights.sum() / _FULL_WEIGHT)
    return Rigidity(True, 1000 * error / side, usual_flow, 1 - broken / max(1, usual_flow / _SLOW_FLOW))


def _neighbours(flow: TrackFlow) -> np.ndarray:
    """For each track, the rows of the others that start nearest to it."""
    from scipy.spatial import KDTree  # slow to import

    return KDTree(flow.start).query(flow.start, _NEIGHBOURS + 1)[1][:, 1:]


def _strains(flow: TrackFlow, neighbours: np.ndarray) -> np.ndarray:
    """For each track, how closely two of its neighbours share its residual flow, in pixels."""
    differences = np.linalg.norm(flow.residual[neighbours] - flow.residual[:, None], axis=2)
    return np.sort(differences)[:, 1]


def _torn(flow: TrackFlow, strains: np.ndarray) -> int:
    """How many tracks move by themselves, and apart from their neighbours."""
    allowed = _TORN_PX + _TORN_SHARE * np.linalg.norm(flow.residual, axis=1)
    return int(np.count_nonzero(~flow.is_static & (strains > allowed)))
