"""What the distances between a model's videos and real ones share: an embedding of each video, and the real set."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Found, Metric, Score, Terms, VideoSet
from worldatlas.metrics.features.embeddings import ClipEmbedding, Embeddings
from worldatlas.metrics.maths import significant
from worldatlas.metrics.networks.catalogue import DINOV2, Network, Weights

VJEPA2 = Network(
    "vjepa2",
    "worldatlas.metrics.networks.vjepa2:vjepa2",
    "facebook/vjepa2-vitl-fpc64-256",
    tensors=r"encoder\..*",
    digest="3407800261f11abd",
)
EMBEDDING = "embedding"
_TITLES = {"vjepa2": "V-JEPA 2", "dinov2": "DINOv2"}
_DIGITS = 4  # embeddings are most of what evidence weighs


class SetDistance(Metric):
    """A plugin brings its own network by overriding `networks` and `features`, and naming it in `embedding`."""

    compares_sets = True
    arrays = (EMBEDDING,)
    real_array = EMBEDDING
    unit = "distance"
    direction = "lower"
    preprocessing = "centre-crop"

    frames: Annotated[int, Field(ge=2, le=256)] = 16
    embedding: Literal["vjepa2", "dinov2"] = "vjepa2"
    real: str = ""
    """A folder of real videos; by default, the cases' references."""
    weights: str = ""

    @model_validator(mode="after")
    def _whole_tubelets(self) -> Self:
        if self.embedding == "vjepa2" and self.frames % 2:
            raise ValueError("frames: should be even, as V-JEPA 2 reads them in pairs")
        return self

    @property
    def network_title(self) -> str:
        return _TITLES.get(self.embedding, self.embedding)

    def networks(self) -> tuple[Weights, ...]:
        if self.embedding == "dinov2":
            return (Weights("dinov2", self.weights or DINOV2),)
        return (VJEPA2.weights(self.weights),)

    def features(self, case: Case) -> Features:
        (weights,) = self.networks()
        if self.embedding == "dinov2":
            return {"by_frame": Embeddings(weights, short_side=256)}
        return {EMBEDDING: ClipEmbedding(weights, self.frames, short_side=292, side=256)}

    def terms(self, found: Found, case: Case) -> Terms:
        if EMBEDDING in found:
            vector = found[EMBEDDING]
        else:  # unit vectors, scaled so that the kernel is their squared cosine
            vector = found["by_frame"].mean(axis=0) * np.sqrt(found["by_frame"].shape[1])
        return {EMBEDDING: [significant(value, _DIGITS) for value in vector.tolist()]}

    def reduce(self, terms: Terms) -> Score:
        """One video has no distance. This only marks its row as done, and is shown nowhere."""
        return Score(float(np.linalg.norm(terms[EMBEDDING])), 1)

    def distance(self, videos: np.ndarray, cases: np.ndarray, real: np.ndarray, real_cases: np.ndarray) -> float:
        raise NotImplementedError

    def aggregate(self, videos: VideoSet) -> Score | None:
        if len(set(videos.cases.tolist())) < 2 or len(videos.real) < 2:
            return None
        raw = self.distance(videos.arrays[EMBEDDING], videos.cases, videos.real, videos.real_cases)
        return Score(raw, 1 / (1 + max(raw, 0)))
