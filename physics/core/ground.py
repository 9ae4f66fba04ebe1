"""The ground's shape, as heights over its mean plane. Physics and pictures both sample it here."""

import math
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numba.extending import overload
from numpy.typing import ArrayLike

from kinelab.physics.core.compiler import Array, kernel, law, shared_law
from kinelab.physics.core.vectors import Z_AXIS, Vec, clamp, unit

STEEPEST = math.radians(60)  # of a tyre's path up a face that it could not roll over


class Ground(NamedTuple):
    """Level ground or ridges. A kernel that is given this is spared the compiling of the other roads."""

    bump_height: float = 0.0  # m: nothing stands higher
    bump_spacing: float = 1.0


class RoadShape(IntEnum):
    RIDGES = 0
    SINE = 1
    STEP = 2
    ROUGH = 3
    PROFILE = 4
    TERRAIN = 5


class Road(NamedTuple):
    """Ground of any shape. The last three shapes are cubic B-splines on a grid."""

    bump_height: float = 0.0  # m: nothing stands higher
    bump_spacing: float = 1.0
    shape: int = 0  # a RoadShape
    skew: float = 0.0  # m that a crest or a kerb comes nearer along x, for each metre to the left
    radius: float = 0.0  # m, of the tyre that rolls over a kerb; 0 gives the kerb itself
    origin: tuple[float, float] = (0.0, 0.0)  # of the kerb, or of the grid's first node
    per_metre: tuple[float, float] = (1.0, 1.0)  # the grid's cells, along x and y
    grid: Array = np.zeros((1, 1), np.float32)  # a row for each y
    scale: float = 1.0  # height = scale × grid + base
    base: float = 0.0


def ground_at(ground: Ground | Road, x: float, y: float) -> tuple[float, Vec]:
    """The height and the normal."""
    return _road_at(ground, x, y) if isinstance(ground, Road) else _ridges_at(ground, x, y)


_INLINED = {"forceinline": True, "_nrt": False, "no_cfunc_wrapper": True}


@overload(ground_at, strict=False, jit_options=_INLINED)  # type: ignore[untyped-decorator]
def _(ground: Any, x: Any, y: Any) -> Any:
    at = _road_at if ground.instance_class is Road else _ridges_at
    return lambda ground, x, y: at(ground, x, y)


def has_ridges(ground: Ground | Road) -> bool:
    return ground.bump_height > 0.0 and (isinstance(ground, Ground) or ground.shape == RoadShape.RIDGES)


@overload(has_ridges, strict=False, jit_options=_INLINED)  # type: ignore[untyped-decorator]
def _(ground: Any) -> Any:
    if ground.instance_class is Road:
        return lambda ground: ground.bump_height > 0.0 and ground.shape == RoadShape.RIDGES
    return lambda ground: ground.bump_height > 0.0


@law
def over_ridges(ground: Ground | Road, x: float, y: float) -> float:
    """A little above them, at a place given in spacings. Parabolas stand in for sines, which are costly."""
    along, aslant = x - np.floor(x), x + y - 2.0 * np.rint(0.5 * (x + y))
    sine, crest = 4.0 * along * (1.0 - along), 0.623 + 1.6 * aslant * (1.0 - abs(aslant))
    return float(ground.bump_height * (sine * sine * crest + 1e-3))


@law
def _ridges_at(ground: Ground | Road, x: float, y: float) -> tuple[float, Vec]:
    height, normal = 0.0, Z_AXIS
    if ground.bump_height > 0.0:
        height, normal = bumps(x, y, ground.bump_height, ground.bump_spacing)
    return height, normal


@law
def bumps(x: float, y: float, height: float, spacing: float) -> tuple[float, Vec]:
    """The height and normal of ridges across x, whose crests rise and fall so that a car also rolls."""
    wave = math.pi / spacing
    sine, cosine = math.sin(wave * x), math.cos(wave * x)
    crest, crest_slope = 0.6 + 0.4 * math.sin(wave * (x + y)), 0.4 * wave * math.cos(wave * (x + y))
    along_y = height * sine * sine * crest_slope
    along_x = height * 2.0 * wave * sine * cosine * crest + along_y
    return height * sine * sine * crest, unit((-along_x, -along_y, 1.0), Z_AXIS)


@law
def _road_at(road: Road, x: float, y: float) -> tuple[float, Vec]:
    return _ridges_at(road, x, y) if road.shape == RoadShape.RIDGES else _shaped_at(road, x, y)


