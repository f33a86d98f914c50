from itertools import pairwise
from statistics import median

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Found, Metric, Score, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo
from worldatlas.metrics.features.embeddings import Embeddings
from worldatlas.metrics.maths import clip, cosine, mean
from worldatlas.metrics.networks.catalogue import CLIP, Weights

_ABRUPT = 0.1  # of similarity, below the video's usual step


class BackgroundConsistency(Metric):
    id = "background_consistency"
    better = {"to_previous": "higher"}
    preprocessing = "clip-bicubic-224"
    min_gap = 0.02
    formulas = (
        r"e_t = \frac{\operatorname{CLIP}(I_t)}{\lVert \operatorname{CLIP}(I_t) \rVert}",
        r"\mathrm{score} = \operatorname{clip}\Bigl(\frac{1}{T-1} \sum_{t=2}^{T} e_{t-1} \cdot e_t,\ 0,\ 1\Bigr)",
    )

    weights: str = CLIP

    def networks(self) -> tuple[Weights]:
        return (Weights("clip_image", self.weights),)

    def features(self, case: Case) -> Features:
        return {"embeddings": Embeddings(*self.networks())}

    def terms(self, found: Found, case: Case) -> Terms:
        return {"to_previous": [cosine(a.tolist(), b.tolist()) for a, b in pairwise(found["embeddings"])]}

    def reduce(self, terms: Terms) -> Score:
        raw = mean(terms["to_previous"])
        return Score(raw, clip(raw))

    def explain(self, video: ScoredVideo) -> Explanation:
        if video.is_nearly_perfect:
            return Explanation(span=(0.8, 1))
        steps = video.terms["to_previous"]
        (least, at), usual = video.lowest(steps), median(steps)
        key = "abrupt" if usual - least > _ABRUPT else "gradual"
        return Explanation([Finding(key, at=at, start=video.before(at), least=least, usual=usual)], span=(0.8, 1))
