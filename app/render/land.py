"""Ground that is driven or landed on: a proving ground, a runway, open terrain or the Moon."""

import math
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import moderngl
import numpy as np

from kinelab.app.frames.camera import Eye
from kinelab.app.frames.extents import outermost
from kinelab.app.render import land_levels, props
from kinelab.app.render.graphics import SUN, Graphics, Program, Rect
from kinelab.app.render.land_levels import Level
from kinelab.app.render.quality import Quality
from kinelab.app.render.scenery import PATTERN_UNIT, per_visibility
from kinelab.app.render.shadows import Shadow
from kinelab.app.views.aids import contour_step
from kinelab.app.views.modelling import box_round
from kinelab.app.views.relief import Relief
from kinelab.app.views.shapes import Picture, World
from kinelab.physics.core.compiler import Array

LANDS = {"road": "ROAD", "runway": "RUNWAY", "terrain": "TERRAIN", "moon": "MOON"}  # the shaders' names
_SHADING_UNIT = 15
_LAYOUT = "corner:4f"
_REPEAT = 2000.0  # m after which every texture repeats, along x and y
_STRAIGHT_TO = 5.0  # m: at any lower y the proving ground has only its straight, which is cheaper to draw
_PLAIN_RINGS = 8  # each four times as wide as the last
_ANY = 1e30


@cache
def _plain() -> tuple[Array, Array]:
    """A flat square, and rings round it. One vast square would be interpolated too coarsely."""
    square = np.array([(-1, -1, 0, 0), (1, -1, 0, 0), (1, 1, 0, 0), (-1, 1, 0, 0)], np.float32)
    inner = np.arange(4 * _PLAIN_RINGS).reshape(-1, 4)
    a, b, c, d = inner, inner + 4, np.roll(inner, -1, axis=1) + 4, np.roll(inner, -1, axis=1)
    indices = np.append([0, 1, 2, 0, 2, 3], np.stack([a, b, c, a, c, d], axis=-1))
    return np.concatenate([square * 4**ring for ring in range(_PLAIN_RINGS + 1)]), indices.astype(np.int32)


class _Buffers:
    """Corners and their triangles, either of which can be replaced."""

    def __init__(self, graphics: Graphics, layout: str) -> None:
        self._graphics, self._layout = graphics, layout
        self._corners = graphics.context.buffer(reserve=64, dynamic=True)
        self._indices = graphics.context.buffer(reserve=64, dynamic=True)
        self._arrays: dict[Program, Any] = {}
        self.count = 0
        self.source: object = None  # what the corners were made from
        self.hole: object = None

    def write(self, corners: Array | None, indices: Array | None = None) -> None:
        for buffer, data in ((self._corners, corners), (self._indices, indices)):
            if data is not None:
                buffer.orphan(data.nbytes)
                buffer.write(data)
        self.count = self.count if indices is None else indices.size

    def draw(self, program: Program, first: int, end: int) -> None:
        if program not in self._arrays:
            array = self._graphics.vertex_array(program, self._corners, self._layout, self._indices)
            self._arrays[program] = array
        self._arrays[program].render(vertices=end - first, first=first)


class _Piece(NamedTuple):
    """A stretch of the ground's triangles."""

    buffers: _Buffers
    first: int
    end: int
    straight: bool
    uniforms: dict[str, Any]
    shading: Any = None  # a texture, if it is shaped
    hole_reach: float = 0.0  # it comes no nearer to the vehicle


