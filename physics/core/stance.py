"""Which way up a set of touchdown points stands, and which of them carry it. Places are from the CG."""

import math
from itertools import permutations
from typing import NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array

STANCES = {  # rows: forward, left and up as the vehicle stands, in its own axes
    "z": np.eye(3),
    "x": np.array([[0.0, 0, -1], [0, 1, 0], [1, 0, 0]]),
    "y": np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]]),
    "minus_z": np.diag([1.0, -1, -1]),
    "minus_x": np.array([[0.0, 0, 1], [0, 1, 0], [-1, 0, 0]]),
    "minus_y": np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]]),
}
_ON_THE_GROUND = 0.03  # of the longest arm: how near to the ground a point must be to count as a support
_IDLE = 0.005  # of the longest arm
_SOFT, _FEELER_DEPTH = 0.05, 1.0  # a feeler bears under this share of the weight at this depth, in m
_MOST_CANDIDATES = 12


class Standing(NamedTuple):
    up_axis: str
    up: Array  # the normal of the plane on which it stands, with no spring compressed
    supports: Array  # the numbers, from 0, of the points on that plane
    order: str  # of the first three: "valid", "swapped" or "unusable"


def orbiter_up(places: Array) -> Array:
    """Orbiter's up, by its left-handed cross product of the first three points; 0 if they are in a line."""
    up = np.cross(places[2] - places[1], places[0] - (places[1] + places[2]) / 2)
    length = float(np.linalg.norm(up))
    return np.asarray(up / length if length > 1e-9 * np.abs(places).max() ** 2 else 0 * up)


def firm(stiffness: Array, weight: float) -> Array:
    """Which points can bear weight. A feeler is far softer than the first three, and than the weight asks."""
    feeler = stiffness < _SOFT * min(float(stiffness[:3].min()), weight / _FEELER_DEPTH)
    bearing = (stiffness > 0) & ~feeler
    return np.asarray(bearing if bearing.any() else ~bearing)


def standing(places: Array, up_axis: str | None = None, bearing: Array | None = None) -> Standing:
    """Without an `up_axis`, the first three points choose it, as they do in Orbiter.

    `bearing` marks the points that count, from `firm`.
    """
    bearing = np.ones(len(places), bool) if bearing is None else bearing
    slack = _ON_THE_GROUND * float(np.linalg.norm(places[bearing], axis=1).max())
    said = orbiter_up(places) if len(places) >= 3 and bearing[:3].all() else np.zeros(3)
    fitting = []
    for up, order in ((said, "valid"), (-said, "swapped")):
        heights, axis = places @ up, max(STANCES, key=lambda name: float(STANCES[name][2] @ up))
        if up.any() and heights[0] - heights[bearing].min() <= slack and up_axis in (None, axis):
            stand = Standing(axis, up, np.flatnonzero(bearing & (heights <= heights[0] + slack)), order)
            # The origin may lie below the feet of a vessel that Orbiter stands on its wheels or its tail.
            if heights[0] <= 1e-6 * slack or (order == "valid" and axis in ("z", "x")):
                return stand
            fitting.append(stand)
    if fitting and (up_axis or fitting[0].up_axis in ("z", "x")):
        return fitting[0]
    axis = up_axis or "z"
    up = _facet_below(places[bearing], STANCES[axis][2])
    heights = places @ up
    return Standing(
        axis, up, np.flatnonzero(bearing & (heights <= heights[bearing].min() + slack)), "unusable"
    )


def without_idlers(places: Array, stand: Standing, loaded: Array) -> Standing:
    """Drops the supports that bear nothing at rest and lie clearly above those that do: a low belly."""
    heights, bearing = places[stand.supports] @ stand.up, loaded[stand.supports]
    if bearing.sum() < 3:
        return stand
    level = heights <= heights[bearing].max() + _IDLE * np.linalg.norm(places, axis=1).max()
    return stand._replace(supports=stand.supports[level])


def _facet_below(places: Array, up: Array) -> Array:
    """The normal of the face of the points' convex hull that lies straight under the CG, if there is one."""
    from scipy.optimize import linprog

    level = places - np.outer(places @ up, up)
    # The highest plane, height = a + b·place, that has no point below it.
    plane = linprog(
        [-1, 0, 0, 0], np.column_stack([np.ones(len(places)), level]), places @ up, bounds=(None, None)
    )
    normal = up - (plane.x[1:] - up * (plane.x[1:] @ up)) if plane.success else up
    return np.asarray(normal / np.linalg.norm(normal))


def release_height(places: Array, up_axis: str, bearing: Array | None = None) -> float:
    """A start for the CG from which the body, held level, drops a little on to its points."""
    places = places if bearing is None else places[bearing]
    return round(0.08 * float(np.abs(places).max()) - float((places @ STANCES[up_axis][2]).min()), 3)


def rolling_skew(places: Array, up_axis: str) -> float:
    """Degrees from Orbiter's rolling direction to the vehicle's length, or to a tail-sitter's side."""
    forward, left, _ = STANCES[up_axis] @ (places[0] - (places[1] + places[2]) / 2)
    period = 180 if up_axis.endswith("z") else 90
    return abs((math.degrees(math.atan2(left, forward)) + period / 2) % period - period / 2)


def valid_order(places: Array, stand: Standing) -> list[int]:
    """The points' numbers in an order that Orbiter stands the right way up, changed no more than it needs."""
    numbers = list(range(len(places)))
    if stand.order == "swapped":
        return [0, 2, 1, *numbers[3:]]
    candidates = sorted(stand.supports.tolist(), key=lambda n: -np.linalg.norm(places[n]))[:_MOST_CANDIDATES]
    triples = [list(t) for t in permutations(candidates, 3) if orbiter_up(places[list(t)]) @ stand.up > 0.9]
    if stand.order == "valid" or not triples:
        return numbers
    forward = STANCES[stand.up_axis][0]
    best = min(
        triples, key=lambda t: (round(rolling_skew(places[t], stand.up_axis)), -places[t[0]] @ forward)
    )
    return best + [number for number in numbers if number not in best]


def support_margin(footprint: Array) -> float:
    """From the origin to the nearest edge of the polygon round some (n, 2) points; negative outside it."""
    from scipy.spatial import ConvexHull, QhullError

    try:
        return float(-ConvexHull(footprint).equations[:, 2].max())
    except (QhullError, ValueError):  # fewer than three, or all in a line
        return 0.0
