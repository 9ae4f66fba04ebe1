"""How closely a log fixes each parameter, and which of them it cannot tell apart.

The usual interval is Student's, from the slopes at the best fit. Where slopes are nearly alike, or the
interval is wide, they cannot be trusted. That parameter is then moved, and the others fitted again, until the
fit is measurably worse: its profile likelihood (Raue and others, Bioinformatics 25, 2009, 1923).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kinelab.physics.analysis.solving.descent import Slopes, descend
from kinelab.physics.analysis.solving.fit_search import EXACT, FitSearch, correlation
from kinelab.physics.core.compiler import Array

_ALIKE = 15.0  # how many times wider an interval is for the others' being unknown
_WIDE = 0.05  # of a range, to one side
_LOOSE = 0.1  # of a range: an interval this long, for the others' sake, is no answer
_ELSEWHERE = 5e-3  # of a range, beyond an interval
_ROUGH = 2e-3  # of a column's spread: a profile cannot see below the roughness of runs that differ by much
_FIRST_STEP = 0.02  # of a range
_FINE = 0.05  # of the way gone: how closely a profile's end is found
_MOST_STEPS = 24


class Certainty(NamedTuple):
    """In shares of the ranges, and by the parameters' places in a point."""

    intervals: Array  # (parameters, 2)
    inseparable: list[list[int]]
    unfixed: list[int]  # the log says little of them, even with the others known
    rivals: list[Array]  # other fits that are as good, which the intervals then span


def noise_of(search: FitSearch, point: Array, least: float = 0.0) -> tuple[Array, float]:
    """Each series' standard deviation, and the degrees of freedom of them all.

    Misses that run together, as in a first-order autoregression, are worth fewer samples, which widens it.
    """
    (gaps,) = search.gaps([point])
    assert gaps is not None
    count, sizes = sum(map(len, gaps)), []
    freedom = float(count - len(point))
    for series, gap in zip(search.series, gaps, strict=True):
        linked, used = correlation(gap), len(point) * len(gap) / count
        if linked:  # the fit has absorbed some of it
            linked = min(linked + (2 * linked + len(point) * (1 + linked)) / len(gap), 1.0)
        worth = max(len(gap) * (1 - linked) / (1 + linked), min(used + 2, len(gap)))
        # The integrator's own error is the same in every sample, so no number of them averages it away.
        floor = max(least, EXACT / 2 * np.sqrt(len(gap))) * series.spread
        sizes.append(max(np.sqrt(gap @ gap / (worth - used)), floor))
        if linked and sizes[-1] > floor:  # that the link is estimated too doubles the variance of the size
            freedom = min(freedom, max((worth - used) / 2, 4.0))
    return np.array(sizes), freedom


def certainty_of(search: FitSearch, point: Array) -> Certainty:
    from scipy.special import stdtrit

    counts = [len(series.times) for series in search.series]
    (here,) = search.misses([point])
    assert here is not None
    noise, freedom = noise_of(search, point)
    student, differences = float(stdtrit(freedom, 0.975)), Slopes(search.misses, len(point))
    for central in (False, True):
        slopes = differences.at(point, here, central) * np.repeat(search.scales / noise, counts)[:, None]
        sizes = np.maximum(np.linalg.norm(slopes, axis=0), 1e-12)
        _, strengths, directions = np.linalg.svd(slopes / sizes, full_matrices=False)
        unsure = directions / np.maximum(strengths, 1e-9)[:, None]
        widening = np.linalg.norm(unsure, axis=0)
        if widening.max() < _ALIKE / 2:  # slopes this unlike are told apart without the finer differences
            break
    alone = student / sizes
    halves = alone * widening
    intervals = np.clip(np.column_stack([point - halves, point + halves]), 0, 1)

    profile = _Profile(search, point, student**2)
    groups: list[set[int]] = []
    unfixed = []
    for index in range(len(search.runs.space)):
        if widening[index] < _ALIKE and halves[index] < _WIDE:
            continue
        # How the others make up for this one, by the slopes: its column of their covariance.
        column = unsure.T @ unsure[:, index] / sizes
        (low, one), (high, other) = (profile.end(index, side * column / column[index]) for side in (-1, 1))
        if high - low < _LOOSE and halves[index] < (high - low) / 2:
            continue  # the slopes were right, and they see finer than the profile
        intervals[index] = low, high
        moves = np.abs(one - other) / alone  # each in its own lone intervals
        if high - low > _LOOSE and moves[index] > 10:
            group = {index, *np.flatnonzero(moves > 0.1 * moves[index]).tolist()}
            joined = [known for known in groups if known & group]
            groups = [*(known for known in groups if known not in joined), group.union(*joined)]
        elif high - low > 3 * _LOOSE:
            unfixed.append(index)
    rivals, reach = [], np.column_stack([point - intervals[:, 0], intervals[:, 1] - point])
    tangled = {index for group in groups for index in group} | set(unfixed)
    apart = [index for index in range(len(point)) if index not in tangled]
    usual = intervals.copy()
    for other, _ in search.ends:
        outside = np.abs(other - np.clip(other, *usual.T))[apart]
        if outside.any() and profile.worsening(other) < profile.limit:
            intervals[:, 0] = np.minimum(intervals[:, 0], np.maximum(other - reach[:, 0], 0))
            intervals[:, 1] = np.maximum(intervals[:, 1], np.minimum(other + reach[:, 1], 1))
            rivals += [other] * bool(outside.max() > _ELSEWHERE)
    unfixed += [min(group) for group in groups if len(group) == 1]
    return Certainty(intervals, [sorted(group) for group in groups if len(group) > 1], unfixed, rivals)


class _Profile:
    def __init__(self, search: FitSearch, point: Array, limit: float) -> None:
        self._search, self._point, self.limit = search, point, limit
        counts = [len(series.times) for series in search.series]
        self._weights = np.repeat(search.scales / noise_of(search, point, _ROUGH)[0], counts)
        self._least = 0.0
        self._least = self.worsening(point)

    def worsening(self, point: Array) -> float:
        """In χ²."""
        (misses,) = self._search.misses([point])
        return np.inf if misses is None else float(((misses * self._weights) ** 2).sum()) - self._least

    def end(self, index: int, way: Array) -> tuple[float, Array]:
        """Where the interval ends, setting out along `way`, and the last fit that was within it.

        A step that fails is tried shorter, since it may only have left the valley for a false minimum.
        """
        good, step, side = self._point, _FIRST_STEP, np.sign(way[index])
        bad = float(side > 0)  # the nearest share that has failed, or else the range's end
        for _ in range(_MOST_STEPS):
            share = min(max(good[index] + side * step, 0.0), 1.0)
            if share == good[index]:
                return float(share), good
            step = abs(share - good[index])
            found = self._refitted(np.clip(good + step * way, 0, 1), index, share)
            if self.worsening(found) < self.limit:
                passed = side * (share - bad) >= 0
                bad = float(side > 0) if passed else bad
                way, good = (found - good) / step, found
                step = 2 * step if bad in (0, 1) else min(2 * step, abs(bad - share))
            elif step < _FINE * max(abs(good[index] - self._point[index]), _FIRST_STEP):
                return float(share), good
            else:
                bad, step = share, step / 3
        return bad, good  # too wide, if anything

    def _refitted(self, guess: Array, index: int, share: float) -> Array:
        def misses(others: Sequence[Array]) -> list[Array | None]:
            return self._search.misses([np.insert(point, index, share) for point in others])

        rest = np.delete(guess, index)
        if len(rest):
            rest = descend(misses, rest, EXACT, 12, gain=1e-3).point
        return np.insert(rest, index, share)
