"""Score video and world models. The names below are the public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from worldatlas.metrics.api import score_frames, score_video
    from worldatlas.metrics.definition import Metric, Score
    from worldatlas.metrics.errors import InputError
    from worldatlas.metrics.features.base import FrameFeature, PairFeature

__all__ = ["FrameFeature", "InputError", "Metric", "PairFeature", "Score", "score_frames", "score_video"]

_HOMES = {
    "FrameFeature": "metrics.features.base",
    "InputError": "metrics.errors",
    "Metric": "metrics.definition",
    "PairFeature": "metrics.features.base",
    "Score": "metrics.definition",
    "score_frames": "metrics.api",
    "score_video": "metrics.api",
}


def __getattr__(name: str) -> Any:
    # Lazy, so that `worldatlas --help` imports neither NumPy nor OpenCV.
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f"worldatlas.{_HOMES[name]}"), name)
