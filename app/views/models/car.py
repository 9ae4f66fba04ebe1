"""An open, boxy car in the manner of the VW Thing, with its wheels and springs as separate meshes."""

import math
from dataclasses import replace
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from kinelab.app.views.modelling import (
    assemble,
    ball,
    both_sides,
    box,
    loft,
    paint,
    placed,
    rod,
    section,
    sheet,
    spindle,
    turn,
)
from kinelab.app.views.shapes import Colour, Mesh, colour
from kinelab.physics.core.compiler import Array
from kinelab.physics.scenes.touchdown.params import FRONT_AXLE, HALF_TRACK, REAR_AXLE, TYRE_BOTTOM

WHEEL_RADIUS = 0.3
WHEEL_PLACES = [(x, y) for x in (FRONT_AXLE, REAR_AXLE) for y in (-HALF_TRACK, HALF_TRACK)]
# The coils stand inboard of the wheels, from the axle up to the arch, and show in the gap over the tyre.
SPRING_INSET, SPRING_TOP = 0.18, 0.53

_PAINT, _TRIM, _CHROME = colour("#f0a818"), colour("#24272c"), colour("#c9ced6")
_SEAT, _TYRE = colour("#5b3a29"), colour("#1b1c1f")


def _hoop(points: list[tuple[float, float, float]], radius: float) -> Array:
    return np.concatenate([rod(a, b, radius, 6) for a, b in pairwise(points)])


def _with_silhouette(mesh: Mesh, *parts: Array) -> Mesh:
    """In software, triangles are most of the cost of a shadow or an outline."""
    return replace(mesh, coarse=assemble(paint(np.concatenate(parts), _TRIM)))


def _fender(x: float) -> Array:
    """An angular arch over the left wheel, high enough to leave the suspension in view."""
    arch = [(x + 0.56, 0.2), (x + 0.33, 0.53), (x - 0.33, 0.53), (x - 0.56, 0.2)]
    return loft(
        [[(a, 0.42, z), (a, 0.8, z - 0.01), (a, 0.8, z + 0.03), (a, 0.42, z + 0.04)] for a, z in arch]
    )


@cache
def car_body() -> Mesh:
    def slab(stations: list[tuple[float, float, float, float]]) -> Array:
        return loft([section(x, (-half, half), (low, high), 0.04) for x, half, low, high in stations])

    # Between the wheels the body is narrow, which leaves wells for the springs.
    bonnet = np.concatenate(
        [
            slab([(1.9, 0.5, 0.03, 0.36), (1.78, 0.53, -0.03, 0.46), (1.7, 0.53, -0.03, 0.48)]),
            slab([(1.72, 0.53, 0.39, 0.48), (1.05, 0.55, 0.48, 0.57), (0.98, 0.55, 0.48, 0.58)]),
            slab([(1.0, 0.55, -0.05, 0.577), (0.68, 0.56, -0.05, 0.62)]),
        ]
    )
    engine = np.concatenate(
        [
            slab([(-0.72, 0.56, 0.5, 0.6), (-1.5, 0.55, 0.49, 0.58)]),
            slab([(-1.44, 0.55, -0.04, 0.58), (-1.5, 0.55, -0.04, 0.58), (-1.68, 0.53, 0.03, 0.34)]),
        ]
    )
    wells = [
        slab([(1.72, 0.41, -0.03, 0.44), (0.98, 0.41, -0.05, 0.53)]),
        box((-1.46, -0.41, -0.04), (-0.73, 0.41, 0.53)),
    ]
    doors = box((-0.74, 0.54, -0.05), (0.72, 0.63, 0.58), 0.02)
    ribs = [
        box((x0, 0.62, z), (x1, 0.645, z + 0.03))
        for x0, x1 in ((-0.46, 0.06), (0.14, 0.66))
        for z in (0.14, 0.26, 0.38)
    ]
    ribs += [rod((1.74, y, 0.46), (0.76, y, 0.605), 0.016, 4) for y in (0.1, 0.3)]
    panels = [
        bonnet,
        engine,
        both_sides(np.concatenate([doors, _fender(FRONT_AXLE), _fender(REAR_AXLE), *ribs])),
    ]

    screen = _hoop([(0.72, 0.6, 0.56), (0.62, 0.58, 0.95), (0.62, 0.0, 0.95)], 0.022)
    roll_bar = _hoop([(-0.78, 0.55, 0.5), (-0.82, 0.5, 0.95), (-0.82, 0.0, 0.95)], 0.028)
    trim = [screen, roll_bar, rod((-0.82, 0.5, 0.95), (-1.3, 0.46, 0.56), 0.022, 6)]
    trim += [box((-0.5, 0.6, -0.05), (0.8, 0.78, -0.01)), box((0.09, 0.62, 0.0), (0.105, 0.633, 0.57))]
    wheel_rim = [
        (0.42 + 0.05 * math.sin(a), 0.28 + 0.15 * math.cos(a), 0.58 + 0.14 * math.sin(a))
        for a in np.linspace(0, 2 * math.pi, 11)
    ]
    inside = [box((-0.74, -0.55, -0.05), (0.7, 0.55, 0.04)), box((0.58, -0.54, 0.4), (0.7, 0.54, 0.6))]
    inside += [_hoop(wheel_rim, 0.014), rod((0.42, 0.28, 0.58), (0.62, 0.28, 0.5), 0.02, 6)]
    seats = [
        box((-0.1, 0.06, 0.04), (0.32, 0.5, 0.27), 0.04),
        box((-0.2, 0.06, 0.2), (-0.07, 0.5, 0.7), 0.04),
    ]
    seats += [
        box((-0.72, 0.0, 0.04), (-0.36, 0.52, 0.27), 0.04),
        box((-0.74, 0.0, 0.2), (-0.63, 0.52, 0.66), 0.04),
    ]
    bumpers = [
        box((1.88, -0.68, -0.02), (1.96, 0.68, 0.07), 0.02),
        box((-1.74, -0.68, -0.02), (-1.66, 0.68, 0.07), 0.02),
    ]
    lamp = np.array([0, 0.34, 0.23])
    whole = assemble(
        paint(np.concatenate(panels), _PAINT, 0.6),
        paint(np.concatenate([both_sides(np.concatenate(trim)), *inside]), _TRIM),
        paint(np.concatenate(wells), colour("#aeb4bd")),
        paint(both_sides(np.concatenate(seats)), _SEAT, 0.2),
        paint(
            np.concatenate([*bumpers, both_sides(spindle([(1.86, 0.1), (1.92, 0.1)], 14) + lamp)]),
            _CHROME,
            0.9,
        ),
        paint(both_sides(ball(lamp + np.array([1.92, 0, 0]), (0.025, 0.08, 0.08))), colour("#fffbe8"), 1.0),
        paint(both_sides(box((-1.7, 0.33, 0.16), (-1.66, 0.47, 0.3))), colour("#b3201c"), 0.8),
    )
    blocks = [
        box((-0.73, 0.0, -0.05), (0.71, 0.62, 0.57)),  # inside the doors, or it would shade them
        box((-0.5, 0.6, -0.05), (0.8, 0.78, -0.01)),
        box((-0.2, 0.06, 0.2), (-0.07, 0.5, 0.7)),
        box((-0.74, 0.0, 0.2), (-0.63, 0.52, 0.66)),
        box((1.88, 0.0, -0.02), (1.96, 0.68, 0.07)),
        box((-1.74, 0.0, -0.02), (-1.66, 0.68, 0.07)),
        box((1.86, 0.24, 0.13), (1.945, 0.44, 0.33)),
    ]
    half = np.concatenate([*blocks, *trim[:3], _fender(FRONT_AXLE), _fender(REAR_AXLE)])
    return _with_silhouette(whole, bonnet, engine, *wells, both_sides(half), _hoop(wheel_rim[::2], 0.014))


