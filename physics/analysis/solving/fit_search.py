"""Looks for the setting whose run lies closest to a log.

An oscillation has a false minimum wherever the run is a whole swing out of step. Two ways lead past them:
matching the spectra, which ignores phase, and matching the log's opening before ever more of it.
"""

import contextlib
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from kinelab.physics.analysis.solving.descent import Found, descend
from kinelab.physics.analysis.solving.runs import Runs, Spent
from kinelab.physics.analysis.solving.series import Curves, Series
from kinelab.physics.core.compiler import Array

EXACT = 1e-4  # of a column's spread: about the integrator's own error, so no log is trusted further
_CLOSE = 2e-3  # of it: a fit that is this good cannot be a false one
_CLEAR = 0.3  # of it: the most noise in which a false fit would still show
_STARTS = 6
_JUDGES = 120  # samples, for a scan of the offsets
_MOST_SWINGS = 12
_HOPELESS = 12.0  # of χ², over the best
_KEPT_BYTES = 128 * 2**20


class Offsets(NamedTuple):
    """When the run may have started, by the log's clock."""

    earliest: float
    latest: float
    usual: float

    @property
    def free(self) -> bool:
        return self.latest > self.earliest

    def at(self, share: float) -> float:
        return self.earliest + share * (self.latest - self.earliest)

    def share_of(self, offset: float) -> float:
        return (offset - self.earliest) / (self.latest - self.earliest)


def correlation(misses: Array) -> float:
    """Of each miss with the next; 0 where chance would explain it. Noise has none, and a wrong curve much."""
    power = float(misses @ misses)
    found = float(misses[1:] @ misses[:-1]) / power if power else 0.0
    return found if found > 2.5 / np.sqrt(len(misses)) else 0.0


