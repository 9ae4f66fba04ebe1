"""Cuts the wet part of any closed mesh into a chosen number of compact panels.

A panel is a piece of the true surface, made of facets, so a box of 12 triangles and a hull of thousands are
treated alike and no remeshing can go wrong. The worst panel is halved until there are enough: along a sharp
edge if it holds one, and otherwise across its longest axis.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array, kernel, law, shared_law
from kinelab.physics.core.vectors import (
    X_AXIS,
    ZERO,
    Vec,
    add,
    add_scaled,
    as_vec,
    cross,
    dot,
    norm,
    put,
    scale,
    sub,
    vec,
)

PANEL = np.dtype(
    [
        ("first", "i8"),  # its facets, up to `stop`
        ("stop", "i8"),
        ("area", "f8"),
        ("centre", "f8", 3),
        ("spread", "f8", (3, 3)),  # the covariance of its points
        ("normal", "f8", 6),  # ∫n dS, then ∫x×n dS, with n out of the hull
        ("point", "f8", 3),  # on the surface, near the centre
        ("normal_range", "f8", (2, 3)),
    ]
)
_SHARP = 0.75  # a range in one component of the unit normal that marks an edge


class Panels(NamedTuple):
    facets: Array  # (n, 3, 3)
    panels: Array


@law
def corners(facets: Array, index: int) -> tuple[Vec, Vec, Vec]:
    return vec(facets[index, 0]), vec(facets[index, 1]), vec(facets[index, 2])


@shared_law
def _append(pool: Array, end: int, a: Vec, b: Vec, c: Vec) -> int:
    """Slivers with no area are left out. Past the pool's end, facets are only counted."""
    ab, ac = sub(b, a), sub(c, a)
    if norm(cross(ab, ac)) <= 1e-9 * (dot(ab, ab) + dot(ac, ac)) + 1e-18 * dot(a, a):
        return end
    if end < len(pool):
        put(pool[end, 0], a)
        put(pool[end, 1], b)
        put(pool[end, 2], c)
    return end + 1


@shared_law
def _clip(pool: Array, first: int, stop: int, end: int, up: Vec, level: float) -> int:
    """Appends the parts of some facets where up·x < level. A facet in that plane goes with its inner side."""
    for index in range(first, stop):
        a, b, c = corners(pool, index)
        da, db, dc = level - dot(a, up), level - dot(b, up), level - dot(c, up)
        if abs(da) + abs(db) + abs(dc) < 1e-12 * norm(a):
            da = db = dc = dot(cross(sub(b, a), sub(c, a)), up)
        if (da > 0.0) == (db > 0.0) == (dc > 0.0):
            if da > 0.0:
                end = _append(pool, end, a, b, c)
            continue
        while (db > 0.0) != (dc > 0.0):  # until a is the corner that is alone on its side
            a, b, c, da, db, dc = b, c, a, db, dc, da
        ab, ac = add_scaled(a, sub(b, a), da / (da - db)), add_scaled(a, sub(c, a), da / (da - dc))
        if da > 0.0:
            end = _append(pool, end, a, ab, ac)
        else:
            end = _append(pool, _append(pool, end, ab, b, c), ab, c, ac)
    return end


@shared_law
def _measure(facets: Array, panel: Any) -> None:
    origin = vec(facets[panel.first, 0])  # nearby, for precision
    total, moment, push, twist = 0.0, ZERO, ZERO, ZERO
    for i in range(3):
        put(panel.spread[i], ZERO)
        panel.normal_range[0, i], panel.normal_range[1, i] = 1.0, -1.0
    for index in range(panel.first, panel.stop):
        a, b, c = corners(facets, index)
        a, b, c = sub(a, origin), sub(b, origin), sub(c, origin)
        normal, middle = scale(cross(sub(b, a), sub(c, a)), 0.5), scale(add(a, add(b, c)), 1.0 / 3.0)
        area = norm(normal)
        total, moment = total + area, add_scaled(moment, middle, area)
        push, twist = add(push, normal), add(twist, cross(add(origin, middle), normal))
        for i in range(3):
            panel.normal_range[0, i] = min(panel.normal_range[0, i], normal[i] / area)
            panel.normal_range[1, i] = max(panel.normal_range[1, i], normal[i] / area)
            for j in range(3):
                products = a[i] * a[j] + b[i] * b[j] + c[i] * c[j] + 9.0 * middle[i] * middle[j]
                panel.spread[i, j] += area / 12.0 * products
    centre = scale(moment, 1.0 / total)
    panel.area = total
    put(panel.centre, add(origin, centre))
    for i in range(3):
        panel.normal[i], panel.normal[3 + i] = push[i], twist[i]
        for j in range(3):
            panel.spread[i, j] = panel.spread[i, j] / total - centre[i] * centre[j]


@shared_law
def _place_point(facets: Array, panel: Any) -> None:
    """The point nearest the centre that is a little inside a facet."""
    centre, nearest = vec(panel.centre), math.inf
    for index in range(panel.first, panel.stop):
        a, b, c = corners(facets, index)
        normal = cross(sub(b, a), sub(c, a))
        to_a, to_b, to_c, least = sub(a, centre), sub(b, centre), sub(c, centre), 0.01 * dot(normal, normal)
        wa = max(dot(cross(to_b, to_c), normal), least)
        wb = max(dot(cross(to_c, to_a), normal), least)
        wc = max(dot(cross(to_a, to_b), normal), least)
        offset = scale(add_scaled(add_scaled(scale(to_a, wa), to_b, wb), to_c, wc), 1.0 / (wa + wb + wc))
        if dot(offset, offset) < nearest:
            nearest = dot(offset, offset)
            put(panel.point, add(centre, offset))


