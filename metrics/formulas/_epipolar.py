from collections.abc import Mapping

from pydantic import Field

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Metric, Pixels, Positive, Share
from worldatlas.metrics.features.base import Feature
from worldatlas.metrics.features.geometry import Epipolar


class EpipolarMetric(Metric):
    """A metric of the fundamental matrix between neighbouring frames."""

    dimension = "geometry"
    preprocessing = "sift-magsac"
    tolerance = 0.02

    max_width: Pixels = 640
    keypoints: int = Field(2000, ge=8, le=20000)
    ratio: Share = 0.75
    ransac_px: Positive = 1
    min_matches: int = Field(16, ge=8)

    def features(self, case: Case) -> Mapping[str, Feature]:
        return {"fits": Epipolar(self.max_width, self.keypoints, self.ratio, self.ransac_px, self.min_matches)}
