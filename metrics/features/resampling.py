"""Pillow's antialiased resize, to the bit, for only the pixels that a network is shown.

It always goes across and then down. Pillow 13 swaps the two for some tall pictures, which moves pixels by a level.
"""

from functools import lru_cache

import cv2
import numpy as np

from worldatlas.metrics.features.compiling import compiled

_BITS = 22  # Pillow's fixed point


def resample(rgb: np.ndarray, size: tuple[int, int], cubic: bool, centre: int | None = None) -> np.ndarray:
    """To this width and height, bicubic or bilinear. With `centre`, only the central square of that side."""
    sides = zip(rgb.shape[1::-1], size, strict=True)
    across, down = (_taps(before, after, cubic, centre or after) for before, after in sides)
    picture = rgb[down[0], across[0]]
    for _, starts, weights in (across, down):
        turned = cv2.transpose(picture)  # whole rows vectorise, and columns do not
        picture = _mix_rows(turned.reshape(len(turned), -1), starts, weights).reshape(len(starts), -1, 3)
    return picture


@lru_cache(maxsize=64)
def _taps(before: int, after: int, cubic: bool, kept: int) -> tuple[slice, np.ndarray, np.ndarray]:
    """The pixels that are read; and for each output, where among them it starts, and their weights."""
    scale = before / after
    stretch = max(scale, 1.0)
    reach = stretch * (2 if cubic else 1)
    centres = (round((after - kept) / 2) + np.arange(kept) + 0.5) * scale
    starts, ends = (np.clip((centres + offset + 0.5).astype(int), 0, before) for offset in (-reach, reach))
    positions = starts[:, None] + np.arange((ends - starts).max())
    x = np.abs((positions - centres[:, None] + 0.5) * (1 / stretch))
    if cubic:
        weights = np.where(x < 1, (1.5 * x - 2.5) * x * x + 1, -0.5 * (((x - 5) * x + 8) * x - 4) * (x < 2))
    else:
        weights = np.maximum(1 - x, 0)
    weights *= positions < ends[:, None]
    weights *= (1 << _BITS) / weights.sum(axis=1, keepdims=True)
    return slice(starts[0], ends[-1]), starts - starts[0], (weights + np.copysign(0.5, weights)).astype(np.int32)


@compiled()
def _mix_rows(rows: np.ndarray, starts: np.ndarray, weights: np.ndarray) -> np.ndarray:
    mixed = np.empty((len(starts), rows.shape[1]), np.uint8)
    sums = np.empty(rows.shape[1], np.int32)
    for output in range(len(starts)):
        sums[:] = 1 << _BITS - 1
        for tap in range(min(weights.shape[1], len(rows) - starts[output])):
            row, weight = rows[starts[output] + tap], weights[output, tap]
            for x in range(len(sums)):
                sums[x] += weight * row[x]
        for x in range(len(sums)):
            mixed[output, x] = min(max(sums[x] >> _BITS, 0), 255)
    return mixed
