"""Where a hull floats when it is held at a heel, and left free to sink and trim.

The hull is turned about its own x by the heel, and then about the world's y by the trim.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from kinelab.physics.core.buoyancy import HullTree, displaced
from kinelab.physics.core.compiler import Array, kernel, law, shared_law
from kinelab.physics.core.vectors import Vec, dot, scale, sub

BALANCE = np.dtype([(name, "f8") for name in ("heel", "trim", "height", "gz")])  # radians and metres
_CLOSE = 1e-10  # of the volume, and of the hull's reach
_LONGEST_TRIM_STEP = math.radians(5)


class Floater(NamedTuple):
    tree: HullTree
    bags: Array
    bag_radius: float
    cg: Vec
    volume: float  # to displace
    reach: float  # from the CG to the furthest point, or more


class _Afloat(NamedTuple):
    height: float  # of the CG over the water
    area: float  # of the waterplane, as the last steps found it
    ahead: float  # the CB's lead over the CG along the world's x
    gz: float


@shared_law
def _sink(body: Floater, heel: float, trim: float, height: float, area: float) -> _Afloat:
    """Finds the height by secants, kept inside a shrinking bracket."""
    sh, ch, st, ct = math.sin(heel), math.cos(heel), math.sin(trim), math.cos(trim)
    up, forward, left = (-st, ct * sh, ct * ch), (ct, st * sh, st * ch), (0.0, ch, -sh)
    low, high, last_height, last_excess = -body.reach, body.reach, 0.0, 0.0
    volume, moment = 0.0, (0.0, 0.0, 0.0)
    for step in range(120):
        volume, moment = displaced(body.tree, body.bags, body.bag_radius, up, dot(up, body.cg) - height)
        excess = volume - body.volume
        if abs(excess) <= _CLOSE * body.volume or high - low < 1e-14 * body.reach:
            break
        low, high = (height, high) if excess > 0.0 else (low, height)
        if step > 0 and (last_excess - excess) * (height - last_height) > 0.0:
            area = (last_excess - excess) / (height - last_height)
        last_height, last_excess = height, excess
        height += excess / area
        if not low < height < high or (step > 12 and step % 2 == 0):
            height = 0.5 * (low + high)
    arm = sub(scale(moment, 1.0 / volume), body.cg)
    return _Afloat(height, area, dot(arm, forward), -dot(arm, left))


@law
def _trim(body: Floater, heel: float, trim: float, start: _Afloat) -> tuple[float, _Afloat]:
    """The balance in trim that lies nearest, stable or not."""
    here = _sink(body, heel, trim, start.height, start.area)
    if abs(here.ahead) <= 10 * _CLOSE * body.reach:
        return trim, here
    # Secants follow a balance from one heel to the next.
    first, origin, step = here, trim, 1e-4
    for _ in range(12):
        there = _sink(body, heel, trim + step, here.height, here.area)
        trim += step
        if abs(there.ahead) <= 10 * _CLOSE * body.reach:
            return trim, there
        step *= there.ahead / (here.ahead - there.ahead)
        here = there
        if not abs(trim + step - origin) < 2 * _LONGEST_TRIM_STEP:
            break
    # Where that balance has ended, or at the first heel, the search widens both ways and then bisects.
    near = far = origin
    for count in range(2, 146):
        offset = 0.5 * _LONGEST_TRIM_STEP * (1 if count % 2 == 0 else -1)
        near, far = origin + offset * (count // 2 - 1), origin + offset * (count // 2)
        here = _sink(body, heel, far, here.height, here.area)
        if here.ahead * first.ahead <= 0.0:
            break
    for _ in range(36):
        trim = 0.5 * (near + far)
        here = _sink(body, heel, trim, here.height, here.area)
        near, far = (trim, far) if here.ahead * first.ahead > 0.0 else (near, trim)
    return trim, here


@kernel
def follow_heels(body: Floater, start: Any, balances: Array) -> None:
    """Fills in each row from its heel, continuing from the row before it and at first from `start`."""
    trim, afloat = start.trim, _Afloat(start.height, body.volume / body.reach, 0.0, 0.0)
    for row in balances:
        trim, afloat = _trim(body, row.heel, trim, afloat)
        row.trim, row.height, row.gz = trim, afloat.height, afloat.gz
