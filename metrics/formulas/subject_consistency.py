from itertools import pairwise

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Found, Metric, Score, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo
from worldatlas.metrics.features.embeddings import Embeddings
from worldatlas.metrics.maths import clip, cosine, mean
from worldatlas.metrics.networks.catalogue import DINOV2, Weights


class SubjectConsistency(Metric):
    id = "subject_consistency"
    better = {"to_first": "higher", "to_previous": "higher"}
    preprocessing = "dinov2-bicubic-256-224"
    formulas = (
        r"e_t = \frac{\operatorname{DINOv2}(I_t)}{\lVert \operatorname{DINOv2}(I_t) \rVert}",
        r"\mathrm{score} = \frac{1}{T-1} \sum_{t=2}^{T}"
        r" \frac{\max(0,\ e_t \cdot e_1) + \max(0,\ e_t \cdot e_{t-1})}{2}",
    )

    weights: str = DINOV2

    def networks(self) -> tuple[Weights]:
        return (Weights("dinov2", self.weights),)

    def features(self, case: Case) -> Features:
        return {"embeddings": Embeddings(*self.networks(), short_side=256)}

    def terms(self, found: Found, case: Case) -> Terms:
        embeddings = found["embeddings"]
        return {
            "to_first": [cosine(later.tolist(), embeddings[0].tolist()) for later in embeddings[1:]],
            "to_previous": [cosine(a.tolist(), b.tolist()) for a, b in pairwise(embeddings)],
        }

    def reduce(self, terms: Terms) -> Score:
        similarities = terms["to_first"] + terms["to_previous"]
        return Score(mean(similarities), mean([clip(similarity) for similarity in similarities]))

    def explain(self, video: ScoredVideo) -> Explanation:
        if video.is_nearly_perfect:
            return Explanation(span=(0, 1))
        least, at = video.lowest(video.terms["to_first"])
        step, step_at = video.lowest(video.terms["to_previous"])
        findings = [
            Finding("unlike_first", at=at, least=least),
            Finding("largest_step", at=step_at, start=video.before(step_at), least=step),
        ]
        return Explanation(findings, span=(0, 1))
