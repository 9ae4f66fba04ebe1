"""Paints annotations with the draw list of ImGui's current window."""

from collections.abc import Sequence
from functools import lru_cache

from imgui_bundle import imgui

from kinelab.app.frames.painter import Box, Point
from kinelab.app.ui.theme import packed
from kinelab.app.views.shapes import Colour


class ListPainter:
    def __init__(self) -> None:
        self._list = imgui.get_window_draw_list()
        self._scale = imgui.get_io().display_framebuffer_scale.x

    def width_of(self, text: str, size: float) -> float:
        return _width_of(text, size, self._scale)

    def text(self, corner: Point, text: str, size: float, colour: Colour) -> None:
        self._list.add_text(imgui.get_font(), size, corner, packed(colour), text)

    def box(self, box: Box, colour: Colour, rounding: float = 0.0) -> None:
        far = (box.x + box.width, box.y + box.height)
        self._list.add_rect_filled((box.x, box.y), far, packed(colour), rounding)

    def disc(self, centre: Point, radius: float, colour: Colour) -> None:
        self._list.add_circle_filled(centre, radius, packed(colour), _sides(radius))

    def ring(self, centre: Point, radius: float, colour: Colour, thickness: float) -> None:
        self._list.add_circle(centre, radius, packed(colour), _sides(radius), thickness)

    def line(self, start: Point, end: Point, colour: Colour, thickness: float) -> None:
        self._list.add_line(start, end, packed(colour), thickness)

    def polygon(self, corners: Sequence[Point], colour: Colour) -> None:
        self._trace(corners)
        self._list.path_fill_convex(packed(colour))

    def outline(self, corners: Sequence[Point], colour: Colour, thickness: float) -> None:
        self._trace(corners)
        flags = imgui.ImDrawFlags_.closed | imgui.ImDrawFlags_.stroke_inside
        self._list.path_stroke(packed(colour), thickness=thickness, flags=flags)

    def _trace(self, corners: Sequence[Point]) -> None:
        for corner in corners:
            self._list.path_line_to(corner)


@lru_cache(maxsize=256)
def _width_of(text: str, size: float, scale: float) -> float:
    """Glyphs are fitted to pixels, so the width depends on the scale."""
    imgui.push_font(None, size)
    width = imgui.calc_text_size(text).x
    imgui.pop_font()
    return width


def _sides(radius: float) -> int:
    return 14 if radius <= 5 else 18 if radius <= 6 else 24
