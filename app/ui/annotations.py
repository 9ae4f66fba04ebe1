"""The flat things over the 3D view: markers and their labels, arrows, the legend and the banner."""

import math
from dataclasses import replace

from imgui_bundle import imgui

from kinelab.app.frames.frame import Frame
from kinelab.app.ui.context import Box
from kinelab.app.ui.theme import SMALL, TEXT, packed
from kinelab.app.views.shapes import BLACK, WHITE, Arrow, Banner, Legend, Marker
from kinelab.physics.core.compiler import Array

_INK, _PAPER, _OUTLINE = packed(WHITE), packed(BLACK, 0.62), packed(BLACK, 0.75)
_MARGIN = 22.0  # from the edge, for a marker that is out of sight
Point = tuple[float, float]


def draw_annotations(frame: Frame, box: Box) -> None:
    draw, shapes = imgui.get_window_draw_list(), frame.picture.shapes
    imgui.push_font(None, SMALL)
    for arrow in shapes:
        if isinstance(arrow, Arrow):
            _arrow(draw, frame, box, arrow)
    markers = [seen for m in shapes if isinstance(m, Marker) and (seen := _placed(frame, box, m))]
    for marker, at in markers:
        _symbol(draw, marker, at)
    taken = [_legend(draw, box, [shape for shape in shapes if isinstance(shape, Legend)])]
    taken += [Box(x - 8, y - 8, 16, 16) for marker, (x, y) in markers if marker.symbol == "quartered"]
    for marker, at in markers:
        if marker.label:
            _label(draw, box, marker, at, taken)
    imgui.pop_font()
    for banner in shapes:
        if isinstance(banner, Banner):
            caption(
                banner.text,
                (box.x + box.width / 2, box.y + (10 if box.width > 780 else 46)),
                TEXT,
                packed(banner.colour),
                widest=max(box.width - 56, 100),
            )


def caption(text: str, top_middle: Point, size: float, dot: int = 0, widest: float = 1e4) -> None:
    """Words on a dark pill, which can be read over sky and ground alike."""
    imgui.push_font(None, size)
    draw, extent = imgui.get_window_draw_list(), imgui.calc_text_size(text, wrap_width=widest)
    indent = 16 if dot else 0
    x, y = round(top_middle[0] - (extent.x + indent) / 2), top_middle[1]
    draw.add_rect_filled((x - 10, y), (x + indent + extent.x + 10, y + extent.y + 10), _PAPER, 7)
    if dot:
        draw.add_circle_filled((x + 5, y + 5 + size / 2), 4.5, dot)
    draw.add_text(imgui.get_font(), size, (x + indent, y + 5), _INK, text, widest)
    imgui.pop_font()


def _on_screen(box: Box, across: float, up: float) -> Point:
    return box.x + box.width * (1 + across) / 2, box.y + box.height * (1 - up) / 2


def _placed(frame: Frame, box: Box, marker: Marker) -> tuple[Marker, Point] | None:
    """At the edge, a marker needs a symbol even if it has none beside the thing that it names."""
    across, up, depth = frame.eye.project(marker.position)
    if depth > 0 and max(abs(across), abs(up)) <= 1:
        return marker, _on_screen(box, across, up)
    if not marker.at_edge or min(box.width, box.height) < 6 * _MARGIN:
        return None
    outside = max(abs(across) / (1 - 2 * _MARGIN / box.width), abs(up) / (1 - 5 * _MARGIN / box.height), 1e-9)
    shown = replace(marker, symbol="diamond") if marker.symbol == "none" else marker
    return shown, _on_screen(box, across / outside, up / outside)


