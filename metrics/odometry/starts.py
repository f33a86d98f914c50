"""First paths for bundle adjustment to refine. Where the tracks are lost, the camera is taken to stay put."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import poselib

from worldatlas.metrics.odometry.bundle import rays
from worldatlas.metrics.odometry.tracking import LEAST_TRACKS, Sighting

_INLIER_PX = 0.7
_LONGEST_HOP = 4  # keyframes
_HOP_KEEPS = 0.5  # of the tracks
_TURN_EXPLAINS = 0.8  # of the tracks, for a hop to count as a pure turn
_FARTHEST = 100  # times the median corner's distance
_UNIT_CAMERA = {"model": "SIMPLE_PINHOLE", "width": 0, "height": 0, "params": [1.0, 0.0, 0.0]}
_SEARCH = {"min_iterations": 40, "max_iterations": 200, "seed": 0}


class Pose(NamedTuple):
    """A later camera, as an earlier one sees it."""

    rotation: np.ndarray
    centre: np.ndarray


_STAYING = Pose(np.eye(3), np.zeros(3))
Path = tuple[np.ndarray, np.ndarray]
"""Rotations and centres."""
Start = Callable[[list[Sighting], float], Path]


def for_any_scene(sightings: list[Sighting], focal_px: float) -> Path:
    """The five-point relative pose of keyframes a few apart, and then the poses of those between them."""
    rotations, centres = [np.eye(3)], [np.zeros(3)]
    while (start := len(rotations) - 1) < len(sightings) - 1:
        origin, *ahead = sightings[start : start + _LONGEST_HOP + 1]
        kept = [np.isin(origin.numbers, sighting.numbers) for sighting in ahead]
        enough = max(_HOP_KEEPS * kept[0].sum(), 3 * LEAST_TRACKS)
        length = max(1, sum(tracks.sum() >= enough for tracks in kept))
        numbers = origin.numbers[kept[length - 1]]
        views = [sighting.points[np.isin(sighting.numbers, numbers)] for sighting in (origin, *ahead[:length])]
        for pose in _hop(views, _INLIER_PX / focal_px):
            rotations.append(rotations[start] @ pose.rotation)
            centres.append(centres[start] + rotations[start] @ pose.centre)
    return np.array(rotations), np.array(centres)


def for_flat_scene(sightings: list[Sighting], focal_px: float) -> Path:
    """As if every corner were equally far. Two views of a wall allow two motions, and this finds the likelier."""

    def step(earlier: np.ndarray, later: np.ndarray) -> Pose:
        refinement = {"loss_scale": 6 * _INLIER_PX / focal_px, "max_iterations": 15}
        pose, _ = poselib.refine_absolute_pose(later, rays(earlier), poselib.CameraPose(), _UNIT_CAMERA, refinement)
        return _from_poselib(pose)

    return _step_by_step(sightings, step)


def for_few_tracks(sightings: list[Sighting], focal_px: float) -> Path:
    """The five-point relative pose of each two neighbouring keyframes, which share the most tracks."""
    return _step_by_step(sightings, lambda *views: _hop(list(views), 2 * _INLIER_PX / focal_px)[0])


def for_pure_turn(sightings: list[Sighting], focal_px: float) -> Path:
    def step(earlier: np.ndarray, later: np.ndarray) -> Pose:
        return Pose(_pure_turn(earlier, later, _INLIER_PX / focal_px)[0], np.zeros(3))

    return _step_by_step(sightings, step)


def _step_by_step(sightings: list[Sighting], step: Callable[[np.ndarray, np.ndarray], Pose]) -> Path:
    rotations, centres = [np.eye(3)], [np.zeros(3)]
    for earlier, later in pairwise(sightings):
        _, in_earlier, in_later = np.intersect1d(earlier.numbers, later.numbers, return_indices=True)
        pose = step(earlier.points[in_earlier], later.points[in_later]) if len(in_later) >= LEAST_TRACKS else _STAYING
        centres.append(centres[-1] + rotations[-1] @ pose.centre)
        rotations.append(rotations[-1] @ pose.rotation)
    return np.array(rotations), np.array(centres)


def _hop(views: list[np.ndarray], tolerance: float) -> list[Pose]:
    """The poses of the later views of the same corners. The median corner is at distance 1."""
    first, *between, last = views
    if len(first) < LEAST_TRACKS:
        return [_STAYING] * (len(views) - 1)
    turns, misses = zip(*(_pure_turn(first, view, tolerance) for view in views[1:]), strict=True)
    only_turning = [Pose(turn, np.zeros(3)) for turn in turns]
    if np.quantile(misses[-1], _TURN_EXPLAINS) < tolerance:  # a pure turn has no essential matrix
        return only_turning
    refinement = {"loss_scale": tolerance, "max_iterations": 10}
    search = _SEARCH | {"max_epipolar_error": tolerance, "max_reproj_error": 2 * tolerance}
    found, report = poselib.estimate_relative_pose(first, last, _UNIT_CAMERA, _UNIT_CAMERA, search, refinement)
    if report["num_inliers"] < LEAST_TRACKS:
        return only_turning
    end, inliers = _from_poselib(found), np.array(report["inliers"])
    nearness = triangulate(rays(first), rays(last) @ end.rotation.T, end.centre)[inliers]
    typical = np.median(nearness)
    if typical <= 0:
        return only_turning
    corners = rays(first[inliers]) / np.maximum(nearness / typical, 1 / _FARTHEST)[:, None]
    placed = [
        poselib.estimate_absolute_pose(view[inliers], corners, _UNIT_CAMERA, search, refinement) for view in between
    ]
    return [*(_from_poselib(pose) for pose, _ in placed), Pose(end.rotation, end.centre * typical)]


def _from_poselib(world_to_camera: poselib.CameraPose) -> Pose:
    return Pose(world_to_camera.R.T, world_to_camera.center())


def triangulate(earlier_rays: np.ndarray, later_rays: np.ndarray, travel: np.ndarray) -> np.ndarray:
    """Each corner's inverse depth along its earlier ray. All three are in the same axes."""
    parallax, swept = np.cross(earlier_rays, later_rays), np.cross(travel, later_rays)
    return (parallax * swept).sum(axis=1) / (np.square(swept).sum(axis=1) + 1e-12)


def _pure_turn(earlier: np.ndarray, later: np.ndarray, tolerance: float) -> tuple[np.ndarray, np.ndarray]:
    """The rotation that best explains the tracks by itself, and the angle by which it misses each."""
    earlier, later = (ray / np.linalg.norm(ray, axis=1)[:, None] for ray in (rays(earlier), rays(later)))
    weights = np.ones(len(earlier))
    for _ in range(6):  # Kabsch's fit, reweighted against outliers; SciPy's takes ten times as long
        left, _, right = np.linalg.svd((earlier.T * weights) @ later)
        turn = left @ np.diag([1, 1, np.linalg.det(left @ right)]) @ right
        misses = np.linalg.norm(earlier - later @ turn.T, axis=1)
        weights = 1 / (misses**2 + (tolerance / 2) ** 2)
    return turn, misses
