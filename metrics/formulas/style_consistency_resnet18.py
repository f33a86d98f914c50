from worldatlas.metrics.definition import Pixels, Positive
from worldatlas.metrics.formulas.style_consistency import StyleConsistency
from worldatlas.metrics.networks.catalogue import RESNET18


class StyleConsistencyResnet18(StyleConsistency):
    id = "style_consistency_resnet18"
    network = "resnet18"
    diagnostic = True

    # The bound was set at this size; the metric's page says how.
    size: Pixels = 128
    bound: Positive = 50
    weights: str = RESNET18
