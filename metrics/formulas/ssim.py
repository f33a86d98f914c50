from worldatlas.metrics.definition import Score, Terms
from worldatlas.metrics.features.reference_pairs import PairMeasure, ReferencePairs
from worldatlas.metrics.formulas._reference import ReferenceMetric, reference_axes
from worldatlas.metrics.matching.similarity import ssim
from worldatlas.metrics.maths import clip, mean


class Ssim(ReferenceMetric):
    id = "ssim"
    revision = 3
    axes = reference_axes("ssim")
    better = {"ssim": "higher"}
    formulas = (
        r"\operatorname{SSIM}(x, y) = \operatorname{mean} \frac{(2 \mu_x \mu_y + c_1)(2 \sigma_{xy} + c_2)}"
        r"{(\mu_x^2 + \mu_y^2 + c_1)(\sigma_x^2 + \sigma_y^2 + c_2)}",
        r"\mathrm{score} = \operatorname{clip}\Bigl(\frac{1}{T}"
        r" \sum_{t=1}^{T} \operatorname{SSIM}(I_t, R_t),\ 0,\ 1\Bigr)",
    )

    def receiver(self, pairs: ReferencePairs) -> PairMeasure:
        return PairMeasure(pairs, ssim)

    def reduce(self, terms: Terms) -> Score:
        raw = mean(terms["ssim"])
        return Score(raw, clip(raw))
