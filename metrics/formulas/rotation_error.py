import math

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Found, Positive, Score, Terms
from worldatlas.metrics.formulas._posed import PosedMetric, short
from worldatlas.metrics.maths import mean
from worldatlas.metrics.poses.paths import degrees


class RotationError(PosedMetric):
    id = "rotation_error"
    unit = "°"
    formulas = (
        r"\mathrm{raw} = \frac{1}{T} \sum_{t=1}^{T} \angle\bigl(R_t^\top \hat R_t\bigr), \qquad"
        r" b = \max\Bigl(\frac{1}{T} \sum_{t=1}^{T} \angle R_t,\ b_{\min}\Bigr)",
        r"\mathrm{score} = q \cdot (1 - s) \cdot \operatorname{clip}(1 - \mathrm{raw} / b,\ 0,\ 1)",
    )

    floor: Positive = 2

    def terms(self, found: Found, case: Case) -> Terms:
        paths = self._listed(found["paths"])
        asked, measured = paths.asked, paths.measured
        return {
            "error": short(degrees(asked.rotations.swapaxes(1, 2) @ measured.rotations)),
            "asked_turn": short(asked.turns),
            "measured_turn": short(measured.turns),
            **self._path_terms(paths),
        }

    def reduce(self, terms: Terms) -> Score:
        return self._against_staying(terms, max(mean(terms["asked_turn"]), self.floor))

    def summed_error(self, terms: Terms) -> float:
        return math.radians(super().summed_error(terms))
