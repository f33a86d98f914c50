"""WorldAtlas's result files, and the scales of their scores.

Its scores were once linear in the raw value, as ours are. Its public release (OpenEnvision/WorldAtlas, commit
ea2b3a4) reports 14 metrics as 1 / (1 + error / ref) instead, and stretches hpsv3_norm. The raw values are as they
were, so scores are made from those. The bounds are from its config/leaderboard_scoring_v1.json.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from worldatlas.metrics.surface.model import builtin, clip, mean, without_aliases
from worldatlas.site_builder.exchange.importers.scores import ImportedScore, is_number

# The raw value is itself a score from 0 to 1.
_RAW_IS_SCORE = {
    "background_consistency",
    "brightness_distribution_consistency",
    "color_temperature_constraint",
    "epipolar_inlier_rate",
    "geometric_consistency",
    "hpsv3_norm",
    "photometric_consistency",
    "sharpness_retention",
    "temporal_flickering",
}
# The raw value is an error, which scores 0 at this bound.
_ERROR_BOUNDS = {
    "epipolar_error": 5.0,
    "met3r_consistency": 2.0,
    "optical_flow_aepe": 1.192,
    "physical_fps_intra_video_cv": 1.0,
    "style_consistency": 0.007,
}
_CAMERA_BOUNDS = {"rotation_error": 15.0, "translation_error": 0.5}
_RESCALED = {*_RAW_IS_SCORE, *_ERROR_BOUNDS, "camera_error"}
# WorldAtlas's code computes our sharpness_energy_retention under this name.
_OUR_NAMES = {"sharpness_retention": "sharpness_energy_retention", "overall": "worldatlas_overall"}
# We follow WorldAtlas's formula for these. Any other name that we share, such as motion_magnitude, means another.
_SAME_FORMULA = {
    "background_consistency",
    "brightness_distribution_consistency",
    "color_temperature_constraint",
    "epipolar_error",
    "epipolar_inlier_rate",
    "feature_match_coverage",
    "prompt_alignment",
    "segment_continuity",
    "sharpness_retention",
    "style_consistency",
    "temporal_flickering",
}
_RAW_MEANS = ("raw_mean", "historical_mean")
_SCORE_MEANS = ("published_score", "scored_mean")
_UNSCORED = ("failed", "missing", "not_applicable")
_MODEL_FOLDER = r"(?:^|/)predictions/([^/]+)/"
_ROUNDING = 0.001


def _our_name(metric: str) -> str:
    if metric in builtin() and metric not in _SAME_FORMULA:
        return f"worldatlas_{metric}"
    return _OUR_NAMES.get(metric, metric)


def _score_from_raw(metric: str, output: dict[str, Any]) -> float | None:
    """One video's linear score, from 0 to 1. None for a metric that was never rescaled, or with no raw value."""
    raw = output.get("raw")
    if metric == "camera_error":
        return _camera_score(raw, output.get("details") or {})
    if not is_number(raw):
        return None
    if metric in _ERROR_BOUNDS:
        return clip(1 - raw / _ERROR_BOUNDS[metric])
    return clip(raw) if metric in _RAW_IS_SCORE else None


def _camera_score(raw: Any, details: dict[str, Any]) -> float | None:
    """A run scores either the intended direction, or the errors from known poses."""
    if is_number(details.get("native_intent_accuracy")):
        return clip(details["native_intent_accuracy"])
    if not isinstance(raw, dict) or not all(is_number(raw.get(name)) for name in _CAMERA_BOUNDS):
        return None
    rotation, translation = (clip(1 - raw[name] / bound) for name, bound in _CAMERA_BOUNDS.items())
    return math.sqrt(rotation * translation)


