"""Splashes, foam, flames and bursts. They are for the eye only, and each is a function of simulated time."""

import math
from functools import cache

import numpy as np

from kinelab.app.views.modelling import sheet
from kinelab.app.views.shapes import Colour, Puffs, Ribbon, Shape, Triangles
from kinelab.physics.core.compiler import Array

SPLASH_SECONDS, BURST_SECONDS = 4.0, 5.0
_SPRAY = (0.96, 0.98, 1.0)


@cache
def _dice(count: int) -> Array:
    """Five fixed numbers from 0 to 1 for each particle."""
    return np.random.default_rng(7).random((5, count))


def tinted(rgb: Array | tuple[float, ...], alphas: Array) -> Array:
    colours = np.empty((len(alphas), 4))
    colours[:, :3], colours[:, 3] = rgb, alphas
    return colours


def splash(centre: Array, radius: float, speed: float, age: float) -> list[Shape]:
    """Spray and a spreading ring, from a body of this radius that met the water at this speed."""
    around, delay, lift, reach, size = _dice(420)
    flight = age - 0.5 * delay**2
    speed = min(speed, 9 * math.sqrt(radius))
    z = speed * (0.35 + 0.85 * lift) * (1 - 0.5 * delay) * flight - 4.9 * flight**2
    out = radius * (0.45 + 0.4 * delay) + speed * (0.12 + 0.38 * reach) * flight
    angle = 2 * math.pi * around
    centres = np.column_stack([centre[0] + out * np.cos(angle), centre[1] + out * np.sin(angle), z])
    radii = radius * (0.014 + 0.06 * size**4) * (1 + 1.0 * flight)
    alphas = (0.9 - 0.6 * size**2) * np.clip(1.25 - flight, 0, 1)
    aloft = (flight > 0) & (z > 0)
    shapes: list[Shape] = (
        [Puffs(centres[aloft], radii[aloft], tinted(_SPRAY, alphas[aloft]))] if aloft.any() else []
    )

    angles = np.linspace(0, 2 * math.pi, 49)
    fade = min(age * 3, 1) * (1 - age / SPLASH_SECONDS) ** 2 * min(speed / 6, 1)
    for pace, strength in ((0.75, 0.5), (0.42, 0.35)):
        rings = radius * (0.7 + pace * age + np.array([[-0.3], [0.0], [0.06]]) * (0.5 + 0.3 * age))
        grid = np.stack([centre[0] + rings * np.cos(angles), centre[1] + rings * np.sin(angles)], axis=-1)
        crest = (
            np.array([[0], [1], [0]])
            * strength
            * fade
            * (0.75 + 0.25 * np.sin(7 * angles) * np.cos(3 * angles))
        )
        corners = sheet(np.dstack([grid, crest])).reshape(-1, 3)
        shapes.append(Triangles(corners * (1, 1, 0), tinted(_SPRAY, corners[:, 2])))
    return shapes


def waterline(triangles: Array, rotation: Array, origin: Array, surface: Array | float = 0.0) -> Array:
    """The (n, 2, 3) segments in which the water cuts a hull, each running anticlockwise round it.

    `surface` is its height at each of the triangles' corners.
    """
    heights = (triangles.reshape(-1, 3) @ rotation[2]).reshape(-1, 3) + (origin[2] - surface)
    wet = heights < 0
    cut = np.flatnonzero((wet[:, 0] != wet[:, 1]) | (wet[:, 1] != wet[:, 2]))
    wet, next_wet = wet[cut], wet[cut][:, (1, 2, 0)]
    edges = np.column_stack([(next_wet & ~wet).argmax(axis=1), (wet & ~next_wet).argmax(axis=1)])
    rows, ends = cut[:, None], (edges + 1) % 3
    share = heights[rows, edges] / (heights[rows, edges] - heights[rows, ends])
    points = triangles[rows, edges] + share[:, :, None] * (triangles[rows, ends] - triangles[rows, edges])
    return np.asarray(points @ rotation.T + origin)


def outward_from(segments: Array) -> Array:
    """Level unit vectors at both ends of each segment of a waterline."""
    along = segments[:, 1] - segments[:, 0]
    outward = np.repeat(along[:, (1, 0, 2)] * (1, -1, 0), 2, axis=0)
    # Segments that share an end share its direction, so that the band has no gaps.
    ends = segments.reshape(-1, 3)
    cells = np.rint((ends[:, :2] - ends[0, :2]) / (1e-6 * np.ptp(ends, axis=0).max() + 1e-12)) @ (
        1.0,
        2.0**22,
    )
    _, joint = np.unique(cells, return_inverse=True)
    outward[:, 0], outward[:, 1] = (
        np.bincount(joint, outward[:, 0])[joint],
        np.bincount(joint, outward[:, 1])[joint],
    )
    outward /= np.linalg.norm(outward, axis=1, keepdims=True) + 1e-30
    return np.asarray(outward.reshape(-1, 2, 3))


def skirt(segments: Array, width: Array | float, inner: Colour, outer_alpha: float) -> Triangles:
    """A band on the water outside a waterline."""
    edge = segments + outward_from(segments) * np.asarray(width)[..., None]
    corners = np.concatenate([segments, edge], axis=1)[:, (0, 1, 3, 0, 3, 2)]
    alphas = np.tile((inner[3], inner[3], outer_alpha, inner[3], outer_alpha, outer_alpha), len(segments))
    return Triangles(corners.reshape(-1, 3), tinted(inner[:3], alphas))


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
    along = np.linspace(0, 1, 18)
    flicker = 1 + 0.1 * np.sin(47 * time - 9 * along) + 0.06 * np.sin(83 * time + 23 * along)
    centres = nozzle + backward * (length * along * flicker[0])[:, None]
    radii = length * (0.055 + 0.2 * along * (1 - along) ** 1.3) * flicker
    fire = np.column_stack([np.ones(18), 0.62 - 0.35 * along, 0.16 - 0.14 * along])
    return [
        Puffs(centres, radii * 1.25, tinted(fire, 0.75 * (1 - along) ** 0.6)),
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
    life = np.clip(1 - ages / seconds, 0, 1)
    colours = tinted(np.asarray(rgb)[..., :3], 0.9 * life**0.7)
    return Ribbon(points, colours, width * (1 + 2 * (1 - life)), pixels=3.0)
