from collections.abc import Mapping

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Found, Metric, Terms
from worldatlas.metrics.features.base import Feature, columns
from worldatlas.metrics.features.fidelity import AgainstReference


class ReferenceMetric(Metric):
    """A metric against the case's reference video. Its id names its one term."""

    reads = ("reference_video",)
    preprocessing = "reference-size-piq"

    def applies(self, case: Case) -> bool:
        return bool(case.reference_video)

    def features(self, case: Case) -> Mapping[str, Feature]:
        return {"fidelity": AgainstReference(case.reference_video)}

    def terms(self, found: Found, case: Case) -> Terms:
        return {self.id: columns(found["fidelity"])[self.id]}
