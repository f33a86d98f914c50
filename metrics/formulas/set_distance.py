"""Distances between a model's videos and real ones, from an embedding of each video."""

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


class FrechetDistance(SetDistance):
    id = "frechet_distance"
    is_biased = True
    formulas = (
        r"\mathrm{FD} = \lVert \mu_x - \mu_y \rVert^2"
        r" + \operatorname{tr}\bigl(\Sigma_x + \Sigma_y - 2 (\Sigma_x \Sigma_y)^{1/2}\bigr)",
    )

    def distance(self, videos: np.ndarray, cases: np.ndarray, real: np.ndarray, real_cases: np.ndarray) -> float:
        _, first_seeds = np.unique(cases, return_index=True)  # or more seeds would give a model a lower distance
        videos = videos[first_seeds]
        between_means = np.square(videos.mean(axis=0) - real.mean(axis=0)).sum()
        x, y = _covariance_factor(videos), _covariance_factor(real)
        # Singular values give the root's trace exactly, also where there are fewer videos than dimensions.
        trace_of_root = np.linalg.norm(x @ y.T, "nuc")
        return max(0.0, float(between_means + np.square(x).sum() + np.square(y).sum() - 2 * trace_of_root))


def _covariance_factor(vectors: np.ndarray) -> np.ndarray:
    """A matrix F, no taller than wide, such that FᵀF is the sample covariance."""
    centred = (vectors - vectors.mean(axis=0)) / np.sqrt(len(vectors) - 1)
    return np.asarray(np.linalg.qr(centred, mode="r")) if len(centred) > centred.shape[1] else centred


class KernelDistance(SetDistance):
    id = "kernel_distance"
    formulas = (
        r"k(x, y) = (x \cdot y / d)^2",
        r"\mathrm{MMD}^2 = \operatorname*{mean}_{i \ne j} k(x_i, x_j) + \operatorname*{mean}_{i \ne j} k(y_i, y_j)"
        r" - 2 \operatorname*{mean}_{i \ne j} k(x_i, y_j)",
    )

    def distance(self, videos: np.ndarray, cases: np.ndarray, real: np.ndarray, real_cases: np.ndarray) -> float:
        within_model = _mean_kernel(videos, cases, videos, cases)
        within_real = _mean_kernel(real, real_cases, real, real_cases)
        return within_model + within_real - 2 * _mean_kernel(videos, cases, real, real_cases)


def _mean_kernel(x: np.ndarray, x_cases: np.ndarray, y: np.ndarray, y_cases: np.ndarray) -> float:
    """Over pairs of different cases. Two videos of one case are not independent, and would bias the estimate."""
    x, y = _weighted(x, x_cases), _weighted(y, y_cases)
    # The sum of (x.y)² over all pairs is the product of the second moments, so large sets need no kernel matrix.
    is_large = len(x) * len(y) > x.shape[1] ** 2
    all_pairs = np.vdot(x.T @ x, y.T @ y) if is_large else np.square(x @ y.T).sum()
    in_x, in_y = np.nonzero(x_cases[:, None] == y_cases)
    same_case = np.square(np.einsum("ij,ij->i", x[in_x], y[in_y])).sum()
    pairs = len(np.unique(x_cases)) * len(np.unique(y_cases)) - len(np.intersect1d(x_cases, y_cases))
    return float(all_pairs - same_case) / pairs / x.shape[1] ** 2


def _weighted(vectors: np.ndarray, cases: np.ndarray) -> np.ndarray:
    """So that a case's seeds together count once in the squared products."""
    _, case_of, seeds = np.unique(cases, return_inverse=True, return_counts=True)
    return vectors / np.sqrt(seeds[case_of])[:, None]
