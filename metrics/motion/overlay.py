"""What is fixed to the screen while the scene moves behind it: a HUD, a caption, a watermark or a player's hand."""

import cv2
import numpy as np

from worldatlas.metrics.motion.tracking import LEAST_TRACKS, Corners
from worldatlas.metrics.motion.tracks import Tracks

_MOVING_PX = 0.4  # in one step
_LEAST_SCENE_FLOW_PX = 4
_MOST_SLIP, _MOST_SWAY = 0.05, 0.3  # of the scene's flow
_CENTRAL = 0.7
_CELLS = 18  # along each side
_LEAST_LAGGING = 0.6  # of a cell's sightings


def overlay_ids(tracks: Tracks) -> np.ndarray:
    """The tracks that stay put while the scene moves, and those that start where tracks always lag behind it."""
    scene_flows = np.array([_scene_flow(tracks, *step) for step in tracks.steps])
    keyframes, corners = tracks.table()
    ids, first_rows, track_of_row = np.unique(corners.ids, return_index=True, return_inverse=True)
    starts = corners.points[first_rows]
    flow_so_far = np.cumsum([0, *scene_flows])[keyframes]
    slip, flow_meanwhile = np.zeros((2, len(ids)))
    np.maximum.at(slip, track_of_row, np.linalg.norm(corners.points - starts[track_of_row], axis=1))
    np.maximum.at(flow_meanwhile, track_of_row, flow_so_far - flow_so_far[first_rows][track_of_row])
    stays_put = (flow_meanwhile > _LEAST_SCENE_FLOW_PX) & (slip < _MOST_SLIP * flow_meanwhile)
    if stays_put.sum() >= LEAST_TRACKS:  # there is a HUD, so where nothing else has corners, the view is blank
        for earlier, later in tracks.steps:
            if tracks.are_local(earlier.points):
                stays_put[np.searchsorted(ids, earlier.ids)] |= _flows(earlier, later) < _MOVING_PX
    # What lags in the middle is a subject that the camera follows, or goes round.
    lags = _lagging_cells(tracks, scene_flows)[tracks.cells(starts, _CELLS)]
    return ids[stays_put | (lags & (tracks.centrality(starts) < _CENTRAL))]


def _scene_flow(tracks: Tracks, earlier: Corners, later: Corners) -> float:
    """The median flow of what moves; 0 unless it is the whole scene, moving as one.

    A subject may hold more corners than a plain background, so what stays put counts by the area that it spans.
    """
    flows = _flows(earlier, later)
    moving = flows > _MOVING_PX
    if moving.sum() < max(LEAST_TRACKS, len(flows) / 3) or not tracks.are_local(earlier.points[~moving]):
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
