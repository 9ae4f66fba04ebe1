"""The general criteria of the IMO's 2008 Intact Stability Code (resolution MSC.267(85), part A, 2.2).

Each is taken on the side where it is least. The curve ends where the first opening goes under.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kinelab.physics.analysis.heeling import SIDES, Side, transverse_gm
from kinelab.physics.core.compiler import Array

CAUTION = "This is a design aid, not an approval."
# Each criterion's least value and unit.
LIMITS = {
    "area_to_30": (0.055, "m·rad"),
    "area_to_40": (0.090, "m·rad"),
    "area_30_to_40": (0.030, "m·rad"),
    "arm_from_30": (0.20, "m"),
    "peak_heel": (25.0, "°"),
    "gm": (0.15, "m"),
}
_LEAST = np.array([least for least, _ in LIMITS.values()])
_SINES = np.sin(np.radians(np.arange(181)))
_DEGREE = math.radians(1)


class Criterion(NamedTuple):
    name: str
    value: float
    least: float
    margin: float  # the value less the least
    unit: str
    passes: bool


class Hump(NamedTuple):
    """A curve's first range of positive arms. Angles are in degrees."""

    arm: float  # the largest
    heel: float  # at which it is
    end: float


def hump(arms: Array) -> Hump | None:
    """From the arms at each degree. None if no arm under 90° rights the hull."""
    positive = arms[1:] > 1e-9 * np.abs(arms).max()
    if not positive[:89].any():
        return None
    first = int(positive.argmax())
    after = first + 1 + int(np.append(positive[first:], False).argmin())
    end = 180.0 if after > 180 else after + float(arms[after] / (arms[after - 1] - arms[after]))
    return Hump(*_peak(arms, first, end), min(end, 180.0))


def _peak(arms: Array, start: int, end: float) -> tuple[float, float]:
    """The largest arm between two heels, and its heel."""
    top = start + int(arms[start : int(end) + 1].argmax())
    peaks = [(float(arms[top]), float(top)), (_arm_at(arms, end), end)]
    if 0 < top < 180 and (bend := arms[top - 1] - 2 * arms[top] + arms[top + 1]) < 0:
        shift = float((arms[top - 1] - arms[top + 1]) / (2 * bend))
        if abs(shift) <= 1 and start <= top + shift <= end:
            peaks.append((float(arms[top] - bend * shift**2 / 2), top + shift))
    return max(peaks)


def _arm_at(arms: Array, heel: float) -> float:
    """On the parabola through the nearest three."""
    middle = min(max(round(heel), 1), 179)
    (before, here, after), shift = arms[middle - 1 : middle + 2].tolist(), heel - middle
    return float(here + shift * (after - before + shift * (after - 2 * here + before)) / 2)


def _area(arms: Array, end: float) -> float:
    """By trapezoids, with Euler and Maclaurin's correction at the ends."""
    whole = int(end)
    slopes = (arms[whole + 1] - arms[whole - 1]) / 2 - (arms[1] - arms[0]) if whole else 0.0
    rest = (end - whole) * (arms[whole] + (end - whole) * (arms[whole + 1] - arms[whole]) / 2)
    return _DEGREE * float(arms[: whole + 1].sum() - (arms[0] + arms[whole]) / 2 - slopes / 12 + rest)


class Judge:
    """One loading's curves, which it can also judge with the CG raised."""

    def __init__(self, sides: Sequence[Side], openings: Sequence[Array], gm: float) -> None:
        self._sides, self._openings, self._gm = sides, openings, gm
        unders = ([side.goes_under(place) for place in openings] for side in sides)
        self._ends = [min((heel for heel in heels if heel is not None), default=180.0) for heels in unders]

    def criteria(self) -> tuple[Criterion, ...]:
        return tuple(
            Criterion(name, value, least, value - least, unit, value >= least)
            for (name, (least, unit)), value in zip(LIMITS.items(), self._values(0.0).tolist(), strict=True)
        )

    def highest_rise(self, lowest: float, pitch_gm: float, tries: int = 4) -> float | None:
        """The largest rise of the CG that passes them all; None if even `lowest` fails."""
        from scipy.optimize import bisect  # only now: the import is slow

        def verdict(rise: float) -> int:
            return 1 if (self._values(rise) >= _LEAST).all() else -1

        if verdict(lowest) < 0:
            return None
        low = high = max(min(self._gm, pitch_gm), lowest)
        doubt = 5e-6 * max(abs(lowest), abs(high))
        if verdict(high) < 0:
            low = bisect(verdict, lowest, high, xtol=doubt)
        low = max(low - doubt, lowest)  # on the side that passes
        # A raised CG also adds to any trim. Where that tells, the curves are found again.
        trim = max(float(np.abs(side.rows["trim"][:60]).max()) for side in self._sides)
        if not tries or abs(low) * trim < 1e-3 * pitch_gm:
            return low
        body = self._sides[0].body
        body = body._replace(cg=(*body.cg[:2], body.cg[2] + low), reach=body.reach + abs(low))
        again = Judge([Side(body, name) for name in SIDES], self._openings, transverse_gm(body))
        further = again.highest_rise(lowest - low, pitch_gm - low, tries - 1)
        return None if further is None else low + further

    def _values(self, rise: float) -> Array:
        """Raising the CG by d takes d·sin(heel) from each arm."""
        sides = []
        for side, under in zip(self._sides, self._ends, strict=True):
            arms, flooding = side.arms - rise * _SINES, min(under, max(side.sound_to, 0))
            to_30, to_40 = _area(arms, min(30, flooding)), _area(arms, min(40, flooding))
            end = min(flooding, found.end) if (found := hump(arms)) else 0.0
            arm = _peak(arms, 30, max(end, 30))[0] if flooding >= 30 else 0.0
            sides.append((to_30, to_40, to_40 - to_30, arm, _peak(arms, 0, end)[1], self._gm - rise))
        return np.asarray(np.min(sides, axis=0))
