"""What changes from one sampled frame to the next: in place, and along the optical flow."""

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Found, Metric, Pixels, Positive, Score, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo, Threshold
from worldatlas.metrics.features.geometry import DenseFlow
from worldatlas.metrics.features.pixels import MeanDifference
from worldatlas.metrics.maths import clip, mean


class TemporalFlickering(Metric):
    id = "temporal_flickering"
    direction = "lower"
    min_gap = 0.02
    better = {"difference": "lower"}
    formulas = (
        r"\delta_t = \operatorname{mean} \lvert I_t - I_{t-1} \rvert",
        r"\mathrm{score} = \frac{1}{255} \Bigl(255 - \frac{1}{T-1} \sum_{t=2}^{T} \delta_t\Bigr)",
    )

    def features(self, case: Case) -> Features:
        return {"difference": MeanDifference()}

    def reduce(self, terms: Terms) -> Score:
        raw = mean(terms["difference"])
        return Score(raw, (255 - raw) / 255)

    def explain(self, video: ScoredVideo) -> Explanation:
        if video.is_nearly_perfect:
            return Explanation(span=(0,))
        most, at = video.highest(differences := video.terms["difference"])
        finding = Finding("changes", at=at, start=video.before(at), most=most, usual=mean(differences))
        return Explanation([finding], span=(0,))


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


class MotionMagnitude(Metric):
    id = "motion_magnitude"
    dimension = "control"
    diagnostic = True
    preprocessing = "dis-flow"
    formulas = (
        r"m_t = \frac{1}{L} \operatorname{mean} \lVert f_{t-1 \to t} \rVert",
        r"\mathrm{score} = \min\Bigl(1,\ \frac{1}{m_{\max}} \sum_{t=2}^{T} m_t\Bigr)",
    )

    long_side: Pixels = 384
    full_travel: Positive = 1

    def features(self, case: Case) -> Features:
        return {"steps": DenseFlow(self.long_side)}

    def terms(self, found: Found, case: Case) -> Terms:
        return {"motion": [step.motion for step in found["steps"]]}

    def reduce(self, terms: Terms) -> Score:
        travel = sum(terms["motion"])
        return Score(travel, clip(travel / self.full_travel))

    def explain(self, video: ScoredVideo) -> Explanation:
        steps = video.terms["motion"]
        _, at = video.highest(steps)
        return Explanation([Finding("travels", at=at, start=video.before(at), travel=sum(steps))], span=(0,))
