"""The flow that a panel makes in still water, and the added mass that follows.

Green's identity for a potential φ outside the hull, with G = 1/r and n out of the hull, reads
4π·φ(x) = ∫ φ·∂G/∂n − G·∂φ/∂n dS. We take φ as constant on each panel, and ask this at one point of each.
The surface is a mirror: the image's G is subtracted for a sudden motion, which holds φ = 0 there, and added
for a slow one. Either way the added mass is −ρ·∫ φ·n dS (Newman, Marine Hydrodynamics, 4.14 and 6.19).
"""

import math
from typing import Any, NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array, kernel, law
from kinelab.physics.core.vectors import Vec, add, cross, dot, norm, scale, sub, vec
from kinelab.physics.water.panels import Panels, corners

_NEAR = 9.0  # distance² over a panel's spread, within which its facets are integrated exactly


class Influence(NamedTuple):
    """Index 0 is the hull and 1 its image. Then come a point, and a panel or one of the six motions."""

    dipoles: Array  # ∫ ∂G/∂n dS
    sources: Array  # ∫ G dS
    motions: Array  # ∫ G·∂φ/∂n dS over the whole hull


@law
def _triangle(a: Vec, b: Vec, c: Vec, normal: Vec) -> tuple[float, float]:
    """∫ ∂G/∂n and ∫ G seen from the origin (van Oosterom and Strackee, 1983; Hess and Smith, 1964)."""
    ra, rb, rc = norm(a), norm(b), norm(c)
    across = ra * rb * rc + dot(a, b) * rc + dot(b, c) * ra + dot(c, a) * rb
    dipole = -2.0 * math.atan2(dot(a, cross(b, c)), across)
    source = -abs(dot(a, normal) * dipole)
    for start, end, reach in ((a, b, ra + rb), (b, c, rb + rc), (c, a, rc + ra)):
        length = norm(sub(end, start))
        if reach > length * (1.0 + 1e-12):
            source += dot(cross(start, end), normal) / length * math.log((reach + length) / (reach - length))
    return dipole, source


@law
def _from_afar(panel: Any, offset: Vec, size: float) -> tuple[float, float]:
    """The same for a whole panel, to the second order in its size."""
    inverse = 1.0 / norm(offset)
    spread = (
        dot(vec(panel.spread[0]), offset),
        dot(vec(panel.spread[1]), offset),
        dot(vec(panel.spread[2]), offset),
    )
    along = dot(spread, offset) * inverse * inverse
    dipole = (
        dot(vec(panel.normal), offset) * inverse**3 * (1.0 + (7.5 * along - 1.5 * size) * inverse * inverse)
    )
    return dipole, panel.area * inverse * (1.0 + (1.5 * along - 0.5 * size) * inverse * inverse)


@kernel
def _fill(facets: Array, panels: Array, points: Array, level: float, found: Influence) -> None:
    for side in range(len(found.dipoles)):
        for i in range(len(points)):
            own = vec(points[i])
            point = (own[0], own[1], 2.0 * level - own[2]) if side else own
            for j in range(len(panels)):
                panel = panels[j]
                size = panel.spread[0, 0] + panel.spread[1, 1] + panel.spread[2, 2]
                # A panel and its image are treated alike, because near the surface they almost cancel.
                gap = sub(own, vec(panel.centre))
                offset = sub(point, vec(panel.centre))
                if dot(gap, gap) > _NEAR * size or dot(offset, offset) > 2.0 * _NEAR * size:
                    dipole, source = _from_afar(panel, offset, size)
                    for motion in range(6):
                        found.motions[side, i, motion] += source * panel.normal[motion] / panel.area
                    found.dipoles[side, i, j], found.sources[side, i, j] = dipole, source
                    continue
                for index in range(panel.first, panel.stop):
                    a, b, c = corners(facets, index)
                    normal = cross(sub(b, a), sub(c, a))
                    normal = scale(normal, 1.0 / norm(normal))
                    dipole, source = _triangle(sub(a, point), sub(b, point), sub(c, point), normal)
                    twist = cross(scale(add(a, add(b, c)), 1.0 / 3.0), normal)
                    for axis in range(3):
                        found.motions[side, i, axis] += source * normal[axis]
                        found.motions[side, i, 3 + axis] += source * twist[axis]
                    found.dipoles[side, i, j] += dipole
                    found.sources[side, i, j] += source


def influence(wet: Panels, level: float, points: Array | None = None) -> Influence:
    """At some points, or at the panels' own, under a surface at z = level. An infinite one has no image."""
    places = np.ascontiguousarray(wet.panels["point"] if points is None else points)
    sides, count = 1 + math.isfinite(level), len(wet.panels)
    found = Influence(*(np.zeros((sides, len(places), width)) for width in (count, count, 6)))
    _fill(wet.facets, wet.panels, places, float(level), found)
    if points is None:
        # From just outside, a closed surface subtends nothing. That gives each panel's effect on itself.
        found.dipoles[0] -= np.diag(found.dipoles.sum(axis=(0, 2)))
    return found


def sudden_added_mass(wet: Panels, found: Influence) -> Array:
    """At infinite frequency, over the water's density, about the origin of the panels' axes."""
    signs = np.array([1.0, -1.0])[: len(found.dipoles), None, None]
    matrix = 4 * math.pi * np.eye(len(wet.panels)) - (signs * found.dipoles).sum(axis=0)
    potentials = np.linalg.solve(matrix, -(signs * found.motions).sum(axis=0))
    return passive(-wet.panels["normal"].T @ potentials, wet)


def passive(matrices: Array, wet: Panels) -> Array:
    """The nearest symmetric 6×6 matrices with no negative eigenvalue, which can never supply energy."""
    reach = math.sqrt(np.average((wet.panels["centre"] ** 2).sum(axis=1), weights=wet.panels["area"]))
    units = np.outer(*[np.repeat([1.0, reach], 3)] * 2)
    values, vectors = np.linalg.eigh((matrices + matrices.swapaxes(-1, -2)) / (2 * units))
    return np.asarray((vectors * np.maximum(values, 0)[..., None, :]) @ vectors.swapaxes(-1, -2) * units)
