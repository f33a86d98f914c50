"""The view file of one model's rows on one metric, which the evidence page loads when a video is opened."""

from collections.abc import Mapping, Sequence
from typing import Any

from worldatlas.metrics.surface.evidence import Row, VideoId
from worldatlas.site_builder.publish.phrases import Numbering
from worldatlas.site_builder.publish.readings import Scored, plain_reading, reading
from worldatlas.site_builder.results.model_scores import Video
from worldatlas.site_builder.results.spec import Column


def rows_view(
    column: Column, videos: Sequence[Video | None], rows: Mapping[VideoId, Row], earlier: bool
) -> dict[str, Any]:
    """By slot: a failure's detail, or the raw value, the numbers of its frames and its reading, and its terms."""
    frame_lists, readings = Numbering(), Numbering()
    read = plain_reading if earlier else reading
    axes = set(column.axes.values())
    shown: list[Any] = []
    for video in videos:
        row = rows.get(video.id) if video else None
        if row is None or (column.dimension == "guard" and row.score == 1):
            shown.append(None)
        elif row.terms and row.frames:
            found = read(column, Scored(row.frames, row.terms, row.verdict))
            # Under a scale that is held open, smaller digits would not show.
            digits = "%.4f " if found.spans else "%.4g "
            terms = {name: _text(values, "%.7g " if name in axes else digits) for name, values in row.terms.items()}
            shown.append([f"{row.raw:.6g}", frame_lists.number(tuple(row.frames)), readings.number(found), terms])
        else:
            shown.append(row.detail)
    return {"rows": shown, "frames": frame_lists.values, "readings": readings.values}


def _text(values: list[float], pattern: str) -> str:
    """A chart needs few digits, and these are most of what the views weigh. The evidence file has every digit."""
    return (pattern * len(values) % tuple(values)).rstrip()
