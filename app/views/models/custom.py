"""A user's own vehicle: its mesh or, without one, the hull of its points."""

import contextlib
from dataclasses import replace
from functools import lru_cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from kinelab.app.views.modelling import assemble, ball, paint, rod
from kinelab.app.views.models.painted import painted_mesh
from kinelab.app.views.shapes import Mesh, colour
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.mesh_repair import convex_hull
from kinelab.physics.errors import InputError
from kinelab.physics.formats.meshes import MeshFile, read_mesh
from kinelab.physics.formats.models import Painted, plain, read_materials
from kinelab.physics.scenes.touchdown.vehicle import mesh_vertices
from kinelab.physics.spec.params import Values

_SKIN, _FRAME = colour("#e3a82b"), colour("#3a4049")
_MOST_STRUTS = 60


class CustomLook(NamedTuple):
    mesh: Mesh
    reach: float  # from the origin to the furthest corner
    whole: bool = True  # no texture or material had to be left out


def custom_look(values: Values) -> CustomLook:
    if values["mesh_file"]:
        return _of_mesh(
            tuple((name, values[name]) for name in ("mesh_file", "mesh_scale", "mesh_axes", "mesh_offset"))
        )
    return _of_points(tuple(point.position for point in values["points"]))


@lru_cache(maxsize=2)
def _of_mesh(items: tuple[tuple[str, Any], ...]) -> CustomLook:
    values = dict(items)
    # Where the vehicle puts the file's origin and its three axes says where it puts any corner.
    probe = replace(values["mesh_file"], vertices=np.vstack([np.zeros(3), np.eye(3)]))
    origin, *ends = mesh_vertices({**values, "mesh_file": probe})
    parts, notes = _materials(values["mesh_file"])
    try:
        return _look(painted_mesh(parts, (ends - origin).T, origin))._replace(whole=not notes)
    except InputError:  # it has no area
        return _of_points(())


@lru_cache(maxsize=2)
def _materials(file: MeshFile) -> Painted:
    """Materials are read from the disk, so they are taken only while that still holds the run's mesh."""
    with contextlib.suppress(InputError):
        if read_mesh(file.path) == file:
            return read_materials(file)
    return Painted([plain(file)], [])


@lru_cache(maxsize=4)
def _of_points(positions: tuple[tuple[float, ...], ...]) -> CustomLook:
    """The CG counts as a corner, or points that all stand on the ground would have no body."""
    corners = np.array([(0, 0, 0), *positions], float)
    thickness = 0.008 * (float(np.abs(corners).max()) or 1.0)
    skin, edges = np.empty((0, 3, 3)), set(combinations(range(min(len(corners), 8)), 2))
    with contextlib.suppress(InputError):  # they lie in one plane
        faces = convex_hull(corners, np.arange(len(corners)))
        skin, edges = corners[faces], _creases(corners, faces)
    ends = [(corners[a], corners[b]) for a, b in edges if (corners[a] != corners[b]).any()]
    struts = [rod(start, end, thickness) for start, end in ends] if len(ends) <= _MOST_STRUTS else []
    joints = [ball(corner, (2.2 * thickness,) * 3, 10) for corner in corners[:_MOST_STRUTS]]
    frame = np.concatenate([*joints, *struts])
    return _look(assemble(paint(skin, _SKIN, 0.4), paint(frame, _FRAME, 0.5)))


def _creases(corners: Array, faces: Array) -> set[tuple[int, int]]:
    normals = np.cross(
        corners[faces[:, 1]] - corners[faces[:, 0]], corners[faces[:, 2]] - corners[faces[:, 0]]
    )
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-300
    sides: dict[tuple[int, int], list[Array]] = {}
    for face, normal in zip(np.sort(faces).tolist(), normals, strict=True):
        for edge in combinations(face, 2):
            sides.setdefault(edge, []).append(normal)
    return {edge for edge, meeting in sides.items() if meeting[0] @ meeting[-1] < 0.999}


def _look(mesh: Mesh) -> CustomLook:
    return CustomLook(mesh, max(float(np.linalg.norm(mesh.vertices[:, :3], axis=1).max()), 1e-3))
