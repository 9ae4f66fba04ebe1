"""Where a hull floats when it is held at a heel, and left free to sink and trim.

The hull is turned about its own x by the heel, and then about the world's y by the trim.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from kinelab.physics.core.buoyancy import HullTree, displaced
from kinelab.physics.core.compiler import Array, kernel, law, shared_law
from kinelab.physics.core.vectors import ZERO, Vec, add_scaled, clamp, dot, scale, sub

BALANCE = np.dtype([(name, "f8") for name in ("heel", "trim", "height", "gz")])  # radians and metres
EXACT = 1e-9  # of the volume, and of the hull's reach
_ALONG_A_CURVE = 2e-7
_LONGEST_TRIM_STEP = math.radians(5)


class Floater(NamedTuple):
    tree: HullTree
    bags: Array
    bag_radius: float
    cg: Vec
    volume: float  # to displace
    reach: float  # from the CG to the furthest point, or more


class Afloat(NamedTuple):
    """In the hull's axes."""

    up: Vec
    cb: Vec
    pivot: Vec  # a point of the waterplane, near its centroid
    area: float  # of the waterplane, as the last steps found it; 0 where it is not known


@shared_law
def float_at(body: Floater, up: Vec, near: Afloat, close: float) -> Afloat:
    """Turns the waterplane about its centroid, which nearly keeps the volume, and goes on by secants."""
    low, high = dot(up, body.cg) - body.reach, dot(up, body.cg) + body.reach
    pivot, area = near.pivot, near.area if near.area > 0.0 else body.volume / body.reach
    level = clamp(dot(up, pivot), low, high)
    excess, moment, last_level, last_excess, last_moment = 0.0, ZERO, 0.0, 0.0, ZERO
    for step in range(120):
        volume, moment = displaced(body.tree, body.bags, body.bag_radius, up, level)
        excess = volume - body.volume
        gain = excess - last_excess
        if step > 0 and gain * (level - last_level) > 0.0 and abs(gain) > 1e-10 * body.volume:
            area, pivot = gain / (level - last_level), scale(sub(moment, last_moment), 1.0 / gain)
        if abs(excess) <= close * body.volume or high - low < 1e-14 * body.reach:
            break
        low, high = (low, level) if excess > 0.0 else (level, high)
        last_level, last_excess, last_moment = level, excess, moment
        level -= excess / area
        if not low < level < high or (step > 12 and step % 2 == 0):
            level = 0.5 * (low + high)
    # What is left of the excess is a thin slice at the waterplane.
    pivot = add_scaled(pivot, up, level - dot(up, pivot))
    cb = scale(add_scaled(moment, pivot, -excess), 1.0 / body.volume)
    return Afloat(up, cb, add_scaled(pivot, up, -excess / area), area)


@law
def _up(heel: float, trim: float) -> Vec:
    return -math.sin(trim), math.cos(trim) * math.sin(heel), math.cos(trim) * math.cos(heel)


@shared_law
def _sink(body: Floater, heel: float, trim: float, near: Afloat, close: float) -> tuple[float, Afloat]:
    """The CB's lead over the CG along the world's x, and how the body floats."""
    here = float_at(body, _up(heel, trim), near, close)
    forward = (math.cos(trim), math.sin(trim) * math.sin(heel), math.sin(trim) * math.cos(heel))
    return dot(sub(here.cb, body.cg), forward), here


@law
def _trim(
    body: Floater, heel: float, trim: float, gm: float, near: Afloat, close: float
) -> tuple[float, float, Afloat]:
    """The balance in trim that lies nearest, stable or not, and the longitudinal GM as last seen, or 0."""
    first, here = _sink(body, heel, trim, near, close)
    if abs(first) <= close * body.reach:
        return trim, gm, here
    # Secants follow a balance from one heel to the next.
    ahead, origin, step = first, trim, clamp(-first / gm, -0.01, 0.01) if gm != 0.0 else 1e-4
    for _ in range(12):
        before, trim = ahead, trim + step
        ahead, here = _sink(body, heel, trim, here, close)
        gm = (ahead - before) / step
        if abs(ahead) <= close * body.reach:
            return trim, gm, here
        step = -ahead / gm
        if not abs(trim + step - origin) < 2 * _LONGEST_TRIM_STEP:
            break
    # Where that balance has ended, or at the first heel, the search widens both ways and then bisects.
    inner = outer = origin
    for count in range(2, 146):
        offset = 0.5 * _LONGEST_TRIM_STEP * (1 if count % 2 == 0 else -1)
        inner, outer = origin + offset * (count // 2 - 1), origin + offset * (count // 2)
        ahead, here = _sink(body, heel, outer, here, close)
        if ahead * first <= 0.0:
            break
    for _ in range(36):
        trim = 0.5 * (inner + outer)
        ahead, here = _sink(body, heel, trim, here, close)
        inner, outer = (trim, outer) if ahead * first > 0.0 else (inner, trim)
    return trim, 0.0, here


@kernel
def follow_heels(body: Floater, start: Any, balances: Array) -> None:
    """Fills in each row from its heel, continuing from the row before it and at first from `start`."""
    up, heel, trim = _up(start.heel, start.trim), start.heel, start.trim
    here, gm, rate, close = Afloat(up, ZERO, add_scaled(body.cg, up, -start.height), 0.0), 0.0, 0.0, EXACT
    for row in balances:
        turn, before = row.heel - heel, trim
        trim, gm, here = _trim(body, row.heel, trim + rate * turn, gm, here, close)
        # The next trim is guessed from this one's trend, unless it has leapt.
        rate = (trim - before) / turn if abs(trim - before) < 0.5 * abs(turn) else 0.0
        heel, close = row.heel, _ALONG_A_CURVE
        row.trim, row.height = trim, dot(here.up, sub(body.cg, here.pivot))
        row.gz = dot(sub(body.cg, here.cb), (0.0, math.cos(heel), -math.sin(heel)))
