"""Draws a view's picture into part of a canvas."""

from typing import Any

import moderngl

from kinelab.app.frames.camera import Eye
from kinelab.app.render.effects import Effects
from kinelab.app.render.graphics import Canvas, Graphics, Rect
from kinelab.app.render.land import LANDS, Land
from kinelab.app.render.meshes import Meshes
from kinelab.app.render.outlines import Outlines
from kinelab.app.render.quality import Quality
from kinelab.app.render.scenery import CLIMATES, Scenery, per_visibility
from kinelab.app.render.sea import Sea
from kinelab.app.render.shadows import Shadow, Shadows
from kinelab.app.views.shapes import BLACK, Colour, Picture, Puffs, Ribbon, Solid, Triangles
from kinelab.physics.core.compiler import Array

_SMALL_UNIT = 4


class Renderer:
    def __init__(self, graphics: Graphics) -> None:
        self.graphics = graphics
        self._meshes = Meshes(graphics)
        self._outlines = Outlines(graphics, self._meshes)
        self._scenery = Scenery(graphics)
        self._land = Land(graphics)
        self._shadows = Shadows(graphics, self._meshes)
        self._effects = Effects(graphics)
        self._sea = Sea(graphics, self._scenery)
        self._small: Any = None

    def draw(
        self,
        canvas: Canvas,
        rect: Rect,
        picture: Picture,
        eye: Eye,
        quality: Quality,
        scale: float,
        margin: Colour = BLACK,
    ) -> None:
        """`scale` is the pixels in one point, the unit in which views give the widths of lines.

        The rest of the canvas becomes the `margin` colour.
        """
        context, target, clip = self.graphics.context, canvas.scene, eye.clip_from_offset()
        solids = [shape for shape in picture.shapes if isinstance(shape, Solid)]
        opaque = [solid for solid in solids if solid.ghost is None]
        self._meshes.next_frame()
        self._land.keep_only(picture.world)
        self._scenery.prepare(picture, quality)
        waves = picture.world.water is not None
        shaded = quality.detail or not waves  # a shadow hardly shows on deep water
        shadow = self._shadows.cast(picture, opaque, eye.position, quality) if shaded else None
        seen_through = self._sea.prepare(rect, picture, eye, shadow, quality) if waves else {}

        afloat = picture.world.surface == "sea"
        metres_a_pixel = 2 * eye.tangents[1] * scale / rect[3]
        if afloat and not waves and not quality.detail and not picture.backdrop:
            self._draw_small_sea(rect, picture, eye, shadow, quality)
        outlines = self._outlines.prepare(rect, picture, eye, scale, quality.detail)

        target.viewport, target.scissor, target.depth_mask = rect, None, True
        target.use()
        target.clear(*margin)
        context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        defines = ["DETAIL" if quality.detail else "CORNERS", *["WAVES"] * waves]
        defines += ["TEXTURED"] * any(solid.mesh.patches for solid in opaque)
        defines += ["DRY"] * (defines == ["CORNERS"] and not afloat)
        program = self.graphics.program("solid", "solid", *defines)
        program.set(
            **seen_through,
            **(shadow.uniforms if shadow else {}),
            clip_from_offset=clip,
            parallel=eye.gaze,
            per_visibility=per_visibility(picture, eye),
            ground_light=CLIMATES[picture.world.surface].ground_light,
            water=(eye.position[2], afloat / picture.subject_radius),
        )
        if picture.backdrop:
            context.enable_only(moderngl.BLEND)
            self._effects.draw(picture.backdrop, eye, clip, metres_a_pixel)
            context.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
            self._meshes.draw(program, opaque, eye.position)
        elif afloat:  # the hull is blended over the sea, which is how the water is seen through
            if waves:
                self._sea.draw(quality)
            elif quality.detail:
                self._scenery.draw(picture, eye, clip, shadow, quality)
            else:
                self.graphics.cover(self.graphics.program("screen", "enlarge"))
            context.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
            self._meshes.draw(program, opaque, eye.position)
        else:  # what is drawn first spares the shading of what it hides
            context.enable_only(moderngl.DEPTH_TEST)
            self._meshes.draw(program, opaque, eye.position)
            if picture.world.surface in LANDS:
                self._land.draw(target, picture, eye, clip, shadow, quality)
                self._scenery.draw_fair_sky(picture, clip)
            else:
                self._scenery.draw(picture, eye, clip, shadow, quality)

        target.depth_mask = False
        self._outlines.draw(target, rect, outlines, eye, scale, quality.detail)
        context.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        self._draw_ghosts([solid for solid in solids if solid.ghost], eye, clip, picture)
        effects = [shape for shape in picture.shapes if isinstance(shape, Ribbon | Puffs | Triangles)]
        for on_top in (False, True):
            context.enable_only(moderngl.BLEND if on_top else moderngl.DEPTH_TEST | moderngl.BLEND)
            layer = [shape for shape in effects if (isinstance(shape, Ribbon) and shape.on_top) == on_top]
            self._effects.draw(layer, eye, clip, metres_a_pixel)
            if waves and not on_top:
                self._sea.draw_spray(picture, eye)

    def _draw_small_sea(
        self, rect: Rect, picture: Picture, eye: Eye, shadow: Shadow | None, quality: Quality
    ) -> None:
        """Sea and sky have no sharp edges, so without detail they are shaded at half size and enlarged."""
        context, size = self.graphics.context, ((rect[2] + 1) // 2, (rect[3] + 1) // 2)
        if self._small is None or self._small.size != size:
            colour = context.texture(size, 4)
            colour.filter = moderngl.NEAREST, moderngl.NEAREST
            colour.repeat_x = colour.repeat_y = False
            self._small = context.framebuffer(colour, context.depth_renderbuffer(size))
        self._small.use()
        self._small.clear()
        self._scenery.draw(picture, eye, eye.clip_from_offset(), shadow, quality)
        self._small.color_attachments[0].use(_SMALL_UNIT)
        self.graphics.program("screen", "enlarge").set(small=_SMALL_UNIT)

    def _draw_ghosts(self, ghosts: list[Solid], eye: Eye, clip: Array, picture: Picture) -> None:
        context = self.graphics.context
        for ghost in ghosts:
            program = self.graphics.program("solid", "ghost", *["BURIED"] * ghost.buried)
            program.set(clip_from_offset=clip, parallel=eye.gaze, tint=ghost.ghost)
            program.set(ground=picture.ground_plane(eye.position, picture.ground_span[1]))
            context.depth_func = ">" if ghost.buried else "<"
            context.polygon_offset = (-1.0, -4.0) if ghost.buried else (1.0, 4.0)  # never over its own twin
            self._meshes.draw(program, [ghost], eye.position)
        context.depth_func, context.polygon_offset = "<", (0.0, 0.0)
