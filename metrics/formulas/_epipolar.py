from typing import ClassVar

from pydantic import Field

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Direction, Features, Found, Metric, Pixels, Positive, Score, Share, Terms
from worldatlas.metrics.explanation import Curve, Explanation, Finding, ScoredVideo
from worldatlas.metrics.features.geometry import Epipolar
from worldatlas.metrics.maths import clip, mean


class EpipolarMetric(Metric):
    """A metric of the fundamental matrix between neighbouring frames."""

    dimension = "geometry"
    preprocessing = "sift-magsac"
    tolerance = 0.02

    max_width: Pixels = 640
    keypoints: int = Field(2000, ge=8, le=20000)
    ratio: Share = 0.75
    ransac_px: Positive = 1
    min_matches: int = Field(16, ge=8)

    def features(self, case: Case) -> Features:
        return {"fits": Epipolar(self.max_width, self.keypoints, self.ratio, self.ransac_px, self.min_matches)}

    def _findings(self, video: ScoredVideo, curve: Curve, better: Direction) -> list[Finding]:
        """The steps that could not be matched, which are the curve's gaps, and the worst of the others."""
        findings = []
        if unmatched := curve.count(None):
            at = video.moment(curve, curve.index(None))
            findings.append(Finding("unmatched", at=at, start=video.before(at), count=unmatched, steps=len(curve)))
        if unmatched < len(curve) and not video.is_nearly_perfect:
            worst, at = video.worst(curve, better)
            findings.append(Finding("worst_step", at=at, start=video.before(at), worst=worst))
        return findings


class InlierShare(EpipolarMetric):
    """The mean share of inliers in each step. Its first curve under `better` is that share, in percent."""

    out_of: ClassVar[str]
    """The count that they are a share of, as a field of the fit."""

    def terms(self, found: Found, case: Case) -> Terms:
        return {name: [getattr(fit, name) for fit in found["fits"]] for name in ("inliers", self.out_of)}

    def reduce(self, terms: Terms) -> Score:
        counts = zip(terms["inliers"], terms[self.out_of], strict=True)
        shares = [inliers / max(1, total) for inliers, total in counts]
        return Score(mean(shares), mean([clip(share) for share in shares]))

    def explain(self, video: ScoredVideo) -> Explanation:
        counts = zip(video.terms["inliers"], video.terms[self.out_of], strict=True)
        percents = [min(100, round(100 * inliers / total)) if inliers else None for inliers, total in counts]
        curve = next(iter(self.better))
        return Explanation(self._findings(video, percents, "higher"), curve, span=(0, 100), drawn={curve: percents})