@cache
def wheel() -> Mesh:
    """About y, and alike on both faces."""
    r = WHEEL_RADIUS
    tyre = spindle(
        [
            (-0.085, 0.6 * r),
            (-0.1, 0.8 * r),
            (-0.085, 0.95 * r),
            (-0.05, r),
            (0.05, r),
            (0.085, 0.95 * r),
            (0.1, 0.8 * r),
            (0.085, 0.6 * r),
        ],
        24,
    )
    rim = spindle([(-0.092, 0.62 * r), (0.092, 0.62 * r)], 20)
    slot = box((-0.096, 0.27 * r, -0.028), (0.096, 0.52 * r, 0.028))
    slots = np.concatenate([slot @ turn(0, n * 2 * math.pi / 5) for n in range(5)])
    axle = spindle([(-0.11, 0.035), (0.11, 0.035)], 8)
    sideways = turn(2, math.pi / 2)
    whole = assemble(
        paint(tyre @ sideways, _TYRE, 0.1),
        paint(rim @ sideways, colour("#e4e6e9"), 0.6),
        paint(np.concatenate([slots, axle]) @ sideways, _TRIM),
    )
    return _with_silhouette(whole, spindle([(-0.1, 0.9 * r), (0.0, 1.01 * r), (0.1, 0.9 * r)], 20) @ sideways)


@lru_cache(maxsize=32)
def coil(finish: Colour) -> Mesh:
    """A spring round its damper, from z = 0 to 1, to be squeezed to its length."""
    along = np.linspace(0, 1, 49)[:, None]
    round_wire = np.linspace(0, 2 * math.pi, 4, endpoint=False)
    radius, angle = 0.06 + 0.014 * np.cos(round_wire), 12 * math.pi * along
    wire = np.stack(
        [radius * np.cos(angle), radius * np.sin(angle), 0.07 + 0.9 * along - 0.027 * np.sin(round_wire)], -1
    )
    whole = assemble(
        paint(sheet(wire, closed=True), finish, 0.6),
        paint(rod((0, 0, 0), (0, 0, 1), 0.018), _CHROME, 0.9),
        paint(rod((0, 0, 0.02), (0, 0, 0.07), 0.075, 12), _TRIM),
        paint(box((-0.03, -0.1, -0.03), (0.03, 0.1, 0.03)), _TRIM),
    )
    return _with_silhouette(whole, rod((0, 0, -0.03), (0, 0, 1), 0.08, 6))


@cache
def whole_car() -> Mesh:
    """The car at its ride height, in one piece."""

    def joined(body: Mesh, each: Mesh) -> Mesh:
        wheels = (placed(each, (x, y, TYRE_BOTTOM + WHEEL_RADIUS), np.eye(3)) for x, y in WHEEL_PLACES)
        return assemble(placed(body, (0, 0, 0), np.eye(3)), *wheels)

    return replace(joined(car_body(), wheel()), coarse=joined(car_body().silhouette, wheel().silhouette))


@cache
def cube() -> Mesh:
    """1 m on a side, with its origin at the centre of its base, and banded every quarter metre."""
    shades = (colour("#d9dde3"), colour("#2f7fc1"))
    bands = (box((-0.5, -0.5, n / 4), (0.5, 0.5, (n + 1) / 4)) for n in range(4))
    return assemble(*(paint(band, shades[n % 2], 0.4) for n, band in enumerate(bands)))
