from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Found, Score, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo
from worldatlas.metrics.features.embeddings import Embeddings, TextEmbeddings
from worldatlas.metrics.formulas._anchored import AnchoredMetric
from worldatlas.metrics.maths import clip, cosine, mean
from worldatlas.metrics.networks.catalogue import CLIP, Weights
from worldatlas.metrics.sampling import Timeline, frame_indices


class PromptAlignment(AnchoredMetric):
    id = "prompt_alignment"
    dimension = "control"
    reads = ("prompt",)
    better = {"to_prompt": "higher"}
    preprocessing = "clip-bicubic-224"
    min_gap = 0.02
    formulas = (
        r"s_a = \cos\bigl(\operatorname{CLIP}(I_a),\ \operatorname{CLIP}(p)\bigr)",
        r"\mathrm{score} = \frac{1}{A} \sum_{a=1}^{A} \operatorname{clip}(s_a,\ 0,\ 1)",
    )

    weights: str = CLIP

    def applies(self, case: Case) -> bool:
        return bool(case.prompt.strip())

    def networks(self) -> tuple[Weights, Weights]:
        return Weights("clip_image", self.weights), Weights("clip_text", self.weights)

    def watched(self, timeline: Timeline, case: Case) -> list[int]:
        return frame_indices(timeline.frame_count, self.frames)  # background_consistency embeds these anyway

    def features(self, case: Case) -> Features:
        image, text = self.networks()
        return {"embeddings": Embeddings(image), "prompt": TextEmbeddings(text, (case.prompt,))}

    def terms(self, found: Found, case: Case) -> Terms:
        anchors = (found["embeddings"][position] for position in self._positions(len(found["embeddings"]), case))
        return {"to_prompt": [cosine(anchor.tolist(), found["prompt"][0].tolist()) for anchor in anchors]}

    def reduce(self, terms: Terms) -> Score:
        return Score(mean(terms["to_prompt"]), mean([clip(similarity) for similarity in terms["to_prompt"]]))

    def explain(self, video: ScoredVideo) -> Explanation:
        similarities = video.terms["to_prompt"]
        (least, at), (most, best) = video.lowest(similarities), video.highest(similarities)
        return Explanation([Finding("range", at=at, least=least, best=best, most=most)], span=(0, 0.4))
