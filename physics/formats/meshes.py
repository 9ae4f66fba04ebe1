"""Mesh files: which reader takes each, and the checks that all of them pass."""

import hashlib
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from kinelab.physics.core.compiler import Array
from kinelab.physics.errors import InputError, KinelabError
from kinelab.physics.formats.files import decode_text, read_bytes
from kinelab.physics.formats.input_file import InputFile, read_once
from kinelab.physics.formats.mesh_readers.common import read_obj, read_ply, read_stl
from kinelab.physics.formats.mesh_readers.gltf import read_gltf
from kinelab.physics.formats.mesh_readers.panels import read_gdf, read_nemoh, read_off
from kinelab.physics.formats.mesh_readers.parsed import AGAIN, LARGEST_MESH, Parsed, check
from kinelab.physics.formats.mesh_readers.precision import precision_notes
from kinelab.physics.formats.mesh_readers.three_mf import read_3mf
from kinelab.physics.formats.orbiter.msh import parse_msh
from kinelab.physics.formats.overlaps import claim_input

_READERS: dict[str, Callable[[bytes, Path], Parsed]] = {
    ".stl": read_stl,
    ".obj": read_obj,
    ".ply": read_ply,
    ".gltf": read_gltf,
    ".glb": read_gltf,
    ".msh": lambda data, path: Parsed(*parse_msh(decode_text(data, "the mesh"))),
    ".3mf": read_3mf,
    ".off": read_off,
    ".gdf": read_gdf,
    ".mar": read_nemoh,
    ".dat": read_nemoh,
}
MESH_SUFFIXES = tuple(_READERS)
CAD_SUFFIXES = {".step": "STEP", ".stp": "STEP", ".iges": "IGES", ".igs": "IGES", ".3dm": "Rhino's file"}


@dataclass(frozen=True)
class MeshFile(InputFile):
    vertices: Array = field(compare=False, repr=False)
    faces: Array = field(compare=False, repr=False)
    colours: Array | None = field(compare=False, repr=False)  # sRGB, a row a face
    notes: tuple[str, ...] = field(compare=False, repr=False)
    buffers: tuple[str, ...] = field(default=(), repr=False)  # the SHA-256 of each file that a glTF names
    unit: float = field(default=1.0, compare=False, repr=False)  # metres in one of its units, if it says
    wetted: bool = field(default=False, compare=False, repr=False)  # its top may be the waterline

    @property
    def digests(self) -> tuple[str, ...]:
        return (self.sha256, *self.buffers)

    @property
    def y_up(self) -> bool:
        """Whether its format says so."""
        return self.path.suffix.lower() in (".gltf", ".glb")


def refuse_cad(path: Path) -> None:
    if kind := CAD_SUFFIXES.get(path.suffix.lower()):
        raise InputError(
            f"{path}: {kind} holds curved surfaces, and Kinelab reads triangles; "
            "export a mesh from your CAD program, as STL, OBJ or 3MF"
        )


def read_mesh(path: Path) -> MeshFile:
    claim_input(path)
    refuse_cad(path)
    # A .gltf's stamp says nothing of the files that it names.
    return read_once(_read, path, keep=path.suffix.lower() != ".gltf")


def _read(path: Path) -> MeshFile:
    data = read_bytes(path, LARGEST_MESH)
    if path.suffix.lower() not in MESH_SUFFIXES:
        raise InputError(f"{path}: this is not a mesh that Kinelab reads; use {', '.join(MESH_SUFFIXES)}")
    try:
        mesh = _parse(data, path)
        check(mesh.vertices, mesh.faces)
    except InputError as error:
        text = str(error).removeprefix("the mesh: ")
        raise InputError(f"{path}{',' if text.startswith('line ') else ':'} {text}") from None
    notes = (*mesh.notes, *precision_notes(mesh.vertices, mesh.grain))
    digest, buffers = hashlib.sha256(data).hexdigest(), tuple(mesh.buffers)
    return MeshFile(
        path, digest, mesh.vertices, mesh.faces, mesh.colours, notes, buffers, mesh.unit, mesh.wetted
    )


def _parse(data: bytes, path: Path) -> Parsed:
    try:
        with warnings.catch_warnings(action="ignore"):
            return _READERS[path.suffix.lower()](data, path)
    except KinelabError:
        raise
    except Exception as error:  # trimesh, zipfile and loose JSON let through whatever a damaged file causes
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:120]
        raise InputError(f"this is not a whole {path.suffix[1:].upper()} file ({cause}); {AGAIN}") from None
