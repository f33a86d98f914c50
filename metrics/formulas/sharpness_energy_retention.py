from statistics import median

from pydantic import Field

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Found, Positive, Score, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo, Threshold
from worldatlas.metrics.formulas._sharpness import SharpnessMetric
from worldatlas.metrics.maths import clip, mean


class SharpnessEnergyRetention(SharpnessMetric):
    id = "sharpness_energy_retention"
    better = {"energy": "higher", "brisque": "lower"}
    formulas = (
        r"E_t = \operatorname{mean}\bigl(G_x^2 + G_y^2\bigr), \qquad E_0 = \operatorname{median}(E_1, \dots, E_K)",
        r"Q = \operatorname{clip}\Bigl(\frac{n_{\max} - \bar n}{\Delta},\ 0,\ 1\Bigr)",
        r"\mathrm{score} = \frac{Q}{T - K} \sum_{t=K+1}^{T} \min\Bigl(1, \frac{E_t}{E_0}\Bigr)",
    )

    baseline_frames: int = Field(2, ge=1)
    least_energy: float = Field(1e-5, ge=0)
    brisque_max: float = 80
    brisque_span: Positive = 50

    def terms(self, found: Found, case: Case) -> Terms:
        return {"energy": [gradient.energy for gradient in found["gradients"]], "brisque": self._brisque(found)}

    def reduce(self, terms: Terms) -> Score:
        if not (ratios := self._energy_ratios(terms)):
            return Score(0.0, 0.0)
        return Score(mean(ratios), self._quality(terms) * mean([min(1.0, ratio) for ratio in ratios]))

    def explain(self, video: ScoredVideo) -> Explanation:
        if video.is_nearly_perfect:
            return Explanation(span=(0,))
        if not (ratios := self._energy_ratios(video.terms)):
            return Explanation([Finding("no_edges")])
        quality, kept = self._quality(video.terms), mean([min(1.0, ratio) for ratio in ratios])
        if kept < quality:
            least, at = video.lowest(ratios)
            return Explanation([Finding("edges_fade", at=at, left=round(100 * least))], span=(0,))
        brisques = video.terms["brisque"]
        finding = Finding(
            "poor_quality", at=video.highest(brisques)[1], brisque=mean(brisques), factor=round(quality, 2)
        )
        threshold = Threshold("brisque", self.brisque_max - self.brisque_span, "costs_above")
        return Explanation([finding], "brisque", threshold, drawn={"brisque": self._measured_brisque(video.terms)})

    def _energy_ratios(self, terms: Terms) -> list[float]:
        """Each later frame's energy over the opening frames'. The list is empty where those have no edges."""
        energies = terms["energy"]
        opening = min(self.baseline_frames, len(energies) - 1)
        baseline = median(energies[:opening])
        return [energy / baseline for energy in energies[opening:]] if baseline > self.least_energy else []

    def _quality(self, terms: Terms) -> float:
        return clip((self.brisque_max - mean(terms["brisque"])) / self.brisque_span)
