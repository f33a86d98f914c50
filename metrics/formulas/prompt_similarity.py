"""How well the frames match the prompt, in CLIP's space."""

import numpy as np

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Found, Metric, Positive, Score, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo, Threshold
from worldatlas.metrics.features.embeddings import Embeddings, TextEmbeddings
from worldatlas.metrics.formulas._anchored import AnchoredMetric
from worldatlas.metrics.maths import clip, cosine, mean
from worldatlas.metrics.networks.catalogue import CLIP, Weights
from worldatlas.metrics.prompts.subject import passages, unrelated_captions, why_unchecked
from worldatlas.metrics.sampling import Timeline, frame_indices


class ClipPromptMetric(Metric):
    dimension = "control"
    reads = ("prompt",)
    preprocessing = "clip-bicubic-224"

    weights: str = CLIP

    def networks(self) -> tuple[Weights, Weights]:
        return Weights("clip_image", self.weights), Weights("clip_text", self.weights)


class PromptCredit(ClipPromptMetric):
    id = "prompt_credit"
    credit = "other"
    axes = {"video_z": None}
    curve = "frame_z"
    better = {"frame_z": "higher"}
    min_gap = 0.2
    tolerance = 0.005
    formulas = (
        r"v = \frac{1}{T} \sum_{t=1}^{T} \operatorname{CLIP}(I_t), \qquad "
        r"z = \frac{\max_i v \cdot p_i - \operatorname{mean}_k v \cdot c_k}{\operatorname{std}_k v \cdot c_k}",
        r"\mathrm{score} = \operatorname{clip}\Bigl(1 - \frac{z_{\mathrm{full}} - z}{\Delta},\ 0,\ 1\Bigr)",
    )

    full_z: float = 3
    z_span: Positive = 1.5

    def applies(self, case: Case) -> bool:
        """A given picture already fixes the subject, and its prompt may speak only of what happens next."""
        return not (case.input_image or case.input_video or why_unchecked(case.prompt))

    def features(self, case: Case) -> Features:
        image, text = self.networks()
        return {
            "frames": Embeddings(image),
            "prompt": TextEmbeddings(text, passages(case.prompt)),
            "captions": TextEmbeddings(text, unrelated_captions()),
        }

    def terms(self, found: Found, case: Case) -> Terms:
        def z_score(embedding: np.ndarray) -> float:
            to_captions, to_prompt = found["captions"] @ embedding, (found["prompt"] @ embedding).max()
            return round(float((to_prompt - to_captions.mean()) / to_captions.std()), 3)

        frames = found["frames"].astype(np.float64)
        return {"frame_z": [z_score(frame) for frame in frames], "video_z": [z_score(frames.mean(axis=0))]}

    def reduce(self, terms: Terms) -> Score:
        (z,) = terms["video_z"]
        credit = clip(1 - (self.full_z - z) / self.z_span)
        if credit == 1:
            return Score(z, credit)
        return Score(z, credit, "unclear_subject" if credit else "other_subject")

    def explain(self, video: ScoredVideo) -> Explanation:
        threshold = Threshold("frame_z", self.full_z, "full_credit")
        if not video.verdict:
            return Explanation(threshold=threshold, span=(0, self.full_z))
        _, at = video.highest(video.terms["frame_z"])
        findings = [Finding("weak_match", z=video.terms["video_z"][0], full=self.full_z), Finding("closest", at=at)]
        return Explanation(findings, threshold=threshold, span=(0, self.full_z))


class PromptAlignment(ClipPromptMetric, AnchoredMetric):
    id = "prompt_alignment"
    better = {"to_prompt": "higher"}
    min_gap = 0.02
    formulas = (
        r"s_a = \cos\bigl(\operatorname{CLIP}(I_a),\ \operatorname{CLIP}(p)\bigr)",
        r"\mathrm{score} = \frac{1}{A} \sum_{a=1}^{A} \operatorname{clip}(s_a,\ 0,\ 1)",
    )

    def applies(self, case: Case) -> bool:
        return bool(case.prompt.strip())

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
