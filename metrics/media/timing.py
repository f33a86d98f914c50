"""An evenly spaced timeline for frames that last unequally long: a held frame is repeated, as a player shows it."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate, repeat
from statistics import fmean, median_low
from typing import NamedTuple

import numpy as np

from worldatlas.metrics.errors import VideoError
from worldatlas.metrics.limits import MAX_FRAMES

LazyFrame = Callable[[], np.ndarray]
"""Converts a decoded frame to RGB. A frame that nobody looks at is spared that work."""

# In periods. A frame may be this early or late and still keep its turn.
_JITTER = 0.75
# Durations within this factor of each other are one length, unevenly kept.
_SAME_LENGTH = 1.5
# As a share of the video's length. A phone's clock wanders by less.
_DRIFT = 0.01
# Frames this brief, or as rare as this among longer ones, are hiccups and do not set the rate.
_HICCUP_SECONDS, _HICCUP_SHARE = 0.008, 0.05
# A unit that divides every duration is no frame period if it is shorter than this.
_FINEST_COMMON_SECONDS = 1 / 60
# A GIF's tick. A longer tick is the frame period itself, so one tick more is a held frame.
_COARSEST_ROUNDING_SECONDS = 0.01


class Holds(NamedTuple):
    fps: float
    repeats: list[int]
    """How often each stored frame is shown. It is 0 for one that is too brief to be seen."""


def find_holds(durations: Sequence[int], tick: float) -> Holds | None:
    """Gives None for a constant rate. Durations are positive, and count ticks of `tick` seconds."""
    if len(durations) < 2:
        return None
    if tick <= _COARSEST_ROUNDING_SECONDS and max(durations) - min(durations) <= 1:  # they differ only by rounding
        return None
    period = _period(durations, tick)
    repeats = _repeats(durations, period)
    if set(repeats) == {1} or _only_drifts(durations, period):
        return None
    if sum(repeats) > MAX_FRAMES:
        raise VideoError("too_large", f"with its held frames, it is over the limit of {MAX_FRAMES:,} frames")
    return Holds(round(1 / (period * tick), 3), repeats)


def is_held(duration: int, period: float) -> bool:
    return duration >= (1 + _JITTER) * period


def repeated(pixels: LazyFrame, times: int) -> Iterator[LazyFrame]:
    """A held frame is converted once, however often it is shown."""
    return repeat(cache(pixels), times)


def _period(durations: Sequence[int], tick: float) -> float:
    """How many ticks a frame lasts when it is not held."""
    visible = min(_HICCUP_SECONDS / tick, median_low(durations))
    candidates = sorted(duration for duration in durations if duration >= visible)
    shortest = candidates[int(_HICCUP_SHARE * len(candidates))]

    def lasting_about(length: float) -> list[int]:
        return [duration for duration in candidates if length / _SAME_LENGTH < duration < length * _SAME_LENGTH]

    # A GIF at 40 fps alternates between 2 and 3 centiseconds, which are one length too.
    first_guess = 2.5 if shortest == 2 else shortest
    unheld = lasting_about(fmean(lasting_about(first_guess)))
    # Where most frames are held, even the shortest may be: 0.2, 0.3 and 0.5 s are frames of 0.1 s.
    common = math.gcd(*durations)
    if 2 * len(unheld) <= len(durations) and common * tick >= _FINEST_COMMON_SECONDS:
        return common
    return fmean(unheld)


def _repeats(durations: Sequence[int], period: float) -> list[int]:
    repeats, owed = [], 0.0
    for duration in durations:
        owed += duration / period
        shown = 1 if abs(owed - 1) < _JITTER else max(0, round(owed))
        repeats.append(shown)
        owed -= shown
    repeats[-1] = max(1, repeats[-1])  # a player stops on it
    return repeats


def _only_drifts(durations: Sequence[int], period: float) -> bool:
    """Whether no frame is held, and none strays far from where an even rate would put it."""
    if is_held(max(durations), period):
        return False
    mean = fmean(durations)
    furthest = max(abs(end - mean * count) for count, end in enumerate(accumulate(durations), start=1))
    return furthest <= max(_JITTER * mean, _DRIFT * sum(durations))
