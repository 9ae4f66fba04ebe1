"""A parameter that names a mesh file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kinelab.physics.formats.meshes import MESH_SUFFIXES, MeshFile, read_mesh
from kinelab.physics.spec.file_param import FileParam
from kinelab.physics.spec.params import Values


@dataclass(frozen=True, kw_only=True)
class MeshParam(FileParam):
    # The names of the parameters that say how it is read, whose defaults then follow its format.
    scale: str = ""
    up: str = ""
    forward: str = ""
    kind = "mesh"
    holds, suffixes = MeshFile, MESH_SUFFIXES

    def read(self, path: Path) -> MeshFile:
        return read_mesh(path)

    def implies(self, value: Any) -> Values:
        stated = {self.scale: value.unit, self.up: "y" if value.y_up else "z"} if value else {}
        return {name: setting for name, setting in stated.items() if name}

    def as_saved(self, saved: Values) -> Values:
        """A scenario from before there was a forward axis keeps the pose of its glTF file: x forward."""
        mesh = saved.get(self.name)
        older = mesh and mesh.y_up and saved.get(self.up) == "y" and self.forward not in saved
        return {self.forward: "x"} if older else {}


def mesh_file(help: str, **options: Any) -> Any:
    return MeshParam("", "", help, **options)
