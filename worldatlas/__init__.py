"""Score video and world models. The names below are the public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from worldatlas.metrics.definition import Metric, Score, VideoSet
    from worldatlas.metrics.errors import InputError
    from worldatlas.metrics.explanation import Explanation, Finding, Moment, Threshold, Words
    from worldatlas.metrics.features.base import (
        CaseFeature,
        DerivedFeature,
        Feature,
        FrameFeature,
        NetworkFeature,
        PairFeature,
    )
    from worldatlas.metrics.features.embeddings import ClipEmbedding
    from worldatlas.metrics.formulas.set_distance import FrechetDistance, KernelDistance
    from worldatlas.metrics.networks.catalogue import Network, Weights
    from worldatlas.metrics.standalone.api import score_frames, score_video
    from worldatlas.metrics.standalone.video_result import BatchResult
    from worldatlas.site_builder.api import compare, load_results

__all__ = [
    "BatchResult",
    "CaseFeature",
    "ClipEmbedding",
    "DerivedFeature",
    "Explanation",
    "Feature",
    "Finding",
    "FrameFeature",
    "FrechetDistance",
    "InputError",
    "KernelDistance",
    "Metric",
    "Moment",
    "Network",
    "NetworkFeature",
    "PairFeature",
    "Score",
    "Threshold",
    "VideoSet",
    "Weights",
    "Words",
    "compare",
    "load_results",
    "score_frames",
    "score_video",
]

_NAMES_BY_MODULE = {
    "metrics.standalone.api": ("score_frames", "score_video"),
    "metrics.standalone.video_result": ("BatchResult",),
    "metrics.definition": ("Metric", "Score", "VideoSet"),
    "metrics.errors": ("InputError",),
    "metrics.explanation": ("Explanation", "Finding", "Moment", "Threshold", "Words"),
    "metrics.features.base": (
        "CaseFeature",
        "DerivedFeature",
        "Feature",
        "FrameFeature",
        "NetworkFeature",
        "PairFeature",
    ),
    "metrics.features.embeddings": ("ClipEmbedding",),
    "metrics.formulas.set_distance": ("FrechetDistance", "KernelDistance"),
    "metrics.networks.catalogue": ("Network", "Weights"),
    "site_builder.api": ("compare", "load_results"),
}


def __getattr__(name: str) -> Any:
    # Lazy, so that `worldatlas --help` imports neither NumPy nor OpenCV.
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            return getattr(import_module(f"worldatlas.{module}"), name)
    raise AttributeError(f"module 'worldatlas' has no attribute {name!r}")
