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
_MOVES = (0.01, 0.03, 0.08, 0.2, 0.4, 0.7, 1.0)  # of a range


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
    count, sizes, freedom = sum(map(len, gaps)), [], 0.0
    for series, gap in zip(search.series, gaps, strict=True):
        linked, used = correlation(gap), len(point) * len(gap) / count
        if linked:  # the fit has absorbed some of it
            linked = min(linked + (2 * linked + len(point) * (1 + linked)) / len(gap), 1.0)
        worth = max(len(gap) * (1 - linked) / (1 + linked), min(used + 2, len(gap)))
        # The integrator's own error is the same in every sample, so no number of them averages it away.
        floor = max(least, EXACT / 2 * np.sqrt(len(gap))) * series.spread
        sizes.append(max(np.sqrt(gap @ gap / (worth - used)), floor))
        freedom += worth - used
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
        widening = np.linalg.norm(directions / np.maximum(strengths, 1e-9)[:, None], axis=0)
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
        (low, one), (high, other) = (profile.end(index, side) for side in (-1, 1))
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

    def end(self, index: int, side: int) -> tuple[float, Array]:
        """Where the interval ends on one side, and the last fit that was within it."""
        centre = self._point[index]
        good, level, before = self._point, 0.0, self._point
        for move in _MOVES:
            share = min(max(centre + side * move, 0.0), 1.0)
            if share == good[index]:
                break
            gone = good[index] - before[index]
            guess = good + (good - before) * ((share - good[index]) / gone if gone else 0.0)
            found = self._refitted(np.clip(guess, 0, 1), index, share)
            worse = np.sqrt(max(self.worsening(found), 0.0))
            if worse > np.sqrt(self.limit):
                return self._crossing(index, (good, level), (found, worse))
            before, good, level = good, found, worse
        return float(good[index]), good

    def _crossing(
        self, index: int, inside: tuple[Array, float], outside: tuple[Array, float]
    ) -> tuple[float, Array]:
        """Halves the gap, since the fit may worsen suddenly where another parameter's range ends."""
        for _ in range(4):
            middle = (inside[0] + outside[0]) / 2
            found = self._refitted(middle, index, float(middle[index]))
            worse = np.sqrt(max(self.worsening(found), 0.0))
            inside, outside = (
                (inside, (found, worse)) if worse > np.sqrt(self.limit) else ((found, worse), outside)
            )
        return float(outside[0][index]), inside[0]

    def _refitted(self, guess: Array, index: int, share: float) -> Array:
        def misses(others: Sequence[Array]) -> list[Array | None]:
            return self._search.misses([np.insert(point, index, share) for point in others])

        rest = np.delete(guess, index)
        if len(rest):
            rest = descend(misses, rest, EXACT, 12, gain=1e-3).point
        return np.insert(rest, index, share)
