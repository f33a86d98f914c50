from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Metric, Score, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo
from worldatlas.metrics.features.pixels import MeanDifference
from worldatlas.metrics.maths import mean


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
        return Explanation(
            [Finding("changes", at=at, start=video.before(at), most=most, usual=mean(differences))], span=(0,)
        )
