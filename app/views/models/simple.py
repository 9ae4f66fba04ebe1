"""Plain solids of unit size, and users' meshes, in any colour."""

from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from kinelab.app.views.modelling import MOST_DRAWN, assemble, ball, box, paint, spindle, thinned
from kinelab.app.views.models.painted import painted_mesh
from kinelab.app.views.shapes import WHITE, Colour, Mesh, colour
from kinelab.physics.authoring.program import stamp_of
from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError
from kinelab.physics.formats.meshes import read_mesh
from kinelab.physics.formats.models import read_materials

_UNPAINTED = colour("#d5d9df")
_PARTS = {
    "sphere": lambda: ball((0, 0, 0), (1, 1, 1), 32),
    "box": lambda: box((-0.5, -0.5, -0.5), (0.5, 0.5, 0.5)),
    "rod": lambda: spindle([(0, 1), (1, 1)], 24),
    "cone": lambda: spindle([(0, 1), (1, 0.001)], 24),
}


@cache
def _white(kind: str) -> Mesh:
    return assemble(paint(_PARTS[kind](), WHITE, 0.45))


@lru_cache(maxsize=256)
def unit_mesh(kind: str, rgb: tuple[float, ...]) -> Mesh:
    """A rod and a cone run along x, from 0 to 1."""
    white = _white(kind)
    vertices = white.vertices.copy()
    vertices[:, 6:9] = rgb
    return Mesh(vertices, white.indices)


def file_mesh(path: Path, tint: Colour | None) -> Mesh:
    return _read(path, stamp_of(path), tint)


@lru_cache(maxsize=32)
def _read(path: Path, stamp: object, tint: Colour | None) -> Mesh:
    file = read_mesh(path)
    if tint is None:
        return painted_mesh(read_materials(file).parts)
    return _painted(thinned(file.vertices, file.faces, MOST_DRAWN)[0], tint)


@lru_cache(maxsize=16)
def triangle_mesh(corners: bytes, tint: Colour | None) -> Mesh:
    vertices = np.frombuffer(corners).reshape(-1, 3)
    part, _ = thinned(vertices, np.arange(len(vertices)).reshape(-1, 3), MOST_DRAWN)
    return _painted(part, tint or _UNPAINTED)


def _painted(part: Array, colours: Colour) -> Mesh:
    if not len(rows := paint(part, colours, 0.4)):
        raise InputError("none of the mesh's triangles has any area")
    return assemble(rows, two_sided=True)
