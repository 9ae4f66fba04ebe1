"""The vehicle as the sun sees it: a depth map to shade the vehicle, and a soft silhouette for the ground."""

from typing import Any, NamedTuple

import moderngl
import numpy as np

from kinelab.app.render.graphics import SUN, Graphics
from kinelab.app.render.meshes import Meshes
from kinelab.app.render.quality import Quality, is_software
from kinelab.app.views.modelling import axes_along
from kinelab.app.views.shapes import Picture, Solid
from kinelab.physics.core.compiler import Array

_SOFT_UNIT, _DEPTH_UNIT = 2, 3
_FADE_HEIGHT = 25.0  # in radii of the vehicle: from higher up it leaves no shadow
_SUN_AXES = axes_along(SUN)[:, (1, 2, 0)] * (1, 1, -1)  # columns: across, up, and away from the sun


class Shadow(NamedTuple):
    uniforms: dict[str, Any]
    strength: float
    solids: list[Solid]  # that cast it


class Shadows:
    def __init__(self, graphics: Graphics, meshes: Meshes) -> None:
        self._graphics, self._meshes = graphics, meshes
        self._targets: dict[int, tuple[Any, Any]] = {}
        self._in_software = is_software(graphics.renderer_name)

    def cast(self, picture: Picture, solids: list[Solid], eye: Array, quality: Quality) -> Shadow | None:
        """Draws the maps and binds them; None if nothing would show."""
        radius, normal = picture.subject_radius, picture.world.ground_axes[:, 2]
        lowest = picture.ground_span[0]
        strength = min(max(1.2 - float(picture.subject @ normal - lowest) / (_FADE_HEIGHT * radius), 0), 1)
        if strength == 0 and not quality.detail:
            return None
        from_offset = np.eye(4)
        from_offset[:3, :3] = _SUN_AXES / radius
        from_offset[3, :3] = (eye - picture.subject) @ from_offset[:3, :3]

        sharp, soft = self._maps(quality.shadow_size)
        sharp.use()
        sharp.clear()
        self._graphics.context.enable_only(moderngl.DEPTH_TEST)
        program = self._graphics.program("solid", "shadow")
        program.set(clip_from_offset=from_offset, ground=picture.ground_plane(eye, lowest))
        self._meshes.draw(program, solids, eye, coarse=True)

        soft.use()
        sharp.color_attachments[0].use(_SOFT_UNIT)
        program = self._graphics.program("screen", "soften", *["DETAIL"] * quality.detail)
        program.set(silhouette=_SOFT_UNIT)
        self._graphics.cover(program)
        if self._in_software:
            # Or Mesa would stop to wait for the map halfway through the view, and go over its pixels twice.
            self._graphics.finish()
        soft.color_attachments[0].use(_SOFT_UNIT)
        sharp.depth_attachment.use(_DEPTH_UNIT)
        uniforms = {"shadow": _SOFT_UNIT, "sun_depth": _DEPTH_UNIT, "shadow_from_offset": from_offset}
        uniforms["shadow_reach"] = (2 * radius / sharp.width, 1 / sharp.width)
        return Shadow(uniforms, strength, solids)

    def _maps(self, size: int) -> tuple[Any, Any]:
        if size not in self._targets:
            context = self._graphics.context
            sharp, soft = (context.texture((side, side), 1) for side in (size, min(size // 2, 384)))
            depth = context.depth_texture((size, size))
            for texture in (sharp, soft, depth):
                texture.repeat_x = texture.repeat_y = False
            self._targets[size] = (context.framebuffer(sharp, depth), context.framebuffer(soft))
        return self._targets[size]
