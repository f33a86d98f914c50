"""Whether the picture goes along with its tracks, which also slide over water, noise and dissolves."""

from collections.abc import Mapping

import cv2
import numpy as np

from worldatlas.metrics.motion.camera import SceneFlow, fit_flow
from worldatlas.metrics.motion.tracking import LEAST_TRACKS
from worldatlas.metrics.motion.tracks import Tracks

_PATCH = 9  # samples along a side
_NEAR, _FAR = 0.01, 0.08  # of the long side
_BLUR, _SPACING = 2, 2.5  # pixels; grain and a change of style must not count as another patch
_SAME_PATCH = 0.8  # correlation
_MOST_RESIDUAL = 0.2  # of a track's flow


def correlations(
    earlier: np.ndarray, later: np.ndarray, start: np.ndarray, end: np.ndarray, spacing: float = 1, growth: complex = 0
) -> np.ndarray:
    """Of the patch around each start with that around its end, which has zoomed and spun by `growth`."""

    def patches(picture: np.ndarray, centres: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        places = (offsets[:, None] + centres @ (1, 1j)).astype(np.complex64)
        colours = cv2.remap(picture, places.real, places.imag, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        detail = colours - colours.mean(axis=0, dtype=np.float32)
        return detail / np.sqrt(np.square(detail).sum(axis=(0, 2)) + 1)[:, None]

    samples = np.indices((_PATCH, _PATCH)).reshape(2, -1).T - _PATCH // 2
    grid = spacing * (samples @ (1, 1j))
    return (patches(earlier, start, grid) * patches(later, end, grid * (1 + growth))).sum(axis=(0, 2))


def carried_share(scene: SceneFlow, thumbnails: Mapping[int, np.ndarray]) -> float:
    """The share of the tracks that go far as the camera says, and still look the same.

    Water and smoke change before they get anywhere, and a crowd or a melting scene does not move as one.
    """
    shrink = max(thumbnails[0].shape[:2]) / max(scene.tracks.size)
    shares, distances, first = [1.0], [1e-9], 0
    while later := [end for end in sorted(thumbnails) if end > first]:
        distance, last = _farthest(scene.tracks, first, later)
        if distance:
            flow = scene.between(first, last)
            moves = flow.end - flow.start
            start, end = ((points + 0.5) * shrink - 0.5 for points in (flow.start, flow.end))
            before, after = (cv2.GaussianBlur(thumbnails[at], (0, 0), _BLUR) for at in (first, last))
            alike = correlations(before, after, start, end, _SPACING, fit_flow(flow.start, moves)[1])
            explained, missed = (np.linalg.norm(part, axis=1) for part in (moves - flow.residual, flow.residual))
            follows = missed < np.maximum(_MOST_RESIDUAL * explained, _NEAR * max(scene.tracks.size))
            shares.append(np.mean(follows & (alike > _SAME_PATCH)))
            distances.append(distance)
        first = last
    return float(np.average(shares, weights=distances))


def _farthest(tracks: Tracks, first: int, later: list[int]) -> tuple[float, int]:
    """How far a quarter of the tracks get while enough last, and by which of these keyframes. Once far is enough."""
    farthest = 0.0, later[0]
    for last in later:
        start, end = tracks.through(first, last)
        if len(start.ids) < LEAST_TRACKS or farthest[0] >= _FAR:
            break
        distance = np.quantile(np.linalg.norm(end.points - start.points, axis=1), 0.75) / max(tracks.size)
        farthest = max(farthest, (float(distance), last))
    return farthest
