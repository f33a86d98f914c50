"""Cuts, found by PySceneDetect."""

from dataclasses import dataclass
from typing import Any, Literal

import cv2

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Metric, Pixels, Positive, Score, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo
from worldatlas.metrics.features.base import Context, Feature, Frame
from worldatlas.metrics.media.images import with_long_side

_WINDOW = 2


class SegmentContinuity(Metric):
    id = "segment_continuity"
    direction = "lower"
    preprocessing = "scenedetect-adaptive"
    better = {"cut": "lower"}
    formulas = (
        r"c_t = \bigl[\, v_t \ge v_{\min} \ \land\ v_t \ge \rho \, \bar v_t \,\bigr]",
        r"\mathrm{score} = \frac{1}{1 + \sum_{t=2}^{N} c_t}",
    )

    frames: Literal["all"] = "all"
    long_side: Pixels = 256
    adaptive_threshold: Positive = 3
    min_content: Positive = 15

    def features(self, case: Case) -> Features:
        return {"cut": Cuts(self.long_side, self.adaptive_threshold, self.min_content)}

    def reduce(self, terms: Terms) -> Score:
        cuts = sum(terms["cut"])
        return Score(cuts, 1 / (1 + cuts))

    def explain(self, video: ScoredVideo) -> Explanation:
        cuts = video.terms["cut"]
        if not any(cuts):
            return Explanation(span=(0, 1))
        return Explanation([Finding("cuts", at=video.highest(cuts)[1], count=sum(cuts))])


@dataclass
class _Detection:
    detector: Any
    cuts: list[float]
    shown: int = 0


@dataclass(frozen=True)
class Cuts(Feature):
    """For each frame after the first, 1 if a new shot starts there."""

    long_side: int
    adaptive_threshold: float
    min_content: float

    def start(self, context: Context) -> _Detection:
        from scenedetect import AdaptiveDetector

        detector = AdaptiveDetector(self.adaptive_threshold, 0, _WINDOW, self.min_content)
        return _Detection(detector, [0.0] * len(context.indices))

    def update(self, detection: _Detection, frame: Frame) -> None:
        from scenedetect import FrameTimecode

        picture = cv2.cvtColor(with_long_side(frame.rgb, self.long_side), cv2.COLOR_RGB2BGR)
        # The detector needs a window on both sides, so repeat the ends or miss a cut next to them.
        at_an_end = detection.shown in (0, _WINDOW + len(detection.cuts) - 1)
        for _ in range(1 + _WINDOW if at_an_end else 1):
            for cut in detection.detector.process_frame(FrameTimecode(detection.shown, 1.0), picture):
                detection.cuts[cut.frame_num - _WINDOW] = 1.0
            detection.shown += 1

    def compute(self, detection: _Detection, context: Context) -> list[float]:
        return detection.cuts[1:]
