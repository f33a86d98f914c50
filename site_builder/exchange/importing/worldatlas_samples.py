"""WorldAtlas's per_sample_scores.jsonl."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import Any

from worldatlas.metrics.surface.model import mean, without_aliases
from worldatlas.site_builder.exchange.importing.figures import Figure, is_number
from worldatlas.site_builder.exchange.importing.worldatlas_scales import our_name, score_from_raw

_UNSCORED = ("failed", "missing", "not_applicable")
_ROUNDING = 0.001


def read(records: Iterable[Any], notes: list[str]) -> Iterator[Figure]:
    outputs: dict[tuple[str, str], dict[str, Any]] = defaultdict(dict)
    cases = set()
    models = set()
    for record in records:
        suite, sample_id = record["suite"], record["sample_id"]
        cases.add((suite, sample_id))
        if model := _model_folder(record.get("prediction_path") or ""):
            models.add(model)
        for metric, output in without_aliases(record["metrics"] or {}).items():
            if _was_measured(output):
                outputs[suite, metric][sample_id] = _scores_of(metric, output)
    model = models.pop() if len(models) == 1 else ""
    sizes = Counter(suite for suite, _ in cases)
    for (suite, metric), by_case in outputs.items():
        scores = _on_one_scale(list(by_case.values()))
        if not scores:
            continue
        if len(scores) < sizes[suite]:
            notes.append(f"{suite} / {metric}: the mean of the {len(scores)} of {sizes[suite]} cases that have a score")
        yield Figure(suite, our_name(metric), 100 * mean(scores), model, samples=len(scores))


def _model_folder(video: str) -> str:
    """Videos lie in predictions/<model>/."""
    folders = PurePosixPath(video).parent.parts
    return folders[folders.index("predictions") + 1] if "predictions" in folders[:-1] else ""


def _was_measured(output: dict[str, Any]) -> bool:
    # A camera that was seen not to come back has an error text, and a true score of 0.
    details = output.get("details") or {}
    if details.get("measurement_status") == "observed_pose_track" and output.get("normalized") == 0:
        return True
    return not output.get("error") and output.get("eligibility_status") not in _UNSCORED


def _scores_of(metric: str, output: dict[str, Any]) -> tuple[float | None, float | None]:
    """As made from the raw value, and as reported."""
    reported = output.get("normalized")
    return score_from_raw(metric, output), reported if is_number(reported) else None


def _on_one_scale(pairs: list[tuple[float | None, float | None]]) -> list[float]:
    """A reported score stands in for a missing raw value, unless other videos show it to be on another scale."""
    differences = [abs(made - reported) for made, reported in pairs if made is not None and reported is not None]
    same_scale = max(differences, default=0) <= _ROUNDING
    scores = [reported if made is None and same_scale else made for made, reported in pairs]
    return [score for score in scores if score is not None]
