from worldatlas.metrics.definition import Found, Terms
from worldatlas.metrics.formulas._motion_iou import MASK_FORMULA, WholeVideoIou


class SpatialIou(WholeVideoIou):
    id = "spatial_iou"
    formulas = (
        MASK_FORMULA,
        r"U = \bigcup_t M_t, \qquad \mathrm{score} = \frac{\lvert U \cap U^{R} \rvert}{\lvert U \cup U^{R} \rvert}",
    )

    def own_terms(self, found: Found) -> Terms:
        return self.overlap_terms(found["received"].ever)
