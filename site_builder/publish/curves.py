"""Curves with no more digits than a chart needs, as they are most of what the views weigh.

The evidence file has every digit. Many curves are rounded at once.
"""

import struct
from collections.abc import Sequence
from functools import reduce
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

DIGITS = 4
_EXPONENTS = np.arange(-300, 309)
# Looked up, as logarithms and powers differ in their last digit between processors, and an audit would then differ.
_POWERS_OF_TEN = np.array([float(f"1e{exponent}") for exponent in _EXPONENTS])
_INVERSES = np.array([float(f"1e{-exponent}") for exponent in _EXPONENTS])


class PackedCurves:
    """Curves end to end, as plain floats. The first `blanks` of them are empty."""

    def __init__(self, blanks: int = 0) -> None:
        self._lengths, self._floats = [0] * blanks, bytearray()

    def extend(self, curves: Sequence[Sequence[float]]) -> None:
        values = _end_to_end(curves)
        self._floats += struct.pack(f"{len(values)}d", *values)  # twice as fast as NumPy converts a list
        self._lengths += map(len, curves)

    def quantised(self, digits: int) -> dict[str, np.ndarray]:
        """Each curve as whole numbers, times the power of ten that leaves its largest `digits` digits."""
        values, lengths = np.frombuffer(self._floats), np.array(self._lengths, int)
        largest, starts = np.zeros(len(lengths)), np.cumsum(lengths) - lengths
        largest[lengths > 0] = np.maximum.reduceat(np.abs(values), starts[lengths > 0])
        places = _last_places(largest, digits)
        whole = np.rint(values / np.repeat(_POWERS_OF_TEN[places], lengths)).astype(np.int64)
        exponents = np.where(largest > 0, _EXPONENTS[places], 0)
        return {"lengths": lengths, "exponents": exponents, "values": whole}


def rounded_curves(curves: Sequence[Sequence[float | None]]) -> list[np.ndarray]:
    """Each value to its own significant digits. None becomes NaN."""
    values = np.fromiter(_end_to_end(curves), float)
    scales = _INVERSES[_last_places(np.abs(values), DIGITS)]
    scaled = values * scales
    rounded = np.rint(scaled) / scales
    # That can go the wrong way at a half, and leaves stray digits where a float cannot hold the scale exactly.
    is_doubtful = (np.abs(scaled - np.rint(scaled)) > 0.4999) | (scales < 1) | (scales > 1e22)
    for place in np.flatnonzero(is_doubtful & (np.abs(values) > 0)).tolist():
        rounded[place] = float(f"{values[place]:.{DIGITS}g}")
    return [rounded[start:end] for start, end in pairwise(accumulate(map(len, curves), initial=0))]


def _end_to_end(curves: Sequence[Sequence[Any]]) -> list[Any]:
    return reduce(list.__iadd__, curves, [])


def _last_places(magnitudes: np.ndarray, digits: int) -> np.ndarray:
    """Where in the powers of ten the last digit that is kept stands."""
    return np.searchsorted(_POWERS_OF_TEN, magnitudes).clip(min=digits) - digits