def _symbol(draw: imgui.ImDrawList, marker: Marker, at: Point) -> None:
    (x, y), tint = at, packed(marker.colour)
    if marker.symbol == "quartered":
        draw.add_circle_filled(at, 10, _OUTLINE, 24)
        draw.add_circle_filled(at, 9, _INK, 24)
        for start in (0.0, math.pi):
            draw.path_line_to(at)
            draw.path_arc_to(at, 8, start, start + math.pi / 2, 6)
            draw.path_fill_convex(tint)
    elif marker.symbol == "dot":
        draw.add_circle_filled(at, 5, _OUTLINE, 14)
        draw.add_circle_filled(at, 3.8, tint, 14)
    for stroke, thickness in ((_OUTLINE, 3.6), (tint, 1.8)):
        if marker.symbol == "ring":
            draw.add_circle(at, 6, stroke, 18, thickness)
        elif marker.symbol == "halo":
            draw.add_circle(at, 11, stroke, 24, thickness + 1)
        elif marker.symbol == "diamond":
            draw.add_ngon(at, 8, stroke, 4, thickness)
        elif marker.symbol == "cross":
            draw.add_line((x - 6, y), (x + 6, y), stroke, thickness)
            draw.add_line((x, y - 6), (x, y + 6), stroke, thickness)


def _label(draw: imgui.ImDrawList, box: Box, marker: Marker, at: Point, taken: list[Box]) -> None:
    """In the first place round its marker that is inside the view and free."""
    extent, (x, y) = imgui.calc_text_size(marker.label), at
    width, height, gap = extent.x + 10, extent.y + 5, 26 if marker.symbol == "none" else 13
    for rise in (0, -1, 1, -2, 2):
        for left in (x + gap, x - gap - width):
            top = y - height / 2 + rise * (height + 2)
            inside = (
                box.x <= left <= box.x + box.width - width and box.y <= top <= box.y + box.height - height
            )
            if inside and not any(
                left < b.x + b.width and b.x < left + width and top < b.y + b.height and b.y < top + height
                for b in taken
            ):
                left, top = round(left), round(top)
                taken.append(Box(left, top, width, height))
                draw.add_rect_filled((left, top), (left + width, top + height), _PAPER, 4)
                draw.add_text((left + 5, top + 2), _INK, marker.label)
                return


def _arrow(draw: imgui.ImDrawList, frame: Frame, box: Box, arrow: Arrow) -> None:
    def seen(place: Array) -> Point | None:
        across, up, depth = frame.eye.project(place)
        return _on_screen(box, across, up) if depth > frame.eye.near else None

    start, end = seen(arrow.start), seen(arrow.end)
    if start is None or end is None or not 3 < (length := math.dist(start, end)) < 1e5:
        return
    dx, dy, head = (end[0] - start[0]) / length, (end[1] - start[1]) / length, min(13.0, length)
    x, y = end[0] - head * dx, end[1] - head * dy
    corners = (
        end,
        (x - 0.45 * head * dy, y + 0.45 * head * dx),
        (x + 0.45 * head * dy, y - 0.45 * head * dx),
    )
    draw.add_line(start, (x, y), _OUTLINE, 5)
    draw.add_triangle(*corners, _OUTLINE, 2)
    draw.add_line(start, (x + dx, y + dy), packed(arrow.colour), 3)
    draw.add_triangle_filled(*corners, packed(arrow.colour))


def _legend(draw: imgui.ImDrawList, box: Box, lines: list[Legend]) -> Box:
    if not lines:
        return Box(0, 0, 0, 0)
    width = max(imgui.calc_text_size(line.text).x + 16 * bool(line.colour) for line in lines) + 18
    area = Box(box.x + 10, box.y + box.height - 52 - 17 * len(lines), width, 17 * len(lines) + 10)
    draw.add_rect_filled((area.x, area.y), (area.x + width, area.y + area.height), _PAPER, 7)
    for index, line in enumerate(lines):
        x, y = area.x + 9, area.y + 7 + 17 * index
        if line.colour:
            draw.add_rect_filled((x, y + 5), (x + 11, y + 9), packed(line.colour))
        draw.add_text((x + 16 * bool(line.colour), y), _INK, line.text)
    return area
