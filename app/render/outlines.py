"""Draws the edge of a silhouette, wherever no real solid is in the way.

A mask holds one silhouette at a time in red, and the real solids in white. Looking for the edge costs by the
pixel, so each is searched only within its own bounds.
"""

from typing import Any

import moderngl

from kinelab.app.frames.camera import Eye
from kinelab.app.frames.extents import in_view
from kinelab.app.render.graphics import Graphics, Rect
from kinelab.app.render.meshes import Meshes
from kinelab.app.render.quality import is_software
from kinelab.app.views.modelling import box_round
from kinelab.app.views.shapes import Outline, Picture, Solid

_MASK_UNIT = 11
_LEAST_DASHED = 110.0  # points: round anything smaller, dashes would look like dirt
_FINEST, _COARSEST = 2.0, 0.5  # the mask's pixels in a point, with detail and without

Seen = tuple[Outline, Rect]  # with its bounds


class Outlines:
    def __init__(self, graphics: Graphics, meshes: Meshes) -> None:
        self._graphics, self._meshes = graphics, meshes
        self._mask: Any = None

    def prepare(self, rect: Rect, picture: Picture, eye: Eye, scale: float, detail: bool) -> list[Seen]:
        """Finds those in sight, and makes the first one's mask, which spares Mesa a wait in mid-view."""
        outlines = [shape for shape in picture.shapes if isinstance(shape, Outline) and shape.solids]
        seen = [(outline, bounds) for outline in outlines if (bounds := _bounds(outline, eye, rect, scale))]
        if not seen:
            return seen
        context, fineness = self._graphics.context, min((_FINEST if detail else _COARSEST) / scale, 1.0)
        mask = self._mask_of((max(round(rect[2] * fineness), 1), max(round(rect[3] * fineness), 1)))
        flat = self._graphics.program("solid", "mask")
        flat.set(clip_from_offset=eye.clip_from_offset())
        real = [s for s in picture.shapes if isinstance(s, Solid) and not s.ghost and s.role != "scenery"]
        context.enable_only(moderngl.NOTHING)
        mask.color_mask = (True, True, True, True)
        mask.use()
        mask.clear()
        self._meshes.draw(flat, real, eye.position, coarse=not detail)
        mask.color_mask = (True, False, False, False)
        self._add_to_mask(seen[0][0], eye)
        if is_software(self._graphics.renderer_name):
            self._graphics.finish()
        return seen

    def draw(self, target: Any, rect: Rect, seen: list[Seen], eye: Eye, scale: float, detail: bool) -> None:
        """`seen` is what `prepare` has just given."""
        mask = self._mask
        for index, (outline, (x, y, width, height)) in enumerate(seen):
            if index:
                mask.use()
                mask.clear()
                self._add_to_mask(outline, eye)
                target.use()
            edge = self._graphics.program("screen", "outline", *["DETAIL"] * detail)
            edge.set(mask=_MASK_UNIT, points=(rect[2] / scale, rect[3] / scale))
            target.scissor = (rect[0] + x, rect[1] + y, width, height)
            mask.color_attachments[0].use(_MASK_UNIT)
            edge.set(
                tint=outline.colour, dashed=outline.dashed and max(width, height) > _LEAST_DASHED * scale
            )
            self._graphics.cover(edge, moderngl.BLEND)
        target.scissor = None

    def _add_to_mask(self, outline: Outline, eye: Eye) -> None:
        self._mask.use()  # moderngl applies a colour mask only here
        self._graphics.context.enable_only(moderngl.NOTHING)
        self._meshes.draw(self._graphics.program("solid", "mask"), outline.solids, eye.position, coarse=True)

    def _mask_of(self, size: tuple[int, int]) -> Any:
        if self._mask is None or self._mask.size != size:
            texture = self._graphics.context.texture(size, 4)
            texture.repeat_x = texture.repeat_y = False
            self._mask = self._graphics.context.framebuffer(texture)
        return self._mask


def _bounds(outline: Outline, eye: Eye, rect: Rect, scale: float) -> Rect | None:
    """In pixels from the view's corner. None for one that is out of sight, or has the eye inside it."""
    corners = in_view(outline.solids, eye)
    if corners is None or not len(corners):
        return None
    (left, bottom), (far, high) = box_round((corners + 1) / 2 * rect[2:])
    spare = 4 * scale + 0.03 * max(far - left, high - bottom)
    x, right = (int(min(max(edge, 0), rect[2])) for edge in (left - spare, far + spare))
    y, top = (int(min(max(edge, 0), rect[3])) for edge in (bottom - spare, high + spare))
    return (x, y, right - x, top - y) if right > x and top > y else None
