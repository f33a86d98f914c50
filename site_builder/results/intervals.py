"""95% intervals for means, and which models differ by more than noise.

Every function takes cases x columns of scores in [0, 1], and gives all columns the same seeded draws.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

RESAMPLES = 2000
SEED = 17
WIDENED_BELOW = 100
LOW_TAIL, HIGH_TAIL = 0.005, 0.045
_CHUNK = 100
_thread_pools = cache(ThreadpoolController)


def _draws(statistic: Callable[[np.random.RandomState], np.ndarray]) -> np.ndarray:
    # RandomState's streams are frozen, so an audit draws the same numbers under any NumPy.
    random = np.random.RandomState(SEED)
    # These products are small, and on a busy machine threads that wait for each other make them many times slower.
    with _thread_pools().limit(limits=1):
        return np.concatenate([statistic(random) for _ in range(RESAMPLES // _CHUNK)])


def intervals(scores: np.ndarray) -> np.ndarray:
    """Columns x (low, high)."""
    if len(scores) < WIDENED_BELOW:
        return _widened(scores, 0.025, 0.975)
    # Rare failures can hide from a sample of any size, so the low end stays widened. It then seldom misses, and the
    # high end is given most of the 5%.
    low, high = _widened(scores, LOW_TAIL, 1 - HIGH_TAIL).T
    # With one outlier in the sample, the bootstrap-t runs off far past what bounded scores allow.
    return np.column_stack([low, np.where(np.ptp(scores, axis=0) > 0, np.minimum(_bootstrap_t(scores), high), high)])


def _widened(scores: np.ndarray, *quantiles: float) -> np.ndarray:
    """A Bayesian bootstrap with one more case, scoring 0 for the low end and 1 for the high end.

    That case stands for the failure that the sample did not happen to meet.
    """

    def means(random: np.random.RandomState) -> np.ndarray:
        weights = random.standard_exponential((_CHUNK, len(scores) + 1))
        weights /= weights.sum(axis=1, keepdims=True)
        low = weights[:, 1:] @ scores
        return np.dstack([low, low + weights[:, :1]])

    drawn = _draws(means)
    return np.column_stack([np.quantile(drawn[..., end], quantile, axis=0) for end, quantile in enumerate(quantiles)])


def _bootstrap_t(scores: np.ndarray) -> np.ndarray:
    """The high end. Studentised, which follows skew where a percentile bootstrap does not."""
    count = len(scores)
    centred = scores - scores.mean(axis=0)
    squares = centred**2

    def t_values(random: np.random.RandomState) -> np.ndarray:
        picks = random.randint(count, size=(_CHUNK, count), dtype=np.int64) + count * np.arange(_CHUNK)[:, None]
        weights = np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape) / count
        means = weights @ centred
        return means / np.sqrt(np.maximum(weights @ squares - means**2, 1e-14))

    return scores.mean(axis=0) - np.quantile(_draws(t_values), HIGH_TAIL, axis=0) * scores.std(axis=0)


def t_interval(values: np.ndarray) -> tuple[float, float]:
    """For the mean of two or more figures that have no bounds, such as decibels."""
    from scipy.special import stdtrit

    count, mean = len(values), float(values.mean())
    margin = float(stdtrit(count - 1, 0.975) * values.std(ddof=1) / np.sqrt(count))
    return mean - margin, mean + margin


def paired_interval(differences: np.ndarray) -> tuple[float, float]:
    """For the mean of the differences between two models' scores on the same cases."""
    if len(differences) < 2:
        return -1.0, 1.0
    low, high = t_interval(differences)
    return max(low, -1.0), min(high, 1.0)


def standings(scores: np.ndarray) -> np.ndarray:
    """[i, j] is 1 where model i is ahead of model j by more than noise, -1 where it is behind, and otherwise 0.

    If two models differ only by noise, each case's difference could as well have had the other sign. So the signs
    are redrawn, and a difference counts when it exceeds 95% of the largest that this gives among i's comparisons.
    """
    flipped = _draws(lambda random: (2.0 * random.randint(2, size=(_CHUNK, len(scores)), dtype=np.int64) - 1) @ scores)
    centred = scores - scores.mean(axis=1, keepdims=True)
    products, totals = centred.T @ centred, scores.sum(axis=0)
    squares = products.diagonal()
    spreads = np.sqrt(np.maximum(squares[:, None] + squares - 2 * products, 1e-12))
    noise = [(np.abs(flipped - flipped[:, [model]]) / spread).max(axis=1) for model, spread in enumerate(spreads)]
    bars = np.quantile(noise, 0.95, axis=1, method="higher") + 1e-6
    leads = (totals[:, None] - totals) / spreads
    # Both models' bars must be cleared, so that the two never disagree about each other.
    return np.sign(leads).astype(int) * (np.abs(leads) > np.maximum(bars[:, None], bars))
