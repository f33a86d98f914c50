import math
from typing import Literal, Self

from pydantic import Field, model_validator

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Found, Metric, Terms
from worldatlas.metrics.explanation import Curve
from worldatlas.metrics.features.brisque import Brisque, PiqBrisque
from worldatlas.metrics.features.pixels import Sobel
from worldatlas.metrics.networks.catalogue import Weights


class SharpnessMetric(Metric):
    """A metric of Sobel gradients and BRISQUE."""

    preprocessing = "grey-sobel3"
    tolerance = 0.003

    brisque: Literal["opencv", "piq"] = "opencv"
    brisque_bad: float = Field(80, ge=0, le=100)
    dead_zone: float = Field(0.001, ge=0)
    weights: str = ""

    @model_validator(mode="after")
    def _regressor_is_named(self) -> Self:
        if (self.brisque == "piq") != bool(self.weights):
            raise ValueError("`brisque: piq` and `weights`, the path of piq's brisque_svm_weights.pt, go together")
        return self

    def networks(self) -> tuple[Weights, ...]:
        return (Weights("brisque_piq", self.weights),) if self.brisque == "piq" else ()

    def features(self, case: Case) -> Features:
        brisque = PiqBrisque(*self.networks()) if self.brisque == "piq" else Brisque(self.dead_zone)
        return {"gradients": Sobel(), "brisque": brisque}

    def _brisque(self, found: Found) -> list[float]:
        return [self.brisque_bad if math.isnan(value) else value for value in found["brisque"]]

    def _measured_brisque(self, terms: Terms) -> Curve:
        """The BRISQUE curve, with a gap for each frame that was too flat to be fitted."""
        return [None if value == self.brisque_bad else value for value in terms["brisque"]]
