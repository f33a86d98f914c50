from worldatlas.metrics.definition import Positive, Score, Terms
from worldatlas.metrics.features.reference_pairs import PairMeasure, ReferencePairs
from worldatlas.metrics.formulas._reference import ReferenceMetric, reference_axes
from worldatlas.metrics.matching.similarity import psnr
from worldatlas.metrics.maths import clip, mean


class Psnr(ReferenceMetric):
    id = "psnr"
    revision = 3
    axes = reference_axes("psnr")
    unit = "dB"
    better = {"psnr": "higher"}
    formulas = (
        r"p_t = -10 \log_{10}\max\Bigl(\operatorname{mean}\bigl((I_t - R_t)^2\bigr) / 255^2,\ 10^{-8}\Bigr)",
        r"\mathrm{score} = \frac{1}{T} \sum_{t=1}^{T} \operatorname{clip}\Bigl(\frac{p_t}{p_{\max}},\ 0,\ 1\Bigr)",
    )

    max_db: Positive = 50

    def receiver(self, pairs: ReferencePairs) -> PairMeasure:
        return PairMeasure(pairs, psnr)

    def reduce(self, terms: Terms) -> Score:
        # Clipped frame by frame, or one copied frame at 80 dB would pay for several bad ones.
        return Score(mean(terms["psnr"]), mean([clip(decibels / self.max_db) for decibels in terms["psnr"]]))
