"""A ringsail parachute, in orange and white gores, whose mouth has a radius of 1 and lies in z = 0."""

import math
from functools import cache

import numpy as np

from kinelab.app.views.modelling import assemble, sheet
from kinelab.app.views.shapes import Mesh, colour
from kinelab.physics.core.compiler import Array

GORES = 24
_ORANGE, _WHITE = colour("#f2621b")[:3], colour("#f4f1ea")[:3]
_HEIGHT, _HEM = 0.78, 104
# Each ring of sails, in degrees from the apex. Between them are the vent, a wide slot, and narrow ones.
_RINGS = ((5, 22, 38), (42, 58), (59, 74), (75, 90), (91, _HEM))


@cache
def canopy() -> Mesh:
    return _cloth(_RINGS, across=(1, 0.5, 0))


@cache
def limp_corners() -> Array:
    """Of a plainer canopy, whose slots and bellies have gone with its load."""
    return np.asarray(_limp()[1])


def limp_canopies(places: Array) -> Mesh:
    """One mesh of several, from (canopies, corners, 3) places for their `limp_corners`."""
    mesh, _, rows = _limp()
    vertices = np.tile(mesh.vertices, (len(places), 1))
    vertices[:, :3] = places[:, rows].reshape(-1, 3)
    firsts = len(rows) * np.arange(len(places), dtype=np.int32)
    return Mesh(vertices, np.add.outer(firsts, mesh.indices).ravel())


@cache
def _limp() -> tuple[Mesh, Array, Array]:
    mesh = _cloth(((5, 24, 44, 64, 84, _HEM),), across=(1, 0))
    corners, rows = np.unique(mesh.vertices[:, :3].round(4), axis=0, return_inverse=True)
    return mesh, corners, rows.ravel()


def _cloth(rings: tuple[tuple[int, ...], ...], across: tuple[float, ...]) -> Mesh:
    """`across` is the shares of a gore's width at which it has corners."""
    parts, shares = [], np.array(across)
    full = 4 * shares * (1 - shares)
    for ring in rings:
        down = np.radians(ring)[:, None]
        # A sail's lower edge is cut full, and bellies out between the seams.
        belly = 1 + 0.05 * full * np.linspace(0.5, 1, len(ring))[:, None]
        radius, z = np.sin(down) * belly, _HEIGHT * (np.cos(down) * belly - math.cos(math.radians(_HEM)))
        for gore in range(GORES):
            around = (gore + shares) * math.tau / GORES
            facing = around + 0.8 * (shares - 0.5) * full.max()
            # The sun shines through cloth, so both faces are lit much as the top is.
            normals = np.sin(down) * np.cos(facing), np.sin(down) * np.sin(facing), np.cos(down) + 0.7 + 0 * z
            corners = sheet(np.dstack([radius * np.cos(around), radius * np.sin(around), z])).reshape(-1, 3)
            rows = np.zeros((len(corners), 10), np.float32)
            rows[:, :3], rows[:, 3:6] = corners, sheet(np.dstack(normals)).reshape(-1, 3)
            rows[:, 6:9] = _WHITE if gore % 3 else _ORANGE
            parts.append(rows)
    outside = np.concatenate(parts)
    return assemble(outside, outside[::-1])
