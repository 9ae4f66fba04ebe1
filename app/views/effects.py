"""Splashes, foam, flames and bursts. They are for the eye only, and each is a function of simulated time."""

import math
from functools import cache, lru_cache

import numpy as np

from kinelab.app.views.modelling import sheet
from kinelab.app.views.shapes import Colour, Puffs, Ribbon, Shape, Triangles
from kinelab.physics.core.compiler import Array

SPLASH_SECONDS, BURST_SECONDS = 4.0, 5.0
_SPRAY = (0.96, 0.98, 1.0)
_DROP_SECONDS = 1.25
# By which of a triangle's corners are wet, as bits: the edges that enter the water and leave it.
_CUT_EDGES = np.array([(0, 0), (2, 0), (0, 1), (2, 1), (1, 2), (1, 0), (0, 2)])
_FLAME = np.linspace(0, 1, 18)
_FIRE = np.column_stack([np.ones(18), 0.62 - 0.35 * _FLAME, 0.16 - 0.14 * _FLAME, 0.75 * (1 - _FLAME) ** 0.6])


@lru_cache(maxsize=32)
def _dice(count: int) -> Array:
    """Five fixed numbers from 0 to 1 for each particle."""
    return np.random.default_rng(7).random((5, count))


def tinted(rgb: Array | tuple[float, ...], alphas: Array) -> Array:
    colours = np.empty((len(alphas), 4))
    colours[:, :3], colours[:, 3] = rgb, alphas
    return colours


def splash(centre: Array, radius: float, speed: float, age: float) -> list[Shape]:
    """Spray and a spreading ring, from a body of this radius that met the water at this speed."""
    speed = min(speed, 9 * math.sqrt(radius))
    middle = np.array([centre[0], centre[1], 0.0])
    outward, paces, widths, crests = _rings()
    reaches = radius * (0.7 + paces * age + widths * (0.5 + 0.3 * age))
    fade = min(age * 3, 1) * (1 - age / SPLASH_SECONDS) ** 2 * min(speed / 6, 1)
    rings = Triangles(middle + reaches * outward, tinted(_SPRAY, crests * fade))
    return [*_spray(middle, radius, speed, age), rings]


def _spray(centre: Array, radius: float, speed: float, age: float) -> list[Shape]:
    drops = _drops()
    flights = age - drops[0]
    aloft = (flights > 0) & (flights < _DROP_SECONDS) & (speed * drops[1] > 4.9 * flights)
    if not aloft.any():
        return []
    flight, (_, rise, start, spread, cos, sin, size, alpha) = flights[aloft], drops[:, aloft]
    out = radius * start + speed * spread * flight
    centres = centre + np.array([out * cos, out * sin, (speed * rise - 4.9 * flight) * flight]).T
    alphas = alpha * np.minimum(_DROP_SECONDS - flight, 1)
    return [Puffs(centres, radius * size * (1 + flight), tinted(_SPRAY, alphas))]


@cache
def _drops() -> Array:
    """A column for each drop. Its speeds are shares of the body's, and its lengths of the body's radius."""
    around, late, lift, reach, size = _dice(420)
    delay, rise = 0.5 * late**2, (0.35 + 0.85 * lift) * (1 - 0.5 * late)
    start, spread, angle = 0.45 + 0.4 * late, 0.12 + 0.38 * reach, 2 * math.pi * around
    radius, alpha = 0.014 + 0.06 * size**4, 0.9 - 0.6 * size**2
    return np.array([delay, rise, start, spread, np.cos(angle), np.sin(angle), radius, alpha])


@cache
def _rings() -> tuple[Array, Array, Array, Array]:
    """For each corner of two rings: its way outward, its pace, its place across the ring, and its white."""
    angles, parts = np.linspace(0, 2 * math.pi, 49), []
    ragged = np.array([[0], [1], [0]]) * (0.75 + 0.25 * np.sin(7 * angles) * np.cos(3 * angles))
    for pace, strength in ((0.75, 0.5), (0.42, 0.35)):
        grid = np.dstack(np.broadcast_arrays(angles, np.array([[-0.3], [0.0], [0.06]]), strength * ragged))
        parts.append(np.insert(sheet(grid).reshape(-1, 3), 1, pace, axis=1))
    angle, paces, across, white = np.concatenate(parts).T
    return np.column_stack([np.cos(angle), np.sin(angle), 0 * angle]), paces[:, None], across[:, None], white


def waterline(triangles: Array, rotation: Array, origin: Array, surface: Array | float = 0.0) -> Array:
    """The (n, 2, 3) segments in which the water cuts a hull, each running anticlockwise round it.

    `surface` is its height at each of the triangles' corners.
    """
    heights = (triangles.reshape(-1, 3) @ rotation[2]).reshape(-1, 3) + (origin[2] - surface)
    under = (heights < 0).view(np.uint8)
    wet = under[:, 0] + 2 * under[:, 1] + 4 * under[:, 2]
    (cut,) = (wet % 7).nonzero()
    edges = _CUT_EDGES[wet[cut]]
    starts, ends = 3 * cut[:, None] + edges, 3 * cut[:, None] + (edges + 1) % 3
    corners, rise = triangles.reshape(-1, 3), heights.take(starts)
    first, share = corners.take(starts, axis=0), rise / (rise - heights.take(ends))
    points = first + share[:, :, None] * (corners.take(ends, axis=0) - first)
    return np.asarray(points @ rotation.T + origin)


