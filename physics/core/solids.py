"""Closed triangle meshes of simple solids, the crew module among them, and their mass properties."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array

SEGMENTS = 48
SHIELD_RINGS = 9


class CapsuleShape(NamedTuple):
    """A sphere, a cone that opens downward, and everything below a plane: the hull is inside all three."""

    shield_radius: float
    shield_centre: float
    cone_apex: float
    cone_angle: float  # the half-angle, in degrees
    top_height: float


def revolve(profile: Array, segments: int = SEGMENTS) -> Array:
    """The (n, 3, 3) triangles swept about z by (radius, z) rows that run up from the axis to the axis."""
    step = 2 * math.pi / segments
    widen = math.sqrt(step / math.sin(step))  # each polygon then has the area of its circle
    angles = np.arange(segments) * step
    radius, z = widen * profile[:, :1], np.repeat(profile[:, 1:], segments, axis=1)
    here = np.stack([radius * np.cos(angles), radius * np.sin(angles), z], axis=-1)
    beside = np.roll(here, -1, axis=1)
    lower = np.stack([here[:-1], beside[:-1], beside[1:]], axis=2)[profile[:-1, 0] > 0]
    upper = np.stack([here[:-1], beside[1:], here[1:]], axis=2)[profile[1:, 0] > 0]
    return np.concatenate([lower, upper]).reshape(-1, 3, 3)


def capsule_profile(shape: CapsuleShape, rings: int = SHIELD_RINGS) -> Array:
    """The hull's outline as (radius, z) rows from keel to top; empty if the three solids do not meet."""
    exact = _outline(shape, rings)
    if len(exact) == 0:
        return exact
    # Chords cut inside the sphere by φ²/12 of its radius on average, so their ends stand that far outside.
    chord = math.dist(exact[0], exact[1]) / shape.shield_radius
    return _outline(shape._replace(shield_radius=shape.shield_radius * (1 + chord**2 / 12)), rings)


def _outline(shape: CapsuleShape, rings: int) -> Array:
    radius, centre, apex = shape.shield_radius, shape.shield_centre, shape.cone_apex
    slope = math.tan(math.radians(shape.cone_angle))
    keel, top = centre - radius, min(shape.top_height, apex, centre + radius)
    if top - keel < 1e-6 * radius:
        return np.zeros((0, 2))

    def on_sphere(z: float) -> float:
        return math.sqrt(max(radius**2 - (z - centre) ** 2, 0.0))

    def on_cone(z: float) -> float:
        return slope * (apex - z)

    meetings = np.roots(
        [1 + slope**2, -2 * (centre + slope**2 * apex), centre**2 + (slope * apex) ** 2 - radius**2]
    )
    joints = sorted(z.real for z in meetings if z.imag == 0 and keel < z.real < top)
    heights = []
    for low, high in pairwise([keel, *joints, top]):
        if on_sphere((low + high) / 2) < on_cone((low + high) / 2):
            arc = np.arccos(np.clip([(centre - low) / radius, (centre - high) / radius], -1, 1))
            heights += list(centre - radius * np.cos(np.linspace(arc[0], arc[1], rings + 1)[1:-1]))
        heights.append(high)
    rows = [(0.0, keel), *((min(on_sphere(z), on_cone(z)), z) for z in heights)]
    return np.array(rows if rows[-1][0] == 0 else [*rows, (0.0, top)])


def primitive(kind: str) -> Array:
    """A box, a cylinder along x, a sphere or a boat that fills the cube of side 1 about the origin."""
    if kind == "boat":
        return _boat()
    if kind == "box":
        square = revolve(np.array([(0, -0.5), (1, -0.5), (1, 0.5), (0, 0.5)]), 4)
        return np.asarray(np.sign(square @ np.array([[1, 1, 0], [-1, 1, 0], [0, 0, 1]])) / 2)
    if kind == "cylinder":
        return revolve(np.array([(0, -0.5), (0.5, -0.5), (0.5, 0.5), (0, 0.5)]), 180)[:, :, (2, 0, 1)]
    angles = np.linspace(0, math.pi, 49)
    profile = np.column_stack([np.sin(angles).round(12), -np.cos(angles)]) / 2
    ball = revolve(profile, 96)
    return np.asarray(ball * (math.pi / 6 / mass_properties(ball)[0]) ** (1 / 3))


def _boat(stations: int = 24, strakes: int = 9) -> Array:
    """A round-bilged displacement hull with its bow toward +x: raked stem, flare, sheer and a transom."""
    along = np.sin(np.linspace(0, 1, stations + 1) * 1.2)[:, None] / math.sin(1.2)  # closer at the bow
    girth = np.linspace(0, 1, strakes + 1)  # from the keel to the deck's edge
    fore, aft = np.clip((along - 0.42) / 0.58, 0, 1), np.clip(1 - along / 0.42, 0, 1)
    half_beam = 1 - fore**2.7 - 0.2 * aft**2
    keel, sheer = 0.2 * aft**2, 0.76 + 0.24 * ((along - 0.25) / 0.75) ** 2
    # Each section is a cubic Bézier curve. Its inner handles move from a firm bilge to a flared V.
    weights = np.array([3 * girth * (1 - girth) ** 2, 3 * girth**2 * (1 - girth), girth**3])
    vee, one = fore**1.5, np.ones_like(along)
    out = np.hstack([0.95 - 0.65 * vee, 0.97 - 0.62 * vee, one]) @ weights
    up = np.hstack([0.08 + 0.08 * vee, 0.05 + 0.55 * vee, one]) @ weights
    stem = 1 - 0.09 * (1 - up) - 0.09 * (1 - up) ** 6
    side = np.stack([along * stem, half_beam * out, keel + (sheer - keel) * up], axis=-1)
    side[-1, :, 1] = 0
    inboard = side * (1, 0, 1)
    # The deck and the transom run in to the centre plane, as one more strake and one more station.
    grid = np.concatenate([side, inboard[:, -1:]], axis=1)
    grid = np.concatenate([grid[:1] * (1, 0, 1), grid])
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    port = np.concatenate([np.stack([a, b, c], axis=2), np.stack([a, c, d], axis=2)]).reshape(-1, 3, 3)
    port = port[np.cross(port[:, 1] - port[:, 0], port[:, 2] - port[:, 0]).any(axis=1)]
    port = port[port[..., 1].any(axis=1)]
    whole = np.concatenate([port, port[:, ::-1] * (1, -1, 1)])
    low, high = whole.min(axis=(0, 1)), whole.max(axis=(0, 1))
    return np.asarray((whole - (low + high) / 2) / (high - low))


def mass_properties(triangles: Array) -> tuple[float, Array, Array]:
    """A uniform solid's volume, its centroid, and its inertia over mass about that centroid."""
    middle = triangles[:, 0].mean(axis=0)
    corners = triangles - middle
    volumes = np.einsum("ij,ij->i", np.cross(corners[:, 0], corners[:, 1]), corners[:, 2]) / 6
    volume, sums = float(volumes.sum()), corners.sum(axis=1)
    centroid = volumes @ sums / (4 * volume)
    # A tetrahedron with one corner at the origin has ∫x⊗x = V·(Σ v⊗v + Σv⊗Σv)/20.
    parts = (sums, corners[:, 0], corners[:, 1], corners[:, 2])
    spread = sum(part.T * volumes @ part for part in parts) / (20 * volume) - np.outer(centroid, centroid)
    return volume, middle + centroid, np.trace(spread) * np.eye(3) - spread
