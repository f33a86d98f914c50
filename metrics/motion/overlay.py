"""What is fixed to the screen while the scene moves behind it: a HUD, a caption, a watermark or a player's hand."""

from collections.abc import Iterator

import cv2
import numpy as np

from worldatlas.metrics.motion.tracking import LEAST_TRACKS, WINDOW, Corners
from worldatlas.metrics.motion.tracks import Tracks

_MOVING_PX = 0.4
_LEAST_MOVING = 1 / 3  # of the tracks
_LEAST_SCENE_FLOW_PX = 4
_MOST_SLIP, _MOST_SWAY = 0.05, 0.3  # of the scene's flow
_CENTRAL = 0.7
_CELLS = 18  # along each side
_LEAST_LAGGING = 0.6  # of a cell's sightings
_BAND, _LEAST_IN_BANDS = 0.2, 0.85
"""HUDs and captions lie within this share of the height from the top or the bottom, but for a crosshair or the like."""


def overlay_ids(tracks: Tracks) -> np.ndarray:
    """The tracks that stay put while the scene moves, and those that start where tracks always lag behind it."""
    from scipy.spatial import KDTree  # slow to import

    scene_flows = np.array([_scene_flow(tracks, *step) for step in tracks.steps])
    keyframes, corners = tracks.table()
    ids, first_rows, track_of_row = np.unique(corners.ids, return_index=True, return_inverse=True)
    starts = corners.points[first_rows]
    flow_so_far = np.cumsum([0, *scene_flows])[keyframes]
    slip, flow_meanwhile = np.zeros((2, len(ids)))
    np.maximum.at(slip, track_of_row, np.linalg.norm(corners.points - starts[track_of_row], axis=1))
    np.maximum.at(flow_meanwhile, track_of_row, flow_so_far - flow_so_far[first_rows][track_of_row])
    is_fixed = (flow_meanwhile > _LEAST_SCENE_FLOW_PX) & (slip < _MOST_SLIP * flow_meanwhile)
    is_fixed |= np.isin(ids, list(_at_rest_in_bands(tracks))) & (slip < _MOVING_PX)
    if is_fixed.sum() >= LEAST_TRACKS:  # there is a HUD, so where nothing else has corners, the view is blank
        for earlier, later in tracks.steps:
            if tracks.are_local(earlier.points):
                is_fixed[np.searchsorted(ids, earlier.ids)] |= _flows(earlier, later) < _MOVING_PX
        # A corner whose window shows both the HUD and the scene is dragged about, and never gets away.
        distances, _ = KDTree(starts[is_fixed]).query(corners.points)
        is_fixed |= np.bincount(track_of_row, distances > WINDOW) == 0
    # What lags in the middle is a subject that the camera follows, or goes round.
    lags = _lagging_cells(tracks, scene_flows)[tracks.cells(starts, _CELLS)]
    return ids[is_fixed | (lags & (tracks.centrality(starts) < _CENTRAL))]


def _at_rest_in_bands(tracks: Tracks) -> Iterator[int]:
    """The ids of what stays put along the picture's top and bottom, while all between them moves.

    A slow orbit has no scene flow to go by: little moves in one step, and near and far go opposite ways.
    """
    first = 0
    for last in range(1, len(tracks)):
        earlier, later = tracks.through(first, last)
        flows = _flows(earlier, later)
        if np.sum(flows > _LEAST_SCENE_FLOW_PX) < _LEAST_MOVING * len(flows):
            if 2 * len(flows) < len(tracks.keyframes[first].ids):  # most were lost on the way, so start afresh
                first = last
            continue
        first = last
        at_rest, moving = earlier.select(flows < _MOVING_PX), earlier.points[flows >= _MOVING_PX]
        in_bands = np.abs(at_rest.points[:, 1] / tracks.size[1] - 0.5) > 0.5 - _BAND
        are_in_bands = in_bands.sum() >= max(LEAST_TRACKS, _LEAST_IN_BANDS * len(in_bands))
        if are_in_bands and tracks.are_local(at_rest.points) and not tracks.are_local(moving):
            yield from at_rest.ids


def _scene_flow(tracks: Tracks, earlier: Corners, later: Corners) -> float:
    """The median flow of what moves; 0 unless it is the whole scene, moving as one.

    A subject may hold more corners than a plain background, so what stays put counts by the area that it spans.
    """
    flows = _flows(earlier, later)
    moving = flows > _MOVING_PX
    if moving.sum() < max(LEAST_TRACKS, _LEAST_MOVING * len(flows)) or not tracks.are_local(earlier.points[~moving]):
        return 0
    usual, start = float(np.median(flows[moving])), earlier.points[moving]
    _, agreeing = cv2.estimateAffine2D(
        start, later.points[moving], ransacReprojThreshold=usual / 2, maxIters=50, refineIters=0
    )
    together = start[agreeing.ravel() > 0]
    return usual if len(together) >= len(start) / 2 and tracks.are_wide(together) else 0


def _lagging_cells(tracks: Tracks, scene_flows: np.ndarray) -> np.ndarray:
    """A hand sways and a counter changes, so their tracks are short. Their place on the screen gives them away."""
    lagging, seen = np.zeros((2, _CELLS**2))
    for (earlier, later), scene_flow in zip(tracks.steps, scene_flows, strict=True):
        if scene_flow > _LEAST_SCENE_FLOW_PX:
            cells = tracks.cells(earlier.points, _CELLS)
            np.add.at(seen, cells, 1)
            np.add.at(lagging, cells, _flows(earlier, later) < _MOST_SWAY * scene_flow)
    return lagging > _LEAST_LAGGING * seen + 2


def _flows(earlier: Corners, later: Corners) -> np.ndarray:
    return np.linalg.norm(later.points - earlier.points, axis=1)
