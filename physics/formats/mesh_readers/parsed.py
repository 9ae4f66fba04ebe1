"""What every mesh reader gives, and the limits that they share."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError

LARGEST_MESH = 512 * 2**20  # bytes
MOST_TRIANGLES = 4_000_000
FURTHEST = 1e12
AGAIN = "export it again"


class Parsed(NamedTuple):
    vertices: Array
    faces: Array
    colours: Array | None = None
    notes: Sequence[str] = ()
    unit: float = 1.0  # metres in one of its units, as far as the file says
    wetted: bool = False  # its top may be the waterline
    grain: float = 0.0  # the step between the numbers that its coordinates could hold, where that is known
    buffers: Sequence[str] = ()  # the SHA-256 of each further file that was read


def check(vertices: Array, faces: Array) -> None:
    if len(faces) == 0:
        raise InputError(f"the file holds no triangles; {AGAIN}, as a surface")
    within_limit(len(faces))
    if faces.min() < 0 or faces.max() >= len(vertices):
        raise InputError(f"a face names a vertex that is not among the {len(vertices):,}; {AGAIN}")
    if not (np.abs(vertices) < FURTHEST).all():
        raise InputError(f"a vertex is NaN, infinite or past {FURTHEST:g}; {AGAIN}")


def within_limit(triangles: int) -> None:
    if triangles > MOST_TRIANGLES:
        raise InputError(
            f"{triangles:,} triangles are over the limit of {MOST_TRIANGLES:,}; decimate the mesh"
        )


def fanned(polygons: Iterable[Sequence[int]]) -> Array:
    faces = [(face[0], face[n], face[n + 1]) for face in polygons for n in range(1, len(face) - 1)]
    return np.array(faces, np.int64).reshape(-1, 3)


def single_grain(vertices: Array) -> float:
    """The step between 32-bit floats at the furthest coordinate."""
    return float(np.spacing(np.float32(min(np.abs(vertices).max(initial=0), FURTHEST))))


class Assembly:
    """Gathers the parts of a file, each in its place."""

    def __init__(self) -> None:
        self._vertices, self._faces = [np.empty((0, 3))], [np.empty((0, 3), np.int64)]
        self._corners = self._triangles = 0

    def add(self, vertices: Array, faces: Array, placement: Array) -> None:
        """`placement` is a 4 by 4 matrix."""
        if len(faces) == 0:
            return
        check(vertices, faces)
        if len(vertices) > len(faces) * 3:  # several parts may draw on one long list
            used, faces = np.unique(faces, return_inverse=True)
            vertices, faces = vertices[used], faces.reshape(-1, 3)
        self._triangles += len(faces)
        within_limit(self._triangles)
        mirrored = np.linalg.det(placement[:3, :3]) < 0
        self._vertices.append(vertices @ placement[:3, :3].T + placement[:3, 3])
        self._faces.append(self._corners + faces[:, :: -1 if mirrored else 1])
        self._corners += len(vertices)

    def whole(self) -> tuple[Array, Array]:
        return np.concatenate(self._vertices), np.concatenate(self._faces)
