from collections.abc import Mapping, Sequence

from pydantic import Field

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Found, Score, Share, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo
from worldatlas.metrics.features.base import columns
from worldatlas.metrics.features.input_check import INPUT_FAULTS, ContinuationCheck
from worldatlas.metrics.formulas._aligning import FirstFrameMetric

_BLANK_CONTRAST = 2.0


class FirstFrame(FirstFrameMetric):
    id = "first_frame"
    revision = 2
    dimension = "guard"
    credit = "other"

    least_distinct: int = Field(10, ge=4)
    least_overlap: Share = 0.25
    least_ssim: Share = 0.55
    least_agreement: Share = 0.9
    least_resemblance: Share = 0.6

    def features(self, case: Case) -> Features:
        if not case.input_video:
            return super().features(case)
        return {**super().features(case), "continuation": ContinuationCheck(self._aligner(), case.input_video)}

    def terms(self, found: Found, case: Case) -> Terms:
        continuation = columns([found["continuation"]]) if case.input_video else {}
        alignment, fault = found["input"]
        return columns([alignment]) | continuation | ({fault: [1]} if fault else {})

    def reduce(self, terms: Terms) -> Score:
        figure = {name: value for name, (value,) in terms.items()}
        if figure.get("replay") or figure.keys() & INPUT_FAULTS:
            return Score(figure["ssim"], 0.0, "different")
        aligned = figure["distinct"] >= self.least_distinct and figure["overlap"] >= self.least_overlap
        alike = figure["ssim"] >= self.least_ssim and figure["resemblance"] >= self.least_agreement
        if aligned and alike:
            return Score(figure["ssim"], 1.0, "verified")
        if self._different(figure):
            return Score(figure["ssim"], 0.0, "different")
        return Score(figure["ssim"], 1.0, "inconclusive")

    def explain(self, video: ScoredVideo) -> Explanation:
        if video.verdict == "different":
            return Explanation([Finding(why_different(video.terms))])
        return Explanation() if video.score else super().explain(video)

    def _different(self, figure: Mapping[str, float]) -> bool:
        input_is_blank = figure["original_contrast"] < 2 * _BLANK_CONTRAST
        if input_is_blank:
            return figure["contrast"] > 8 * _BLANK_CONTRAST
        if figure["contrast"] < _BLANK_CONTRAST:
            return True
        # A clip that moves too fast to be matched with itself cannot be asked to match what follows it.
        too_fast = "clip_distinct" in figure and self._unlike(figure["clip_distinct"], figure["clip_resemblance"])
        return self._unlike(figure["distinct"], figure["resemblance"]) and not too_fast

    def _unlike(self, distinct: float, resemblance: float) -> bool:
        return distinct < self.least_distinct and resemblance < self.least_resemblance


def why_different(terms: Mapping[str, Sequence[float]]) -> str:
    """The cause of the verdict `different`, as the guard's prose names it."""
    if any(terms.get("replay", ())):
        return "replays"
    return next((fault for fault in INPUT_FAULTS if fault in terms), "other_picture")
