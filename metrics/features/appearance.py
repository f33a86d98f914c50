"""Appearance statistics of frames (brightness, colour, sharpness), and how they change on what stays in view."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from worldatlas.metrics.features.base import Context, Feature, Watching
from worldatlas.metrics.media.images import resize, with_long_side

# The unit of each statistic: the root mean square difference between two of 50 filmed RealEstate10K and DL3DV clips.
STATISTIC_UNITS = {
    "brightness": 0.24,
    "highlights": 0.14,
    "contrast": 0.30,
    "saturation": 0.44,
    "red_green": 0.23,
    "yellow_blue": 0.33,
    "texture": 0.39,
    "sharpness": 0.24,
}
_LEAST_CELLS = 12
_CELL = 8  # pixels
_THUMBNAIL_CELL = 3


class _PreparedFrame(NamedTuple):
    cells: np.ndarray
    """For each cell, the means that `_statistics` needs."""
    thumbnail: np.ndarray


class AppearanceSeries(NamedTuple):
    """A row for each sampled frame, and a column for each statistic."""

    seconds: np.ndarray
    whole: np.ndarray
    """The statistics of the whole picture."""
    cropped: np.ndarray
    """Their change since the frame before, without what left or entered at the edges."""
    aligned: np.ndarray
    """Their change since the frame before, on the pixels that optical flow follows between the two."""
    correlation: np.ndarray
    """How well the two frames' shapes correlate, once aligned."""


@dataclass(frozen=True)
class AppearanceChanges(Feature):
    long_side: int

    def watch_frames(self, context: Context) -> Watching:
        rows, earlier = [], None
        for index in context.indices:
            frame = yield index
            picture = _prepare(with_long_side(frame.rgb, self.long_side))
            whole = _statistics(picture.cells, np.ones(picture.cells.shape[:2], np.float32))
            step = _step(earlier, picture) if earlier else (np.zeros_like(whole), np.zeros_like(whole), 1.0)
            rows.append((frame.time or 0.0, whole, *step))
            earlier = picture
        return AppearanceSeries(*map(np.array, zip(*rows, strict=True)))


def _prepare(rgb: np.ndarray) -> _PreparedFrame:
    light, a, b = (plane.astype(np.float32) for plane in cv2.split(cv2.cvtColor(rgb, cv2.COLOR_RGB2Lab)))
    red_green, yellow_blue = a - 128, b - 128
    square = light * light
    eighth_power = np.square(np.square(square / 255**2))
    soft = cv2.GaussianBlur(light, (0, 0), 1)
    fine, coarse = cv2.absdiff(light, soft), cv2.absdiff(soft, cv2.blur(soft, (9, 9)))
    planes = light, square, eighth_power, cv2.magnitude(red_green, yellow_blue), red_green, yellow_blue, coarse, fine
    rows, columns = (max(side // _CELL, _LEAST_CELLS) for side in light.shape)
    fours = cv2.merge(planes[:4]), cv2.merge(planes[4:])  # twice as fast to resize as single planes
    cells = np.dstack([cv2.resize(four, (columns, rows), interpolation=cv2.INTER_AREA) for four in fours])

    # Without its lighting, so that the flow follows shapes and no change of appearance is taken for motion.
    thumbnail = resize(light, _THUMBNAIL_CELL * columns, _THUMBNAIL_CELL * rows)
    shapes = thumbnail - cv2.blur(thumbnail, (25, 25))
    gain = 40 / max(float(shapes.std()), 1)
    return _PreparedFrame(cells, cv2.addWeighted(shapes, gain, shapes, 0, 128, dtype=cv2.CV_8U))


def _statistics(cells: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """In the order of STATISTIC_UNITS. The constants keep a black or grey picture's logarithms steady."""
    means = np.tensordot(weights / weights.sum(), cells.astype(float), 2)
    light, square, eighth_power, chroma, red_green, yellow_blue, coarse, fine = means
    statistics = (
        np.log(light + 20),
        np.log(255 * eighth_power ** (1 / 8) + 20),
        np.log(np.sqrt(max(square - light**2, 0)) + 5),
        np.log(chroma + 8),
        red_green / (chroma + 8),
        yellow_blue / (chroma + 8),
        np.log(coarse + 0.5),
        np.log((fine + 0.1) / (coarse + 0.5)),
    )
    return np.array(statistics) / list(STATISTIC_UNITS.values())


def _step(earlier: _PreparedFrame, later: _PreparedFrame) -> tuple[np.ndarray, np.ndarray, float]:
    flow = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    flow.setFinestScale(1)
    motion = flow.calc(earlier.thumbnail, later.thumbnail, None)
    correlation = cv2.matchTemplate(earlier.thumbnail, _warped(later.thumbnail, motion), cv2.TM_CCOEFF_NORMED)
    rows, columns = later.cells.shape[:2]
    step = resize(motion, columns, rows) / _THUMBNAIL_CELL

    def in_view(offsets: np.ndarray) -> np.ndarray:
        return _warped(np.ones((rows, columns), np.float32), offsets, cv2.BORDER_CONSTANT) + 1e-6

    cropped = _statistics(later.cells, in_view(-step)) - _statistics(earlier.cells, in_view(step))
    # Both frames are moved halfway, so that playing a step backwards undoes it.
    in_both = in_view(step / 2) * in_view(-step / 2)
    later_cells, earlier_cells = _warped(later.cells, step / 2), _warped(earlier.cells, -step / 2)
    aligned = _statistics(later_cells, in_both) - _statistics(earlier_cells, in_both)
    return cropped, aligned, float(correlation[0, 0])


def _warped(picture: np.ndarray, offsets: np.ndarray, border: int = cv2.BORDER_REFLECT) -> np.ndarray:
    rows, columns = np.indices(picture.shape[:2], np.float32)
    return cv2.remap(picture, columns + offsets[..., 0], rows + offsets[..., 1], cv2.INTER_LINEAR, borderMode=border)
