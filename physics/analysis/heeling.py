"""Righting arms: the hull is held at each heel about its x, and left free to sink and trim."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from kinelab.physics.analysis.buoyancy_surface import up_at
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.hydrostatics import BALANCE, Floater, follow_heels
from kinelab.physics.errors import InputError

MOST_ANGLES = 20_000
SIDES = {"starboard": 1, "port": -1}  # the sign of a heel that puts that side down
_WIDEST_STEP = 5.0  # degrees of heel over which a balance in trim is followed
_STEEPEST_TRIM = 45.0  # degrees: beyond it the hull goes over an end, and its arms in heel tell nothing
_AT_AN_END = 0.05  # degrees: a balance this near to 0° or 180° is there, but for the mesh's rounding


class Balance(NamedTuple):
    """The hull held at a heel. Angles are in degrees."""

    heel: float
    gz: float  # the righting arm
    trim: float
    height: float  # of the CG over the water


class Equilibrium(NamedTuple):
    heel: float
    stable: bool  # in trim as well as in heel


class Side:
    """The hull heeled to one side, at each degree to 180. Heels and arms count toward that side."""

    def __init__(self, body: Floater, name: str) -> None:
        self.body, self.name, self.sign = body, name, SIDES[name]
        self.rows = _follow(body, self.sign * np.arange(181.0))
        self.arms = self.sign * self.rows["gz"]
        self.sound_to = float(sound_rows(np.degrees(self.rows["trim"])) - 1)  # a heel

    def curve(self, angles: Array) -> tuple[Balance, ...]:
        if ((angles >= 0) & (angles <= 180) & (angles % 1 == 0)).all():
            rows = _balances(self.sign * angles, self.rows[angles.astype(int)])
        else:
            rows = curve(self.body, self.sign * angles)
        return tuple(
            Balance(heel, self.sign * row.gz + 0.0, row.trim, row.height)
            for heel, row in zip(angles.tolist(), rows, strict=True)
        )

    def equilibria(self, is_rest: Callable[[Array], bool]) -> tuple[Equilibrium, ...]:
        # Each end becomes two, so that a symmetric hull's zeros at 0° and 180° fall between samples.
        first, last = (
            _follow(self.body, self.sign * (end + np.array([-_AT_AN_END, _AT_AN_END])), self.rows[end])
            for end in (0, 180)
        )
        rows = np.concatenate([first, self.rows[1:-1], last])
        arms, found = self.sign * rows["gz"], []
        for index in np.flatnonzero((arms[:-1] > 0) != (arms[1:] > 0)):
            zero = self._zero_between(rows[index], rows[index + 1])
            if math.cos(zero["trim"]) < -0.01:  # turned end over end, it is no longer at this heel
                continue
            heel = self.sign * math.degrees(zero["heel"])
            heel = next((end for end in (0.0, 180.0) if abs(heel - end) <= _AT_AN_END), heel)
            stable = bool(arms[index + 1] > 0) and is_rest(up_at(zero["heel"], zero["trim"]))
            found.append(Equilibrium(heel, stable))
        return tuple(found)

    def goes_under(self, place: Array) -> float | None:
        """The first heel at which a place in the hull's axes is under water."""
        heel, trim = self.rows["heel"], self.rows["trim"]
        x, y, z = place - self.body.cg
        heights = (
            self.rows["height"] - x * np.sin(trim) + np.cos(trim) * (y * np.sin(heel) + z * np.cos(heel))
        )
        if not len(under := np.flatnonzero(heights <= 0)):
            return None
        first = int(under[0])
        return float(first + heights[first] / (heights[first - 1] - heights[first])) if first else 0.0

    def _zero_between(self, before: Array, after: Array) -> Any:
        for step in range(16):  # every third step halves the gap, which a kink in the curve would keep open
            share = 0.5 if step % 3 == 2 else before["gz"] / (before["gz"] - after["gz"])
            heel = math.degrees(before["heel"] + share * (after["heel"] - before["heel"]))
            (there,) = _follow(self.body, np.array([heel]), before)
            if abs(there["gz"]) < 1e-9 * self.body.reach:
                break
            before, after = (there, after) if (there["gz"] > 0) == (before["gz"] > 0) else (before, there)
        return there


def sound_rows(trims: Array) -> int:
    """How many of a curve's rows come before the hull goes over an end. The trims are in degrees."""
    return int(np.append(np.abs(trims) > _STEEPEST_TRIM, True).argmax())


def checked_angles(angles: Sequence[float] | Array) -> Array:
    wanted = np.array(angles, float)
    if not 0 < len(wanted) <= MOST_ANGLES or not (np.abs(wanted) <= 360).all():
        raise InputError(f"give 1 to {MOST_ANGLES:,} angles of heel, each from −360 to 360")
    return wanted


def curve(body: Floater, angles: Sequence[float] | Array) -> tuple[Balance, ...]:
    """At signed heels. However they are spaced or ordered, the trim is followed out from upright."""
    wanted = checked_angles(angles)
    rows = np.zeros(len(wanted), BALANCE)
    for sign, chosen in ((1, wanted >= 0), (-1, wanted < 0)):
        if len(heels := sign * wanted[chosen]):
            path = np.union1d(heels, np.arange(0, heels.max(), _WIDEST_STEP))
            rows[chosen] = _follow(body, sign * path)[np.searchsorted(path, heels)]
    return _balances(wanted, rows)


def transverse_gm(body: Floater) -> float:
    """The curve's slope at 0°, a radian."""
    start = _follow(body, np.zeros(1))[0]
    one, other = (_follow(body, np.array([heel]), start)["gz"][0] for heel in (0.05, -0.05))
    return float(one - other) / math.radians(0.1)


def _balances(heels: Array, rows: Array) -> tuple[Balance, ...]:
    columns = (heels, rows["gz"], np.degrees(rows["trim"]), rows["height"])
    return tuple(map(Balance._make, np.column_stack(columns).tolist()))


def _follow(body: Floater, heels: Array, start: Array | None = None) -> Array:
    rows = np.zeros(len(heels), BALANCE)
    rows["heel"] = np.radians(heels)
    follow_heels(body, np.zeros(1, BALANCE)[0] if start is None else start, rows)
    return rows