@law
def _worst(panels: Array, count: int) -> tuple[int, int, bool]:
    """The panel to halve, the axis to halve it on, and whether by its normals."""
    worst, choice = -1.0, (0, 0, False)
    for index in range(count):
        panel = panels[index]
        length = turn = 0.0
        long_axis = turn_axis = 0
        for axis in range(3):
            if panel.spread[axis, axis] > 1.0001 * length:
                length, long_axis = panel.spread[axis, axis], axis
            if panel.normal_range[1, axis] - panel.normal_range[0, axis] > 1.0001 * turn:
                turn, turn_axis = panel.normal_range[1, axis] - panel.normal_range[0, axis], axis
        sharp = turn > _SHARP
        badness = length * math.sqrt(panel.area) * (8.0 if sharp else 1.0)
        if badness > 1.0001 * worst:  # the margin settles ties the same way at every depth
            worst, choice = badness, (index, turn_axis if sharp else long_axis, sharp)
    return choice


@shared_law
def _half(pool: Array, panel: Any, end: int, axis: int, by_normal: bool, side: float) -> int:
    if not by_normal:
        up = (side * (axis == 0), side * (axis == 1), side * (axis == 2))
        return _clip(pool, panel.first, panel.stop, end, up, side * panel.centre[axis])
    middle = 0.5 * (panel.normal_range[0, axis] + panel.normal_range[1, axis])
    for index in range(panel.first, panel.stop):
        a, b, c = corners(pool, index)
        normal = cross(sub(b, a), sub(c, a))
        if (normal[axis] < middle * norm(normal)) == (side > 0.0):
            end = _append(pool, end, a, b, c)
    return end


@kernel
def _divide(pool: Array, end: int, planes: Array, panels: Array) -> int:
    """Divides what lies under every plane. Gives the number of panels, or -1 if the pool is too small."""
    first = 0
    for plane in planes:
        first, end = end, _clip(pool, first, end, end, vec(plane), plane[3])
        if end > len(pool):
            return -1
    if end == first:
        return 0
    panels[0].first, panels[0].stop = first, end
    _measure(pool, panels[0])
    for count in range(1, len(panels)):
        index, axis, by_normal = _worst(panels, count)
        middle = _half(pool, panels[index], end, axis, by_normal, 1.0)
        stop = _half(pool, panels[index], middle, axis, by_normal, -1.0)
        if stop > len(pool):
            return -1
        if middle == end or middle == stop:  # noqa: SIM109 (numba is slow to compile `in`)
            return count
        panels[index].first, panels[index].stop = end, middle
        panels[count].first, panels[count].stop = middle, stop
        _measure(pool, panels[index])
        _measure(pool, panels[count])
        end = stop
    return len(panels)


@kernel
def _measure_all(facets: Array, panels: Array) -> None:
    for panel in panels:
        _measure(facets, panel)
        _place_point(facets, panel)


def wet_panels(
    triangles: Array, up: Array, level: float, count: int, mirrors: tuple[int, ...], axes: Array
) -> Panels:
    """About `count` panels over the part of a mesh where up·x < level, turned into the rows of `axes`.

    `mirrors` are the axes across which that part is symmetric. One side is divided and then reflected, so
    that the forces are symmetric to the last digits.
    """
    planes = np.array([*([*np.eye(3)[axis], 0.0] for axis in mirrors), [*up, level]])
    panels, made, room = np.zeros(count >> len(mirrors), PANEL), -1, 8 * (len(triangles) + 4 * count)
    while made < 0:
        room *= 2
        pool = np.empty((room, 3, 3))
        pool[: len(triangles)] = triangles
        made = _divide(pool, len(triangles), planes, panels)
    first, sizes = panels["first"][:made], (panels["stop"] - panels["first"])[:made]
    facets = pool[np.arange(sizes.sum()) + np.repeat(first - (sizes.cumsum() - sizes), sizes)]
    for axis in mirrors:
        reflected = facets[:, ::-1] * np.where(np.arange(3) == axis, -1, 1)
        facets, sizes = np.concatenate([facets, reflected]), np.tile(sizes, 2)
    panels = np.zeros(len(sizes), PANEL)
    panels["first"], panels["stop"] = sizes.cumsum() - sizes, sizes.cumsum()
    facets = (facets.reshape(-1, 3) @ axes.T).reshape(-1, 3, 3)
    _measure_all(facets, panels)
    return Panels(facets, panels)


def level_axes(up: Array) -> Array:
    """Rows: the hull's x laid level (or its z, if x is upright), the left of that, and up."""
    upward = as_vec(up)
    left = cross(upward, X_AXIS if abs(upward[0]) < 0.999 else (0.0, 0.0, -upward[0]))
    left = scale(left, 1.0 / norm(left))
    return np.array([cross(left, upward), left, upward])
