"""Cuts, found by PySceneDetect."""

from dataclasses import dataclass

import cv2

from worldatlas.metrics.features.base import Collector, Context, Feature
from worldatlas.metrics.media.images import with_long_side

_WINDOW = 2


@dataclass(frozen=True)
class Cuts(Feature):
    """For each frame after the first, 1 if a new shot starts there."""

    long_side: int
    adaptive_threshold: float
    min_content: float

    def collect(self, context: Context) -> Collector:
        from scenedetect import AdaptiveDetector, FrameTimecode

        detector = AdaptiveDetector(self.adaptive_threshold, 0, _WINDOW, self.min_content)
        cuts, sent = [0.0] * context.sampled, 0
        while frame := (yield):
            picture = cv2.cvtColor(with_long_side(frame.rgb, self.long_side), cv2.COLOR_RGB2BGR)
            # The detector needs a window on both sides, so repeat the ends or miss a cut next to them.
            at_an_end = sent == 0 or sent == _WINDOW + context.sampled - 1
            for _ in range(1 + _WINDOW * at_an_end):
                for cut in detector.process_frame(FrameTimecode(sent, 1.0), picture):
                    cuts[cut.frame_num - _WINDOW] = 1.0
                sent += 1
        return cuts[1:]
