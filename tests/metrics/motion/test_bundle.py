"""Bundle adjustment on exact projections, against OpenCV's and SciPy's own maths."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.renderer import along, focal_of
from worldatlas.metrics.motion import odometry
from worldatlas.metrics.motion.bundle import Observations, Reconstruction
from worldatlas.metrics.motion.odometry import solve_camera
from worldatlas.metrics.motion.projection import RESIDUAL, normal_equations
from worldatlas.metrics.motion.tracking import Corners
from worldatlas.metrics.motion.tracks import Tracks
from worldatlas.metrics.poses.paths import degrees

SIZE = (512, 288)


def projected(poses, fov, seed=0, count=150):
    """The tracks of random points, as OpenCV projects them."""
    rng, focal = np.random.default_rng(seed), focal_of(fov, SIZE)
    on_plane = rng.uniform(-0.5, 0.5, (count, 2)) * SIZE / focal
    points = np.column_stack([on_plane, np.ones(count)]) * rng.uniform(4, 12, (count, 1))
    lens = np.array([[focal, 0, (SIZE[0] - 1) / 2], [0, focal, (SIZE[1] - 1) / 2], [0, 0, 1]])
    keyframes = []
    for to_camera in np.linalg.inv(poses):
        pixels, _ = cv2.projectPoints(points, cv2.Rodrigues(to_camera[:3, :3])[0], to_camera[:3, 3], lens, None)
        pixels = (pixels[:, 0] + rng.normal(0, 0.05, (count, 2))).astype(np.float32)
        keyframes.append(Corners(np.arange(count), pixels, np.tile(100 * np.eye(2), (count, 1, 1))))
    return Tracks(keyframes, SIZE)


@pytest.fixture
def scene():
    rng = np.random.default_rng(0)
    indices = np.array([(track, track % 2, later) for track in range(5) for later in (2, 3)])
    observations = Observations(indices, rng.uniform(-0.4, 0.4, (10, 2, 2)), rng.normal(0, 1, (10, 2, 2)), np.ones(10))
    rotations = Rotation.from_rotvec(rng.normal(0, 0.1, (4, 3))).as_matrix()
    return Reconstruction(observations, rotations, rng.normal(0, 0.1, (4, 3)), rng.uniform(0.5, 1.5, 5), 1.2)


def test_the_normal_equations_are_those_of_a_numerical_jacobian(scene):
    def residuals(change):
        turns, shifts = np.hsplit(change[:24].reshape(4, 6), 2)
        moved = replace(
            scene,
            rotations=Rotation.from_rotvec(turns).as_matrix() @ scene.rotations,
            centres=scene.centres + shifts,
            focal=scene.focal * np.exp(change[24]),
            inverse_depths=scene.inverse_depths + change[25:],
        )
        return moved.rows[:, :, RESIDUAL].ravel()

    jacobian = np.column_stack([(residuals(step) - residuals(-step)) / 2e-6 for step in 1e-6 * np.eye(30)])
    weights = np.linspace(0.2, 1, 10)
    weighted = jacobian.T * weights.repeat(2)
    hessian, gradient, coupling = normal_equations(scene.rows, weights, scene.observations.indices, 4, 5)
    assert hessian == pytest.approx((weighted @ jacobian)[:25, :25], abs=1e-6)
    assert coupling == pytest.approx((weighted @ jacobian)[25:, :25], abs=1e-6)
    assert gradient == pytest.approx((weighted @ residuals(np.zeros(30)))[:25], abs=1e-6)


@pytest.mark.parametrize("fov", [35, 70, 105])
@pytest.mark.parametrize("travel", [(0, 0, 0), (-1, 0.2, 0.8)], ids=["turning", "travelling"])
def test_the_lens_and_the_path_are_recovered(fov, travel):
    poses = along((4, 14, -5), travel)
    camera = solve_camera(projected(poses, fov))
    found = camera.poses()
    assert camera.tracked.all() and camera.field_of_view == pytest.approx(fov, rel=0.03)
    assert degrees(found.rotations.swapaxes(1, 2) @ poses[:, :3, :3]).max() < 0.4
    assert np.degrees(camera.turns.sum(axis=0)) == pytest.approx((14, 4, -5), abs=0.4)
    directions = [way / (np.linalg.norm(way) or 1) for way in (found.centres[-1], np.array(travel))]
    assert directions[0] == pytest.approx(directions[1], abs=0.02)


def test_windows_that_do_not_measure_the_lens_are_solved_with_it(monkeypatch):
    monkeypatch.setattr(odometry, "_LENS_WINDOWS", 2)
    camera = solve_camera(projected(along((0, 30, 0), count=73), 90))
    assert camera.field_of_view == pytest.approx(90, rel=0.03)
    assert np.degrees(camera.turns[:, 0]) == pytest.approx([30 / 72] * 72, abs=0.03)


def test_what_moves_by_itself_is_told_from_the_scene():
    tracks = projected(along((0, 10, 0), (0.6, 0, 0)), 70)
    for number, corners in enumerate(tracks.keyframes):
        corners.points[:20, 1] += 4 * number
    for step in solve_camera(tracks).steps:
        assert step.is_static.tolist() == [False] * 20 + [True] * 130
        assert np.median(step.residual_flow[:20, 1]) == pytest.approx(4, abs=0.3)


def test_the_camera_stays_put_across_a_step_that_no_track_links():
    before, after = (projected(along((0, 12, 0), count=7), 70, seed).keyframes for seed in (0, 1))
    camera = solve_camera(Tracks([*before, *(one._replace(ids=one.ids + 150) for one in after)], SIZE))
    assert camera.tracked.tolist() == [True] * 6 + [False] + [True] * 6
    assert np.degrees(camera.turns[:, 0]) == pytest.approx([2] * 6 + [0] + [2] * 6, abs=0.05)
