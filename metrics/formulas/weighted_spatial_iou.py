from worldatlas.metrics.definition import Found, Terms
from worldatlas.metrics.formulas._motion_iou import MASK_FORMULA, WholeVideoIou


class WeightedSpatialIou(WholeVideoIou):
    id = "weighted_spatial_iou"
    formulas = (
        MASK_FORMULA,
        r"W = \frac{1}{T} \sum_{t=1}^{T} M_t, \qquad"
        r" \mathrm{score} = \frac{\sum_p \min(W_p,\ W_p^{R})}{\sum_p \max(W_p,\ W_p^{R})}",
    )

    def own_terms(self, found: Found) -> Terms:
        return self.overlap_terms(found["received"].weighted)