class Land:
    def __init__(self, graphics: Graphics) -> None:
        self._graphics = graphics
        self._buffers: dict[object, _Buffers] = {}
        self._shadings: dict[int, Any] = {}
        self._blocks: dict[tuple[str, int], props.Block] = {}
        self._kind: object = None

    def keep_only(self, world: World) -> None:
        """Lets go of what was made for another kind of ground."""
        kind = world.surface, world.relief is None
        if kind != self._kind:
            self._kind, self._buffers, self._shadings, self._blocks = kind, {}, {}, {}

    def draw(
        self, target: Any, picture: Picture, eye: Eye, clip: Array, shadow: Shadow | None, quality: Quality
    ) -> None:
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
            "grain": PATTERN_UNIT,
            "shading": _SHADING_UNIT,
            "under_eye": (here[0] % _REPEAT, here[1], here[1] % _REPEAT),
            "runway_half_width": props.runway_half_width(picture.subject_radius),
        }
        split = _STRAIGHT_TO if world.surface == "road" and not quality.detail else None
        defines = (LANDS[world.surface], *["DETAIL"] * quality.detail)
        if (relief := world.relief) and relief.kerb:
            pieces, defines = self._kerbed(relief, relief.kerb, here, eye.near), ("KERB", *defines)
        elif relief:
            levels = land_levels.levels(relief, subject, picture.subject_radius, quality.detail)
            shared["contours"] = (here[2], 1 / contour_step(relief))
            pieces = self._shaped(relief, levels, here, subject, split)
            # The plain lies under the rim of the last level, and has a hole in its middle.
            pieces += self._flat(
                (*levels[-1].middle, relief.low - 1e-3) - here, levels[-1].reach / 2, hole=True
            )
        else:
            beside = None if split is None else split - float(here[1])
            pieces = self._flat(here * (0, 0, -1), 4 * max(here[2], eye.near), split=beside)

        # In software the shadow is dear to look up, so only its own part of the view does.
        if shadow and shadow.strength and shadow.solids:
            corners = _shadow_box(picture, subject, shadow)
            reach = float(np.abs(corners - subject)[:, :2].max())
            target.scissor = _covered(corners @ axes.T - eye.position, clip, target.viewport)
            near = {**shared, **shadow.uniforms, "shadow_strength": shadow.strength}
            self._draw_pieces([p for p in pieces if p.hole_reach < reach], ("NEAR", *defines), near)
            target.scissor = None
        self._draw_pieces(pieces, defines, shared)

    def _draw_pieces(self, pieces: list[_Piece], defines: tuple[str, ...], shared: dict[str, Any]) -> None:
        ready = set()
        for piece in pieces:
            kind = ["SHAPED"] * (piece.shading is not None) + ["STRAIGHT"] * piece.straight
            program = self._graphics.program("land", "land", *defines, *kind)
            if program not in ready:
                program.set(**shared)
                ready.add(program)
            if piece.shading is not None:
                piece.shading.use(_SHADING_UNIT)
            program.set(**piece.uniforms)
            piece.buffers.draw(program, piece.first, piece.end)

    def _flat(
        self, anchor: Array, size: float, split: float | None = None, hole: bool = False
    ) -> list[_Piece]:
        """`split` is the y, from the anchor, below which the road is straight."""
        plain = self._held("plain", _LAYOUT)
        if not plain.count:
            plain.write(*_plain())
        spans = [(-_ANY, _ANY)] if split is None else [(-_ANY, split), (split, _ANY)]
        uniforms = {"anchor": anchor, "placing": (0, 0, size)}
        return [
            _Piece(
                plain,
                6 * hole,
                plain.count,
                span[1] == split,
                {**uniforms, "y_span": span},
                None,
                size * hole,
            )
            for span in spans
        ]

    def _kerbed(self, relief: Relief, kerb: tuple[float, float], here: Array, least: float) -> list[_Piece]:
        corners = land_levels.across_kerb(relief, kerb, here, 4 * max(here[2] - relief.low, least))
        buffers = self._held("kerb", _LAYOUT)
        buffers.write(corners, land_levels.triangles((corners.shape[1] - 1, len(corners) - 1), nested=False))
        (x, skew), square = kerb, 1 / math.hypot(1, kerb[1])
        uniforms = {
            "anchor": here * (0, 0, -1),
            "placing": (0, 0, 1),
            "y_span": (-_ANY, _ANY),
            "kerb_line": (square, square * skew, square * (here[0] + skew * here[1] - x)),
            "kerb_height": (here[2] - relief.low, relief.high - relief.low),
        }
        return [_Piece(buffers, 0, buffers.count, False, uniforms)]

    def _shaped(
        self, relief: Relief, levels: list[Level], here: Array, subject: Array, split: float | None
    ) -> list[_Piece]:
        anchor = np.array([*levels[0].middle, 0.0])
        common = {"anchor": tuple(anchor - here), "vehicle": tuple((subject - anchor)[:2])}
        pieces = []
        for number, level in enumerate(levels):
            buffers, shading = self._level(number, relief, level)
            uniforms = common | {
                "placing": (level.middle[0] - anchor[0], level.middle[1] - anchor[1], 1),
                "blend": level.blend,
                "reach": level.reach,
                "shading_size": (*shading.size, shading.width / (2 * level.reach)),
                "fading": level is levels[-1],
            }
            parting = 0 if split is None else level.indices_below(split)
            inside = 0 if level.hole is None else level.reach / 2 - level.cell[1]
            for first, end, straight in ((0, parting, True), (parting, buffers.count, False)):
                if end > first:
                    pieces.append(_Piece(buffers, first, end, straight, uniforms, shading, inside))
        return pieces

    def _level(self, number: int, relief: Relief, level: Level) -> tuple[_Buffers, Any]:
        """It is sampled again only when it has moved on by two of its cells."""
        buffers, source = self._held(number, _LAYOUT), (relief, *level[:3], level.hole is None)
        if buffers.source != source:
            corners, texels = land_levels.sampled(relief, level)
            size = texels.shape[1::-1]
            if number not in self._shadings or self._shadings[number].size != size:
                self._shadings[number] = self._graphics.context.texture(size, 4)
            self._shadings[number].write(texels)
            buffers.write(corners)
            buffers.source = source
        if buffers.hole != (level.counts, level.hole):
            buffers.write(None, land_levels.triangles(level.counts, level.hole))
            buffers.hole = (level.counts, level.hole)
        return buffers, self._shadings[number]

    def _draw_props(self, world: World, eye: Eye, here: Array, shared: dict[str, Any]) -> None:
        if world.surface == "terrain":
            return
        program = self._graphics.program("props", "props")
        program.set(**shared)
        right, _, behind = eye.axes @ world.ground_axes
        slant = 0.0 if eye.parallel else eye.tangents[0]
        sides = (slant * behind + (right, -right)) / math.hypot(1, slant)
        for kind, sight in props.SIGHTS.get(world.surface, {}).items():
            for number in props.blocks_in_sight(here, -behind, eye.tangents, sight):
                slot, anchor = (kind, number % props.MOST_BLOCKS), (number * props.BLOCK, 0, 0) - here
                buffers = self._held(slot, props.LAYOUT)
                if buffers.source != (source := (kind, world.surface, world.relief, number)):
                    self._blocks[slot] = block = props.block(*source)
                    buffers.write(block.rows, block.indices)
                    buffers.source = source
                first, end = self._blocks[slot].in_view(anchor, sides, eye.parallel * eye.tangents[0], sight)
                if end:
                    program.set(anchor=anchor, size=1.0, sight_range=sight)
                    buffers.draw(program, first, end)
        hills = self._held("hills", props.LAYOUT)
        if hills.source != world.surface:
            hills.write(*props.hills(world.surface == "moon"))
            hills.source = world.surface
        low, high = (world.relief.low, world.relief.high) if world.relief else (0.0, 0.0)
        # They are a backdrop, which keeps its distance from the eye.
        program.set(anchor=(0, 0, low - here[2]), size=max(1.0, (here[2] - low) / 60, (high - low) / 4))
        hills.draw(program, 0, hills.count)

    def _held(self, name: object, layout: str) -> _Buffers:
        if name not in self._buffers:
            self._buffers[name] = _Buffers(self._graphics, layout)
        return self._buffers[name]


