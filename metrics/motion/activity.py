"""How much the view and the things in it keep moving, once jitter, jumps and repeats are set aside."""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from worldatlas.metrics.motion.camera import SceneFlow, TrackFlow, fit_flow
from worldatlas.metrics.motion.differencing import ChangedPixels, changes, earlier_visits
from worldatlas.metrics.motion.patches import correlations
from worldatlas.metrics.motion.tracking import LEAST_TRACKS, MOST_CORNERS
from worldatlas.metrics.sampling import Timeline

_TRACKER_CREEP = 0.05
"""Corners slip by up to this share of their flow on a picture that is only zoomed."""
_LEAST_MOVING_TRACKS = 3
"""Tracks that must move by themselves, as one or two often slide along an edge."""


class Activity(NamedTuple):
    """Arrays run over the stretches. A speed is the share of the long side that it would cover in the whole video.

    A steady speed is one that a stretch shares with the one before or after it, so a jump and jitter have none.
    """

    timeline: Timeline
    ends: list[int]
    """The keyframes between which the stretches lie."""
    spans: np.ndarray
    """Each one's share of the video."""
    view: np.ndarray
    """The static scene's velocity in the picture: right, down, and at the edge clockwise and outwards."""
    shift: np.ndarray
    """The steady speed of the first three, which bring something new into view."""
    zoom: np.ndarray
    """The steady speed of the last, which a still picture can be given without showing anything new."""
    flow: np.ndarray
    """The steady speed that a tenth of the static tracks reach."""
    parallax: np.ndarray
    """Their steady speed beyond any shift, zoom and spin."""
    residual: np.ndarray
    """The steady speed of what moves by itself."""
    changed: np.ndarray
    """The share of the pixels that keep changing, beyond what the camera does to them."""
    changed_velocity: np.ndarray
    """The steady velocity of their centroid."""
    moving_area: np.ndarray
    """The share of the picture in which something moves by itself."""
    visits: np.ndarray
    """How many times the view at the stretch's end has been shown before."""

    @property
    def camera_speeds(self) -> np.ndarray:
        """In a fast turn no track lasts for two stretches, and only the view's speed is known."""
        return np.max([self.flow, self.shift, self.zoom], axis=0)

    def per_step(self, values: np.ndarray) -> list[float]:
        return np.repeat(values, np.diff(self.ends)).tolist()

    def path(self, velocities: np.ndarray, until: float = 1) -> np.ndarray:
        """Where these lead, at 12 even moments up to the share `until` of the video."""
        moments, ends = np.linspace(0, until, 12), np.cumsum([0, *self.spans])
        return np.column_stack([np.interp(moments, ends, np.cumsum([0, *axis * self.spans])) for axis in velocities.T])

    def reach(self, velocities: np.ndarray) -> float:
        """The greatest distance between two places of their path."""
        places = self.path(velocities)
        return float(np.linalg.norm(places[:, None] - places, axis=2).max())

    def distance(self, speeds: np.ndarray, until: float = 1) -> float:
        return float(self.path(speeds[:, None], until)[-1, 0])

    def mean_distance(self, speeds: np.ndarray, until: float = 1) -> float:
        """The distance so far, on average over time. The total would miss slowing in a move that eases out."""
        return float(self.path(speeds[:, None], until).mean())


def activity(
    scene: SceneFlow,
    timeline: Timeline,
    frames: np.ndarray,
    thumbnails: Mapping[int, np.ndarray],
    previews: list[np.ndarray],
) -> Activity:
    ends, side = sorted(thumbnails), max(scene.tracks.size)
    pictures = [thumbnails[end] for end in ends]
    spans = np.diff(frames[ends]) / frames[-1]
    of_steps = [_view_change(scene.between(step, step + 1), scene.tracks.size) for step in range(ends[-1])]
    view = np.add.reduceat(of_steps, ends[:-1]) / side / spans[:, None]
    shift, zoom = (_of_stretches(steady(part[:-1], part[1:])) for part in np.hsplit(view, [3]))

    flows = [scene.between(first, last) for first, last in pairwise(ends)]
    shrink = max(pictures[0].shape[:2]) / side
    joints = [
        _steady_speeds(flows[at : at + 2], spans[at : at + 2] * side, pictures[at : at + 3 : 2], shrink)
        for at in range(len(spans) - 1)
    ]
    flow, parallax, residual, tracks_area = _of_stretches(np.reshape(joints, (-1, 4))).T

    changed = changes(pictures, [_homography(flow, shrink) for flow in flows])
    pixels, region = _of_stretches(np.reshape([change[:2] for change in changed], (-1, 2))).T
    return Activity(
        timeline=timeline,
        ends=ends,
        spans=spans,
        view=view,
        shift=shift,
        zoom=zoom,
        flow=flow,
        parallax=np.maximum(parallax - _TRACKER_CREEP * flow, 0),
        residual=residual,
        changed=pixels,
        changed_velocity=_centroid_velocities(changed, spans),
        moving_area=np.maximum(region, tracks_area),
        visits=earlier_visits(previews, ends),
    )


