from dataclasses import dataclass
from typing import Any

from worldatlas.metrics.definition import Pixels, Score, Terms
from worldatlas.metrics.features.base import Context, Receiver, Receiving
from worldatlas.metrics.features.reference_pairs import ReferencePairs
from worldatlas.metrics.formulas.reference import ReferenceMetric, reference_axes
from worldatlas.metrics.maths import clip, mean
from worldatlas.metrics.media.images import resize
from worldatlas.metrics.networks.catalogue import Network, Weights

VGG16 = Network(
    "lpips_vgg16",
    "worldatlas.metrics.networks.perceptual:lpips_vgg16",
    "timm/vgg16.tv_in1k",
    tensors=r"features\.(0|2|5|7|10|12|14|17|19|21|24|26|28)\.(weight|bias)",
    count=26,
    values=14_714_688,
    digest="441a19f14162bd75",
)
_LEAST_SIDE = 16  # VGG16 halves a picture four times


@dataclass(frozen=True)
class PerceptualDistance(Receiver):
    weights: Weights
    most_side: int

    def receive(self, context: Context) -> Receiving:
        answers = []
        while pair := (yield):
            factor = min(1, self.most_side / max(pair.truth.shape))
            height, width = (max(_LEAST_SIDE, round(side * factor)) for side in pair.truth.shape[:2])
            truth, prediction = (resize(picture, width, height) for picture in (pair.truth, pair.prediction))
            answers.append(context.compare(self.weights, truth, prediction))
        return answers

    def compute(self, answers: list[Any], context: Context) -> list[float]:
        return [float(answer()) for answer in answers]


class Lpips(ReferenceMetric):
    id = "lpips"
    revision = 2
    unit = "LPIPS"
    direction = "lower"
    shares_passes = True
    axes = reference_axes("lpips")
    better = {"lpips": "lower"}
    formulas = (
        r"d_t = \sum_{l=1}^{5} \operatorname{mean}_p \sum_c w_{lc}"
        r" \bigl(\hat{F}_{lpc}(I_t) - \hat{F}_{lpc}(R_t)\bigr)^2",
        r"\mathrm{score} = 1 - \operatorname{clip}\Bigl(\frac{1}{T} \sum_{t=1}^{T} d_t,\ 0,\ 1\Bigr)",
    )

    most_side: Pixels = 4096
    weights: str = VGG16.repository

    def networks(self) -> tuple[Weights]:
        return (VGG16.weights(self.weights),)

    def receiver(self, pairs: ReferencePairs) -> PerceptualDistance:
        return PerceptualDistance(pairs, *self.networks(), self.most_side)

    def reduce(self, terms: Terms) -> Score:
        raw = mean(terms["lpips"])
        return Score(raw, 1 - clip(raw))