def _shadow_box(picture: Picture, subject: Array, shadow: Shadow) -> Array:
    """In the ground's axes, the corners of a box round all the ground that the shadow may fall on."""
    axes, relief = picture.world.ground_axes, picture.world.relief
    sun = SUN @ axes
    slant = sun / max(sun[2], 0.2)
    low, high = picture.ground_span
    if relief:  # the shadow may reach further than the ground that was looked at
        spare = 0.7 * max(subject[2] - low, picture.subject_radius)
        low, high = max(low - spare, relief.low), min(high + spare, relief.high)
    casting = outermost(*shadow.solids) @ axes
    least, most = box_round(casting - casting[:, 2:] * slant)
    soft = 0.06 * picture.subject_radius / max(sun[2], 0.2)
    outline = list(product((least[0] - soft, most[0] + soft), (least[1] - soft, most[1] + soft), [0]))
    return np.concatenate([outline + height * np.append(slant[:2], 1) for height in {low, high}])


def _covered(offsets: Array, clip: Array, view: Rect) -> Rect:
    """The pixels of a view that hold all these places."""
    seen = offsets @ clip[:3] + clip[3]
    if seen[:, 3].min() <= 0:
        return view
    size = np.array(view[2:])
    pixels = (seen[:, :2] / seen[:, 3:] + 1) / 2 * size
    low, high = (np.clip(end, 0, size).astype(int).tolist() for end in (pixels.min(0) - 2, pixels.max(0) + 3))
    return view[0] + low[0], view[1] + low[1], high[0] - low[0], high[1] - low[1]
