from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Found, Metric, Pixels, Positive, Score, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo, Threshold
from worldatlas.metrics.features.geometry import DenseFlow
from worldatlas.metrics.maths import clip, mean


class PhotometricConsistency(Metric):
    id = "photometric_consistency"
    direction = "lower"
    dimension = "geometry"
    better = {"residual": "lower"}
    preprocessing = "dis-flow"
    formulas = (
        r"r_t = \operatorname*{mean}_{x \in V_t}"
        r" \bigl\lvert I_{t-1}(x) - I_t\bigl(x + f_{t-1 \to t}(x)\bigr) \bigr\rvert",
        r"\mathrm{score} = \frac{1}{T-1} \sum_{t=2}^{T} \operatorname{clip}\Bigl(1 - \frac{r_t}{B},\ 0,\ 1\Bigr)",
    )

    long_side: Pixels = 384
    bound: Positive = 32

    def features(self, case: Case) -> Features:
        return {"steps": DenseFlow(self.long_side)}

    def terms(self, found: Found, case: Case) -> Terms:
        return {"residual": [step.residual for step in found["steps"]]}

    def reduce(self, terms: Terms) -> Score:
        residuals = terms["residual"]
        return Score(mean(residuals), mean([clip(1 - residual / self.bound) for residual in residuals]))

    def explain(self, video: ScoredVideo) -> Explanation:
        most, at = video.highest(video.terms["residual"])
        findings = [] if video.is_nearly_perfect else [Finding("changes", at=at, start=video.before(at), most=most)]
        return Explanation(findings, threshold=Threshold("residual", self.bound, "bound"), span=(0,))
