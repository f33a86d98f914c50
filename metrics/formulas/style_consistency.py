"""How far later frames drift from the first one's style, by a network's Gram matrices."""

from typing import ClassVar

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Pixels, Positive, Score, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo, Threshold
from worldatlas.metrics.features.embeddings import GramDistances
from worldatlas.metrics.formulas._anchored import AnchoredMetric
from worldatlas.metrics.maths import clip, mean
from worldatlas.metrics.networks.catalogue import RESNET18, VGG19, Weights


class StyleConsistency(AnchoredMetric):
    id = "style_consistency"
    direction = "lower"
    network: ClassVar[str] = "vgg19"
    better = {"distance": "lower"}
    preprocessing = "pillow-bilinear-imagenet"
    formulas = (
        r"G_a^{(l)} = \frac{F_a^{(l)} F_a^{(l)\top}}{C_l H_l W_l}",
        r"d_a = \sum_{l=1}^{5} \frac{1}{C_l^2} \left\lVert G_a^{(l)} - G_1^{(l)} \right\rVert_F^2",
        r"\mathrm{score} = 1 - \operatorname{clip}\Bigl(\frac{1}{B\,(A-1)} \sum_{a=2}^{A} d_a,\ 0,\ 1\Bigr)",
    )

    size: Pixels = 512
    keep_aspect: bool = False
    bound: Positive = 0.007
    weights: str = VGG19

    def networks(self) -> tuple[Weights]:
        return (Weights(self.network, self.weights),)

    def features(self, case: Case) -> Features:
        return {"distance": GramDistances(*self.networks(), self.size, self.keep_aspect)}

    def reduce(self, terms: Terms) -> Score:
        raw = mean(terms["distance"])
        return Score(raw, 1 - clip(raw, 0, self.bound) / self.bound)

    def explain(self, video: ScoredVideo) -> Explanation:
        distance, at = video.highest(video.terms["distance"])
        findings = [] if video.is_nearly_perfect else [Finding("drifts", at=at, distance=distance, bound=self.bound)]
        return Explanation(findings, threshold=Threshold("distance", self.bound, "bound"), span=(0,))


class StyleConsistencyResnet18(StyleConsistency):
    id = "style_consistency_resnet18"
    network = "resnet18"
    diagnostic = True

    # The bound was set at this size; the metric's page says how.
    size: Pixels = 128
    bound: Positive = 50
    weights: str = RESNET18
