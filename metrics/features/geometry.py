"""Whether neighbouring frames could be two views of one rigid scene."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from worldatlas.metrics.features.base import Frame, PairFeature
from worldatlas.metrics.matching.keypoints import Keypoints, detect, match
from worldatlas.metrics.media.images import scale, with_long_side


class EpipolarFit(NamedTuple):
    keypoints: int
    matches: int
    inliers: int
    error: float
    """The median root Sampson error of the matches, in pixels; 0, like `inliers`, where nothing was fitted."""


@dataclass(frozen=True)
class Epipolar(PairFeature):
    max_width: int
    keypoints: int
    ratio: float
    ransac_px: float
    min_matches: int

    def prepare(self, frame: Frame) -> Keypoints:
        return detect(scale(frame.grey, min(1, self.max_width / frame.grey.shape[1])), self.keypoints)

    def compare(self, earlier: Keypoints, later: Keypoints) -> EpipolarFit:
        source, target = match(earlier, later, self.ratio)
        unmatched = EpipolarFit(min(len(earlier.points), len(later.points)), len(source), 0, 0.0)
        if len(source) < self.min_matches:
            return unmatched
        fundamental = fundamental_matrix(source, target, self.ransac_px)
        if fundamental is None:
            return unmatched
        errors = sampson_errors(fundamental, source, target)
        inliers = int(np.count_nonzero(errors <= self.ransac_px))
        # Seven points fit any two pictures.
        if inliers < self.min_matches:
            return unmatched
        return unmatched._replace(inliers=inliers, error=float(np.median(errors)))


def fundamental_matrix(source: np.ndarray, target: np.ndarray, ransac_px: float) -> np.ndarray | None:
    try:
        fundamental, _ = cv2.findFundamentalMat(source, target, cv2.USAC_MAGSAC, ransac_px, 0.999, 2000)
    except cv2.error:  # USAC asserts on some degenerate sets of points
        fundamental = None
    if fundamental is not None and fundamental.shape == (3, 3):
        return fundamental
    # Views related by a homography H, as from a fixed or panning camera, satisfy [e]ₓH for any epipole e.
    homography, _ = cv2.findHomography(source, target, cv2.RANSAC, ransac_px)
    return None if homography is None else np.array([[0, 0, 0], [0, 0, -1], [0, 1, 0]]) @ homography


def sampson_errors(fundamental: np.ndarray, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    one, other = (np.column_stack([points, np.ones(len(points))]) for points in (source, target))
    lines, back_lines = one @ fundamental.T, other @ fundamental
    slope = np.sqrt(np.square(lines[:, :2]).sum(axis=1) + np.square(back_lines[:, :2]).sum(axis=1))
    return np.abs((other * lines).sum(axis=1)) / np.maximum(slope, 1e-12)


class FlowStep(NamedTuple):
    motion: float
    """The mean length of the flow, as a share of the long side."""
    residual: float
    """The mean absolute difference left after warping, in 8-bit levels."""


@dataclass(frozen=True)
class DenseFlow(PairFeature):
    long_side: int

    def prepare(self, frame: Frame) -> np.ndarray:
        return with_long_side(frame.rgb, self.long_side)

    def compare(self, earlier: np.ndarray, later: np.ndarray) -> FlowStep:
        greys = [cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) for picture in (earlier, later)]
        flow = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM).calc(*greys, None)
        height, width = flow.shape[:2]
        across, down = cv2.split(flow)
        landing_x = across + np.arange(width, dtype=np.float32)
        landing_y = down + np.arange(height, dtype=np.float32)[:, None]
        in_view = (landing_x >= -0.5) & (landing_x <= width - 0.5) & (landing_y >= -0.5) & (landing_y <= height - 0.5)
        warped = cv2.remap(later, landing_x, landing_y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        by_channel = cv2.mean(cv2.absdiff(earlier, warped), in_view.view(np.uint8) if in_view.any() else None)
        return FlowStep(cv2.mean(cv2.magnitude(across, down))[0] / self.long_side, sum(by_channel) / 3)
