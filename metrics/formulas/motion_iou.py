"""Where objects move before a fixed camera, in a video and in its reference, as Physics-IQ finds it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import cv2
import numpy as np
from pydantic import Field

from worldatlas.metrics.definition import Found, Frames, Positive, Score, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo
from worldatlas.metrics.features.base import Context, Receiver, Receiving, columns
from worldatlas.metrics.features.reference_pairs import ReferencePairs
from worldatlas.metrics.formulas.reference import ReferenceMetric, reference_axes
from worldatlas.metrics.matching.reference import ReferenceVideo
from worldatlas.metrics.matching.shared_view import PixelBox
from worldatlas.metrics.maths import mean, percents
from worldatlas.metrics.media.case_cache import cached_arrays

_BLUR = (5, 5)
_SPECK = 5  # pixels
_MASK_FORMULA = (
    r"B_t = (1 - \alpha) B_{t-1} + \alpha\, G_t, \qquad"
    r" M_t = \operatorname{close}\bigl(\operatorname{open}(\lvert G_t - B_t \rvert > \theta)\bigr)"
)


class Overlap(NamedTuple):
    """The sizes of the intersection and the union of two maps of motion."""

    intersection: int
    union: int
    own: int
    """The size of the first map."""

    @classmethod
    def of(cls, one: np.ndarray, other: np.ndarray) -> "Overlap":
        size = np.count_nonzero if one.dtype == bool else np.sum  # the same for a mask, and far quicker
        return cls(int(size(np.minimum(one, other))), int(size(np.maximum(one, other))), int(size(one)))


class Overlaps(NamedTuple):
    by_frame: list[Overlap]
    ever: Overlap
    """The overlap of the pixels that move at any time."""
    weighted: Overlap
    """The overlap where each pixel counts for the number of frames in which it moves."""


class _Detector:
    """Finds what moves in each frame of one video, against the running average of the frames so far."""

    def __init__(self, update_rate: float, least_change: float) -> None:
        self._update_rate, self._least_change = update_rate, least_change
        self._background: np.ndarray | None = None

    def mask(self, rgb: np.ndarray, width: int, height: int) -> np.ndarray:
        grey = cv2.GaussianBlur(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), _BLUR, 0)
        if self._background is None:
            self._background = grey.astype(np.float64)
        cv2.accumulateWeighted(grey, self._background, self._update_rate)
        change = cv2.absdiff(grey, cv2.convertScaleAbs(self._background))
        _, changed = cv2.threshold(change, self._least_change, 255, cv2.THRESH_BINARY)
        speck = np.ones((_SPECK, _SPECK), np.uint8)
        closed = cv2.morphologyEx(cv2.morphologyEx(changed, cv2.MORPH_OPEN, speck), cv2.MORPH_CLOSE, speck)
        return cv2.resize(closed, (width, height), interpolation=cv2.INTER_LINEAR) > 127


@dataclass(frozen=True)
class MaskPairs(ReferencePairs):
    """Each pair holds the reference's motion mask in place of its frame."""

    update_rate: float
    least_change: float
    shrink: int

    def references(self, reference: ReferenceVideo, wanted: frozenset[int]) -> Iterator[np.ndarray]:
        width, height = (max(1, side // self.shrink) for side in reference.size)
        detector = _Detector(self.update_rate, self.least_change)
        packed = (np.packbits(detector.mask(frame, width, height), axis=1) for frame in reference.frames(wanted))
        kept = cached_arrays((self, reference, wanted), packed, len(wanted) * height * width // 8)
        return (np.unpackbits(mask, axis=1, count=width).view(bool) for mask in kept)


@dataclass(frozen=True)
class MotionOverlap(Receiver):
    sender: MaskPairs

    def receive(self, context: Context) -> Receiving:
        detector, by_frame = _Detector(self.sender.update_rate, self.sender.least_change), []
        moving_frames: Any = 0  # how many frames each pixel moves in: one map for the video, and one for the reference
        while pair := (yield):
            truth = pair.reference
            # The whole reference counts, or a crop could leave out the motion that is hard to predict.
            predicted = np.zeros_like(truth)
            window = PixelBox.of(pair.reference_box, truth).cut(predicted)
            window[:] = detector.mask(pair.view.video.cut(pair.frame), window.shape[1], window.shape[0])
            by_frame.append(Overlap.of(predicted, truth))
            moving_frames += np.array([predicted, truth], np.int32)
        predicted, truth = moving_frames
        return Overlaps(by_frame, Overlap.of(predicted > 0, truth > 0), Overlap.of(predicted, truth))


def iou(intersection: float, union: float) -> float:
    """The IoU is 1 where nothing moves in either video, as the two then agree."""
    return intersection / union if union else 1.0


class MotionIou(ReferenceMetric):
    """One of Physics-IQ's comparisons of where there is motion."""

    revision = 2
    dimension = "geometry"
    tolerance = 0.002

    frames: Frames = "all"
    update_rate: Annotated[float, Field(gt=0, lt=1)] = 0.3
    least_change: Positive = 10
    shrink: Annotated[int, Field(ge=1)] = 4

    def receiver(self, pairs: ReferencePairs) -> MotionOverlap:
        masks = MaskPairs(
            **vars(pairs), update_rate=self.update_rate, least_change=self.least_change, shrink=self.shrink
        )
        return MotionOverlap(masks)


class SpatiotemporalIou(MotionIou):
    id = "spatiotemporal_iou"
    axes = reference_axes("iou")
    better = {"iou": "higher"}
    formulas = (
        _MASK_FORMULA,
        r"\mathrm{score} = \frac{1}{T} \sum_{t=1}^{T}"
        r" \frac{\lvert M_t \cap M_t^{R} \rvert}{\lvert M_t \cup M_t^{R} \rvert}",
    )

    def own_terms(self, found: Found) -> Terms:
        return {"iou": [iou(overlap.intersection, overlap.union) for overlap in found["received"].by_frame]}

    def reduce(self, terms: Terms) -> Score:
        raw = mean(terms["iou"])
        return Score(raw, raw)

    def explain(self, video: ScoredVideo) -> Explanation:
        if video.is_nearly_perfect:
            return Explanation(span=(0, 1))
        least, at = video.lowest(ious := video.terms["iou"])
        finding = Finding("moves_elsewhere", at=at, least=round(100 * least), usual=round(100 * mean(ious)))
        return Explanation([finding], span=(0, 1))


class WholeVideoIou(MotionIou):
    """An IoU of two maps, each of which sums up the motion of a whole video."""

    axes = reference_axes(figures=("intersection", "union", "own", "ends"))

    def reduce(self, terms: Terms) -> Score:
        (intersection,), (union,) = terms["intersection"], terms["union"]
        raw = iou(intersection, union)
        return Score(raw, raw)

    def explain(self, video: ScoredVideo) -> Explanation:
        if video.is_nearly_perfect or "own" not in video.terms:
            return Explanation()
        (both,), (either,), (own,) = (video.terms[name] for name in ("intersection", "union", "own"))
        shared, extra, missing = percents([both / either, (own - both) / either, (either - own) / either])
        return Explanation([Finding("overlap", shared=shared, extra=extra, missing=missing)])


class SpatialIou(WholeVideoIou):
    id = "spatial_iou"
    formulas = (
        _MASK_FORMULA,
        r"U = \bigcup_t M_t, \qquad \mathrm{score} = \frac{\lvert U \cap U^{R} \rvert}{\lvert U \cup U^{R} \rvert}",
    )

    def own_terms(self, found: Found) -> Terms:
        return columns([found["received"].ever])


class WeightedSpatialIou(WholeVideoIou):
    id = "weighted_spatial_iou"
    formulas = (
        _MASK_FORMULA,
        r"W = \frac{1}{T} \sum_{t=1}^{T} M_t, \qquad"
        r" \mathrm{score} = \frac{\sum_p \min(W_p,\ W_p^{R})}{\sum_p \max(W_p,\ W_p^{R})}",
    )

    def own_terms(self, found: Found) -> Terms:
        return columns([found["received"].weighted])
