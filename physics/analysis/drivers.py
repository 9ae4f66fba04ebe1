"""How much of an outcome's variance one input accounts for by itself, from the runs that are already made.

That share is Sobol's first-order index, Var(E[y|x]) / Var(y). E[y|x] is fitted as a broken line with knots at
x's quantiles, so an effect may rise and fall, and what such a fit takes from pure noise is subtracted.
"""

from typing import NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array

LEAST_RUNS = 12
_MOST_PIECES = 24
_FALSE_ALARM = 0.01  # the chance that an input with no effect is said to have one
_FALSE_TURN = 0.03  # with this, an effect that goes one way is called mixed about one time in twenty
_ROUNDING = 1e-9  # of the outcome's range


class Effect(NamedTuple):
    share: float
    trend: str  # "rises", "falls", "mixed", "differs" for unordered values, or "none" if chance could give it


class Fit(NamedTuple):
    values: Array  # at each run
    freedom: int  # its coefficients, less one for the mean
    explained: float  # sums of squares
    left: float

    @property
    def noise(self) -> float:
        return self.left / (len(self.values) - self.freedom - 1)


def effect_of(xs: Array, ys: Array, ordered: bool = True) -> Effect | None:
    """None where the runs are too few, or either never changes. `ys` must be finite."""
    from scipy import stats

    if len(xs) < LEAST_RUNS or np.ptp(xs) == 0 or np.ptp(ys) == 0:
        return None
    if not ordered and 2 * len(np.unique(xs)) > len(xs):
        return None
    ys = (ys - ys.mean()) / np.ptp(ys)  # so that no square overflows
    fit, ranks = mean_curve(xs, ys, ordered), stats.rankdata(ys)
    share = max(1 - fit.noise / ys.var(ddof=1), 0.0)
    # Ranks keep an outlier from passing for an effect. A steady slope shows sooner in a test of its own.
    ranked = mean_curve(xs, ranks, ordered)
    chi_square = (len(xs) - 1) * ranked.explained / (ranked.explained + ranked.left)
    chances = [
        stats.chi2.sf(chi_square, ranked.freedom),
        *([stats.spearmanr(xs, ys).pvalue] if ordered else []),
    ]
    if min(chances) * len(chances) > _FALSE_ALARM:
        return Effect(float(share), "none")
    return Effect(float(share), _trend(xs, ys) if ordered else "differs")


def mean_curve(xs: Array, ys: Array, ordered: bool = True) -> Fit:
    """With few values of x, or unordered ones, it is the mean at each."""
    from scipy.interpolate import BSpline

    knots, pieces = np.unique(xs), _pieces(len(xs))
    if ordered and len(knots) > pieces + 1:
        knots = np.unique(np.quantile(xs, np.linspace(0, 1, pieces + 1), method="lower"))
    hats = BSpline.design_matrix(xs, np.r_[knots[0], knots, knots[-1]], 1)
    normal = (hats.T @ hats).todia()
    heights = _solved(normal.diagonal(), normal.diagonal(1), hats.T @ ys)
    values = hats @ heights
    return Fit(
        values, len(knots) - 1, float(((values - ys.mean()) ** 2).sum()), float(((ys - values) ** 2).sum())
    )


def _solved(diagonal: Array, beside: Array, right: Array) -> Array:
    """Every knot is a run's own x, so the system is never singular."""
    from scipy.linalg import solve_banded

    return np.asarray(solve_banded((1, 1), np.array([np.r_[0, beside], diagonal, np.r_[beside, 0]]), right))


def _trend(xs: Array, ys: Array) -> str:
    """Mixed if the means of groups of neighbouring runs both rise and fall, by more than chance allows.

    Unlike a fitted line, which overshoots at a step, those means are monotonic wherever the effect is.
    """
    from scipy import stats

    levels, pieces = np.unique(xs), _pieces(len(xs)) + 2
    edges = levels if len(levels) <= pieces else np.quantile(xs, np.arange(pieces) / pieces)
    numbers = np.searchsorted(edges, xs, "right")
    groups = [group for number in np.unique(numbers) if len(group := ys[numbers == number]) > 2]
    if len(groups) > 2:
        means, errors = np.array([(group.mean(), group.var(ddof=1) / len(group)) for group in groups]).T
        earlier, later = np.triu_indices(len(groups), 1)
        limit = stats.t.isf(_FALSE_TURN / len(groups), min(map(len, groups)) - 1)
        change, margin = (
            means[later] - means[earlier],
            limit * np.sqrt(errors[later] + errors[earlier]) + _ROUNDING,
        )
        if (change > margin).any() and (change < -margin).any():
            return "mixed"
    slope = stats.spearmanr(xs, ys)
    # An effect that is surely there, but has no slope on the whole, must turn.
    return "mixed" if slope.pvalue > 0.05 else "rises" if slope.statistic > 0 else "falls"


def _pieces(runs: int) -> int:
    return int(min(round(runs ** (1 / 3)), _MOST_PIECES))
