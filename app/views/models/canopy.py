"""A ringsail parachute, in orange and white gores, whose mouth has a radius of 1 and lies in z = 0."""

import math
from dataclasses import replace
from functools import cache

import numpy as np

from kinelab.app.views.modelling import assemble, sheet
from kinelab.app.views.shapes import Mesh, colour
from kinelab.physics.core.compiler import Array

GORES = 24
_ORANGE, _WHITE = colour("#f2621b")[:3], colour("#f4f1ea")[:3]
_HEIGHT = 0.78
# Each ring of sails, in degrees from the apex. Between them are the vent, a wide slot, and narrow ones.
_RINGS = ((5, 22, 38), (42, 58), (59, 74), (75, 90), (91, 104))


@cache
def canopy() -> Mesh:
    parts = []
    for ring in _RINGS:
        down = np.radians(ring)[:, None]
        # A sail's lower edge is cut full, and bellies out between the seams.
        belly = 1 + 0.05 * np.array([0, 1, 0]) * np.linspace(0.5, 1, len(ring))[:, None]
        for gore in range(GORES):
            around = (gore + np.array([1, 0.5, 0])) * 2 * math.pi / GORES
            radius, z = np.sin(down) * belly, _HEIGHT * (np.cos(down) * belly - math.cos(math.radians(104)))
            grid = np.dstack([radius * np.cos(around), radius * np.sin(around), z])
            facing = around + np.array([0.4, 0, -0.4])
            normals = np.dstack(
                [np.sin(down) * np.cos(facing), np.sin(down) * np.sin(facing), np.cos(down) + 0 * z]
            )
            # The sun shines through cloth, so both faces are lit as the upper one is.
            normals = sheet(normals + np.array([0, 0, 0.7])).reshape(-1, 3)
            rows = np.zeros((len(normals), 10), np.float32)
            rows[:, :3], rows[:, 3:6] = sheet(grid).reshape(-1, 3), normals
            rows[:, 6:9] = _ORANGE if gore % 3 == 0 or (ring is _RINGS[0] and gore % 3 == 1) else _WHITE
            parts.append(rows)
    outside = np.concatenate(parts)
    inside = outside[::-1].copy()
    inside[:, 6:9] *= 0.93
    return assemble(outside, inside)


@cache
def corners() -> tuple[Array, Array]:
    """Each of the canopy's corners once, and which of them each row of its mesh is."""
    places, rows = np.unique(canopy().vertices[:, :3].round(4), axis=0, return_inverse=True)
    return places, rows.ravel()


def reshaped(places: Array) -> Mesh:
    """The canopy with its `corners` moved."""
    vertices = canopy().vertices.copy()
    vertices[:, :3] = places[corners()[1]]
    return replace(canopy(), vertices=vertices)
