"""The worldatlas scoring engine. The names below are its public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from metrics.api import score_frames, score_video
    from metrics.definition import Metric, Score
    from metrics.errors import InputError
    from metrics.features.base import FrameFeature, PairFeature

__all__ = ["FrameFeature", "InputError", "Metric", "PairFeature", "Score", "score_frames", "score_video"]

_HOMES = {
    "FrameFeature": "features.base",
    "InputError": "errors",
    "Metric": "definition",
    "PairFeature": "features.base",
    "Score": "definition",
    "score_frames": "api",
    "score_video": "api",
}


def __getattr__(name: str) -> Any:
    # Lazy, so that `worldatlas --help` imports neither NumPy nor OpenCV.
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f"metrics.{_HOMES[name]}"), name)
