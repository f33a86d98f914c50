"""Motion that the camera's turning and zooming do not explain: things that move, and parallax."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from worldatlas.metrics.features.stillness import change_and_noise
from worldatlas.metrics.features.tracks import LEAST_TRACKS, Tracks, levelled

_FIT_PX = 1.0
_BORDER_PX = 8
_WITNESSES = 3
"""Corners that must move, as one or two often slide along an edge."""
_NOISE_FACTOR = 2.5
_CORNER_CHANGE = 3
"""In 8-bit levels. Compression makes faint corners creep, with less change than this."""
_SPOT_CHANGE = 8
_PATTERN_CHANGE = 8
_NEIGHBOURHOOD = np.ones((9, 9), np.uint8)
_MOST_SPOTS = 8


class Things(NamedTuple):
    """For each stretch."""

    velocities: np.ndarray
    """The steady velocity of the fastest thing: the share of the long side that it would cover in the whole video."""
    stir: np.ndarray
    """The share of the picture whose pattern keeps changing, as with water or an animal too quick to track."""


def steady(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """The speed that two successive velocities share: 0 for a single jump, and for a turn of 90 degrees or more."""
    shared = np.linalg.norm(before + after, axis=-1) - np.linalg.norm(before - after, axis=-1)
    return np.maximum(shared / 2, 0)


def faster_side(shared: np.ndarray) -> np.ndarray:
    """From what each two neighbours share, to the most that each one shares with either. Vectors go by length."""
    padded = np.pad(shared.astype(float), [(1, 1), *[(0, 0)] * (shared.ndim - 1)])
    sizes = np.abs(padded) if shared.ndim == 1 else np.linalg.norm(padded, axis=1, keepdims=True)
    return np.where(sizes[:-1] > sizes[1:], padded[:-1], padded[1:])


def moving_things(tracks: Tracks, ends: list[int], spans: np.ndarray) -> Things:
    views = [_view_change(*tracks.through(earlier, later)) for earlier, later in pairwise(ends)]
    pictures = [tracks.pictures[end] for end in ends]
    changes, stirred = zip(*map(_change, pictures, pictures[1:], views), strict=True)
    shared = np.zeros((len(spans) - 1, 2))
    for first in range(len(shared)):
        both = slice(first, first + 2)
        moves = _own_moves(tracks, ends[first : first + 3], views[both], changes[both])
        shared[first] = _fastest(moves, spans[both], _WITNESSES)
    by_corners, by_spots = faster_side(shared), _spot_velocities(changes, spans)
    corners_lead = np.linalg.norm(by_corners, axis=1) > np.linalg.norm(by_spots, axis=1)
    velocities = np.where(corners_lead[:, None], by_corners, by_spots) / max(tracks.size)
    return Things(velocities, faster_side(np.minimum(stirred[:-1], stirred[1:])))


def _spot_velocities(changes: Sequence[np.ndarray], spans: np.ndarray) -> np.ndarray:
    spots = [_spots(before, after) for before, after in pairwise(changes)]
    if len(spots) < 4:
        return np.zeros((len(spans), 2))
    triples = range(len(spots) - 2)
    shared = np.array([_fastest(_spot_moves(*spots[at : at + 3]), spans[at + 1 : at + 3], 1) for at in triples])
    # Spots are matched by nearness alone, so one has to keep its course for a third stretch.
    speeds = np.linalg.norm(shared[1:], axis=1, keepdims=True)
    kept_up = shared[1:] * steady(shared[:-1], shared[1:])[:, None] / np.maximum(speeds, 1e-9)
    # The first and the last picture have no spots, as a spot needs a picture on either side.
    return np.pad(faster_side(faster_side(kept_up)), ((1, 1), (0, 0)), "edge")


def _view_change(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The homography that most corners follow."""
    homography = cv2.findHomography(start, end, cv2.RANSAC, _FIT_PX)[0] if len(start) >= LEAST_TRACKS else None
    return np.eye(3) if homography is None else homography


