"""The pieces that several formulas share. Plain Python, as an audit runs them on very many short lists."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import mul


def mean(values: Sequence[float]) -> float:
    return math.fsum(values) / len(values)


def clip(value: float, low: float = 0.0, high: float = 1.0) -> float:
    raised = low if value < low else value  # min and max take three times as long
    return high if raised > high else raised


def cosine(a: Sequence[float], b: Sequence[float]) -> float:
    return math.fsum(map(mul, a, b)) / (math.hypot(*a) * math.hypot(*b))


def steepened(values: Iterable[float], steepness: float) -> list[float]:
    """Each value on an exponential curve that keeps 0 and 1 where they are."""
    at_one = math.expm1(steepness)
    return [math.expm1(steepness * value) / at_one for value in values]


def decayed_mean(values: Sequence[float], rate: float) -> float:
    """The mean of the frames after the first, each weighing e^-rate times the one before."""
    return math.fsum(map(mul, _decay_weights(len(values), rate), values))


@lru_cache(maxsize=256)
def _decay_weights(count: int, rate: float) -> list[float]:
    weights = [math.exp(-rate * step) for step in range(count)]
    total = math.fsum(weights)
    return [weight / total for weight in weights]


def significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}") + 0.0  # adding zero turns -0.0 into 0.0


def percents(shares: Sequence[float]) -> list[float]:
    """Rounded to whole percents, for terms that only an explanation reads."""
    return [round(100 * share) for share in shares]
