"""What every source's reader gives."""

import math
from typing import Any, NamedTuple, TypeGuard


class ImportedScore(NamedTuple):
    """One row of a table of summaries."""

    suite: str
    metric: str
    score: float
    """From 0 to 100."""
    model: str = ""
    samples: int | None = None
    date: str = ""


def is_number(value: Any) -> TypeGuard[float]:
    """NaN does not count: Python's json writes it for the mean of no values."""
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)
