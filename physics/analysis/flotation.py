"""Will it float upright? A hull's righting arms, the attitudes at which it balances, and a verdict."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.core.hydrostatics import BALANCE, Floater, follow_heels
from kinelab.physics.errors import InputError
from kinelab.physics.scenes.splashdown.hull import bag_places, hull_of
from kinelab.physics.spec.params import Values

MOST_ANGLES = 20_000
_WIDEST_STEP = 5.0  # degrees of heel over which a balance in trim is followed
_AT_AN_END = 0.05  # degrees: a balance this near to 0° or 180° is there, but for the mesh's rounding
_NEUTRAL = 3e-4  # of the hull's reach: no arm larger than this is only the facets of a round hull


class Balance(NamedTuple):
    """The hull held at a heel. Angles are in degrees."""

    heel: float
    gz: float  # the righting arm
    trim: float
    height: float  # of the CG over the water


class Equilibrium(NamedTuple):
    heel: float
    stable: bool


@dataclass(frozen=True)
class Stability:
    mass: float
    volume: float  # displaced
    reserve: float  # the volume still above the water
    draft: float  # upright
    gm: float
    sinks: bool
    curve: tuple[Balance, ...]
    equilibria: tuple[Equilibrium, ...]  # from 0° to 180°
    verdict: str
    cg_rise: float | None  # how far the CG may rise before the stable attitudes change in number
    cg_drop: float | None  # how far it must fall for the hull to right itself from any tilt
    notes: tuple[str, ...]


def righting_arms(values: Values, angles: Sequence[float]) -> tuple[Balance, ...]:
    """The curve alone, for the splashdown scene's values."""
    return _curve(_floater(values)[0], angles)


def stability(values: Values, angles: Sequence[float] = range(0, 181, 5)) -> Stability:
    body, capacity = _floater(values)
    sinks = values["mass"] >= values["water_density"] * capacity
    upright, leaning, other_way = _curve(body, [0.0, 0.05, -0.05])
    # Sampled between whole degrees, so that a symmetric hull's zeros at 0° and 180° fall between samples.
    sweep = _follow(body, np.arange(-0.5, 181))
    neutral = np.abs(sweep["gz"]).max() < _NEUTRAL * body.reach and values["hull"] != "box"
    found = [] if neutral else _equilibria(body, sweep)
    even = {0.0, 180.0} <= {point.heel for point in found}
    to_port = [] if even or neutral else _equilibria(body, _follow(body, -np.arange(-0.5, 181)))
    heels = [point.heel for point in (*found, *to_port) if point.stable]
    # A hull that has trimmed end over end is in some other heel's attitude.
    stable = sorted({abs(row.heel) for row in (_curve(body, heels) if heels else ()) if abs(row.trim) < 90})
    steepest = math.degrees(np.abs(sweep["trim"]).max())
    caution = (
        f"It trims by up to {steepest:.0f}° as it heels, so it may rest in attitudes that heel alone misses."
    )
    rise, drop = _cg_margins(sweep) if even and not sinks else (None, None)
    trim, hull = math.radians(upright.trim), hull_of(values)
    lowest = float(((hull.triangles.reshape(-1, 3) - body.cg) @ (-math.sin(trim), 0, math.cos(trim))).min())
    return Stability(
        mass=values["mass"],
        volume=body.volume,
        reserve=capacity - body.volume,
        draft=float(hull.size[2]) if sinks else -upright.height - lowest,
        gm=(leaning.gz - other_way.gz) / math.radians(0.1),
        sinks=sinks,
        curve=_curve(body, angles),
        equilibria=tuple(found),
        verdict="sinks" if sinks else "floats at any heel" if neutral else _verdict(stable, even),
        cg_rise=rise,
        cg_drop=drop,
        notes=(*hull.notes, *[caution] * (steepest > 45 and not neutral)),
    )


