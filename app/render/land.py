"""Ground that is driven or landed on: a proving ground, a runway, open terrain or the Moon."""

from functools import cache
from typing import Any

import moderngl
import numpy as np

from kinelab.app.frames.camera import Eye
from kinelab.app.render import land_levels, props
from kinelab.app.render.graphics import Graphics, Program
from kinelab.app.render.land_levels import Level
from kinelab.app.render.quality import Quality
from kinelab.app.render.scenery import NOISE_UNIT, PATTERN_UNIT, per_visibility
from kinelab.app.render.shadows import Shadow
from kinelab.app.views.relief import Relief
from kinelab.app.views.shapes import Picture, World
from kinelab.physics.core.compiler import Array

LANDS = {"road": "ROAD", "runway": "RUNWAY", "terrain": "TERRAIN", "moon": "MOON"}  # the shaders' names
_SHADING_UNIT = 13
_LAYOUT = "corner:4f"
_REPEAT = 2000.0  # m after which every texture repeats, along x and y
_PLAIN_RINGS = 8  # each four times as wide as the last


@cache
def _plain() -> tuple[Array, Array]:
    """A flat square, and rings round it. One vast square would be interpolated too coarsely."""
    square = np.array([(-1, -1, 0, 0), (1, -1, 0, 0), (1, 1, 0, 0), (-1, 1, 0, 0)], np.float32)
    inner = np.arange(4 * _PLAIN_RINGS).reshape(-1, 4)
    a, b, c, d = inner, inner + 4, np.roll(inner, -1, axis=1) + 4, np.roll(inner, -1, axis=1)
    indices = np.append([0, 1, 2, 0, 2, 3], np.stack([a, b, c, a, c, d], axis=-1))
    return np.concatenate([square * 4**ring for ring in range(_PLAIN_RINGS + 1)]), indices.astype(np.int32)


class _Buffers:
    """Corners, and perhaps their triangles, which can be replaced."""

    def __init__(self, graphics: Graphics, layout: str, indexed: bool = True) -> None:
        self._graphics, self._layout = graphics, layout
        self._corners = graphics.context.buffer(reserve=64, dynamic=True)
        self._indices = graphics.context.buffer(reserve=64, dynamic=True) if indexed else None
        self._arrays: dict[Program, Any] = {}
        self._count = 0
        self.holds: object = None  # what they were made from

    def write(self, corners: Array | None, indices: Array | None = None) -> None:
        for buffer, data in ((self._corners, corners), (self._indices, indices)):
            if buffer is not None and data is not None:
                buffer.orphan(data.nbytes)
                buffer.write(data)
                self._count = len(data) if self._indices is None else data.size

    def draw(self, program: Program, first: int = 0) -> None:
        if program not in self._arrays:
            array = self._graphics.vertex_array(program, self._corners, self._layout, self._indices)
            self._arrays[program] = array
        self._arrays[program].render(vertices=self._count - first, first=first)


