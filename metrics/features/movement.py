"""How a video moves on from stretch to stretch, once jitter, jumps and repeats are set aside."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import cv2
import numpy as np

from worldatlas.metrics.features.base import Context, DerivedFeature, Feature
from worldatlas.metrics.features.camera import CameraStep, TrackedSteps
from worldatlas.metrics.features.things import faster_side, moving_things, steady
from worldatlas.metrics.features.tracks import LEAST_TRACKS, TrackedCorners, Tracks, levelled
from worldatlas.metrics.media.images import with_long_side
from worldatlas.metrics.sampling import Timeline

_TRACKER_CREEP = 0.05
"""Corners slip by up to this share of their flow on a picture that is only zoomed."""
_THUMBNAIL_SIDE = 80
_SAME_VIEW = 0.5
"""Two pictures show the same if they differ by under this share of what one stretch changes."""


class Movement(NamedTuple):
    """Arrays run over the stretches. A speed is the share of the long side that it would cover in the whole video."""

    timeline: Timeline
    spans: np.ndarray
    """Each stretch's share of the video."""
    steps: np.ndarray
    """How many steps between tracked frames it has."""
    view: np.ndarray
    """The whole picture's velocity: right, down, and at its edge outwards and clockwise."""
    shift: np.ndarray
    """The steady speed of the first two."""
    flat: np.ndarray
    """The steady speed of the other two, which a still picture can be given without showing anything new."""
    flow: np.ndarray
    """The steady speed that a tenth of the corners reach."""
    depth: np.ndarray
    """The steady speed beyond any shift, zoom and spin: perspective, parallax, and things that move."""
    things: np.ndarray
    """The steady velocity of what moves fastest within the picture."""
    stir: np.ndarray
    """The share of the picture whose pattern keeps changing."""
    tracked: np.ndarray
    visits: np.ndarray
    """How many times the picture at the stretch's end has been shown before."""

    @property
    def reach(self) -> float:
        """The greatest distance between two places of the picture."""
        places = self.path(self.view[:, :2])
        return float(np.linalg.norm(places[:, None] - places, axis=2).max())

    def path(self, velocities: np.ndarray, until: float = 1) -> np.ndarray:
        """Where these lead, at 12 even moments up to the share `until` of the video."""
        ends = np.cumsum([0, *self.spans])
        moments = np.linspace(0, until, 12)
        return np.column_stack(
            [np.interp(moments, ends, np.cumsum([0, *(axis * self.spans)])) for axis in velocities.T]
        )

    def distance(self, speeds: np.ndarray, until: float = 1) -> float:
        return float(self.path(speeds[:, None], until)[-1, 0])

    def way_gone(self, speeds: np.ndarray, until: float = 1) -> float:
        """The distance so far, on average over time. The total would miss slowing in a move that eases out."""
        return float(self.path(speeds[:, None], until).mean())


@dataclass(frozen=True)
class Moving(DerivedFeature):
    long_side: int

    def sources(self) -> Mapping[str, Feature]:
        return {"tracks": TrackedCorners(self.long_side), "steps": TrackedSteps(self.long_side)}

    def derive(self, found: Mapping[str, Any], context: Context) -> Movement:
        return movement(found["tracks"], found["steps"], context.timeline)


def movement(tracks: Tracks, steps: list[CameraStep], timeline: Timeline) -> Movement:
    ends = tracks.stretches()
    spans = np.diff([tracks.indices[end] for end in ends]) / tracks.indices[-1]
    flows = [(step.shift_x, step.shift_y, step.zoom / 2, step.roll / 2) for step in steps]
    view = np.add.reduceat(flows, ends[:-1]) / spans[:, None]
    shift, flat = (faster_side(steady(part[:-1], part[1:])) for part in np.hsplit(view, 2))
    things, stir = moving_things(tracks, ends, spans)
    shared = [_flow_and_depth(tracks, ends[at : at + 3], spans[at : at + 2]) for at in range(len(spans) - 1)]
    flow, depth = faster_side(np.reshape(shared, (-1, 2))).T / max(tracks.size)

    # Most corners can lie on one far wall, with the parallax in a few near things.
    depth = np.maximum(depth - _TRACKER_CREEP * flow, np.linalg.norm(things, axis=1))

    distances = _distances(tracks)
    tracked = np.logical_and.reduceat([bool(step.tracked) for step in steps], ends[:-1])
    visits = np.array([_visits(distances, earlier, later) for earlier, later in pairwise(ends)])
    return Movement(timeline, spans, np.diff(ends), view, shift, flat, flow, depth, things, stir, tracked, visits)


def _flow_and_depth(tracks: Tracks, ends: list[int], spans: np.ndarray) -> tuple[float, float]:
    places = tracks.through(*ends)
    if len(places[0]) < LEAST_TRACKS:
        return 0, 0
    moves = np.diff(places, axis=0) / spans[:, None, None]
    beyond_flat = np.array([_beyond_flat(start, move) for start, move in zip(places, moves, strict=False)])
    carried = tracks.carried(ends[0], ends[2], places[0], places[2], places[0])
    return float(np.percentile(steady(*moves) * carried, 90)), float(np.percentile(steady(*beyond_flat), 75))


def _beyond_flat(start: np.ndarray, move: np.ndarray) -> np.ndarray:
    """What is left of the moves after the shift, zoom and spin that fit most of them."""
    # As complex numbers, these three are a straight line.
    places, moves = start @ (1, 1j), move @ (1, 1j)
    design = np.column_stack([np.ones_like(places), places - places.mean()])
    weights = np.ones(len(places))
    for _ in range(4):
        left = moves - design @ np.linalg.lstsq(design * weights[:, None], moves * weights, rcond=None)[0]
        weights = np.maximum(np.abs(left), 0.5) ** -0.5
    return np.column_stack([left.real, left.imag])


def _distances(tracks: Tracks) -> np.ndarray:
    """The root mean square difference between every two pictures."""
    thumbnails = (with_long_side(picture, _THUMBNAIL_SIDE) for picture in tracks.pictures)
    rows = np.array([levelled(cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)).ravel() for small in thumbnails], float)
    products = rows @ rows.T  # exact, as the values are small whole numbers
    squares = np.diag(products)
    return np.sqrt((squares[:, None] + squares - 2 * products) / rows.shape[1])


def _visits(distances: np.ndarray, start: int, end: int) -> int:
    """Each unbroken run of pictures like the one at `end` is one visit."""
    alike = distances[end, :start] < _SAME_VIEW * distances[start : end + 1, start : end + 1].max()
    return int(np.count_nonzero(np.diff(alike.astype(int), prepend=0) == 1))
