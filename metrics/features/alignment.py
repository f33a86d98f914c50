"""Whether two pictures show the same view, allowing for crops, squeezes and other resolutions."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import cv2
import numpy as np

from worldatlas.metrics.matching.keypoints import Keypoints, detect, match
from worldatlas.metrics.matching.similarity import ssim
from worldatlas.metrics.media.images import resize, scale, with_long_side

_KEYPOINTS = 1500
_SSIM_SIDE = 256
_THUMBNAIL_SIDE = 32
_LEAST_OVERLAP_SIDE = 16
_DISTINCT_BEYOND_DOUBT = 40
_MOST_SQUEEZE = 3.5
_MOST_TILT = 0.2  # of an edge's length, across it


class Alignment(NamedTuple):
    inliers: int
    distinct: int
    """How many of the inliers lie at different places."""
    overlap: float
    """The share of the original or of the picture, whichever is less, that both show; 0 without a plausible fit."""
    ssim: float
    """It is taken on the overlap or, if there is none, on the whole of both."""
    resemblance: float
    """The correlation of coarse thumbnails: of the overlap, or without one, at the best of several crops."""
    contrast: float
    original_contrast: float


class View:
    """A picture at the working size. Its keypoints are found when they are first asked for."""

    def __init__(self, rgb: np.ndarray) -> None:
        self.rgb = rgb
        self.grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)

    @property
    def contrast(self) -> float:
        return float(with_long_side(self.grey, _THUMBNAIL_SIDE).std())

    @cached_property
    def fine(self) -> Keypoints:
        return _keypoints(self.grey)

    @cached_property
    def coarse(self) -> Keypoints:
        """The keypoints at half size, which are found in a quarter of the time."""
        half = scale(self.grey, 0.5)
        points, descriptors = _keypoints(half)
        stretch_y, stretch_x = np.divide(self.grey.shape, half.shape, dtype=np.float32)
        from_the_corner = (points + 0.5) * np.array([stretch_x, stretch_y])
        return Keypoints(from_the_corner - 0.5, descriptors)


def _keypoints(grey: np.ndarray) -> Keypoints:
    # SIFT's contrast threshold is absolute, and would find nothing in a dark scene.
    low, high = np.percentile(grey[::4, ::4], (0.5, 99.5))
    gain = 255 / max(high - low, 32)
    return detect(cv2.addWeighted(grey, gain, grey, 0, -gain * low), _KEYPOINTS)


@dataclass(frozen=True)
class Aligner:
    long_side: int
    ratio: float
    ransac_px: float

    def view(self, rgb: np.ndarray) -> View:
        return View(with_long_side(rgb, self.long_side))

    def align(self, original: View, picture: View) -> Alignment:
        return self.align_with_overlap(original, picture)[0]

    def align_with_overlap(self, original: View, picture: View) -> tuple[Alignment, tuple[np.ndarray, np.ndarray]]:
        """Also gives the part of each that both show, in RGB and of one size. Without a fit, that is all of both."""
        height, width = picture.grey.shape
        fit = self._fit(original, picture, original.coarse, picture.coarse)
        if not fit.beyond_doubt:
            fit = self._fit(original, picture, original.fine, picture.fine)
        if not fit.beyond_doubt and original.grey.shape != picture.grey.shape:
            # SIFT survives a mild squeeze only, so undo the one that the two sizes suggest.
            squeezed = View(resize(original.rgb, width, height))
            squeezed_fit = self._fit(squeezed, picture, squeezed.fine, picture.fine)
            fit = max(fit, squeezed_fit, key=lambda fit: (fit.overlap > 0, fit.distinct))
        expected, shown = fit.overlapping("grey")
        if fit.overlap:
            thumbnails = (with_long_side(grey, _THUMBNAIL_SIDE) for grey in (expected, shown))
            resemblance = float(cv2.matchTemplate(*thumbnails, cv2.TM_CCOEFF_NORMED)[0, 0])
        else:
            resemblance = best_resemblance(original.rgb, picture.rgb)
        alignment = Alignment(
            inliers=fit.inliers,
            distinct=fit.distinct,
            overlap=fit.overlap,
            ssim=ssim(with_long_side(expected, _SSIM_SIDE), with_long_side(shown, _SSIM_SIDE)),
            resemblance=resemblance,
            contrast=picture.contrast,
            original_contrast=original.contrast,
        )
        return alignment, fit.overlapping("rgb")

    def _fit(self, original: View, picture: View, in_original: Keypoints, in_picture: Keypoints) -> "_Fit":
        height, width = picture.grey.shape
        source, target = match(in_original, in_picture, self.ratio)
        if len(source) < 4:
            return _Fit(original, picture)
        homography, mask = cv2.findHomography(source, target, cv2.RANSAC, self.ransac_px)
        if homography is None:
            return _Fit(original, picture)
        inlying = mask.ravel().astype(bool)
        inliers = int(inlying.sum())
        distinct = min(self._distinct(source[inlying]), self._distinct(target[inlying]))
        outline = _plausible_outline(homography, original.grey.shape)
        if outline is None:
            return _Fit(original, picture, inliers, distinct)
        left, right = _inner_span(outline[:, 0], width)
        top, bottom = _inner_span(outline[:, 1], height)
        if min(right - left, bottom - top) < _LEAST_OVERLAP_SIDE:
            return _Fit(original, picture, inliers, distinct)
        overlap = (right - left) * (bottom - top) / max(width * height, cv2.contourArea(outline))
        return _Fit(original, picture, inliers, distinct, overlap, homography, np.s_[top:bottom, left:right])

    def _distinct(self, points: np.ndarray) -> int:
        """Many points can match one blob, so raw inliers overstate the evidence."""
        cells = np.rint(points / self.ransac_px)
        return len(np.unique(cells, axis=0))


class _Fit(NamedTuple):
    original: View
    picture: View
    inliers: int = 0
    distinct: int = 0
    overlap: float = 0.0
    homography: np.ndarray | None = None
    window: tuple[slice, slice] = np.s_[:, :]

    def overlapping(self, channels: Literal["grey", "rgb"]) -> tuple[np.ndarray, np.ndarray]:
        original, picture = getattr(self.original, channels), getattr(self.picture, channels)
        height, width = picture.shape[:2]
        if self.homography is None:
            return resize(original, width, height), picture
        warped = cv2.warpPerspective(original, self.homography, (width, height), borderMode=cv2.BORDER_REPLICATE)
        return warped[self.window], picture[self.window]

    @property
    def beyond_doubt(self) -> bool:
        return self.overlap > 0 and self.distinct >= _DISTINCT_BEYOND_DOUBT


def _plausible_outline(homography: np.ndarray, shape: tuple[int, ...]) -> np.ndarray | None:
    """Where the original's corners land, if they still form an upright, unmirrored near-rectangle."""
    height, width = shape
    corners = np.array([[[0, 0], [width, 0], [width, height], [0, height]]], np.float32)
    outline = cv2.perspectiveTransform(corners, homography)[0]
    top_left, top_right, bottom_right, bottom_left = outline
    across = np.array([top_right - top_left, bottom_right - bottom_left])
    down = np.array([bottom_left - top_left, bottom_right - top_right])
    level = all(abs(y) < _MOST_TILT * x for x, y in across)
    upright = all(abs(x) < _MOST_TILT * y for x, y in down)
    if not (level and upright):
        return None
    squeeze = (across[:, 0].mean() / width) / (down[:, 1].mean() / height)
    return outline if 1 / _MOST_SQUEEZE < squeeze < _MOST_SQUEEZE else None