class Land:
    def __init__(self, graphics: Graphics) -> None:
        self._graphics = graphics
        self._buffers: dict[object, _Buffers] = {}
        self._shadings: dict[int, Any] = {}

    def draw(self, picture: Picture, eye: Eye, clip: Array, shadow: Shadow | None, quality: Quality) -> None:
        world, axes = picture.world, picture.world.ground_axes
        here, subject = eye.position @ axes, picture.subject @ axes
        shared = {
            "clip_from_offset": clip,
            "ground_axes": axes.T,
            "per_visibility": per_visibility(picture, eye),
        }
        self._graphics.context.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        self._draw_props(world, eye, here, shared)

        shared |= {
            "noise": NOISE_UNIT,
            "pattern": PATTERN_UNIT,
            "under_eye": (here[0] % _REPEAT, here[1], here[1] % _REPEAT),
            "runway_half_width": props.runway_half_width(picture.subject_radius),
            "shadow_strength": shadow.strength if shadow else 0.0,
            **(shadow.uniforms if shadow else {}),
        }
        defines = [LANDS[world.surface], *["DETAIL"] * quality.detail]
        if relief := world.relief:
            levels = land_levels.levels(relief, subject, picture.subject_radius, quality.detail)
            program = self._graphics.program("land", "land", "SHAPED", *defines)
            program.set(**shared, shading=_SHADING_UNIT)
            self._draw_levels(program, relief, levels, here, subject)
            # The plain lies under the rim of the last level, and has a hole in its middle.
            middle, size, first = (*levels[-1].middle, relief.low - 1e-3), levels[-1].reach / 2, 6
        else:
            middle, size, first = (here[0], here[1], 0.0), 4 * max(here[2], eye.near), 0
        program = self._graphics.program("land", "land", *defines)
        program.set(**shared, anchor=middle - here, placing=(0, 0, size))
        plain = self._held("plain", _LAYOUT)
        if not plain.holds:
            plain.write(*_plain())
            plain.holds = True
        plain.draw(program, first)

    def _draw_levels(
        self, program: Program, relief: Relief, levels: list[Level], here: Array, subject: Array
    ) -> None:
        anchor = np.array([*levels[0].middle, 0.0])
        program.set(anchor=anchor - here, vehicle=(subject - anchor)[:2])
        for number, level in enumerate(levels):
            buffers, source = self._held(number, _LAYOUT), (relief, *level[:3], level.hole is None)
            if buffers.holds != (source, level.hole):
                corners = None
                if not isinstance(buffers.holds, tuple) or buffers.holds[0] != source:
                    corners, shading = land_levels.sampled(relief, level)
                    self._write_shading(number, shading)
                buffers.write(corners, land_levels.triangles(level.counts, level.hole))
                buffers.holds = (source, level.hole)
            texture = self._shadings[number]
            texture.use(_SHADING_UNIT)
            program.set(
                placing=(level.middle[0] - anchor[0], level.middle[1] - anchor[1], 1),
                blend=level.blend,
                shading_scale=tuple((1 - 1 / side) / (2 * level.reach) for side in texture.size),
                last=level is levels[-1],
            )
            buffers.draw(program)

    def _write_shading(self, number: int, texels: Array) -> None:
        size = texels.shape[1::-1]
        if number not in self._shadings or self._shadings[number].size != size:
            self._shadings[number] = self._graphics.context.texture(size, 4)
            self._shadings[number].repeat_x = self._shadings[number].repeat_y = False
        self._shadings[number].write(texels)

    def _draw_props(self, world: World, eye: Eye, here: Array, shared: dict[str, Any]) -> None:
        if world.surface == "terrain":
            return
        program = self._graphics.program("props", "props")
        program.set(**shared, sight_range=props.SIGHT)
        if world.surface != "moon":
            ahead = eye.axes[2] @ world.ground_axes * -1
            for number in props.blocks_in_sight(here, ahead, eye.tangents):
                block = self._held(("block", number % props.MOST_BLOCKS), props.LAYOUT, indexed=False)
                if block.holds != (source := (world.surface, world.relief, number)):
                    block.write(props.block(*source))
                    block.holds = source
                program.set(anchor=(number * props.BLOCK, 0, 0) - here, size=1.0)
                block.draw(program)
        hills = self._held("hills", props.LAYOUT, indexed=False)
        if hills.holds != world.surface:
            hills.write(props.hills(world.surface == "moon"))
            hills.holds = world.surface
        low, high = (world.relief.low, world.relief.high) if world.relief else (0.0, 0.0)
        # They are a backdrop, which keeps its distance from the eye.
        program.set(anchor=(0, 0, low - here[2]), size=max(1.0, (here[2] - low) / 60, (high - low) / 4))
        hills.draw(program)

    def _held(self, name: object, layout: str, indexed: bool = True) -> _Buffers:
        if name not in self._buffers:
            self._buffers[name] = _Buffers(self._graphics, layout, indexed)
        return self._buffers[name]
