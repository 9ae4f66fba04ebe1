"""A parameter that names a mesh file. Its value holds the triangles, so a run never reads the file twice."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kinelab.physics.errors import InputError
from kinelab.physics.formats.meshes import MESH_SUFFIXES, MeshFile, read_mesh
from kinelab.physics.spec.params import Param, Values


@dataclass(frozen=True, kw_only=True)
class MeshParam(Param):
    for_show: bool = False  # the physics does without it, so a scenario still opens if the file has gone
    # The names of the parameters that say how it is read, whose defaults then follow its format.
    scale: str = ""
    up: str = ""
    forward: str = ""
    kind = "mesh"

    def check(self, value: object) -> MeshFile | str:
        """An empty string stands for no mesh."""
        if isinstance(value, MeshFile):
            return value
        if not isinstance(value, str | os.PathLike):
            raise InputError(f"{self.name} must be the path of a mesh file")
        return read_mesh(Path(value).expanduser()) if str(value).strip() else ""

    def implies(self, value: Any) -> Values:
        stated = {self.scale: value.unit, self.up: "y" if value.y_up else "z"} if value else {}
        return {name: setting for name, setting in stated.items() if name}

    def as_saved(self, saved: Values) -> Values:
        """A scenario from before there was a forward axis keeps the pose of its glTF file: x forward."""
        mesh = saved.get(self.name)
        older = mesh and mesh.y_up and saved.get(self.up) == "y" and self.forward not in saved
        return {self.forward: "x"} if older else {}

    def text(self, value: Any) -> str:
        return str(value.path.name) if value else "none"

    def allowed(self) -> str:
        return " ".join(MESH_SUFFIXES)


def mesh_file(help: str, **options: Any) -> Any:
    return MeshParam("", "", help, **options)
