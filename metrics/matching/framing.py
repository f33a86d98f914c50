"""How one picture frames another: as a squeeze, a crop or a letterbox."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from worldatlas.metrics.matching.keypoints import Keypoints, detect, match
from worldatlas.metrics.media.images import resize, scale

# A smaller crop is not recognised, so that picking an easy corner of the scene gains nothing.
LEAST_CENTRED_SHARE = 0.3
LEAST_SHARE = 0.5

_THUMBNAIL_SIDE = 320
_FINGERPRINT_SIDE = 96
_KEYPOINTS = 800
_LEAST_MATCHES = 12
_SLACK = 0.004  # of a side: how far a fitted edge may be from the picture's and still be that edge


class Box(NamedTuple):
    """Part of a picture, in shares of its width and height."""

    left: float = 0.0
    top: float = 0.0
    right: float = 1.0
    bottom: float = 1.0

    @classmethod
    def centred(cls, width: float, height: float) -> "Box":
        return cls((1 - width) / 2, (1 - height) / 2, (1 + width) / 2, (1 + height) / 2)

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)


class Framing(NamedTuple):
    """The view that two pictures share, as a part of each. By default, the whole of both."""

    original: Box = Box()
    copy: Box = Box()


class GreyThumbnail:
    """A grey copy of a picture, small enough that a whole clip's can stay in memory."""

    def __init__(self, rgb: np.ndarray) -> None:
        grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
        self.grey = scale(grey, min(1, _THUMBNAIL_SIDE / max(grey.shape)))
        self.height, self.width = self.grey.shape

    @cached_property
    def keypoints(self) -> Keypoints:
        """In shares of the width and height."""
        stretched = cv2.normalize(self.grey, np.empty_like(self.grey), 0, 255, cv2.NORM_MINMAX)
        points, descriptors = detect(stretched, _KEYPOINTS)
        # From the picture's corner: half a pixel more, less the quarter that OpenCV's SIFT adds.
        return Keypoints((points + 0.25) / np.array([self.width, self.height], np.float32), descriptors)

    def fingerprint(self, box: Box) -> np.ndarray:
        """The box as a short vector, on which resizing, encoding and a change of brightness leave little mark."""
        side = 3 * _FINGERPRINT_SIDE
        step_x, step_y = (box.right - box.left) * self.width / side, (box.bottom - box.top) * self.height / side
        first_x, first_y = box.left * self.width + (step_x - 1) / 2, box.top * self.height + (step_y - 1) / 2
        to_source = np.array([[step_x, 0, first_x], [0, step_y, first_y]])
        levels, flags = self.grey.astype(np.float32), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        view = cv2.warpAffine(levels, to_source, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)
        # The rim is left out, as bars and resampling bleed into it.
        small = cv2.GaussianBlur(resize(view, _FINGERPRINT_SIDE, _FINGERPRINT_SIDE), (0, 0), 0.8)[2:-2, 2:-2]
        return (small - small.mean()).ravel()


def fingerprints(thumbnails: Iterable[GreyThumbnail], box: Box) -> np.ndarray:
    return np.stack([thumbnail.fingerprint(box) for thumbnail in thumbnails])


def usual_framings(original: GreyThumbnail, copy: GreyThumbnail) -> list[Framing]:
    """What tools do to fit a picture of one shape into another: squeeze it, cut its middle, or add bars."""
    widening = (copy.width / copy.height) / (original.width / original.height)
    if abs(widening - 1) < 0.002:
        return [Framing()]
    narrow, flat = Box.centred(min(widening, 1 / widening), 1), Box.centred(1, min(widening, 1 / widening))
    kept, between_bars = (flat, narrow) if widening > 1 else (narrow, flat)
    crops = [Framing(original=kept)] if kept.area >= LEAST_CENTRED_SHARE else []
    return [Framing(), *crops, Framing(copy=between_bars)]


def fitted_framing(original: GreyThumbnail, copy: GreyThumbnail) -> Framing | None:
    """Any upright crop or border, from matching keypoints. None for a view that has moved, or keeps too little."""
    in_original, in_copy = match(original.keypoints, copy.keypoints, 0.75)
    if len(in_copy) < _LEAST_MATCHES:
        return None
    _, mask = cv2.estimateAffine2D(in_copy, in_original, ransacReprojThreshold=_SLACK)
    if mask is None or mask.sum() < _LEAST_MATCHES:
        return None
    inlying = mask.ravel().astype(bool)
    left, right = _span(in_copy[inlying, 0], in_original[inlying, 0])
    top, bottom = _span(in_copy[inlying, 1], in_original[inlying, 1])
    width, height = right - left, bottom - top
    if min(width, height) <= 0:
        return None
    if min(left, top) >= 0 and max(right, bottom) <= 1:
        crop = Box(left, top, right, bottom)
        return Framing(original=crop) if crop.area >= LEAST_SHARE else None
    if max(left, top) <= 0 and min(right, bottom) >= 1:
        return Framing(copy=Box(-left / width, -top / height, (1 - left) / width, (1 - top) / height))
    return None


def _span(in_copy: np.ndarray, in_original: np.ndarray) -> tuple[float, float]:
    """Where the copy's two edges lie in the original, along one axis."""
    design = np.column_stack([in_copy, np.ones_like(in_copy)])
    length, start = np.linalg.lstsq(design, in_original, rcond=None)[0].tolist()
    end = start + length
    return 0.0 if abs(start) < _SLACK else start, 1.0 if abs(end - 1) < _SLACK else end


def distance(one: np.ndarray, other: np.ndarray) -> float:
    """The mean squared difference of two fingerprints."""
    return float(np.mean(np.square(one - other)))


def view_error(original: GreyThumbnail, copy: GreyThumbnail, framing: Framing) -> float:
    """The distance between two thumbnails, on the view that they share."""
    return distance(original.fingerprint(framing.original), copy.fingerprint(framing.copy))


def distances(ones: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The distance between each of some fingerprints and each of others."""
    ones, others = ones.astype(np.float64), others.astype(np.float64)
    squares = np.square(ones).sum(axis=1)[:, None] + np.square(others).sum(axis=1)
    return np.maximum(squares - 2 * ones @ others.T, 0) / ones.shape[1]
