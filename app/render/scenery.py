"""The sky, and the flat sea, apron or country under it."""

import math
from functools import cache
from typing import Any, NamedTuple

import moderngl
import numpy as np

from kinelab.app.frames.camera import Eye
from kinelab.app.render.graphics import SUN, Graphics, Program
from kinelab.app.render.quality import Quality, is_software
from kinelab.app.render.shadows import Shadow
from kinelab.app.views.shapes import Picture
from kinelab.physics.core.compiler import Array


class Climate(NamedTuple):
    visibility: float  # m at which haze has taken half the light
    coarse_tile: float  # m across each texture
    fine_tile: float
    ground_light: tuple[float, float, float]  # what the surface throws back up
    pattern: str  # the texture that is baked for it
    middling: tuple[float, float, float] = (0.5, 0.5, 0.5)  # the pattern's mean colour, in sRGB


CLIMATES = {
    "sea": Climate(3500.0, 34.0, 11.0, (0.13, 0.22, 0.29), "noise"),
    "apron": Climate(260.0, 10.0, 47.0, (0.24, 0.23, 0.21), "apron", (0.59, 0.58, 0.56)),
    "country": Climate(22_000.0, 8000.0, 700.0, (0.17, 0.21, 0.17), "country", (0.45, 0.5, 0.31)),
    **dict.fromkeys(("road", "runway", "terrain"), Climate(2200.0, 0, 0, (0.17, 0.18, 0.16), "grain")),
    "moon": Climate(math.inf, 0, 0, (0.24, 0.24, 0.23), "grain"),
}
_BAKED = {  # the shader's subject, the size, and the channels
    "noise": (0, 512, 4),
    "apron": (1, 1024, 4),
    "country": (2, 1024, 4),
    "grain": (3, 256, 2),
}
_DISC_REACH = 4000.0  # in heights of the eye
_NOISE_UNIT, PATTERN_UNIT = 0, 1


def per_visibility(picture: Picture, eye: Eye) -> float:
    """Haze lies low, so from high above it there is less of it along each metre."""
    return min(1.0, 2500.0 / max(eye.position[2], 1.0)) / CLIMATES[picture.world.surface].visibility


def _grid(points: Array) -> tuple[Array, Array]:
    rows, columns = points.shape[:2]
    index = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    return points.astype(np.float32), np.stack([a, b, c, a, c, d], axis=-1)


def _rings(radii: Array, heights: Array, sides: int) -> Array:
    angles = np.linspace(0, 2 * math.pi, sides + 1)
    angles[-1] = 0
    points = np.zeros((len(radii), sides + 1, 3))
    points[..., 0], points[..., 1] = np.outer(radii, np.cos(angles)), np.outer(radii, np.sin(angles))
    points[..., 2] = heights[:, None]
    return points


@cache
def _geometry(name: str) -> tuple[Array, Array]:
    """Rows of x, y and z, and their triangles."""
    if name in ("sky", "upper sky"):
        rises = np.radians([-90, -1, 90] if name == "sky" else [-1, 90])
        return _grid(_rings(np.cos(rises), np.sin(rises), 8))
    if name == "disc":
        radii = np.append(0, np.geomspace(2 / _DISC_REACH, 1, 14))
        return _grid(_rings(radii, 0 * radii, 12))
    return _grid(np.array([[(x, y, 0) for x in (-1, 1)] for y in (-1, 1)]))


