"""Whether two pictures show the same view, allowing for crops, squeezes and other resolutions."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from worldatlas.metrics.features.base import Context, Feature, Frame
from worldatlas.metrics.features.fidelity import ssim
from worldatlas.metrics.features.keypoints import Keypoints, detect, match
from worldatlas.metrics.media.images import read_image, resize, scale, with_long_side

_KEYPOINTS = 1500
_SSIM_SIDE = 256
_THUMBNAIL_SIDE = 32
_MOST_SQUEEZE = 3.5
_MOST_TILT = 0.2  # of an edge's length, across it


class Alignment(NamedTuple):
    inliers: int
    distinct: int
    overlap: float
    """The share of the original or of the picture, whichever is less, that both show; 0 without a plausible fit."""
    ssim: float
    """On the overlap; without one, on the whole of both."""
    resemblance: float
    """The correlation of coarse thumbnails: of the overlap, or without one, at the best of several crops."""
    contrast: float
    original_contrast: float


class View:
    """A picture at the working size. Its keypoints are found when they are first asked for."""

    def __init__(self, rgb: np.ndarray) -> None:
        self.rgb = rgb
        self.grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)

    @cached_property
    def fine(self) -> Keypoints:
        return _keypoints(self.grey)

    @cached_property
    def coarse(self) -> Keypoints:
        """Found at half size, in a quarter of the time."""
        half = scale(self.grey, 0.5)
        points, descriptors = _keypoints(half)
        stretch = np.divide(self.grey.shape, half.shape, dtype=np.float32)[::-1]
        return Keypoints((points + 0.5) * stretch - 0.5, descriptors)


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
        height, width = picture.grey.shape
        fit = self._fit(original, picture, coarse=True)
        if not fit.beyond_doubt:
            fit = self._fit(original, picture)
        if not fit.beyond_doubt and original.grey.shape != picture.grey.shape:
            # SIFT survives a mild squeeze only, so undo the one that the two sizes suggest.
            squeezed = self._fit(View(resize(original.rgb, width, height)), picture)
            fit = max(fit, squeezed, key=lambda fit: (fit.overlap > 0, fit.distinct))
        return Alignment(
            fit.inliers,
            fit.distinct,
            fit.overlap,
            ssim(*(with_long_side(grey, _SSIM_SIDE) for grey in fit.compared)),
            _agreement(*fit.compared) if fit.overlap else _resemblance(original.rgb, picture.rgb),
            *(float(with_long_side(view.grey, _THUMBNAIL_SIDE).std()) for view in (picture, original)),
        )

    def _fit(self, original: View, picture: View, coarse: bool = False) -> "_Fit":
        height, width = picture.grey.shape
        unaligned = _Fit(0, 0, 0.0, (resize(original.grey, width, height), picture.grey))
        source, target = match(
            *((original.coarse, picture.coarse) if coarse else (original.fine, picture.fine)), self.ratio
        )
        if len(source) < 4:
            return unaligned
        homography, mask = cv2.findHomography(source, target, cv2.RANSAC, self.ransac_px)
        if homography is None:
            return unaligned
        inlying = mask.ravel().astype(bool)
        # Many points can match one blob, so raw inliers overstate the evidence.
        distinct = min(len(np.unique(np.rint(side[inlying] / self.ransac_px), axis=0)) for side in (source, target))
        unaligned = unaligned._replace(inliers=int(inlying.sum()), distinct=distinct)
        outline = _plausible_outline(homography, original.grey.shape)
        if outline is None:
            return unaligned
        (left, top), (right, bottom) = np.clip(np.rint(np.sort(outline, axis=0)[1:3]), 0, (width, height)).astype(int)
        if min(right - left, bottom - top) < 16:
            return unaligned
        warped = cv2.warpPerspective(original.grey, homography, (width, height), borderMode=cv2.BORDER_REPLICATE)
        overlap = (right - left) * (bottom - top) / max(width * height, cv2.contourArea(outline))
        shared = (warped[top:bottom, left:right], picture.grey[top:bottom, left:right])
        return unaligned._replace(overlap=float(overlap), compared=shared)


class _Fit(NamedTuple):
    inliers: int
    distinct: int
    overlap: float
    compared: tuple[np.ndarray, np.ndarray]

    @property
    def beyond_doubt(self) -> bool:
        return self.overlap > 0 and self.distinct >= 40


def _plausible_outline(homography: np.ndarray, shape: tuple[int, ...]) -> np.ndarray | None:
    """Where the original's corners land, if they still form an upright, unmirrored near-rectangle."""
    height, width = shape
    corners = np.array([[[0, 0], [width, 0], [width, height], [0, height]]], np.float32)
    outline = cv2.perspectiveTransform(corners, homography)[0]
    across = np.array([outline[1] - outline[0], outline[2] - outline[3]])
    down = np.array([outline[3] - outline[0], outline[2] - outline[1]])[:, ::-1]
    if not all(abs(off) < _MOST_TILT * along for along, off in (*across, *down)):
        return None
    squeeze = (across[:, 0].mean() / width) / (down[:, 0].mean() / height)
    return outline if 1 / _MOST_SQUEEZE < squeeze < _MOST_SQUEEZE else None


def _agreement(one: np.ndarray, other: np.ndarray) -> float:
    thumbnails = (with_long_side(grey, _THUMBNAIL_SIDE) for grey in (one, other))
    return float(cv2.matchTemplate(*thumbnails, cv2.TM_CCOEFF_NORMED)[0, 0])


def _resemblance(original: np.ndarray, picture: np.ndarray) -> float:
    thumbnail = with_long_side(picture, _THUMBNAIL_SIDE)
    height, width = thumbnail.shape[:2]
    original = with_long_side(original, 4 * _THUMBNAIL_SIDE)
    cover = max(width / original.shape[1], height / original.shape[0])
    candidates = [
        resize(original, width, height),
        *(scale(original, cover * zoom) for zoom in (1, 1.2, 1.45, 1.75, 2.1)),
    ]
    if thumbnail.std(axis=(0, 1)).max() < 1:
        return 0.0
    shapes = _shapes(thumbnail)
    return max(float(cv2.matchTemplate(_shapes(crop), shapes, cv2.TM_CCOEFF_NORMED).max()) for crop in candidates)


def _shapes(thumbnail: np.ndarray) -> np.ndarray:
    """Without the broad gradients, such as bright sky over dark land, that unrelated pictures share."""
    return thumbnail - cv2.GaussianBlur(thumbnail.astype(np.float32), (0, 0), 3)


@dataclass(frozen=True)
class AgainstInput(Feature):
    """The first frame that it is sent, against the case's input image."""

    aligner: Aligner
    input_image: str

    def update(self, frames: list[Frame], frame: Frame) -> None:
        frames[:] = frames or [frame]

    def compute(self, frames: list[Frame], context: Context) -> Alignment:
        with context.case_file(self.input_image) as path:
            original = _input_view(self.aligner, path, path.stat().st_ctime_ns)
        return self.aligner.align(original, self.aligner.view(frames[0].rgb))


@lru_cache(maxsize=8)
def _input_view(aligner: Aligner, path: Path, _changed: int) -> View:
    """Work comes case by case, so one view serves every model."""
    return aligner.view(read_image(path))


@dataclass(frozen=True)
class LastAgainstFirst(Feature):
    aligner: Aligner

    def update(self, ends: list[np.ndarray], frame: Frame) -> None:
        ends[1:] = [frame.rgb]

    def compute(self, ends: list[np.ndarray], context: Context) -> Alignment:
        first, last = ends
        return self.aligner.align(self.aligner.view(first), self.aligner.view(last))