def _floater(values: Values) -> tuple[Floater, float]:
    """The body, and the most that it can displace. One that sinks is held just under water."""
    hull, bags = hull_of(values), bag_places(values)
    radius, cg = values["bag_radius"] * values["bag_inflation"] ** (1 / 3), values["cg_offset"]
    capacity = hull.volume + len(bags) * 4 / 3 * math.pi * radius**3
    reach = float(np.linalg.norm(np.abs(hull.bounds - cg).max(axis=0)))
    if radius and len(bags):
        reach = max(reach, float(np.linalg.norm(bags - cg, axis=1).max()) + radius)
    volume = min(values["mass"] / values["water_density"], capacity) if values["water_density"] else capacity
    return Floater(hull.tree, bags, radius, cg, volume, 1.001 * reach), capacity


def _follow(body: Floater, heels: Array, start: Array | None = None) -> Array:
    rows = np.zeros(len(heels), BALANCE)
    rows["heel"] = np.radians(heels)
    follow_heels(body, np.zeros(1, BALANCE)[0] if start is None else start, rows)
    return rows


def _curve(body: Floater, angles: Sequence[float]) -> tuple[Balance, ...]:
    """However the angles are spaced or ordered, the trim is followed out from upright in short steps."""
    wanted = np.array(angles, float)
    if not 0 < len(wanted) <= MOST_ANGLES or not (np.abs(wanted) <= 360).all():
        raise InputError(f"give 1 to {MOST_ANGLES:,} angles of heel, each from −360 to 360")
    found: dict[float, tuple[float, ...]] = {}
    for side in (1, -1):
        heels = side * wanted[side * wanted >= 0]
        if len(heels) and (side > 0 or heels.max() > 0):
            path = side * np.union1d(heels, np.arange(0, heels.max(), _WIDEST_STEP))
            found |= dict(zip(path.tolist(), _follow(body, path).tolist(), strict=True))
    rows = ((heel, *found[heel][1:]) for heel in wanted.tolist())
    return tuple(Balance(heel, gz, math.degrees(trim), height) for heel, trim, height, gz in rows)


def _equilibria(body: Floater, sweep: Array) -> list[Equilibrium]:
    found = []
    for index in np.flatnonzero((sweep["gz"][:-1] > 0) != (sweep["gz"][1:] > 0)):
        before, after = sweep[index], sweep[index + 1]
        stable = bool((after["gz"] - before["gz"]) * (after["heel"] - before["heel"]) > 0)
        for _ in range(4):
            share = before["gz"] / (before["gz"] - after["gz"])
            heel = math.degrees(before["heel"] + share * (after["heel"] - before["heel"]))
            (there,) = _follow(body, np.array([heel]), before)
            if abs(there["gz"]) < 1e-9 * body.reach:
                break
            before, after = (there, after) if (there["gz"] > 0) == (before["gz"] > 0) else (before, there)
        side = math.copysign(1, sweep["heel"][-1])
        heel = next((end for end in (0.0, 180.0) if abs(side * heel - end) < _AT_AN_END), side * heel)
        if 0 <= heel <= 180:
            found.append(Equilibrium(side * heel + 0.0, stable))
    return found


def _cg_margins(sweep: Array) -> tuple[float | None, float | None]:
    """Raising the CG by d takes d·sin(heel) from each arm, so attitudes come and go at GZ/sin's extremes."""
    heights = (sweep["gz"] / np.sin(sweep["heel"]))[1:-1]
    slopes = np.sign(np.diff(heights))
    extremes = heights[np.concatenate([[True], slopes[1:] != slopes[:-1], [True]])]
    rise = float(extremes[extremes > 0].min()) if (extremes > 0).any() else None
    return rise, float(-heights.min()) if heights.min() < 0 else None


def _verdict(stable: list[float], even: bool) -> str:
    def named(heels: list[float]) -> str:
        words = list(dict.fromkeys(f"at {heel:.0f}°" for heel in heels))
        return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))

    if not stable:
        return "has no stable heel"
    if stable[0] == 0:
        return "rights itself from any tilt" if len(stable) == 1 else f"also floats {named(stable[1:])}"
    if not even and stable[0] < 45:
        return f"lists at {stable[0]:.1f}°" + (f", and also floats {named(stable[1:])}" if stable[1:] else "")
    return f"will not stay upright: floats {named(stable)}"
