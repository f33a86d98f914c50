"""The *_eval_results.json of VBench, and of its Long, I2V and Trustworthiness suites."""

from collections.abc import Iterator
from typing import Any

from worldatlas.site_builder.exchange.importers.scores import ImportedScore, is_number


def recognises(content: dict[str, Any]) -> bool:
    """A dimension is a list of its score and its details. In worldscore_raw.json, lists hold only numbers."""
    are_lists = all(isinstance(result, list) for result in content.values())
    return are_lists and any(_videos(result) is not None for result in content.values())


def read(content: Any, notes: list[str]) -> Iterator[ImportedScore]:
    """Every dimension gets a column of its own: where VBench uses one of our names, it means another formula."""
    for dimension, result in content.items():
        score = result[0] if result else None
        if isinstance(score, list) and sum(map(is_number, score)) == 1:  # culture_fairness adds each culture's score
            score = score[0]
        if not is_number(score):
            notes.append(f"left out {dimension}: it has no single score")
            continue
        # Early releases left imaging quality on MUSIQ's scale of 0 to 100.
        in_percent = dimension == "imaging_quality" and score > 1
        percent = score if in_percent else 100 * score
        yield ImportedScore("vbench", f"vbench_{dimension}", percent, samples=_count(_videos(result) or []) or None)


def _videos(result: list[Any]) -> list[Any] | None:
    """The last list. Before it, Long lists each video's clips, and I2V's camera_motion a score for each move."""
    lists = [part for part in result[1:] if isinstance(part, list)]
    return lists[-1] if lists else None


def _count(entries: list[Any]) -> int:
    count = 0
    for entry in entries:
        keys = entry.keys() if isinstance(entry, dict) else ()
        if "prompt_results" in keys:  # the bias dimensions group videos by prompt
            count += len(entry["video_results"])
        elif "long_video_cnt" not in keys:  # Long ends its flickering list with a count
            count += 1
    return count
