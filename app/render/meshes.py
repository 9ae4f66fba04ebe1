"""The renderer's copies of meshes, each kept for as long as its mesh lives."""

from collections.abc import Iterable
from typing import Any
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from kinelab.app.render.graphics import Graphics, Program
from kinelab.app.views.shapes import Mesh, Solid
from kinelab.physics.core.compiler import Array


class Meshes:
    def __init__(self, graphics: Graphics) -> None:
        self._graphics = graphics
        self._loaded: WeakKeyDictionary[Mesh, tuple[Any, Any, dict[Program, Any]]] = WeakKeyDictionary()

    def draw(self, program: Program, solids: Iterable[Solid], eye: Array) -> None:
        context, placement = self._graphics.context, np.eye(4, dtype=np.float32)
        for solid in solids:
            mesh = solid.mesh
            if mesh not in self._loaded:
                self._loaded[mesh] = (context.buffer(mesh.vertices), context.buffer(mesh.indices), {})
            vertices, indices, arrays = self._loaded[mesh]
            if program not in arrays:
                layout = "position:3f normal:3f finish:4f"
                arrays[program] = self._graphics.vertex_array(program, vertices, layout, indices)
            placement[:3, :3], placement[3, :3] = solid.axes.T, solid.position - eye
            program.set(offset_from_mesh=placement, two_sided=mesh.two_sided)
            (context.disable if mesh.two_sided else context.enable)(moderngl.CULL_FACE)
            arrays[program].render()