def _change(earlier: np.ndarray, later: np.ndarray, view: np.ndarray) -> tuple[np.ndarray, float]:
    """Beyond the view's change and the noise: the most change near each pixel, and the share whose pattern changes."""
    # What has just come into view keeps the later picture's pixels, and so is no change.
    aligned = cv2.warpPerspective(earlier, view, later.shape[1::-1], later.copy(), borderMode=cv2.BORDER_TRANSPARENT)
    change, noise = change_and_noise(aligned.astype(np.float32), later.astype(np.float32))
    before, after = (levelled(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)) for picture in (aligned, later))
    difference = cv2.GaussianBlur(cv2.subtract(after, before, dtype=cv2.CV_32F), (0, 0), 1.5)
    # A patch that only changes its brightness leaves nothing here but its outline.
    pattern = np.abs(difference - cv2.blur(difference, (13, 13)))
    # A shimmer of a pixel brings no level that was not already next door.
    brighter, darker = cv2.subtract(after, cv2.dilate(before, None)), cv2.subtract(cv2.erode(before, None), after)
    is_new = np.minimum(pattern, brighter + darker) > _PATTERN_CHANGE
    stirred = is_new & (change > _SPOT_CHANGE + _NOISE_FACTOR * noise)
    return cv2.dilate(change, _NEIGHBOURHOOD) - _NOISE_FACTOR * noise, float(stirred.mean())


def _own_moves(tracks: Tracks, ends: list[int], views: list[np.ndarray], changes: Sequence[np.ndarray]) -> np.ndarray:
    """Two stretches x corners x 2, for the corners around which the picture really changes."""
    paths = np.array(tracks.through(*ends))
    paths = paths[:, ((paths > _BORDER_PX) & (paths < np.array(tracks.size) - _BORDER_PX)).all(axis=(0, 2))]
    for landed, change in enumerate(changes, 1):
        columns, rows = paths[landed].astype(int).T
        paths = paths[:, change[rows, columns] > _CORNER_CHANGE]
    if not paths.size:
        return np.empty((2, 0, 2))
    moves = []
    for pictures, (start, end), view in zip(pairwise(ends), pairwise(paths), views, strict=True):
        with_view = cv2.perspectiveTransform(np.ascontiguousarray(start[None]), view)[0]
        # A caption over a zooming picture does not follow the view, and does not move either.
        stays_put = np.linalg.norm(end - start, axis=1) < np.linalg.norm(end - with_view, axis=1)
        expected = np.where(stays_put[:, None], start, with_view)
        moves.append((end - expected) * tracks.carried(*pictures, start, end, expected)[:, None])
    return np.array(moves)


def _fastest(moves: np.ndarray, spans: np.ndarray, witnesses: int) -> np.ndarray:
    """The steady speed that so many reach, in the direction that they take together."""
    before, after = moves / spans[:, None, None]
    speeds = steady(before, after)
    leaders = np.argsort(-speeds, kind="stable")[:witnesses]
    heading = (before + after)[leaders].sum(axis=0)
    if len(leaders) < witnesses or not heading.any():
        return np.zeros(2)
    return speeds[leaders[-1]] * heading / np.hypot(*heading)


def _spots(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """The x, y and size of what differs from both neighbouring pictures: things too small or plain to hold a corner."""
    _, _, boxes, centres = cv2.connectedComponentsWithStats((np.minimum(before, after) > _SPOT_CHANGE).view(np.uint8))
    sizes = boxes[1:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(axis=1, initial=0)
    return np.column_stack([centres[1:], sizes])


def _spot_moves(before: np.ndarray, spots: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Two stretches x spots x 2, for those that keep their size and travel a fair part of it."""
    # Among many spots, some line up by chance.
    if not all(1 <= len(found) <= _MOST_SPOTS for found in (before, spots, after)):
        return np.empty((2, 0, 2))

    def nearest(others: np.ndarray) -> np.ndarray:
        return others[np.linalg.norm(spots[:, None] - others, axis=2).argmin(axis=1)]

    changes = np.array([spots - nearest(before), nearest(after) - spots])
    moves, growth = changes[..., :2], np.abs(changes[..., 2])
    travels = steady(*moves) > np.maximum(growth.max(axis=0), spots[:, 2] / 16)
    return moves[:, travels]