class Scenery:
    def __init__(self, graphics: Graphics) -> None:
        self._graphics = graphics
        self._textures: dict[str, Any] = {}
        self._buffers: dict[str, list[Any]] = {}
        self._arrays: dict[tuple[str, Program], Any] = {}

    def prepare(self, picture: Picture, quality: Quality) -> None:
        """Binds the textures, baking any that are new; that changes the framebuffer."""
        surface = picture.world.surface
        blending = moderngl.LINEAR_MIPMAP_LINEAR if quality.detail else moderngl.LINEAR_MIPMAP_NEAREST
        # Mesa's software filter takes minutes over a frame that shows the horizon.
        anisotropy = 1.0 if is_software(self._graphics.renderer_name) else quality.anisotropy
        for unit, name in ((_NOISE_UNIT, "noise"), (PATTERN_UNIT, CLIMATES[surface].pattern)):
            if name not in self._textures:
                self._textures[name] = self._bake(*_BAKED[name])
            texture = self._textures[name]
            if texture.filter[0] != blending or texture.anisotropy != anisotropy:
                texture.filter, texture.anisotropy = (blending, moderngl.LINEAR), anisotropy
            texture.use(unit)

    def draw(self, picture: Picture, eye: Eye, clip: Array, shadow: Shadow | None, quality: Quality) -> None:
        context, world = self._graphics.context, picture.world
        climate, axes, sea = CLIMATES[world.surface], world.ground_axes, world.surface == "sea"
        here, subject = eye.position @ axes, picture.subject @ axes
        drift = picture.time * np.array([0.55, 0.3]) * sea
        fine_place = here[:2] - 0.6 * drift
        if sea:  # the shader swaps x and y for the fine ripples, so that they cross the coarse ones
            fine_place = fine_place[::-1]
        shared = {
            "clip_from_offset": clip,
            "ground_axes": axes.T,
            "per_visibility": per_visibility(picture, eye),
            "middling": climate.middling,
            "noise": _NOISE_UNIT,
            "pattern": PATTERN_UNIT,
            "coarse": (*((here[:2] + drift) / climate.coarse_tile % 1), 1 / climate.coarse_tile),
            "fine": (*(fine_place / climate.fine_tile % 1), 1 / climate.fine_tile),
        }
        defines = ["SEA"] * sea + ["DETAIL"] * quality.detail
        context.enable_only(moderngl.DEPTH_TEST)

        if shadow:
            near = self._graphics.program("surface", "surface", "NEAR", *defines)
            near.set(**shared, **shadow.uniforms, depth_floor=0.99999 * sea, shadow_strength=shadow.strength)
            sun = SUN @ axes
            reach = picture.subject_radius * np.sqrt(1 + (sun[:2] / max(sun[2], 0.2)) ** 2)
            middle = subject - sun * subject[2] / max(sun[2], 0.2)
            near.set(centre=middle * (1, 1, 0) - here, extent=reach)
            self._draw("square", near)

        far = self._graphics.program("surface", "surface", *defines)
        reach = _DISC_REACH * max(here[2], eye.near)
        # Lowered by a hair, so that it never fights the patch for the same depth.
        far.set(**shared, centre=(0, 0, -here[2] * 1.001), extent=(reach, reach))
        far.set(depth_floor=0.999995 * sea)
        self._draw("disc", far)
        self.draw_fair_sky(picture, clip)

    def draw_fair_sky(self, picture: Picture, clip: Array) -> None:
        self._graphics.context.enable_only(moderngl.DEPTH_TEST)
        sky = self._graphics.program("sky", "sky", *["MOON"] * (picture.world.surface == "moon"))
        sky.set(clip_from_offset=clip, cloud_drift=(picture.time * 0.0008 % 1, 0.3))
        self.draw_sky(sky, whole=bool(picture.world.slope))

    def draw_sky(self, program: Program, whole: bool) -> None:
        program.set(noise=_NOISE_UNIT)
        self._draw("sky" if whole else "upper sky", program)  # even hidden pixels cost time in software

    def _draw(self, name: str, program: Program) -> None:
        if (name, program) not in self._arrays:
            if name not in self._buffers:
                self._buffers[name] = [self._graphics.context.buffer(part) for part in _geometry(name)]
            vertices, indices = self._buffers[name]
            layout = f"{'direction' if 'sky' in name else 'place'}:3f"
            self._arrays[name, program] = self._graphics.vertex_array(program, vertices, layout, indices)
        self._arrays[name, program].render()

    def _bake(self, subject: int, size: int, channels: int) -> Any:
        context = self._graphics.context
        texture = context.texture((size, size), channels)
        target = context.framebuffer(texture)
        target.use()
        program = self._graphics.program("screen", "bake")
        program.set(subject=subject)
        self._graphics.cover(program)
        texture.build_mipmaps()
        return texture
