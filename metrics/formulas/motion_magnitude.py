from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Found, Metric, Pixels, Positive, Score, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo
from worldatlas.metrics.features.geometry import DenseFlow
from worldatlas.metrics.maths import clip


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
