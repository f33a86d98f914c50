"""How well neighbouring frames fit two views of one rigid scene, by their fundamental matrix."""

from typing import ClassVar

from pydantic import Field

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Direction, Features, Found, Metric, Pixels, Positive, Score, Share, Terms
from worldatlas.metrics.explanation import Curve, Explanation, Finding, ScoredVideo, Threshold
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


class EpipolarError(EpipolarMetric):
    id = "epipolar_error"
    direction = "lower"
    min_gap = 0.02
    better = {"error": "lower"}
    formulas = (
        r"\varepsilon_i = \frac{\lvert x_i'^{\top} F x_i \rvert}"
        r"{\sqrt{(F x_i)_1^2 + (F x_i)_2^2 + (F^{\top} x_i')_1^2 + (F^{\top} x_i')_2^2}}",
        r"\mathrm{score} = \frac{1}{T-1} \sum_{t=2}^{T}"
        r" \operatorname{clip}\Bigl(1 - \frac{\operatorname{median}_i \varepsilon_{t,i}}{B},\ 0,\ 1\Bigr)",
    )

    bound: Positive = 5

    def terms(self, found: Found, case: Case) -> Terms:
        return {"error": [fit.error if fit.inliers else self.bound for fit in found["fits"]]}

    def reduce(self, terms: Terms) -> Score:
        return Score(mean(terms["error"]), mean([clip(1 - error / self.bound) for error in terms["error"]]))

    def explain(self, video: ScoredVideo) -> Explanation:
        errors = [None if error == self.bound else error for error in video.terms["error"]]
        threshold = Threshold("error", self.bound, "bound")
        return Explanation(self._findings(video, errors, "lower"), threshold=threshold, drawn={"error": errors})


class EpipolarInlierRate(InlierShare):
    id = "epipolar_inlier_rate"
    out_of = "matches"
    better = {"inlier_rate": "higher", "inliers": "higher"}
    formulas = (r"\mathrm{score} = \frac{1}{T-1} \sum_{t=2}^{T} \frac{n_t}{\max(1,\ m_t)}",)


class FeatureMatchCoverage(InlierShare):
    id = "feature_match_coverage"
    out_of = "keypoints"
    better = {"coverage": "higher", "inliers": "higher"}
    formulas = (
        r"\mathrm{score} = \frac{1}{T-1} \sum_{t=2}^{T} \min\Bigl(1,\ \frac{n_t}{\max(1,\ \min(k_{t-1}, k_t))}\Bigr)",
    )
