"""What is scored, and by what rule: cases, metrics and Overall."""

from worldatlas.metrics.actions.files import read_actions, rewritten_actions
from worldatlas.metrics.actions.keys import keys_in
from worldatlas.metrics.actions.log import ACTION_SUFFIXES, is_timed_text, parse_frames_per_action, parse_timed_text
from worldatlas.metrics.case import FILE_FIELDS, STANDARD_TAGS, Case, Name, check_name
from worldatlas.metrics.definition import (
    DIMENSIONS,
    Dimension,
    Direction,
    Frames,
    Metric,
    VideoSet,
    author_sources,
    parameter_text,
    real_folder,
    real_name,
    table_terms,
)
from worldatlas.metrics.explanation import Explanation, Finding, Moment, ScoredVideo, Words
from worldatlas.metrics.formulas.set_distance import SetDistance
from worldatlas.metrics.maths import clip, mean
from worldatlas.metrics.measurement import Measurement, Short, VideoFacts
from worldatlas.metrics.overall import (
    DEFAULT_OVERALL,
    LISTED,
    WHOLE_RANGE,
    Factor,
    OverallRule,
    OverallSetting,
    chosen_rule,
    overall_rule,
    split_names,
)
from worldatlas.metrics.poses.paths import read_poses
from worldatlas.metrics.prompts.camera_moves import MOVES, reading
from worldatlas.metrics.prompts.subject import why_unchecked
from worldatlas.metrics.registry import (
    DEFAULT_METRICS,
    FIRST_FRAME,
    GUARDS,
    STILL,
    WITH_ACTIONS,
    Registry,
    builtin,
    canonical,
    without_aliases,
)
from worldatlas.metrics.sampling import Timeline, spread
