"""Draws real water: its waves, the sky over them, and what a hull stirs up."""

import math
from typing import Any, NamedTuple

import moderngl
import numpy as np
from PIL import Image

from kinelab.app.frames.camera import Eye
from kinelab.app.render import sea_grid, sea_patterns
from kinelab.app.render.graphics import Graphics, Program, Rect
from kinelab.app.render.quality import Quality, is_software
from kinelab.app.render.scenery import Scenery, per_visibility
from kinelab.app.render.shadows import Shadow
from kinelab.app.views.shapes import Picture
from kinelab.app.views.water import Rings, Spray, Stain, Water
from kinelab.physics.core.compiler import Array

_UNITS = {"small": 4, "sea_range": 8, "chop": 9, "ripples": 10, "stains": 7, "drops": 13}
_MOST_WAVES = 128  # two seas of 64, while one fades into the other
_GRIDS = {False: (42, 16), True: (220, 140)}  # rows and columns, without detail and with it
_TILES = (263.0, 47.0, 8.3, 2.9)  # m across each layer of chop and ripples, beside a hull of _USUAL_SIZE
_USUAL_SIZE = 2.2  # m
_PATTERNS = {"chop": (sea_patterns.chop, _TILES[1]), "ripples": (sea_patterns.ripples, _TILES[2])}
_LONGEST_LAG = 0.045  # s
_ASKEW = np.array([[0.96, -0.28], [0.28, 0.96]])  # as in waves.frag.glsl
_CLOSE = 19.0  # radii of the hull, within which ripples show
_STAINED, _STAIN_TEXELS = 19.0, 192  # across the map of stains, in radii of the hull and in texels
_FAIR_TINTS = np.array([(0.002, 0.024, 0.066), (0.002, 0.046, 0.062), (0.11, 0.36, 0.4), (0.08, 0.235, 0.62)])
_GALE_TINTS = np.array([(0.004, 0.015, 0.026), (0.008, 0.042, 0.046), (0.07, 0.22, 0.24), (0.17, 0.2, 0.235)])
_NO_SEA = 1e9  # the range of the sky
_CUT_SAMPLES = 160


class _Band(NamedTuple):
    """A stretch of the grid's indices, and the variant of waves.frag.glsl that shades it."""

    defines: tuple[str, ...]
    first: int = 0
    stop: int | None = None


class _Stream:
    """Triangles that are new at each frame."""

    def __init__(self, graphics: Graphics, layout: str) -> None:
        self._graphics, self._layout = graphics, layout
        self._buffers = [graphics.context.buffer(reserve=1024, dynamic=True) for _ in range(2)]
        self._arrays: dict[Program, Any] = {}
        self._count = 0

    def load(self, vertices: Array, indices: Array) -> None:
        for buffer, data in zip(self._buffers, (vertices.astype(np.float32, "C"), indices), strict=True):
            buffer.orphan(data.nbytes)
            buffer.write(data)
        self._count = len(indices)

    def draw(self, program: Program, first: int = 0, stop: int | None = None) -> None:
        if program not in self._arrays:
            vertices, indices = self._buffers
            self._arrays[program] = self._graphics.vertex_array(program, vertices, self._layout, indices)
        self._arrays[program].render(vertices=(self._count if stop is None else stop) - first, first=first)


