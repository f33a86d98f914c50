from pydantic import Field

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Found, Score, Share, Terms
from worldatlas.metrics.features.base import columns
from worldatlas.metrics.formulas._aligning import FirstFrameMetric

_BLANK_CONTRAST = 2.0


class FirstFrame(FirstFrameMetric):
    id = "first_frame"
    dimension = "guard"
    credit = "other"

    least_distinct: int = Field(10, ge=4)
    least_overlap: Share = 0.25
    least_ssim: Share = 0.55
    least_agreement: Share = 0.9
    least_resemblance: Share = 0.6

    def terms(self, found: Found, case: Case) -> Terms:
        return columns([found["alignment"]])

    def reduce(self, terms: Terms) -> Score:
        figure = {name: value for name, (value,) in terms.items()}
        matched = figure["distinct"] >= self.least_distinct
        aligned = matched and figure["overlap"] >= self.least_overlap
        if aligned and figure["ssim"] >= self.least_ssim and figure["resemblance"] >= self.least_agreement:
            return Score(figure["ssim"], 1.0, "verified")
        if figure["original_contrast"] < 2 * _BLANK_CONTRAST:
            different = figure["contrast"] > 8 * _BLANK_CONTRAST
        else:
            unlike = not matched and figure["resemblance"] < self.least_resemblance
            different = figure["contrast"] < _BLANK_CONTRAST or unlike
        return Score(figure["ssim"], float(not different), "different" if different else "inconclusive")
