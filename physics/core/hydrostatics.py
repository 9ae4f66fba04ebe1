"""Where a hull floats when it is held at a heel, and left free to sink and trim.

The hull is turned about its own x by the heel, and then about the world's y by the trim.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from kinelab.physics.core.buoyancy import HullTree, displaced
from kinelab.physics.core.compiler import Array, kernel, law, shared_law
from kinelab.physics.core.vectors import (
    X_AXIS,
    Y_AXIS,
    Vec,
    across,
    add_scaled,
    clamp,
    cross,
    dot,
    scale,
    sub,
    unit,
)
from kinelab.physics.core.waterplane import section

BALANCE = np.dtype([(name, "f8") for name in ("heel", "trim", "height", "gz")])  # radians and metres
EXACT, CLOSE = 1e-6, 3e-4  # shares of the volume, as `float_at` takes them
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
    pivot: Vec  # the waterplane's centroid
    soft: Vec  # the way that `up` moves when the hull turns about the waterplane's weaker axis
    soft_bm: float  # the metacentric radius for that turn,
    stiff_bm: float  # and for one at right angles


@shared_law
def float_at(body: Floater, up: Vec, pivot: Vec, close: float) -> Afloat:
    """Finds the waterplane by Newton's rule, from one through `pivot`, kept inside a shrinking bracket.

    A turn about the last waterplane's centroid nearly keeps the volume. What is left, at most a share `close`
    of it, is taken off as a thin slice, so the error is about the square of that.
    """
    one = unit(cross(up, X_AXIS if abs(up[0]) < 0.9 else Y_AXIS), Y_AXIS)
    axes = (one, cross(up, one), up)
    low, high = dot(up, body.cg) - body.reach, dot(up, body.cg) + body.reach
    level, step = clamp(dot(up, pivot), low, high), 0
    while True:
        origin = add_scaled(pivot, up, level - dot(up, pivot))
        volume, moment = displaced(body.tree, body.bags, body.bag_radius, up, level)
        cut, excess = section(body.tree, body.bags, body.bag_radius, axes, origin), volume - body.volume
        thin = abs(excess) <= close * min(body.volume, cut.area * body.reach) + 1e-13 * body.volume
        if thin or step == 120 or high - low < 1e-14 * body.reach:
            break
        low, high = (low, level) if excess > 0.0 else (level, high)
        level, step = level - excess / cut.area, step + 1
        if not low < level < high or (step > 12 and step % 2 == 0):
            level = 0.5 * (low + high)
    per_area = 1.0 / cut.area if cut.area > 1e-14 * body.reach**2 else 0.0
    x, y, drop = cut.x * per_area, cut.y * per_area, excess * per_area
    centroid = add_scaled(add_scaled(origin, one, x), axes[1], y)
    cb = scale(add_scaled(moment, add_scaled(centroid, up, -0.5 * drop), -excess), 1.0 / body.volume)
    xx, xy, yy = cut.xx - x * cut.x, cut.xy - x * cut.y, cut.yy - y * cut.y
    mean, half_gap = 0.5 * (xx + yy), math.sqrt(0.25 * (xx - yy) ** 2 + xy**2)
    angle = 0.5 * math.atan2(2.0 * xy, xx - yy)
    soft = add_scaled(scale(axes[1], math.cos(angle)), one, -math.sin(angle))
    radii = (mean - half_gap) / body.volume, (mean + half_gap) / body.volume
    return Afloat(up, cb, add_scaled(centroid, up, -drop), soft, radii[0], radii[1])


@law
def gm_along(body: Floater, here: Afloat, way: Vec) -> float:
    """The metacentric height, for a turn that moves `up` along a level unit vector."""
    bm = here.stiff_bm - (here.stiff_bm - here.soft_bm) * dot(way, here.soft) ** 2
    return bm - dot(here.up, sub(body.cg, here.cb))


@law
def next_pivot(here: Afloat, last_pivot: Vec) -> Vec:
    """For a turn like the last one, it is best to pivot where the centroid will be half way."""
    return add_scaled(here.pivot, across(sub(here.pivot, last_pivot), here.up), 0.5)


@law
def _turned_slightly(here: Afloat, up: Vec) -> Afloat:
    turn = sub(up, here.up)
    softer = (here.stiff_bm - here.soft_bm) * dot(turn, here.soft)
    cb = add_scaled(add_scaled(here.cb, turn, -here.stiff_bm), here.soft, softer)
    return Afloat(up, cb, here.pivot, here.soft, here.soft_bm, here.stiff_bm)


@law
def _up(heel: float, trim: float) -> Vec:
    return -math.sin(trim), math.cos(trim) * math.sin(heel), math.cos(trim) * math.cos(heel)


@shared_law
def _sink(body: Floater, heel: float, trim: float, pivot: Vec, close: float) -> tuple[float, float, Afloat]:
    """The CB's lead over the CG along the world's x, the longitudinal GM, and how the body floats."""
    here = float_at(body, _up(heel, trim), pivot, close)
    forward = _up(heel, trim - 0.5 * math.pi)
    return dot(sub(here.cb, body.cg), forward), gm_along(body, here, forward), here


@law
def _trim(body: Floater, heel: float, trim: float, pivot: Vec, close: float) -> tuple[float, Afloat]:
    """The balance in trim that lies nearest, stable or not."""
    ahead, gm, here = _sink(body, heel, trim, pivot, close)
    first, origin = ahead, trim
    # Newton's rule follows a balance from one heel to the next.
    for _ in range(12):
        if abs(ahead) <= 1e-9 * body.reach:
            return trim, here
        step = -ahead / gm
        trim += step
        if step**2 < 1e-4 * close:
            return trim, _turned_slightly(here, _up(heel, trim))
        if not abs(trim - origin) < 2 * _LONGEST_TRIM_STEP:
            break
        ahead, gm, here = _sink(body, heel, trim, here.pivot, close)
    # Where that balance has ended, or at the first heel, the search widens both ways and then bisects.
    inner = outer = origin
    for count in range(2, 146):
        offset = 0.5 * _LONGEST_TRIM_STEP * (1 if count % 2 == 0 else -1)
        inner, outer = origin + offset * (count // 2 - 1), origin + offset * (count // 2)
        ahead, gm, here = _sink(body, heel, outer, here.pivot, close)
        if ahead * first <= 0.0:
            break
    for _ in range(36):
        trim = 0.5 * (inner + outer)
        ahead, gm, here = _sink(body, heel, trim, here.pivot, close)
        inner, outer = (trim, outer) if ahead * first > 0.0 else (inner, trim)
    return trim, here


@kernel
def follow_heels(body: Floater, start: Any, balances: Array) -> None:
    """Fills in each row from its heel, continuing from the row before it and at first from `start`."""
    heel, trim, rate, close = start.heel, start.trim, 0.0, EXACT
    guess = pivot = add_scaled(body.cg, _up(heel, trim), -start.height)
    for row in balances:
        turn, before = row.heel - heel, trim
        trim, here = _trim(body, row.heel, trim + rate * turn, guess, close)
        # The next trim is guessed from this one's trend, unless it has leapt.
        rate = (trim - before) / turn if abs(trim - before) < 0.5 * abs(turn) else 0.0
        guess = next_pivot(here, pivot) if close == CLOSE else here.pivot
        heel, pivot, close = row.heel, here.pivot, CLOSE
        row.trim, row.height = trim, dot(here.up, sub(body.cg, pivot))
        row.gz = dot(sub(body.cg, here.cb), (0.0, math.cos(heel), -math.sin(heel)))
