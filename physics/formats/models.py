"""A mesh file with its colours and textures, for drawing. The physics reads only `meshes.read_mesh`."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kinelab.physics.errors import InputError, KinelabError
from kinelab.physics.formats.files import read_bytes
from kinelab.physics.formats.mesh_readers.gltf_materials import gltf_parts
from kinelab.physics.formats.mesh_readers.materials import Material, Part, Textures
from kinelab.physics.formats.mesh_readers.parsed import LARGEST_MESH
from kinelab.physics.formats.meshes import MeshFile
from kinelab.physics.formats.orbiter.msh_textures import msh_parts

_READERS: dict[str, Callable[[bytes, Path, Textures], list[Part]]] = {
    ".gltf": gltf_parts,
    ".glb": gltf_parts,
    ".msh": msh_parts,
}
_UNPAINTED = (0.835, 0.851, 0.875)
_FURTHEST_PLACE = 1e6  # repeats of a texture


class Painted(NamedTuple):
    parts: list[Part]  # in the axes of the mesh's vertices
    notes: list[str]


def read_materials(mesh: MeshFile) -> Painted:
    """It never refuses: a mesh whose materials make no sense is plain, with a note."""
    reader, textures, notes = _READERS.get(mesh.path.suffix.lower()), Textures(), []
    try:
        with warnings.catch_warnings(action="ignore"):
            if reader and (parts := reader(read_bytes(mesh.path, LARGEST_MESH), mesh.path, textures)):
                return Painted([_finite(part) for part in parts], textures.notes)
    except InputError as error:
        notes = [f"Its materials are left out: {error}."]
    except KinelabError:
        raise
    except Exception as error:  # loose JSON lets through whatever a damaged file causes
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:120]
        notes = [f"Its materials are left out: they are damaged ({cause}); export it again."]
    return Painted([plain(mesh)], notes)


def plain(mesh: MeshFile) -> Part:
    shape = (len(mesh.faces), 3)
    colours = np.array(_UNPAINTED) if mesh.colours is None else mesh.colours[:, None]
    places = np.broadcast_to(np.float32(0), (*shape, 2))
    return Part(mesh.vertices[mesh.faces], np.broadcast_to(colours, (*shape, 3)), places, Material())


def _finite(part: Part) -> Part:
    places = np.clip(np.nan_to_num(part.places), -_FURTHEST_PLACE, _FURTHEST_PLACE)
    material = part.material._replace(cutoff=float(np.clip(np.nan_to_num(part.material.cutoff), 0, 1)))
    return Part(part.corners, np.nan_to_num(part.colours), places, material)
