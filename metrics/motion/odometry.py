"""From tracks to the camera. A long video is solved in windows, so that time grows only with its length."""

import math
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from worldatlas.metrics.motion.bundle import Reconstruction
from worldatlas.metrics.motion.camera import USUAL_FOCAL, Camera, CameraStep
from worldatlas.metrics.motion.selection import main_moves, select
from worldatlas.metrics.motion.tracking import LEAST_TRACKS
from worldatlas.metrics.motion.tracks import Tracks
from worldatlas.metrics.motion.window import Window
from worldatlas.metrics.sampling import spread

_WINDOW_STEPS, _LENS_WINDOWS = 24, 16
_STATIC_PX, _STATIC_FLOW = 1.2, 0.1
"""A track is static while its residual flow is under these pixels and this share of its flow."""
_DEPTH_QUANTILES = 0.9, 0.1
_SAME_LENS = 0.2  # in the log of the focal length


class _Solved(NamedTuple):
    window: Window
    found: Reconstruction
    unclear: bool


def solve_camera(
    tracks: Tracks, lens: np.ndarray | None = None, free_focal: bool = True, expects_travel: bool = False
) -> Camera:
    """`lens` holds fx, fy, cx and cy for each keyframe, in pixels. With `free_focal`, the search only starts there.

    Ground that moves under a still horizon may be a river or a walk. With `expects_travel` it is a walk.
    """
    lens = usual_lens(tracks) if lens is None else lens
    counts = [len(earlier.ids) for earlier, _ in tracks.steps]
    parts = list(_linked_parts(counts))
    # Only a sample of a long video's windows measures the lens, so that the rest can be solved one at a time.
    sample = spread(len(parts), min(len(parts), _LENS_WINDOWS))
    assumed = float(lens[0, :2].mean()) / max(tracks.size)

    def solve(part: slice, lens: np.ndarray, free_focal: bool) -> _Solved:
        window = Window(tracks[part], lens[part], free_focal)
        hypotheses = window.hypotheses()
        if len(hypotheses) == 1:
            return _Solved(window, hypotheses[0], unclear=False)
        names = [named(window, found, assumed) for found in hypotheses]
        best, unclear = select(window, hypotheses, names, expects_travel)
        found = hypotheses[best]
        if not found.centres.any():
            return _Solved(window, found, unclear)
        refined = window.refined(found)
        # Its wider loss takes in a player's ground, but elsewhere may take in a subject, and name another move.
        is_sound = expects_travel or named(window, refined, assumed) == names[best]
        return _Solved(window, refined if is_sound else found, unclear)

    solved = {at: solve(parts[at], lens, free_focal) for at in sample}
    focal = _common_focal([one.found for one in solved.values()])
    steps = [CameraStep(np.zeros((count, 2)), np.zeros(count, bool)) for count in counts]
    errors = [np.zeros(1)]
    for at, part in enumerate(parts):
        # The wrong lens may have passed travel off as a turn.
        if at in solved and abs(math.log(solved[at].found.focal / focal)) <= _SAME_LENS:
            window, found, unclear = solved[at]
            found = found if found.focal == focal else found.with_focal(focal).adjusted(free_focal=False)
        else:
            window, found, unclear = solve(part, lens * (focal, focal, 1, 1), free_focal=False)
        near_before = steps[part.start - 1].near if part.start else 1
        steps[part.start : part.stop - 1] = [
            step._replace(unclear=unclear) for step in _steps(window, found, near_before)
        ]
        errors.append(np.sqrt(found.squared_errors))
    return Camera(steps, focal * assumed, float(np.quantile(np.concatenate(errors), 2 / 3)))


def usual_lens(tracks: Tracks) -> np.ndarray:
    focal, centre = USUAL_FOCAL * max(tracks.size), (np.array(tracks.size) - 1) / 2
    return np.tile([focal, focal, *centre], (len(tracks), 1))


def named(window: Window, found: Reconstruction, assumed_focal: float = USUAL_FOCAL) -> str:
    return main_moves(Camera(_steps(window, found), found.focal * assumed_focal))


def _linked_parts(counts: list[int]) -> Iterator[slice]:
    """Runs of keyframes that enough tracks link. A long run is cut into windows that share their ends."""
    for is_linked, run in groupby(range(len(counts)), lambda step: counts[step] >= LEAST_TRACKS):
        steps = list(run)
        if is_linked:
            for first, last in pairwise(spread(len(steps) + 1, math.ceil(len(steps) / _WINDOW_STEPS) + 1)):
                yield slice(steps[0] + first, steps[0] + last + 1)


def _common_focal(solved: list[Reconstruction]) -> float:
    """Only a turn shows the lens, so the windows whose optical axis swings most decide it."""
    if not solved:
        return 1
    swings = [np.ptp(found.rotations[:, :, 2], axis=0).max() ** 2 + 1e-9 for found in solved]
    return float(np.quantile([found.focal for found in solved], 0.5, weights=swings, method="inverted_cdf"))


def _steps(window: Window, found: Reconstruction, near_before: float = 1) -> list[CameraStep]:
    """In the unit of length of the window before: both see the same near scene where they meet."""
    residual_flows, inverse_depths = window.residual_flow(found), window.inverse_depths(found)
    steps, unit, near = [], None, near_before
    for number, (earlier, later) in enumerate(window.tracks.steps):
        rows = window.steps == number
        allowed = _STATIC_PX + _STATIC_FLOW * np.linalg.norm(later.points - earlier.points, axis=1)
        misses = np.linalg.norm(residual_flows[rows], axis=1)
        if 2 * len(earlier.ids) > len(window.tracks.keyframes[number].ids):
            # A picture whose corners mostly last is not lost, but warps. Those that fit best stand for its scene.
            allowed = np.maximum(allowed, np.sort(misses)[LEAST_TRACKS - 1])
        is_static = misses <= allowed
        if is_static.sum() < LEAST_TRACKS:
            steps.append(CameraStep(residual_flows[rows], is_static, near=near, far=near))
            continue
        depths = np.maximum(np.quantile(inverse_depths[rows][is_static], _DEPTH_QUANTILES), 1e-3)
        unit = unit or depths[0] / near_before
        near, far = depths / unit
        to_earlier = found.rotations[number].T
        rotation = to_earlier @ found.rotations[number + 1]
        travel = to_earlier @ (found.centres[number + 1] - found.centres[number]) * unit
        steps.append(CameraStep(residual_flows[rows], is_static, True, rotation, travel, near, far))
    return steps
