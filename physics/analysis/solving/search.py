"""Looks for the setting that best grants some wishes.

Several of SciPy's methods take turns, since each fails somewhere: slopes where an outcome jumps, and a
population where the wishes leave only a thin sheet. None is believed. Every run is kept, and the best wins.
"""

import contextlib
import math
import warnings
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from kinelab.physics.analysis.solving.descent import descend
from kinelab.physics.analysis.solving.runs import Runs, Setting, Spent
from kinelab.physics.analysis.solving.wishes import NEAR, Wishes
from kinelab.physics.analysis.trials import OK, Result
from kinelab.physics.core.compiler import Array

_UNMET, _BROKEN, _FAILED = 1e2, 1e4, 1e6  # merits: a missed want, a broken limit, a failed run
_SHARP = 1e-2  # of a want's tolerance: where the search for it ends
_EXACTING = 30.0
_SAME = 1e-7  # of a range
_WEIGHTS = (0.5, 0.25, 0.75, 0.125, 0.875, 0.375, 0.625)  # of two goals, along their trade-off


class Tried(NamedTuple):
    point: Array
    setting: Setting
    figures: dict[str, float]  # of the measures, and of the varied parameters


Score = Callable[[Tried], float]


class Search:
    def __init__(self, runs: Runs[Result], measures: Sequence[str], wishes: Wishes, seed: int) -> None:
        self.runs, self.wishes = runs, wishes
        self.tried: dict[Setting, Tried] = {}  # those that ran, with finite figures
        self._measures, self._seed, self._size = measures, seed, len(runs.space)
        self._scales = {goal.name: 1.0 for goal in wishes.goals}
        self._scales |= {wish.name: abs(wish.value) or 1.0 for wish in wishes.conditions}
        self._middles = dict.fromkeys(self._scales, 0.0)

    @property
    def best(self) -> Tried | None:
        """So far. Of equals, the first."""
        score = self._balance(0.5) if len(self.wishes.goals) == 2 else self.merit
        return min(list(self.tried.values()), key=score, default=None)

    def run(self, start: Array) -> None:
        """From `start` first, so that of many answers it gives one near the present values."""
        with contextlib.suppress(Spent):
            self.look([start])
            if self.wishes.wants:
                self.descend_from(start)
            if not self._is_done():
                self._survey()
            for stage in (self._aim, self._evolve, self._polish):
                if not self._is_done():
                    stage()

    def descend_from(self, start: Array, most_steps: int = 30) -> None:
        """Toward the wanted values, by their slopes."""
        wishes = self.wishes
        near = min((want.within / self._scales[want.name] for want in wishes.wants), default=0.0)

        def misses(points: Sequence[Array]) -> list[Array | None]:
            return [None if tried is None else self._misses(tried) for tried in self.look(points)]

        descend(misses, start, _SHARP * near, most_steps, gain=1e-4)

    def look(self, points: Sequence[Array]) -> list[Tried | None]:
        space, inside = self.runs.space, [np.clip(np.nan_to_num(point), 0, 1) for point in points]
        settings = [space.setting(point) for point in inside]
        try:
            self.runs.at(inside)
        finally:
            for point, setting in zip(inside, settings, strict=True):
                result = self.runs.answers.get(setting)
                if result and result.status == OK and all(map(math.isfinite, result.outcomes)):
                    figures = zip((*space.names, *self._measures), (*setting, *result.outcomes), strict=True)
                    self.tried.setdefault(setting, Tried(point, setting, dict(figures)))
        return [self.tried.get(setting) for setting in settings]

    def merit(self, tried: Tried, aim: Score | None = None) -> float:
        """Lower is better. Limits come first, then wanted values, and then the goal."""
        wishes, figures = self.wishes, tried.figures
        unmet = wishes.unmet(figures)
        if broken := [keep for keep in wishes.keeps if keep in unmet]:
            excess = sum(keep.excess(figures[keep.name]) / self._scales[keep.name] for keep in broken)
            return _BROKEN + math.asinh(excess)
        miss = math.asinh(float(np.linalg.norm(self._misses(tried)))) if wishes.wants else 0.0
        if unmet:
            return _UNMET + miss
        if not wishes.goals:
            return miss
        # A goal may use a tolerance that was given, but not the slack of one that merely means "exactly".
        exact = all(want.within <= 1.001 * NEAR * self._scales[want.name] for want in wishes.wants)
        return math.asinh((aim or self._goal)(tried)) + _EXACTING * miss * exact

    def trade_offs(self) -> list[Tried]:
        """Those that grant the wishes, and that no other beats at both goals; the first goal's best first."""
        granted = [tried for tried in list(self.tried.values()) if not self.wishes.unmet(tried.figures)]
        front: list[Tried] = []
        for tried in sorted(granted, key=lambda tried: (self._goal(tried, 0), self._goal(tried, 1))):
            if not front or self._goal(tried, 1) < self._goal(front[-1], 1):
                front.append(tried)
        return front

    def _goal(self, tried: Tried, index: int = 0) -> float:
        name, sign = self.wishes.goals[index]
        return sign * (tried.figures[name] - self._middles[name]) / self._scales[name]

    def _misses(self, tried: Tried) -> Array:
        figures, scales = tried.figures, self._scales
        wanted = [(figures[want.name] - want.value) / scales[want.name] for want in self.wishes.wants]
        # A limit is aimed at from a little inside, since a descent would end just outside it.
        limits = [keep.excess(figures[keep.name]) / scales[keep.name] for keep in self.wishes.keeps]
        return np.array([*wanted, *(excess + 1e-3 if excess > 0 else 0.0 for excess in limits)])

    def _is_done(self) -> bool:
        best = self.best
        return not self.wishes.goals and best is not None and not self.wishes.unmet(best.figures)

    def _survey(self) -> None:
        corners = list(map(np.array, product((0.0, 1.0), repeat=self._size))) if self._size <= 4 else []
        count = min(max(64, 32 * self._size), max(self.runs.most / 4, 2))
        self.look([*corners, *self.runs.space.sample(int(count), self._seed)])
        sized = {wish.name for wish in self.wishes.conditions if wish.value}
        for name in self._scales if self.tried else ():
            low, middle, high = np.percentile([t.figures[name] for t in self.tried.values()], (10, 50, 90))
            self._middles[name] = float(middle)
            if name not in sized:
                self._scales[name] = float(high - low) or 1.0

    def _leaders(self, count: int, apart: float) -> list[Array]:
        """The best points, none near a better one."""
        points: list[Array] = []
        for tried in sorted(self.tried.values(), key=self.merit):
            if len(points) < count and all(np.abs(tried.point - other).max() > apart for other in points):
                points.append(tried.point)
        return points

    def _aim(self) -> None:
        for point in self._leaders(4, 0.1) if self.wishes.wants else ():
            self.descend_from(point, most_steps=15)
            if len(self.wishes.wants) == 1 and not self._is_done():
                self._bracket(point)
            if self._is_done():
                return
            if len(self.wishes.goals) == 1:
                self._slide(point)

    def _bracket(self, start: Array) -> None:
        """Between a point and the nearest beyond the wanted value lies that value, or a jump."""
        from scipy.optimize import brentq

        name, value, within = self.wishes.wants[0]

        def miss(point: Array) -> float:
            (tried,) = self.look([point])
            gap = 0.0 if tried is None else tried.figures[name] - value
            return gap if abs(gap) > _SHARP * within else 0.0

        side = miss(start)
        beyond = [tried.point for tried in self.tried.values() if (tried.figures[name] - value) * side < 0]
        if beyond:
            way = min(beyond, key=lambda point: np.linalg.norm(point - start)) - start
            with contextlib.suppress(ValueError):  # the far end may be within rounding of the value
                brentq(lambda share: miss(start + share * way), 0, 1, xtol=_SAME, maxiter=40, disp=False)

    def _slide(self, start: Array) -> None:
        """Along the sheet where the wanted values hold, toward the goal."""
        from scipy.optimize import minimize

        def read(figure: Score) -> Callable[[Array], float]:
            return lambda point: _UNMET if (tried := self.look([point])[0]) is None else figure(tried)

        def condition(index: int) -> dict[str, object]:
            if index < len(wants):
                return {"type": "eq", "fun": read(lambda tried: float(self._misses(tried)[index]))}
            keep = keeps[index - len(wants)]
            room = read(lambda tried: -keep.excess(tried.figures[keep.name]) / self._scales[keep.name])
            return {"type": "ineq", "fun": room}

        wants, keeps = self.wishes.wants, self.wishes.keeps
        if len(wants) < self._size:
            with warnings.catch_warnings(action="ignore"):
                minimize(
                    read(self._goal),
                    start,
                    method="SLSQP",
                    bounds=[(0, 1)] * self._size,
                    constraints=[condition(index) for index in range(len(wants) + len(keeps))],
                    options={"eps": 1e-3, "maxiter": 15, "ftol": 1e-5},
                )

    def _evolve(self) -> None:
        """Differential evolution needs only to know which of two runs is the better."""
        if len(self.wishes.goals) == 2:
            self._trade()
        else:
            self._breed(self.merit, 0.7 * (self.runs.most - self.runs.count))

    def _breed(self, score: Score, runs: float) -> None:
        from scipy.optimize import differential_evolution

        size = max(10, 8 * self._size)
        leaders = self._leaders(size, 0.02) if score == self.merit else self._best_by(score, size // 2)
        spread = self.runs.space.sample(size, self._seed)
        differential_evolution(
            lambda points: [_FAILED if t is None else score(t) for t in self.look(list(points.T))],
            [(0, 1)] * self._size,
            init=np.array([*leaders, *spread][:size]),
            maxiter=max(int(runs / size), 1),
            callback=lambda intermediate_result: self._is_done(),
            tol=0,
            atol=1e-6,
            seed=self._seed,
            polish=False,
            vectorized=True,
            updating="deferred",
        )

    def _best_by(self, score: Score, count: int) -> list[Array]:
        return [tried.point for tried in sorted(self.tried.values(), key=score)[:count]]

    def _trade(self) -> None:
        share = (self.runs.most - self.runs.count) / (len(_WEIGHTS) + 5)
        for index in (0, 1):
            self._breed(lambda tried, n=index: self.merit(tried, lambda t: self._goal(t, n)), share)  # type: ignore[misc]
        for weight in _WEIGHTS:
            self._breed(self._balance(weight), share)

    def _balance(self, weight: float) -> Score:
        """Chebyshev's: the worse of the two weighted shortfalls, which reaches into a curve's hollows too."""
        front = self.trade_offs()
        if len(front) < 2:
            return lambda tried: self.merit(tried, lambda t: self._goal(t, 0) + self._goal(t, 1))
        ideal = self._goal(front[0], 0), self._goal(front[-1], 1)
        spans = self._goal(front[-1], 0) - ideal[0], self._goal(front[0], 1) - ideal[1]

        def shortfall(tried: Tried) -> float:
            first, second = ((self._goal(tried, n) - ideal[n]) / (spans[n] or 1.0) for n in (0, 1))
            return max(weight * first, (1 - weight) * second) + 1e-3 * (first + second)

        return lambda tried: self.merit(tried, shortfall)

    def _polish(self) -> None:
        """A shrinking simplex closes in on an edge as well as on a hollow."""
        from scipy.optimize import minimize

        for size in (0.02, 0.002) if len(self.wishes.goals) < 2 else ():
            if (best := self.best) is None or self._is_done():
                return
            steps = np.diag(np.where(best.point > 0.5, -size, size))
            minimize(
                lambda point: _FAILED if (tried := self.look([point])[0]) is None else self.merit(tried),
                best.point,
                method="Nelder-Mead",
                bounds=[(0, 1)] * self._size,
                options={
                    "initial_simplex": [best.point, *(best.point + steps)],
                    "xatol": _SAME,
                    "fatol": math.inf,
                    "maxfev": 80 * self._size,
                },
            )
