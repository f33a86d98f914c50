from pydantic import Field

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Metric, Pixels, Positive, Score, Share, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo, Threshold
from worldatlas.metrics.features.stillness import ChangedShare


class Still(Metric):
    id = "still"
    dimension = "guard"
    credit = "motion"
    preprocessing = "blur1.5-exposure-fit"

    long_side: Pixels = 320
    least_change: Positive = 8
    noise_factor: float = Field(2.5, ge=0)
    least_share: Share = 0.0003

    def features(self, case: Case) -> Features:
        return {"changed": ChangedShare(self.long_side, self.least_change, self.noise_factor)}

    def reduce(self, terms: Terms) -> Score:
        changed = sorted(terms["changed"])
        # The second largest, so that one odd frame does not pass for motion.
        motion = changed[-2] if len(changed) > 3 else changed[-1]
        moving = motion >= self.least_share
        return Score(motion, float(moving), "moving" if moving else "still")

    def explain(self, video: ScoredVideo) -> Explanation:
        findings = [] if video.score else [Finding("too_few_pixels")]
        return Explanation(findings, threshold=Threshold("changed", self.least_share, "still_below"))