def read_board(board: Any, notes: list[str]) -> Iterator[ImportedScore]:
    """Reads leaderboard-results.json."""
    date = str(board.get("source_generated_at") or "")[:10]
    rescaled = _rescaled_metrics(board)
    unconverted = set()
    for suite, table in board["suites"].items():
        for run, model in _model_names(suite, table["models"]).items():
            entry = table["models"][run]
            for metric, stored in without_aliases({**entry["scores"], "overall": entry.get("overall")}).items():
                if stored is None:
                    continue
                details = (entry.get("score_details") or {}).get(metric) or {}
                name, score = _our_name(metric), _linear_mean(metric, details)
                if score is None:
                    score = float(stored)
                    if metric in rescaled:  # it cannot be converted, so must not share a column with those that were
                        name = f"{name}_display" if name == f"worldatlas_{metric}" else f"worldatlas_{metric}"
                        unconverted.add(name)
                samples = details.get("numeric_count") or entry.get("sample_count") or None
                yield ImportedScore(suite, name, 100 * score, model, samples, date)
    if unconverted:
        notes.append(
            f"{', '.join(sorted(unconverted))}: in columns of their own, as the board gives only means on WorldAtlas's "
            "display scale; import a model's per_sample_scores.jsonl to have them on ours"
        )


def _rescaled_metrics(board: Any) -> set[str]:
    """Those whose `scores` are not means of linear scores."""
    if board.get("schema_version") == 2:  # every score was made again from the raw values
        return {"hpsv3_norm"}
    return _RESCALED if board.get("score_calibration") else set()


def _linear_mean(metric: str, details: dict[str, Any]) -> float | None:
    """The mean linear score, if the board kept it. A mean of errors, or of rescaled scores, cannot be converted."""
    names = _RAW_MEANS if metric in _RAW_IS_SCORE else _SCORE_MEANS
    return next((details[name] for name in names if is_number(details.get(name))), None)


def _model_names(suite: str, entries: dict[str, Any]) -> dict[str, str]:
    """By run. Where two runs share a label, what follows the suite in the run's name tells them apart."""
    labels = {run: re.sub(r"\s*·\s*", "-", entry.get("label") or run).lower() for run, entry in entries.items()}
    uses = Counter(labels.values())
    names = {}
    for run, label in labels.items():
        after_suite = run.replace("_", "-").rpartition(suite.replace("_", "-"))[2].strip("-")
        names[run] = f"{label}-{after_suite}" if uses[label] > 1 and after_suite else label
    return names


def read_samples(records: Iterable[Any], notes: list[str]) -> Iterator[ImportedScore]:
    """Reads per_sample_scores.jsonl."""
    outputs: dict[tuple[str, str], dict[str, Any]] = defaultdict(dict)
    cases, models = set(), set()
    for record in records:
        suite, sample_id = record["suite"], record["sample_id"]
        cases.add((suite, sample_id))
        models.update(re.findall(_MODEL_FOLDER, record.get("prediction_path") or "")[:1])
        for metric, output in without_aliases(record["metrics"] or {}).items():
            if _was_measured(output):
                outputs[suite, metric][sample_id] = output
    model = models.pop() if len(models) == 1 else ""
    sizes = Counter(suite for suite, _ in cases)
    for (suite, metric), by_case in outputs.items():
        scores = _on_one_scale(metric, by_case.values())
        if not scores:
            continue
        if len(scores) < sizes[suite]:
            notes.append(f"{suite} / {metric}: the mean of the {len(scores)} of {sizes[suite]} cases that have a score")
        yield ImportedScore(suite, _our_name(metric), 100 * mean(scores), model, samples=len(scores))


def _was_measured(output: dict[str, Any]) -> bool:
    # A camera that was seen not to come back has an error text, and a true score of 0.
    details = output.get("details") or {}
    if details.get("measurement_status") == "observed_pose_track" and output.get("normalized") == 0:
        return True
    return not output.get("error") and output.get("eligibility_status") not in _UNSCORED


def _on_one_scale(metric: str, outputs: Iterable[dict[str, Any]]) -> list[float]:
    """A reported score stands in for a missing raw value, unless other videos show it to be on another scale."""
    pairs = [(_score_from_raw(metric, output), output.get("normalized", math.nan)) for output in outputs]
    differences = [abs(made - reported) for made, reported in pairs if made is not None and is_number(reported)]
    same_scale = max(differences, default=0) <= _ROUNDING
    scores = [reported if made is None and same_scale else made for made, reported in pairs]
    return [score for score in scores if is_number(score)]