def outward_from(segments: Array) -> Array:
    """Level unit vectors at both ends of each segment of a waterline."""
    ends = segments.reshape(-1, 3)
    x, y = ends[:, 0] - ends[0, 0], ends[:, 1] - ends[0, 1]
    # Segments that share an end share its direction, so that the band has no gaps.
    cell = 1e-6 * np.abs(ends - ends[0]).max() + 1e-12
    cells = np.rint(x / cell) + 2.0**22 * np.rint(y / cell)
    joint, outward = np.sort(cells).searchsorted(cells), np.zeros(ends.shape)
    outward[:, 0] = np.bincount(joint, (y[1::2] - y[::2]).repeat(2))[joint]
    outward[:, 1] = np.bincount(joint, (x[::2] - x[1::2]).repeat(2))[joint]
    outward /= np.hypot(outward[:, :1], outward[:, 1:2]) + 1e-30
    return outward.reshape(-1, 2, 3)


def skirt(segments: Array, width: Array | float, inner: Colour, outer_alpha: float) -> Triangles:
    """A band on the water outside a waterline."""
    edge = segments + outward_from(segments) * np.asarray(width)[..., None]
    corners = np.concatenate([segments, edge], axis=1)[:, (0, 1, 3, 0, 3, 2)]
    colours, outer = np.empty((len(segments), 6, 4)), (*inner[:3], outer_alpha)
    colours[:] = inner, inner, outer, inner, outer, outer
    return Triangles(corners.reshape(-1, 3), colours.reshape(-1, 4))


def foam(segments: Array, size: float, stir: float, time: float) -> Triangles:
    """White water round a hull of this radius; `stir`, from 0 to 1, is how fast the hull is moving."""
    x, y = segments[:, :, 0] / size, segments[:, :, 1] / size
    lapping = np.sin(13 * x + 1.9 * time) * np.sin(11 * y - 1.3 * time) + 0.5 * np.sin(
        29 * (x + y) + 2.7 * time
    )
    return skirt(
        segments, size * (0.075 + 0.17 * stir) * (1 + 0.35 * lapping), (*_SPRAY, 0.6 + 0.3 * stir), 0.0
    )


def flame(nozzle: Array, backward: Array, length: float, time: float) -> list[Shape]:
    along = _FLAME
    flicker = 1 + 0.1 * np.sin(47 * time - 9 * along) + 0.06 * np.sin(83 * time + 23 * along)
    centres = nozzle + backward * (length * along * flicker[0])[:, None]
    radii = length * (0.055 + 0.2 * along * (1 - along) ** 1.3) * flicker
    return [
        Puffs(centres, radii * 1.25, _FIRE),
        Puffs(centres[:10], radii[:10] * 0.75, tinted((1.0, 0.9, 0.65), 0.8 * (1 - along[:10])), glow=True),
    ]


def burst(centre: Array, radius: float, age: float) -> list[Shape]:
    """A fireball that cools to drifting smoke."""
    around, up, reach, size, cooling = _dice(46)
    if not 0 <= age < BURST_SECONDS:
        return []
    z = 2 * up - 1
    level, angle = np.sqrt(1 - z * z), 2 * math.pi * around
    outward = np.column_stack([level * np.cos(angle), level * np.sin(angle), z])
    spread = radius * (1 - math.exp(-6 * age) + 0.08 * age)
    centres = centre + outward * (spread * (0.25 + 0.75 * reach))[:, None] + (0, 0, 0.1 * radius * age)
    radii = (0.15 * radius + spread) * (0.22 + 0.25 * size)
    heat = np.exp(-age * (0.8 + 2.2 * reach * (0.4 + cooling)))
    fire = np.column_stack([np.ones(46), 0.25 + 0.6 * heat, 0.35 * heat**3])
    sparks = []
    if age < 1.6:  # fragments, thrown clear of the fireball
        times = np.linspace(max(age - 0.35, 0), age, 5)[:, None]
        glow = tinted((1.0, 0.85, 0.45), np.linspace(0, 1 - age / 1.6, 5))
        for direction, speed in zip(outward[:18], 1.3 + 1.5 * size, strict=False):
            path = direction * speed * (1 - np.exp(-3 * times)) - times**2 * (0, 0, 0.35)
            sparks.append(Ribbon(centre + radius * path, glow, pixels=1.6))
    return [
        *sparks,
        Puffs(
            centres,
            radii * 1.2,
            tinted((0.2, 0.19, 0.19), np.full(46, 0.5 * (1 - age / BURST_SECONDS) ** 1.5)),
        ),
        Puffs(centres, radii, tinted(fire, 0.85 * heat)),
        Puffs(centre[None], np.array([1.5 * radius]), tinted((1, 0.9, 0.7), np.exp([-5 * age])), glow=True),
    ]


def trail(ages: Array, points: Array, rgb: Array | Colour, seconds: float, width: float) -> Ribbon:
    """A ribbon that spreads and fades with age."""
    life = np.maximum(1 - ages / seconds, 0)
    colours = tinted(np.asarray(rgb)[..., :3], 0.9 * life**0.7)
    return Ribbon(points, colours, width * (1 + 2 * (1 - life)), pixels=3.0)
