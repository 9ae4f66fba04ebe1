"""A parameter that names a mesh file. Its value holds the triangles, so a run never reads the file twice."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kinelab.physics.errors import InputError
from kinelab.physics.formats.meshes import MESH_SUFFIXES, MeshFile, read_mesh
from kinelab.physics.spec.params import Param


@dataclass(frozen=True, kw_only=True)
class MeshParam(Param):
    for_show: bool = False  # the physics does without it, so a scenario still opens if the file has gone
    kind = "mesh"

    def check(self, value: object) -> MeshFile | str:
        """An empty string stands for no mesh."""
        if isinstance(value, MeshFile):
            return value
        if not isinstance(value, str | os.PathLike):
            raise InputError(f"{self.name} must be the path of a mesh file")
        return read_mesh(Path(value).expanduser()) if str(value).strip() else ""

    def text(self, value: Any) -> str:
        return str(value.path.name) if value else "none"

    def allowed(self) -> str:
        return " ".join(MESH_SUFFIXES)


def mesh_file(help: str, **options: Any) -> Any:
    return MeshParam("", "", help, **options)
