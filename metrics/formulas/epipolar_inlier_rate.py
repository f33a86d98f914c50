from worldatlas.metrics.formulas._epipolar import InlierShare


class EpipolarInlierRate(InlierShare):
    id = "epipolar_inlier_rate"
    out_of = "matches"
    better = {"inlier_rate": "higher", "inliers": "higher"}
    formulas = (r"\mathrm{score} = \frac{1}{T-1} \sum_{t=2}^{T} \frac{n_t}{\max(1,\ m_t)}",)