def _inner_span(corners: np.ndarray, size: int) -> tuple[int, int]:
    """Along one axis, the pixels that lie inside both the outline and the picture."""
    _, start, end, _ = np.clip(np.rint(np.sort(corners)), 0, size)
    return int(start), int(end)


def best_resemblance(original: np.ndarray, picture: np.ndarray) -> float:
    """The correlation of thumbnails, at the best of several crops."""
    thumbnail = with_long_side(picture, _THUMBNAIL_SIDE)
    height, width = thumbnail.shape[:2]
    original = with_long_side(original, 4 * _THUMBNAIL_SIDE)
    cover = max(width / original.shape[1], height / original.shape[0])
    zoomed = [scale(original, cover * zoom) for zoom in (1, 1.2, 1.45, 1.75, 2.1)]
    candidates = [resize(original, width, height), *zoomed]
    if thumbnail.std(axis=(0, 1)).max() < 1:
        return 0.0
    detail = _high_pass(thumbnail)
    return max(float(cv2.matchTemplate(_high_pass(crop), detail, cv2.TM_CCOEFF_NORMED).max()) for crop in candidates)


def _high_pass(thumbnail: np.ndarray) -> np.ndarray:
    """Removes the broad gradients, such as bright sky over dark land, that unrelated pictures share."""
    return thumbnail - cv2.GaussianBlur(thumbnail.astype(np.float32), (0, 0), 3)
