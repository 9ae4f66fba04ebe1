"""The renderer's copies of meshes and their textures, each kept while its mesh is being drawn."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from kinelab.app.render.graphics import Graphics, Program
from kinelab.app.views.shapes import Mesh, Solid
from kinelab.physics.core.compiler import Array

_SKIN_UNIT = 12
_KEPT_FOR = 30  # frames
_UNMOVED = np.eye(4, dtype=np.float32)


class _Loaded(NamedTuple):
    vertices: Any
    indices: Any
    arrays: dict[Program, Any]
    textures: dict[int, Any]  # by the identity of their pixels, which several patches may share
    drawn: dict[Program, int]  # the last frame in which each array was


class Meshes:
    def __init__(self, graphics: Graphics) -> None:
        self._graphics = graphics
        self._loaded: WeakKeyDictionary[Mesh, _Loaded] = WeakKeyDictionary()
        self._frame = 0

    def next_frame(self) -> None:
        """Lets go of what is no longer drawn, which the views' caches and the undo steps would keep alive.

        Textures are slow to load again, so they stay for as long as their mesh.
        """
        self._frame += 1
        for mesh, loaded in list(self._loaded.items()):
            for program, frame in list(loaded.drawn.items()):
                if self._frame - frame > _KEPT_FOR:
                    del loaded.arrays[program], loaded.drawn[program]
            if not loaded.arrays and not loaded.textures:
                del self._loaded[mesh]

    def draw(self, program: Program, solids: Iterable[Solid], eye: Array, coarse: bool = False) -> None:
        """A `coarse` drawing is for a silhouette, and takes a mesh's simpler version if it has one."""
        context, placement = self._graphics.context, _UNMOVED.copy()
        textured, two_sided, place = program.uses("skin"), None, program.native["offset_from_mesh"].write
        for solid in solids:
            mesh = solid.mesh.silhouette if coarse else solid.mesh
            if (loaded := self._loaded.get(mesh)) is None:
                rows = mesh.vertices.copy()
                rows[:, 6:9] = np.maximum(rows[:, 6:9], 0) ** 2.2  # once, and not in each frame's shader
                loaded = _Loaded(context.buffer(rows), context.buffer(mesh.indices), {}, {}, {})
                self._loaded[mesh] = loaded
            if program not in loaded.arrays:
                layout = "position:3f normal:3f finish:4f" + " skin_place:2f" * bool(mesh.patches)
                array = self._graphics.vertex_array(program, loaded.vertices, layout, loaded.indices)
                loaded.arrays[program] = array
            loaded.drawn[program] = self._frame
            placement[:3, :3], placement[3, :3] = solid.axes.T, solid.position - eye
            place(placement)
            if textured and mesh.patches:
                self._draw_patches(program, mesh, loaded)
                two_sided = None
                continue
            if textured:
                self._white.use(_SKIN_UNIT)
                program.set(skin=_SKIN_UNIT, cutoff=0.0)
            if two_sided != mesh.two_sided:
                self._set_sides(program, two_sided := mesh.two_sided)
            loaded.arrays[program].render()

    def _draw_patches(self, program: Program, mesh: Mesh, loaded: _Loaded) -> None:
        for patch in mesh.patches:
            texture = self._white
            if (pixels := patch.texture) is not None:
                if id(pixels) not in loaded.textures:
                    made = self._graphics.context.texture(pixels.shape[1::-1], 4, pixels)
                    made.build_mipmaps()
                    loaded.textures[id(pixels)] = made
                texture = loaded.textures[id(pixels)]
                texture.repeat_x, texture.repeat_y = patch.repeats
            texture.use(_SKIN_UNIT)
            program.set(skin=_SKIN_UNIT, cutoff=patch.cutoff)
            self._set_sides(program, patch.two_sided)
            loaded.arrays[program].render(vertices=patch.size, first=patch.first)

    def _set_sides(self, program: Program, two_sided: bool) -> None:
        context = self._graphics.context
        program.set(two_sided=two_sided)
        (context.disable if two_sided else context.enable)(moderngl.CULL_FACE)

    @cached_property
    def _white(self) -> Any:
        return self._graphics.context.texture((1, 1), 4, b"\xff" * 4)
