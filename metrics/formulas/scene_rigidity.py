from collections.abc import Mapping

from pydantic import Field

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Found, Positive, Score, Terms
from worldatlas.metrics.features.base import Feature, columns
from worldatlas.metrics.features.rigidity import RigidFits
from worldatlas.metrics.formulas._tracking import TrackingMetric
from worldatlas.metrics.maths import mean


class SceneRigidity(TrackingMetric):
    id = "scene_rigidity"
    dimension = "geometry"
    formulas = (r"\mathrm{score} = \frac{1}{T-1} \sum_{t=2}^{T} \frac{k_t}{1 + e_t / h}",)

    baseline: Positive = 0.01
    most_steps: int = Field(4, ge=1)
    halving_error: Positive = 1.5

    def features(self, case: Case) -> Mapping[str, Feature]:
        return {"fits": RigidFits(self.track_side, self.baseline, self.most_steps)}

    def terms(self, found: Found, case: Case) -> Terms:
        fits = columns(found["fits"])
        return {"rigid_error": self._means(fits["error"]), "kept": self._means(fits["kept"])}

    def reduce(self, terms: Terms) -> Score:
        pairs = zip(terms["kept"], terms["rigid_error"], strict=True)
        rigidity = mean([kept / (1 + error / self.halving_error) for kept, error in pairs])
        return Score(rigidity, rigidity)