def steady(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """The speed that two successive velocities share: 0 for a single jump, and for a turn of 90 degrees or more."""
    shared = np.linalg.norm(before + after, axis=-1) - np.linalg.norm(before - after, axis=-1)
    return np.maximum(shared / 2, 0)


def _of_stretches(joints: np.ndarray) -> np.ndarray:
    """From a value where each two stretches meet, the larger of each stretch's two."""
    padded = np.pad(joints.astype(float), [(1, 1), *[(0, 0)] * (joints.ndim - 1)])
    return np.maximum(padded[:-1], padded[1:])


def _view_change(flow: TrackFlow, size: tuple[int, int]) -> tuple[float, ...]:
    if flow.is_static.sum() < LEAST_TRACKS:
        return 0, 0, 0, 0
    _, start, end, residual, _ = flow.select(flow.is_static)
    from_centre = ((start + end) / 2 - np.divide(size, 2)) / (max(size) / 2)
    shift, growth = fit_flow(from_centre, end - start - residual)
    return shift.real, shift.imag, growth.imag, growth.real


def _parallax(points: np.ndarray, moves: np.ndarray) -> np.ndarray:
    """What no shift, zoom and spin of the whole picture explains."""
    shift, growth = fit_flow(points, moves)
    flat = shift + growth * (points @ (1, 1j))
    return moves - np.column_stack([flat.real, flat.imag])


def _steady_speeds(flows: list[TrackFlow], units: np.ndarray, pictures: list[np.ndarray], shrink: float) -> list[float]:
    """Over two stretches: `flow`, `parallax`, `residual`, and the share of the tracks that move by themselves."""
    before, after = (flow.select(np.isin(flow.ids, other.ids)) for flow, other in (flows, flows[::-1]))
    if len(before.ids) < LEAST_TRACKS:
        return [0, 0, 0, 0]
    earlier, later = pictures
    start, end = ((points + 0.5) * shrink - 0.5 for points in (before.start, after.end))
    explained = end - (before.residual + after.residual) * shrink
    residuals = steady(before.residual / units[0], after.residual / units[1])
    # A track counts only if it takes its patch along, so that following it halves the mismatch.
    followed, with_camera, unmoved = (1 - correlations(earlier, later, start, at) for at in (end, explained, start))
    residuals *= 2 * followed < np.minimum(with_camera, unmoved)
    residual = np.sort(residuals)[-_LEAST_MOVING_TRACKS]
    area = np.count_nonzero(residuals) / MOST_CORNERS

    static = before.is_static & after.is_static
    if static.sum() < LEAST_TRACKS:
        return [0, 0, residual, area]
    moves = [(flow.end - flow.start - flow.residual)[static] for flow in (before, after)]
    beyond_flat = [_parallax(before.start[static], move) for move in moves]
    speeds, parallax = (steady(first / units[0], second / units[1]) for first, second in (moves, beyond_flat))
    return [np.quantile(speeds, 0.9), np.quantile(parallax, 0.75), residual, area]


def _homography(flow: TrackFlow, shrink: float) -> np.ndarray:
    """That of the static scene, between the small pictures."""
    start, end = ((points[flow.is_static] + 0.5) * shrink - 0.5 for points in (flow.start, flow.end))
    homography = cv2.findHomography(start, end, cv2.LMEDS, maxIters=50)[0] if len(start) >= LEAST_TRACKS else None
    return homography if homography is not None and np.linalg.det(homography) > 0 else np.eye(3)


def _centroid_velocities(changed: list[ChangedPixels], spans: np.ndarray) -> np.ndarray:
    """The first and the last stretch have a centroid at one end only, and take their neighbour's velocity."""
    if len(changed) < 3:
        return np.zeros((len(spans), 2))
    at_joints = np.nan_to_num(np.gradient([change.centre for change in changed], np.cumsum(spans[:-1]), axis=0))
    speeds, headings = steady(at_joints[:-1], at_joints[1:]), at_joints[:-1] + at_joints[1:]
    directions = headings / np.maximum(np.linalg.norm(headings, axis=1, keepdims=True), 1e-9)
    return np.pad(directions * speeds[:, None], ((1, 1), (0, 0)), "edge")
