"""What independent samples say of a probability or a percentile. No interval assumes a distribution.

`unknown` counts further samples whose values are missing. The interval holds whatever they would be.
"""

import math

from kinelab.physics.core.compiler import Array

CONFIDENCE = 0.95
_TAIL = (1 - CONFIDENCE) / 2

Interval = list[float | None]


def probability_interval(times: int, count: int, unknown: int = 0) -> Interval:
    """Clopper and Pearson's, which covers the truth at least as often as it claims."""
    from scipy.stats import binomtest

    low = binomtest(times, count + unknown).proportion_ci(CONFIDENCE).low
    high = binomtest(times + unknown, count + unknown).proportion_ci(CONFIDENCE).high
    return [float(low), float(high)]


def percentile_interval(ordered: Array, share: float, unknown: int = 0) -> Interval:
    """Two of the sorted samples. An end is None where there are too few to bound it.

    The number of samples below the true percentile is binomial, which gives the ranks of the two.
    """
    from scipy.stats import binom

    below = binom(len(ordered) + unknown, share)
    low, high = int(below.ppf(_TAIL)) - 1 - unknown, int(below.ppf(1 - _TAIL))
    return [float(ordered[place]) if 0 <= place < len(ordered) else None for place in (low, high)]


def runs_to_bound(share: float) -> int:
    """The fewest samples with which a percentile's interval has both ends."""
    return math.ceil(math.log(_TAIL) / math.log(max(share, 1 - share)))
