"""Cuts, found by PySceneDetect."""

from dataclasses import dataclass
from typing import Any

import cv2

from worldatlas.metrics.features.base import Context, Feature, Frame
from worldatlas.metrics.media.images import with_long_side

_WINDOW = 2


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