@shared_law
def _shaped_at(road: Road, x: float, y: float) -> tuple[float, Vec]:
    if road.shape == RoadShape.SINE:
        wave, half = 2.0 * math.pi / road.bump_spacing, 0.5 * road.bump_height
        phase = wave * (x + road.skew * y)
        height, along_x = half * (1.0 - math.cos(phase)), half * wave * math.sin(phase)
        along_y = road.skew * along_x
    elif road.shape == RoadShape.STEP:
        square = 1.0 / math.sqrt(1.0 + road.skew * road.skew)
        short = (road.origin[0] - x - road.skew * y) * square
        drop, slope = tyre_drop(max(short, 0.0), road.radius)
        height = max(road.bump_height - drop, 0.0) if road.radius > 0.0 or short <= 0.0 else 0.0
        along_x = slope * square if height > 0.0 else 0.0
        along_y = road.skew * along_x
    else:
        height, along_x, along_y = _on_grid(road, x, y)
    return height, unit((-along_x, -along_y, 1.0), Z_AXIS)


@law
def tyre_drop(short: float, radius: float) -> tuple[float, float]:
    """How far below an edge a rigid tyre's bottom hangs, with its hub so far short of it; and the slope."""
    if short <= 0.0:
        return 0.0, 0.0
    beyond = short - radius * math.sin(STEEPEST)
    if beyond >= 0.0:
        return radius * (1.0 - math.cos(STEEPEST)) + beyond * math.tan(STEEPEST), math.tan(STEEPEST)
    hub = math.sqrt(radius * radius - short * short)
    return radius - hub, short / hub


@law
def _spline(a: float, b: float, c: float, d: float, t: float) -> tuple[float, float]:
    """A cubic B-spline's value and slope, a share t of the way from its node b to c."""
    slope, bend, twist = 0.5 * (c - a), 0.5 * (a + c) - b, (d - a) * (1.0 / 6.0) + 0.5 * (b - c)
    value = b + bend * (1.0 / 3.0) + t * (slope + t * (bend + t * twist))
    return value, slope + t * (2.0 * bend + 3.0 * t * twist)


@law
def _nodes(place: float, count: int, wraps: bool) -> tuple[tuple[int, int, int, int], float]:
    """The four nodes round a place that is given in cells. A grid that wraps has a power of two of them."""
    place = clamp(place, -1e15, 1e15) if math.isfinite(place) else 0.0
    i, last = math.floor(place), count - 1
    if wraps:
        return ((i - 1) & last, i & last, (i + 1) & last, (i + 2) & last), place - i
    before, after = min(max(i - 1, 0), last), min(max(i + 2, 0), last)
    return (before, min(max(i, 0), last), min(max(i + 1, 0), last), after), place - i


@law
def _along_row(grid: Array, row: int, at: tuple[int, int, int, int], t: float) -> tuple[float, float]:
    a, b, c, d = grid[row, at[0]], grid[row, at[1]], grid[row, at[2]], grid[row, at[3]]
    return _spline(np.float64(a), np.float64(b), np.float64(c), np.float64(d), t)


@law
def _on_grid(road: Road, x: float, y: float) -> tuple[float, float, float]:
    """The height and its two slopes. A rough road repeats; the others keep the heights of their edges."""
    grid, wraps = road.grid, road.shape == RoadShape.ROUGH
    columns, u = _nodes((x - road.origin[0]) * road.per_metre[0], grid.shape[1], wraps)
    rows, v = _nodes((y - road.origin[1]) * road.per_metre[1], grid.shape[0], wraps)
    a, b = _along_row(grid, rows[0], columns, u), _along_row(grid, rows[1], columns, u)
    c, d = _along_row(grid, rows[2], columns, u), _along_row(grid, rows[3], columns, u)
    height, along_y = _spline(a[0], b[0], c[0], d[0], v)
    along_x, scale = _spline(a[1], b[1], c[1], d[1], v)[0], road.scale
    return (
        scale * height + road.base,
        scale * road.per_metre[0] * along_x,
        scale * road.per_metre[1] * along_y,
    )


@kernel
def _sample(road: Road, x: Array, y: Array, heights: Array, normals: Array) -> None:
    for i in range(len(x)):
        heights[i], (normals[i, 0], normals[i, 1], normals[i, 2]) = _road_at(road, x[i], y[i])


def sample_road(road: Road, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """Heights, in the shape that x and y broadcast to, and normals with one more axis."""
    xs, ys = np.broadcast_arrays(np.asarray(x, float), np.asarray(y, float))
    heights, normals = np.empty(xs.size), np.empty((xs.size, 3))
    _sample(road, xs.flatten(), ys.flatten(), heights, normals)
    return heights.reshape(xs.shape), normals.reshape((*xs.shape, 3))