class FitSearch:
    """Its points are those of the space, followed by the offset's share if that is free."""

    def __init__(self, runs: Runs[Curves], series: Sequence[Series], offsets: Offsets, seed: int) -> None:
        self.runs, self.series, self.offsets = runs, series, offsets
        self.scales = np.array([each.spread for each in series])  # the miss that counts as 1, for each
        self.ends: list[Found] = []  # of the descents on the whole log
        self.best: Found | None = None
        self.failures: dict[tuple[float, ...], str] = {}
        self.explained = False  # whether the best leaves nothing but noise
        self._seed, self._size = seed, len(runs.space)
        self._first = min(each.times[0] for each in series)
        self._last = max(each.times[-1] for each in series)

    def run(self, start: Array) -> None:
        with contextlib.suppress(Spent):
            for point in self._starts(start):
                self.ends.append(descend(self.misses, point, EXACT / 2, gain=1e-4))
                if self.explained:
                    break
            if self.offsets.free and self.best:
                self._by_whole_swings()

    def offset_at(self, point: Array) -> float:
        return self.offsets.at(float(point[-1])) if self.offsets.free else self.offsets.usual

    def gaps(self, points: Sequence[Array]) -> list[list[Array] | None]:
        """For each point, each series' misses in its own unit."""
        return [
            None if rows is None else [s.misses(row, self.offset_at(point)) for s, row in self._paired(rows)]
            for point, rows in zip(points, self._curves(points), strict=True)
        ]

    def misses(self, points: Sequence[Array], until: float = np.inf) -> list[Array | None]:
        found: list[Array | None] = []
        for point, gaps in zip(points, self.gaps(points), strict=True):
            if gaps is None:
                found.append(None)
                continue
            parts = zip(self.series, gaps, self.scales, strict=True)
            found.append(scaled := np.concatenate([gap[s.times <= until] / scale for s, gap, scale in parts]))
            if until == np.inf and (cost := float(np.mean(scaled**2))) < (
                self.best.cost if self.best else np.inf
            ):
                self.best, self.explained = Found(point, cost), all(map(_is_noise, self.series, gaps))
        return found

    def weigh(self, scales: Array) -> None:
        """Counts the misses anew, and goes on to the bottom from the best point."""
        assert self.best
        start, self.best, self.scales = self.best.point, None, scales
        descend(self.misses, start, EXACT / 2, gain=1e-6)

    def _paired(self, rows: Array) -> Iterator[tuple[Series, Array]]:
        return zip(self.series, rows, strict=True)

    def _curves(self, points: Sequence[Array]) -> list[Array | None]:
        inner, answers = [point[: self._size] for point in points], self.runs.answers
        results = self.runs.at(inner)
        for point, result in zip(inner, results, strict=True):
            if result.rows is None:
                self.failures[self.runs.space.setting(point)] = result.status
        size = max((result.rows.nbytes for result in results if result.rows is not None), default=0)
        while len(answers) * size > _KEPT_BYTES:
            del answers[next(iter(answers))]
        return [result.rows for result in results]

    def _starts(self, start: Array) -> Iterator[Array]:
        """The likeliest first, each worked out only if those before it have failed."""
        yield self._timed(start)
        yield self._by_opening(start)
        yield self._by_spectrum(start)
        points = list(self.runs.space.sample(max(32, 16 * self._size), self._seed))
        spectral = [np.inf if miss is None else float(miss @ miss) for miss in self._spectral_misses(points)]
        timed = [self._timed(point) for point in points]
        direct = [np.inf if miss is None else float(miss @ miss) for miss in self.misses(timed)]
        for one, other in list(zip(np.argsort(spectral), np.argsort(direct), strict=True))[:_STARTS]:
            yield self._by_spectrum(points[one])
            yield timed[other]
            yield self._by_opening(points[one])

    def _timed(self, point: Array, until: float = np.inf) -> Array:
        """With the offset that suits its run best, found by trying them all, which needs no more runs."""
        point, offsets = point[: self._size], self.offsets
        if not offsets.free:
            return point
        (rows,), best = self._curves([point]), offsets.usual
        low, high = offsets.earliest, offsets.latest
        for _ in range(0 if rows is None else 2):
            tried = np.append(best, _spaced(low, high))
            best, step = float(tried[np.argmin(self._costs(point, tried, until))]), tried[2] - tried[1]
            low, high = max(best - 2 * step, offsets.earliest), min(best + 2 * step, offsets.latest)
        return np.append(point, offsets.share_of(best))

    def _costs(self, point: Array, offsets: Array, until: float = np.inf) -> Array:
        """Of one run at many offsets, judged by some of the samples."""
        (rows,), costs, total = self._curves([point]), np.zeros(len(offsets)), 0
        assert rows is not None
        for (series, row), scale in zip(self._paired(rows), self.scales, strict=True):
            count = int(np.searchsorted(series.times, until, "right"))
            misses = series.misses(row, offsets, slice(0, count, max(count // _JUDGES, 1))) / scale
            costs, total = costs + (misses**2).sum(axis=1), total + misses.shape[1]
        return costs / max(total, 1)

    def _by_whole_swings(self) -> None:
        """A log that missed the start fits nearly as well a swing earlier or later, with other damping."""
        assert self.best
        tried, start = _spaced(self.offsets.earliest, self.offsets.latest), self.best
        count = sum(len(series.times) for series in self.series)
        for side in (-1, 1):
            found = start
            for _ in range(_MOST_SWINGS):
                costs = self._costs(found.point, tried)
                hollow = (costs[1:-1] < np.minimum(costs[:-2], costs[2:])) & (costs[1:-1] < found.cost + 0.5)
                away = side * (tried[1:-1] - self.offset_at(found.point))
                beyond = np.flatnonzero(hollow & (away > 2 * (tried[1] - tried[0])))
                if not len(beyond):
                    break
                offset = self.offsets.share_of(tried[1 + beyond[away[beyond].argmin()]])
                before, found = found, descend(self.misses, np.append(found.point[:-1], offset), EXACT / 2)
                self.ends.append(found)
                worse = count * (found.cost - self.best.cost) > _HOPELESS * self.best.cost
                if worse or side * (found.point[-1] - before.point[-1]) <= 0:
                    break

    def _by_opening(self, point: Array) -> Array:
        span = self._last - self._first
        moving = min(map(_first_motion, self.series), default=self._first)
        for share in (1 / 32, 1 / 12, 1 / 5, 1 / 2):
            until = moving + share * span
            if sum((series.times <= until).sum() for series in self.series) > 3 * self._size + 3:
                start = self._timed(point, until) if len(point) == self._size else point
                point = descend(partial(self.misses, until=until), start, _CLOSE, 8, gain=1e-2).point
        return point if len(point) > self._size else self._timed(point)

    def _by_spectrum(self, point: Array) -> Array:
        return self._timed(descend(self._spectral_misses, point, 0.0, 15, gain=1e-2).point)

    def _spectral_misses(self, points: Sequence[Array]) -> list[Array | None]:
        """Between the running sums of the two power spectra, which draws a peak toward its like from afar."""
        found: list[Array | None] = []
        for rows in self._curves(points):
            if rows is None:
                found.append(None)
                continue
            parts = []
            for series, row in self._paired(rows):
                ran = series.values + series.misses(row, self.offsets.usual)
                ours, theirs = (_spectrum(series.times, values) for values in (ran, series.values))
                sizes = [(ran.std() - series.values.std()), ran.mean() - series.values.mean()]
                parts += [ours - theirs, np.arcsinh(np.array(sizes) / series.spread)]
            found.append(np.concatenate(parts))
        return found


def _spaced(earliest: float, latest: float) -> Array:
    """Offsets to try: two ticks apart, where that is not too many."""
    return np.linspace(earliest, latest, int(np.clip((latest - earliest) / 0.02, 40, 2000)))


def _spectrum(times: Array, values: Array) -> Array:
    """The share of the power below each of some frequencies, which are spaced by ratio."""
    even = np.interp(np.linspace(times[0], times[-1], min(max(len(times), 16), 8192)), times, values)
    below = np.cumsum(np.abs(np.fft.rfft(even - even.mean(), 4 * len(even))) ** 2)
    shares = below / below[-1] if below[-1] else np.ones(len(below))
    return np.asarray(np.interp(np.geomspace(2, len(below), 128), np.arange(len(below)), shares))


def _first_motion(series: Series) -> float:
    moved = np.flatnonzero(np.abs(series.values - series.values[0]) > 0.5 * series.spread)
    return float(series.times[moved[0] if len(moved) else -1])


def _is_noise(series: Series, gaps: Array) -> bool:
    size = float(np.sqrt(np.mean(gaps**2)))
    if size < _CLOSE * series.spread:
        return True
    # A column that holds only noise, such as the roll of a level drop, has no swing to mistake.
    plain = size < _CLEAR * series.spread or not correlation(series.values - series.values.mean())
    return plain and len(gaps) >= 20 and not correlation(gaps)
