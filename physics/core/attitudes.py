"""A floating body's energy at any attitude, and the walks over it that find rests and passes.

An attitude is `up`, the world's vertical in the hull's axes. At one displacement the potential energy is
the weight times up·(G − B), the height of the CG over the CB. B moves at right angles to `up`, so the
energy's slope is the level part of G − B, and its two curvatures are the principal metacentric heights.
A rest is a minimum, and the way out of one is over a saddle: a pass. Here "energy" is that height, in m.
"""

import math
from typing import Any

import numpy as np

from kinelab.physics.core.compiler import Array, kernel, law, shared_law
from kinelab.physics.core.hydrostatics import CLOSE, Afloat, Floater, float_at, gm_along, next_pivot
from kinelab.physics.core.vectors import (
    Z_AXIS,
    ZERO,
    Vec,
    add_scaled,
    cross,
    dot,
    norm,
    put,
    scale,
    sub,
    unit,
    vec,
)

ATTITUDE = np.dtype(
    [
        ("up", "f8", 3),
        ("cb", "f8", 3),
        ("pivot", "f8", 3),  # the waterplane's centroid
        ("gm", "f8"),  # the lesser metacentric height,
        ("soft", "f8", 3),  # and the way that `up` moves against it
        ("found", "?"),  # whether a walk arrived
    ],
    align=True,
)
DOWN, UP, STEADILY_DOWN = 0, 1, 2  # the walks; the last gives up wherever the hull is not stable
_STRIDE = math.radians(3)
_ARRIVED = 1e-5  # radians: a step of Newton's this short leaves far less
_LEVEL = 1e-9  # of the reach: a slope that is only rounding


@law
def _turned(up: Vec, axis: Vec, angle: float) -> Vec:
    along = scale(axis, dot(axis, up))
    turned = add_scaled(add_scaled(along, sub(up, along), math.cos(angle)), cross(axis, up), math.sin(angle))
    return unit(turned, up)


@shared_law
def _lowest_about(body: Floater, start: Afloat, axis: Vec, furthest: float) -> Afloat:
    """Turns downhill about an axis until the slope ends, or for `furthest` radians."""
    arm, motion = sub(body.cg, start.cb), cross(axis, start.up)
    first = dot(arm, motion)
    if abs(first) <= _LEVEL * body.reach:
        return start
    way = -math.copysign(1.0, first)
    curvature = gm_along(body, start, unit(motion, start.soft)) * dot(motion, motion)
    # A small circle also bends toward its axis.
    curvature += dot(axis, start.up) * dot(arm, cross(start.up, motion))
    here, angle = start, abs(first) / max(curvature, abs(first) / furthest)
    near, far, last, last_slope = 0.0, math.inf, 0.0, -abs(first)
    for step in range(40):
        here = float_at(body, _turned(start.up, axis, way * angle), here.pivot, CLOSE)
        slope = way * dot(sub(body.cg, here.cb), cross(axis, here.up))
        if abs(slope) <= max(0.01 * abs(first), _LEVEL * body.reach) or (slope < 0.0 and angle >= furthest):
            break
        near, far = (near, angle) if slope > 0.0 else (angle, far)
        secant = angle + (angle - last) * slope / (last_slope - slope)
        last, last_slope = angle, slope
        if far == math.inf:  # where the slope is fading, a secant stops short of a shallow dip
            angle = min(secant if secant > angle else math.inf, 3.0 * angle, furthest)
        else:
            angle = secant if near < secant < far and step % 3 < 2 else 0.5 * (near + far)
    return here


@law
def _write(row: Any, body: Floater, here: Afloat) -> None:
    put(row.up, here.up)
    put(row.cb, here.cb)
    put(row.pivot, here.pivot)
    put(row.soft, here.soft)
    row.gm = gm_along(body, here, here.soft)


@kernel
def float_each(body: Floater, rows: Array, close: float) -> None:
    """Floats the body at each row's `up`. Neighbours go fastest."""
    guess = vec(rows[0].pivot)
    for index in range(len(rows)):
        here = float_at(body, vec(rows[index].up), guess, close)
        _write(rows[index], body, here)
        guess = here.pivot
        if 0 < index < len(rows) - 1:
            came, goes = sub(here.up, vec(rows[index - 1].up)), sub(vec(rows[index + 1].up), here.up)
            if norm(sub(goes, came)) < 0.5 * norm(came):
                guess = next_pivot(here, vec(rows[index - 1].pivot))


@kernel
def swing_each(body: Floater, rows: Array, furthest: float) -> None:
    """Turns each row about the hull's z, which keeps its tilt, to the lowest energy nearby."""
    for row in rows:
        here = float_at(body, vec(row.up), vec(row.pivot), CLOSE)
        _write(row, body, _lowest_about(body, here, Z_AXIS, furthest) if furthest > 0.0 else here)


@kernel
def walk_each(body: Floater, rows: Array, walk: int, furthest: float) -> None:
    """Follows the floor of a valley from each row, down to a rest or up to a pass, for `furthest` radians.

    Each stride goes along the softer curvature, by Newton's rule where that is shorter, and then drops to
    the floor along the stiffer one. A stride that overshoots halves the next, so creases are no obstacle.
    From a balance the strides start short and at most double, so as not to leap a narrow basin beside it.
    """
    sense = -1.0 if walk == UP else 1.0
    for row in rows:
        start = vec(row.up)
        here, stride, last = float_at(body, start, vec(row.pivot), CLOSE), _STRIDE, ZERO
        moved, row.found = 0.0, False
        for count in range(400):
            soft, gm = here.soft, gm_along(body, here, here.soft)
            if walk == STEADILY_DOWN and gm < 0.0:
                break
            before, slope = here.up, dot(sub(body.cg, here.cb), soft)
            striding = count == 0  # the first stride only finds the floor
            if count > 0 and abs(slope) > _LEVEL * body.reach:
                way = scale(soft, -sense * math.copysign(1.0, slope))
                overshot = dot(way, last) < 0.0
                if count > 1:
                    stride = min(0.5 * moved if overshot else min(1.3 * stride, 2.0 * norm(last)), _STRIDE)
                striding = not overshot and sense * gm < abs(slope) / stride
                last = scale(way, abs(slope) / max(abs(gm), abs(slope) / stride))
                here = float_at(body, unit(add_scaled(here.up, last, 1.0), way), here.pivot, CLOSE)
            axis = unit(add_scaled(soft, here.up, -dot(soft, here.up)), soft)
            here = _lowest_about(body, here, axis, _STRIDE)
            if norm(sub(here.up, start)) > furthest:
                break
            moved = norm(sub(here.up, before))
            if moved < _ARRIVED and not striding:
                row.found = True
                break
        _write(row, body, here)


@kernel
def drain(order: Array, neighbours: Array, weights: Array, shares: Array) -> None:
    """From the lowest node up, gives each the weighted sum of its neighbours' shares in each basin."""
    for node in order:
        for side in range(neighbours.shape[1]):
            if weights[node, side] > 0.0:
                for basin in range(shares.shape[1]):
                    shares[node, basin] += weights[node, side] * shares[neighbours[node, side], basin]
