"""Cuts, found by PySceneDetect."""

from dataclasses import dataclass
from typing import Literal

import cv2

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Metric, Pixels, Positive, Score, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo
from worldatlas.metrics.features.base import Context, Feature, Watching
from worldatlas.metrics.features.pixels import Thumbnail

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


@dataclass(frozen=True)
class Cuts(Feature):
    """For each frame after the first, 1 if a new shot starts there."""

    long_side: int
    adaptive_threshold: float
    min_content: float

    def watch_frames(self, context: Context) -> Watching:
        from scenedetect import AdaptiveDetector, FrameTimecode

        detector = AdaptiveDetector(self.adaptive_threshold, 0, _WINDOW, self.min_content)
        cuts, thumbnail = [0.0] * len(context.indices), Thumbnail(self.long_side)
        # The detector needs a window on both sides, so repeat the ends or miss a cut next to them.
        padded = context.indices[:1] * _WINDOW + context.indices + context.indices[-1:] * _WINDOW
        for position, index in enumerate(padded):
            frame = yield index
            picture = cv2.cvtColor(frame.measured(thumbnail), cv2.COLOR_RGB2BGR)
            for cut in detector.process_frame(FrameTimecode(position, 1.0), picture):
                cuts[cut.frame_num - _WINDOW] = 1.0
        return cuts[1:]
