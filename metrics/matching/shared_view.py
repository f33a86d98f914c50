"""Which pixels of a video and of its reference show the same view."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import cv2
import numpy as np

from worldatlas.metrics.matching.framing import Box, Framing, GreyThumbnail, fitted_framing, usual_framings, view_error
from worldatlas.metrics.media.images import resize

_CLEARLY_BETTER = 0.7  # of the error
_SLIGHT_ZOOM = 0.93  # of the area: a camera that moves forward keeps this much from one frame to the next
_NEGLIGIBLE_ERROR = 1
_BAR_DEVIATION = 3  # grey levels
_MOVING_DEVIATION = 3
_MOST_NUDGES = 4


class PixelBox(NamedTuple):
    """Part of a picture, in pixels."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def of(cls, box: Box, picture: np.ndarray) -> "PixelBox":
        height, width = picture.shape[:2]
        left, top = min(round(box.left * width), width - 1), min(round(box.top * height), height - 1)
        across = max(1, round((box.right - box.left) * width))
        down = max(1, round((box.bottom - box.top) * height))
        return cls(left, top, min(left + across, width), min(top + down, height))

    def box(self, width: int, height: int) -> Box:
        return Box(self.left / width, self.top / height, self.right / width, self.bottom / height)

    def cut(self, picture: np.ndarray) -> np.ndarray:
        return picture[self.top : self.bottom, self.left : self.right]


class SharedView(NamedTuple):
    reference: PixelBox
    video: PixelBox


class FramingMatch(NamedTuple):
    """A frame of the reference and one of the video, by their indices, and their error under a framing."""

    error: float
    framing: Framing
    reference: int
    frame: int


def find_framing(
    references: list[GreyThumbnail],
    frames: list[GreyThumbnail],
    candidates: list[tuple[int, int]],
    input_error: float,
    motion_map: Callable[[], np.ndarray],
) -> FramingMatch:
    """How a video frames its reference, from the first frames of both.

    `candidates` pairs a reference frame with a frame that may show the same moment, the likeliest first. `input_error`
    is how near the video's first frame is to a conditioning frame, and `motion_map` shows where the reference moves.
    """

    def penalised_error(match: FramingMatch) -> float:
        # In a steady pan, a later frame looks like another crop, so an unlikely pair must match far better.
        likeliest = (match.reference, match.frame) == candidates[0]
        return match.error if likeliest else 2 * match.error + _NEGLIGIBLE_ERROR / 4

    def match(framing: Framing, one: int, other: int) -> FramingMatch:
        return FramingMatch(view_error(references[one], frames[other], framing), framing, one, other)

    def best_match(framing: Framing) -> FramingMatch:
        return min((match(framing, *pair) for pair in candidates), key=penalised_error)

    squeezed, *others = map(best_match, usual_framings(references[0], frames[0]))
    usual = min([other for other in others if other.error < _CLEARLY_BETTER * squeezed.error], default=squeezed)
    # A free fit would also line up a replay, or a camera that is ahead, so it must explain far more than anything else.
    least_error = min(usual.error, input_error)
    if least_error < _NEGLIGIBLE_ERROR:
        return usual
    fits = []
    for one, other in candidates:
        framing = fitted_framing(references[one], frames[other])
        if framing and _is_no_camera_move(framing, frames[other].grey):
            fits.append(match(framing, one, other))
    fit = min(fits, key=penalised_error, default=usual)
    if fit.error >= least_error / 4:
        return usual
    # A crop of the part where nothing happens would be a perfect prediction for free.
    moving = motion_map() > _MOVING_DEVIATION
    moving_in_crop = PixelBox.of(fit.framing.original, moving).cut(moving)
    return fit if moving_in_crop.mean() >= moving.mean() / 2 else usual


def _is_no_camera_move(fit: Framing, frame: np.ndarray) -> bool:
    if fit.copy != Box():
        border = np.ones(frame.shape, np.uint8)
        PixelBox.of(fit.copy, frame).cut(border)[:] = 0
        bars = frame[cv2.erode(border, np.ones((3, 3), np.uint8)) > 0]
        return bars.size > 0 and float(bars.std()) < _BAR_DEVIATION
    crop = fit.original
    spans_an_axis = (crop.left, crop.right) == (0, 1) or (crop.top, crop.bottom) == (0, 1)
    return spans_an_axis or crop.area < _SLIGHT_ZOOM


def refined_view(framing: Framing, reference: np.ndarray, frame: np.ndarray) -> SharedView:
    """Tools round a crop's edges in different ways, and an offset of one pixel ruins a perfect prediction's PSNR."""
    view = SharedView(PixelBox.of(framing.original, reference), PixelBox.of(framing.copy, frame))
    if framing == Framing():
        return view
    reference, frame = (cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY) for rgb in (reference, frame))

    def mismatch(view: SharedView) -> float:
        truth = view.reference.cut(reference)
        shown = resize(view.video.cut(frame), truth.shape[1], truth.shape[0])
        return cv2.norm(truth, shown, cv2.NORM_L2SQR) / truth.size

    for _ in range(_MOST_NUDGES):
        if framing.copy == Box():
            nudged = [view._replace(reference=window) for window in _nudged(view.reference, reference)]
        else:
            nudged = [view._replace(video=window) for window in _nudged(view.video, frame)]
        best = min(nudged, key=mismatch, default=view)
        if mismatch(best) >= _CLEARLY_BETTER * mismatch(view):
            break
        view = best
    return view


def _nudged(window: PixelBox, picture: np.ndarray) -> Iterator[PixelBox]:
    """Each window that has one edge, or two opposite ones, moved by a pixel."""
    height, width = picture.shape
    for start, end in ((-1, -1), (1, 1), (-1, 0), (1, 0), (0, -1), (0, 1), (-1, 1), (1, -1)):
        if 0 <= window.left + start < window.right + end <= width:
            yield window._replace(left=window.left + start, right=window.right + end)
        if 0 <= window.top + start < window.bottom + end <= height:
            yield window._replace(top=window.top + start, bottom=window.bottom + end)
