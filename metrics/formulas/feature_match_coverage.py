from worldatlas.metrics.formulas._epipolar import InlierShare


class FeatureMatchCoverage(InlierShare):
    id = "feature_match_coverage"
    out_of = "keypoints"
    better = {"coverage": "higher", "inliers": "higher"}
    formulas = (
        r"\mathrm{score} = \frac{1}{T-1} \sum_{t=2}^{T} \min\Bigl(1,\ \frac{n_t}{\max(1,\ \min(k_{t-1}, k_t))}\Bigr)",
    )