class Sea:
    def __init__(self, graphics: Graphics, scenery: Scenery) -> None:
        self._graphics, self._scenery = graphics, scenery
        self._grid = _Stream(graphics, "place:3f cell:4f")
        self._stains = _Stream(graphics, "place:2f amounts:3f")
        self._spray = _Stream(graphics, "place:3f grain:2f look:3f")
        self._textures: dict[str, Any] = {}
        self._baked: dict[str, tuple[object, float]] = {}  # each pattern's look and time
        self._bands: list[_Band] = []
        self._rehearsed = False
        self._stain_map: Any = None
        self._small: Any = None
        self._uniforms: dict[str, Any] = {}

    def prepare(
        self, rect: Rect, picture: Picture, eye: Eye, shadow: Shadow | None, quality: Quality
    ) -> dict[str, Any]:
        """Draws all that goes off the screen, and gives the uniforms of under_waves.glsl and weather.glsl.

        The sea's range is always found at half size. Without detail, so is its colour.
        """
        water = picture.world.water
        assert water
        shared = {
            "overcast": water.overcast,
            "sea_range": _UNITS["sea_range"],
            "view_rect": (rect[0], rect[1], 1 / rect[2], 1 / rect[3]),
            "forward": (*-eye.axes[2], 1 / water.size),
        }
        self._uniforms = {
            **_UNITS,
            **shared,
            "clip_from_offset": eye.clip_from_offset(),
            "parallel": eye.gaze,
        }
        if eye.level:
            return shared | self._cut(rect, water, eye)

        # These go first, so that they are being drawn while the rest is worked out.
        stained = self._draw_stains(picture, water, eye.position)
        small = self._small_target(((rect[2] + 1) // 2, (rect[3] + 1) // 2))
        small.use()
        slopes = water.waves["amplitude"] * np.hypot(water.waves["kx"], water.waves["ky"])
        steepness = math.sqrt(slopes @ slopes / 2)
        self._lay_out(eye, water, steepness, quality)
        self._bake(water, quality)
        self._uniforms |= {
            **(shadow.uniforms if shadow else {}),
            **_wave_uniforms(water, eye.position),
            **_wind_uniforms(water, eye.position),
            **_ring_uniforms(picture, eye.position),
            "sea": (eye.position[2], 1 / (water.deviation + 0.1 * water.size), 1 / (steepness + 0.02)),
            "close_range": _CLOSE * water.size,
            "per_visibility": per_visibility(picture, eye) * (0.4 + 1.1 * water.overcast),
            "shadow_strength": shadow.strength * (1 - 0.7 * water.overcast) if shadow else 0.0,
            "stained": stained,
        }
        small.clear(_NO_SEA, _NO_SEA, _NO_SEA)
        self._draw_surface([_Band(("RANGE",))] if quality.detail else self._bands, sky=not quality.detail)
        for name, texture in zip(("small", "sea_range"), small.color_attachments, strict=True):
            texture.use(_UNITS[name])
        return shared

    def draw(self, quality: Quality) -> None:
        """Covers the view, and leaves its depth alone."""
        if quality.detail:
            self._draw_surface([_Band(("DETAIL", "FAR", "MARKS"))], sky=True)
        else:
            program = self._graphics.program("screen", "enlarge")
            program.set(small=_UNITS["small"])
            self._graphics.cover(program)

    def draw_spray(self, picture: Picture, eye: Eye) -> None:
        vertices, indices, count = [], [], 0
        for sheet in picture.shapes:
            if isinstance(sheet, Spray):
                mist = np.full_like(sheet.density, sheet.mist)
                rows = np.dstack([sheet.places - eye.position, sheet.grain, sheet.density, sheet.light, mist])
                corners = sea_grid.triangles(*sheet.density.shape).reshape(-1, 3)
                indices.append(corners[sheet.density.ravel()[corners].max(axis=1) > 0].ravel() + count)
                vertices.append(rows.reshape(-1, 8))
                count += sheet.density.size
        program = self._graphics.program("spray", "spray")
        if "drops" not in self._textures:
            # Some drivers compile at the first draw, which would freeze the picture just as the hull lands.
            self._upload("drops", sea_patterns.drops(), detail=False)
            vertices.append(np.zeros((3, 8)))
            indices.append(count + np.arange(3, dtype=np.int32))
        if sum(map(len, indices)):
            self._textures["drops"].use(_UNITS["drops"])
            self._spray.load(np.concatenate(vertices), np.concatenate(indices))
            program.set(**self._uniforms)
            self._spray.draw(program)

    def _lay_out(self, eye: Eye, water: Water, steepness: float, quality: Quality) -> None:
        rows, columns = _GRIDS[quality.detail]
        if eye.parallel:
            grid = sea_grid.square(eye, (rows + columns) // 2)
            self._bands = [_Band(("FAR", "CLOSE", "MARKS"))]
        else:
            grid = sea_grid.fan(eye, water, steepness, rows, columns)
            # The row that the close range passes through reads every texture, so there is no seam.
            close = _CLOSE * water.size
            far_rows = int((np.hypot(np.hypot(*grid[:, 0, :2].T), eye.position[2]) > close).sum())
            cuts = [6 * (grid.shape[1] - 1) * min(max(row, 0), rows - 1) for row in (far_rows - 1, far_rows)]
            reach = math.dist(eye.position[:2], water.hull[:2]) + _STAINED * water.size / 2
            marks = ("MARKS",) * (math.hypot(reach, eye.position[2]) > close)
            self._bands = [
                _Band(("FAR", *marks), 0, cuts[0]),
                _Band(("FAR", "CLOSE", "MARKS"), *cuts),
                _Band(("CLOSE", "MARKS"), cuts[1]),
            ]
            if not self._rehearsed and not quality.detail:  # as for the spray
                spare = ("FAR",), ("FAR", "MARKS"), ("FAR", "CLOSE", "MARKS"), ("CLOSE", "MARKS")
                self._bands[:0] = [_Band(defines, 0, 3) for defines in spare]
                self._rehearsed = True
        self._grid.load(grid, sea_grid.triangles(*grid.shape[:2]))

    def _draw_surface(self, bands: list[_Band], sky: bool) -> None:
        """From far to near, so it needs no depth."""
        self._graphics.context.enable_only(moderngl.NOTHING)
        if sky and not self._uniforms["parallel"][3]:
            program = self._graphics.program(
                "sky", "sky", "WAVES", *["OVERCAST"] * (self._uniforms["overcast"] > 0)
            )
            program.set(**self._uniforms)
            self._scenery.draw_sky(program, whole=False)
        for band in bands:
            program = self._graphics.program("waves", "waves", *band.defines)
            program.set(**self._uniforms)
            self._grid.draw(program, band.first, band.stop)

    def _cut(self, rect: Rect, water: Water, eye: Eye) -> dict[str, Any]:
        """Seen edge on, the sea is the picture's backdrop, and a place's depth stands for its path."""
        left, right = (eye.place(across, -1, eye.parallel) for across in (-1, 1))
        x, y, bottom = np.linspace(left, right, _CUT_SAMPLES).T
        over = bottom - water.height(x, y) + np.array([[0], [2 * eye.tangents[1] * eye.parallel]])
        self._textures["cut"] = self._graphics.context.texture(
            (_CUT_SAMPLES, 2), 1, over.astype("f4"), dtype="f4"
        )
        self._textures["cut"].use(_UNITS["sea_range"])
        # The view's edges pass through the middles of the outer texels.
        texel = rect[2] / (_CUT_SAMPLES - 1)
        place = (rect[0] - texel / 2, rect[1] - rect[3] / 2, 1 / (rect[2] + texel), 0.5 / rect[3])
        return {"view_rect": place, "forward": (0, 0, 0, 1 / water.size)}

    def _small_target(self, size: tuple[int, int]) -> Any:
        if self._small is None or self._small.size != size:
            context = self._graphics.context
            colour, ranges = context.texture(size, 4), context.texture(size, 1, dtype="f4")
            colour.filter = moderngl.NEAREST, moderngl.NEAREST
            colour.repeat_x = colour.repeat_y = ranges.repeat_x = ranges.repeat_y = False
            self._small = context.framebuffer([colour, ranges])
        return self._small

    def _bake(self, water: Water, quality: Quality) -> None:
        """Without detail, chop and ripples take turns while frames follow each other closely."""
        size, scale = 256 if quality.detail else 128, _scale(water)
        look = (size, scale, round(water.heading, 2), quality.anisotropy)
        stale = [name for name in _PATTERNS if self._baked.get(name) != (look, water.time)]
        if not quality.detail and len(stale) == len(self._baked) == len(_PATTERNS):
            older, newer = sorted(stale, key=lambda name: self._baked[name][1])
            if self._baked[newer][0] == look and 0 < water.time - self._baked[newer][1] < _LONGEST_LAG:
                stale = [older]
        for name in stale:
            self._baked[name] = look, water.time
            pattern, tile = _PATTERNS[name]
            # Without detail, ripples have faded before their smallest levels would be read.
            levels = 4 if name == "ripples" and not quality.detail else 8
            texels = pattern(size, tile * scale, water.heading, water.time)
            texture = self._upload(name, texels, quality.detail, levels)
            # Mesa's software filter takes minutes over a frame that shows the horizon.
            texture.anisotropy = 1.0 if is_software(self._graphics.renderer_name) else quality.anisotropy
        for name in _PATTERNS:
            self._textures[name].use(_UNITS[name])

    def _upload(self, name: str, texels: Array, detail: bool, levels: int = 8) -> Any:
        """Mesa makes each smaller level in a pass of its own, which takes several times as long as Pillow."""
        size = texels.shape[:2]
        if name not in self._textures or self._textures[name].size != size:
            self._textures[name] = self._graphics.context.texture(size, 4)
            self._textures[name].build_mipmaps(0, levels)
        texture, image = self._textures[name], Image.frombytes("CMYK", size, texels.tobytes())  # no alpha
        texture.write(texels)
        for level in range(1, min(levels + 1, size[0].bit_length())):
            image = image.reduce(2)
            texture.write(image.tobytes(), level=level)
        blending = moderngl.LINEAR_MIPMAP_LINEAR if detail else moderngl.LINEAR_MIPMAP_NEAREST
        texture.filter = blending, moderngl.LINEAR
        return texture

    def _draw_stains(self, picture: Picture, water: Water, eye: Array) -> tuple[float, ...]:
        """Gives the map's place under the eye, and its repeats a metre."""
        context, span = self._graphics.context, _STAINED * water.size
        texel = span / _STAIN_TEXELS
        middle = np.round(water.hull[:2] / texel) * texel  # or still foam would flicker as the hull moves
        if self._stain_map is None:
            self._stain_map = context.framebuffer(context.texture((_STAIN_TEXELS, _STAIN_TEXELS), 4))
        self._stain_map.use()
        self._stain_map.clear()
        stains = (shape for shape in picture.shapes if isinstance(shape, Stain))
        parts = [np.hstack([(stain.corners - middle) * (2 / span), stain.amounts]) for stain in stains]
        rows = np.vstack([np.zeros((3, 5)), *parts])
        self._stains.load(rows, np.arange(len(rows), dtype=np.int32))
        context.enable_only(moderngl.BLEND)
        context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_COLOR
        self._stains.draw(self._graphics.program("stain", "stain"))
        self._stain_map.color_attachments[0].use(_UNITS["stains"])
        return (*(0.5 + (eye[:2] - middle) / span), 1 / span)


def _scale(water: Water) -> float:
    """Ripples are drawn to suit the hull, so that a model in a tank and a ship both have some to see."""
    return float((water.size / _USUAL_SIZE) ** 0.75)


def _wave_uniforms(water: Water, eye: Array) -> dict[str, Any]:
    """Phases are taken under the eye, in double precision, so nothing jitters far away or late in a run."""
    waves, table = water.waves, np.zeros((_MOST_WAVES, 4))
    phases = waves["kx"] * eye[0] + waves["ky"] * eye[1] + waves["phase"] - waves["frequency"] * water.time
    table[: len(waves)] = np.column_stack([waves["kx"], waves["ky"], phases % math.tau, waves["amplitude"]])
    return {"waves": table, "wave_count": len(waves)}


def _wind_uniforms(water: Water, eye: Array) -> dict[str, Any]:
    wind, tiles = water.wind, np.array(_TILES)[:, None] * _scale(water)
    places = np.array([_ASKEW @ eye[:2], eye[:2]] * 2)
    gusts = 7.3 * tiles[0, 0]  # they also bend the broadest layer, so that its repeats do not line up
    # Whitecaps begin at force 3, and streaks of foam at force 7, as in Beaufort's scale.
    breaks_at = float(np.interp(wind, (3, 6, 10, 20, 35), (1.5, 0.47, 0.34, 0.19, 0.06)))
    streaks = float(np.interp(wind, (10, 20, 35), (0, 0.6, 0.9)))
    chop, ripples = 0.1 + 1.4 * wind / (wind + 13), 0.14 + 0.9 * wind / (wind + 5)
    return {
        "layers": np.hstack([places / tiles % 1, 1 / tiles]),
        "tints": _FAIR_TINTS + water.overcast * (_GALE_TINTS - _FAIR_TINTS),
        "wind": (chop, ripples, breaks_at, streaks),
        "gusts": (*((eye[:2] - 0.5 * water.blown) / gusts % 1), 1 / gusts),
        "cloud_drift": tuple((np.array([0.0008 * water.time, 0.3]) - 0.0003 * water.blown) % 2),
    }


def _ring_uniforms(picture: Picture, eye: Array) -> dict[str, Any]:
    """Only the strongest splash has rings."""
    rings = max((s for s in picture.shapes if isinstance(s, Rings)), key=lambda s: s.steepness, default=None)
    if rings is None:
        return {"ring_shape": (0.0, 1.0)}
    # Waves of wave number k have come as far as their group speed, ½·√(g/k), has brought them.
    pace = math.sqrt(9.81 * rings.radius)
    age = rings.age + 2 * rings.radius / pace
    return {
        "rings": (*(rings.centre[:2] - eye[:2]), 9.81 * age**2 / (4 * math.pi), 1 / (0.9 * pace * age)),
        "ring_shape": (rings.steepness, 1 / max(0.19 * pace * age, 0.8 * rings.radius)),
    }
