"""95% intervals for means, and which models differ by more than noise. Arrays have a row for each case."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

RESAMPLES = 2000
SEED = 17
NO_SPREAD = 1e-12  # a mean over seeds is not exact
CHUNK = 100
"""How many resamples are held at once."""
_thread_pools = cache(ThreadpoolController)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """For small products. On a busy machine, threads that wait for each other make them many times slower."""
    with _thread_pools().limit(limits=1):
        yield


def intervals(values: np.ndarray, lowest: float = 0, highest: float = 1) -> np.ndarray:
    """The low and the high end for the mean of the values, or a row of those for each of their columns."""
    if len(values) < 2:
        return np.full((*values.shape[1:], 2), [lowest, highest], float)
    centred = values - (means := values.mean(axis=0))
    squares = centred * centred
    ends = hall_intervals(len(values), means, squares.sum(axis=0), (squares * centred).sum(axis=0))
    return np.array(ends).T.clip(lowest, highest)


def hall_intervals(count: Any, means: np.ndarray, squares: np.ndarray, cubes: np.ndarray) -> list[np.ndarray]:
    """The low and the high end of Student's t interval for each mean, corrected for skew by Hall's transformation.

    `squares` and `cubes` are sums over the deviations from the mean. Scores pile up near 1 with a long tail below,
    where the plain t interval misses far more than 1 time in 20.
    See Hall, On the removal of skewness by transformation, JRSS B 54(1), 1992.
    """
    from scipy.special import stdtrit

    deviations = np.sqrt(squares / (count - 1))
    third_moments = cubes * count / ((count - 1) * np.maximum(count - 2, 1))
    skews = third_moments / np.maximum(deviations, NO_SPREAD) ** 3
    plain_margins, ends = stdtrit(count - 1, 0.975) / np.sqrt(count), []
    for shifts in (plain_margins - skews / (6 * count), -plain_margins - skews / (6 * count)):
        roots = np.cbrt(1 + skews * shifts)
        # This is Hall's 3 (root - 1) / skew, in a form that also holds where there is no skew.
        ends.append(means - deviations * (3 * shifts / (roots**2 + roots + 1)))
    return ends


def cell_interval(values: np.ndarray, lowest: float = 0, highest: float = 1) -> tuple[float, float] | None:
    """None where all the values are equal, which says nothing of how others would vary."""
    if values.max() - values.min() <= NO_SPREAD:
        return None
    low, high = intervals(values, lowest, highest).tolist()
    return low, high


def jackknife_interval(estimate: float, with_one_left_out: np.ndarray) -> tuple[float, float] | None:
    """For any statistic, given its values without each of several equal groups of cases. None where none differs."""
    from scipy.special import stdtrit

    if np.ptp(with_one_left_out) <= NO_SPREAD:
        return None
    freedom = len(with_one_left_out) - 1
    margin = float(stdtrit(freedom, 0.975) * np.sqrt(freedom * with_one_left_out.var()))
    return estimate - margin, estimate + margin


def paired_interval(differences: np.ndarray) -> tuple[float, float]:
    """For the mean of the differences between two models' scores on the same cases."""
    low, high = intervals(differences, lowest=-1).tolist()
    return low, high


@one_blas_thread()
def permutation_test(scores: np.ndarray) -> np.ndarray:
    """[i, j] is 1 where model i is ahead of model j by more than noise, -1 where it is behind, and otherwise 0.

    If two models differ only by noise, each case's difference could as well have had the other sign. So the signs
    are redrawn, and a difference counts when it exceeds 95% of the largest that this gives among i's comparisons.
    """
    random = np.random.RandomState(SEED)  # its streams are frozen, so an audit draws the same under any NumPy
    coins = (random.randint(2, size=(CHUNK, len(scores)), dtype=np.int64) for _ in range(RESAMPLES // CHUNK))
    flipped = np.concatenate([(2.0 * heads - 1) @ scores for heads in coins]).T.copy()  # models x resamples
    centred = scores - scores.mean(axis=1, keepdims=True)
    products, totals = centred.T @ centred, scores.sum(axis=0)
    squares = products.diagonal()
    spreads = np.sqrt(np.maximum(squares[:, None] + squares - 2 * products, 1e-12))
    noise = [(np.abs(flipped - flipped[model]) / spread[:, None]).max(axis=0) for model, spread in enumerate(spreads)]
    bars = np.quantile(noise, 0.95, axis=1, method="higher") + 1e-6
    leads = (totals[:, None] - totals) / spreads
    # Both models' bars must be cleared, so that the two never disagree about each other.
    return np.sign(leads).astype(int) * (np.abs(leads) > np.maximum(bars[:, None], bars))
