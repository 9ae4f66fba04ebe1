"""Least squares from one starting point, with the slopes' runs made side by side."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array

# For some points, each one's misses, scaled so that 1 is a large miss; None where its run failed.
Misses = Callable[[Sequence[Array]], list[Array | None]]

_FAILED = 1e6
# A slope is taken over a step that moves the misses by about this. A much smaller one would measure the
# integrator's roughness, as at the start of a contact, and a much larger one could skip an oscillation.
_CHANGE = 4e-3
_STEPS = (1e-7, 1e-2)  # of a range


class _CloseEnough(Exception):
    pass


class Found(NamedTuple):
    point: Array
    cost: float  # the mean square of the misses


class Slopes:
    """Finite differences within the unit cube, each parameter's step adapting from call to call."""

    def __init__(self, misses: Misses, size: int) -> None:
        self._misses, self._steps = misses, np.full(size, 1e-3)

    def at(self, point: Array, here: Array, central: bool = False) -> Array:
        for _ in range(3):
            steps = np.where(point + self._steps > 1, -self._steps, self._steps)
            moves = np.diag(steps)
            ends = [*(point + moves), *(np.clip(point - moves, 0, 1) if central else ())]
            misses = self._misses(ends)
            columns = np.zeros((len(here), len(point)))
            for index in range(len(point)):
                sides = zip(ends[index :: len(point)], misses[index :: len(point)], strict=True)
                known = [(end[index], miss) for end, miss in sides if miss is not None]
                (one, first), (other, second) = [*known, (point[index], here), (point[index], here)][:2]
                if one != other:
                    columns[:, index] = (first - second) / (one - other)
            sizes, used = np.sqrt((columns**2).mean(axis=0)), self._steps
            self._steps = np.clip(_CHANGE / np.maximum(sizes, 1e-12), *_STEPS)
            if (used < 20 * self._steps).all():
                break
        return columns


def descend(
    misses: Misses, start: Array, enough: float = 0.0, most_steps: int = 30, gain: float = 1e-5
) -> Found:
    """The best point met on the way down. It ends at an RMS miss of `enough`, or when a step's share of
    the cost is under `gain`.
    """
    from scipy.optimize import least_squares

    (first,) = misses([start])
    if first is None:
        return Found(start, np.inf)
    latest = first  # SciPy asks for slopes only at the point that it has just tried
    best, slopes = Found(start, float(np.mean(first**2))), Slopes(misses, len(start))

    # SciPy's first step is as long as the starting point is far from zero, so the cube is moved to 1..2.
    def values(shifted: Array) -> Array:
        nonlocal best, latest
        point = start if np.array_equal(shifted, start + 1) else shifted - 1
        (found,) = misses([point])
        latest = np.full(len(latest), _FAILED) if found is None else found
        if (cost := float(np.mean(latest**2))) < best.cost:
            best = Found(point, cost)
        if best.cost <= enough**2:
            raise _CloseEnough
        return latest

    def jacobian(shifted: Array) -> Array:
        columns = slopes.at(shifted - 1, latest)
        if not columns.any():
            raise _CloseEnough
        return columns

    try:
        with np.errstate(all="ignore"):
            least_squares(values, start + 1, jacobian, (1, 2), ftol=gain, xtol=1e-7, max_nfev=most_steps)
    except _CloseEnough:
        pass
    return best
