"""What is scored, and by what rule: cases, metrics and Overall."""

from worldatlas.metrics.case import FILE_FIELDS, STANDARD_TAGS, Case, Name, check_name
from worldatlas.metrics.definition import DIMENSIONS, Dimension, Frames, Metric, Terms, parameter_text
from worldatlas.metrics.maths import clip, mean
from worldatlas.metrics.measurement import Measurement, Short, VideoFacts
from worldatlas.metrics.overall import DEFAULT_CREDITS, DEFAULT_PARTS, LISTED, OverallRule, overall_rule
from worldatlas.metrics.poses.paths import read_poses
from worldatlas.metrics.prompts.camera_moves import MOVES, instructions, opposite, reading
from worldatlas.metrics.registry import (
    DEFAULT_METRICS,
    FIRST_FRAME,
    GUARDS,
    STILL,
    Registry,
    builtin,
    canonical,
    without_aliases,
)
from worldatlas.metrics.sampling import spread

__all__ = [
    "DEFAULT_CREDITS",
    "DEFAULT_METRICS",
    "DEFAULT_PARTS",
    "DIMENSIONS",
    "FILE_FIELDS",
    "FIRST_FRAME",
    "GUARDS",
    "LISTED",
    "MOVES",
    "STANDARD_TAGS",
    "STILL",
    "Case",
    "Dimension",
    "Frames",
    "Measurement",
    "Metric",
    "Name",
    "OverallRule",
    "Registry",
    "Short",
    "Terms",
    "VideoFacts",
    "builtin",
    "canonical",
    "check_name",
    "clip",
    "instructions",
    "mean",
    "opposite",
    "overall_rule",
    "parameter_text",
    "read_poses",
    "reading",
    "spread",
    "without_aliases",
]
