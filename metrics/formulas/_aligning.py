from typing import Literal

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Metric, Pixels, Positive, Share
from worldatlas.metrics.features.alignment import Aligner
from worldatlas.metrics.features.input_check import InputAlignment


class AligningMetric(Metric):
    """A metric that aligns two pictures before it compares them."""

    preprocessing = "coarse-fine-sift-homography-ssim256"
    tolerance = 0.02

    long_side: Pixels = 640
    ratio: Share = 0.72
    ransac_px: Positive = 5

    def _aligner(self) -> Aligner:
        return Aligner(self.long_side, self.ratio, self.ransac_px)


class FirstFrameMetric(AligningMetric):
    """A metric of the first frame against the input image, or against the input video's last frame."""

    reads = ("input_image",)

    frames: Literal[1] = 1

    def applies(self, case: Case) -> bool:
        return bool(case.input_image or case.input_video)

    def features(self, case: Case) -> Features:
        return {"input": InputAlignment(self._aligner(), case.input_image, case.input_video)}
