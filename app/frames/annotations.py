"""The flat things over the 3D view: markers and their labels, arrows, the legend and the banner."""

import math
from dataclasses import replace

from kinelab.app.frames.frame import Frame
from kinelab.app.frames.painter import SMALL, TEXT, Box, Painter, Point
from kinelab.app.views.shapes import BLACK, WHITE, Arrow, Banner, Colour, Legend, Marker, faded
from kinelab.physics.core.compiler import Array

_INK, _PAPER, _OUTLINE = WHITE, faded(BLACK, 0.62), faded(BLACK, 0.75)
_MARGIN = 22.0  # from the edge, for a marker that is out of sight
_QUARTER = [(0.0, 0.0), *((math.cos(n * math.pi / 12), math.sin(n * math.pi / 12)) for n in range(7))]
_DIAMOND = [(1, 0), (0, 1), (-1, 0), (0, -1)]


def draw_annotations(paint: Painter, frame: Frame, box: Box) -> None:
    shapes = frame.picture.shapes
    for arrow in shapes:
        if isinstance(arrow, Arrow):
            _arrow(paint, frame, box, arrow)
    markers = [seen for m in shapes if isinstance(m, Marker) and (seen := _placed(frame, box, m))]
    for marker, at in markers:
        _symbol(paint, marker, at)
    taken = [_legend(paint, box, [shape for shape in shapes if isinstance(shape, Legend)])]
    taken += [Box(x - 8, y - 8, 16, 16) for marker, (x, y) in markers if marker.symbol == "quartered"]
    for marker, at in markers:
        if marker.label:
            _label(paint, box, marker, at, taken)
    for banner in shapes:
        if isinstance(banner, Banner):
            top = box.y + (10 if box.width > 780 else 46)  # in a narrow view, under the window's menus
            widest = max(box.width - 56, 100)
            caption(paint, banner.text, (box.x + box.width / 2, top), TEXT, banner.colour, widest)


def caption(
    paint: Painter, text: str, top_middle: Point, size: float, dot: Colour | None = None, widest: float = 1e4
) -> None:
    """Words on a dark pill, which can be read over sky and ground alike."""
    lines = [line for part in text.split("\n") for line in _wrapped(paint, part, size, widest)]
    indent = 16 if dot else 0
    width = indent + max(paint.width_of(line, size) for line in lines)
    x, y = round(top_middle[0] - width / 2), top_middle[1]
    paint.box(Box(x - 10, y, width + 20, size * len(lines) + 10), _PAPER, 7)
    if dot:
        paint.disc((x + 5, y + 5 + size / 2), 4.5, dot)
    for index, line in enumerate(lines):
        paint.text((x + indent, y + 5 + size * index), line, size, _INK)


def _wrapped(paint: Painter, text: str, size: float, widest: float) -> list[str]:
    if paint.width_of(text, size) <= widest:
        return [text]
    first, *words = text.split(" ")
    lines = [first]
    for word in words:
        if paint.width_of(f"{lines[-1]} {word}", size) <= widest:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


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


def _symbol(paint: Painter, marker: Marker, at: Point) -> None:
    (x, y), tint = at, marker.colour
    if marker.symbol == "quartered":
        paint.disc(at, 10, _OUTLINE)
        paint.disc(at, 9, _INK)
        for reach in (8, -8):
            paint.polygon([(x + reach * across, y + reach * down) for across, down in _QUARTER], tint)
    elif marker.symbol == "dot":
        paint.disc(at, 5, _OUTLINE)
        paint.disc(at, 3.8, tint)
    for stroke, thickness in ((_OUTLINE, 3.6), (tint, 1.8)):
        if marker.symbol == "ring":
            paint.ring(at, 6, stroke, thickness)
        elif marker.symbol == "halo":
            paint.ring(at, 11, stroke, thickness + 1)
        elif marker.symbol == "diamond":
            paint.outline([(x + 8 * across, y + 8 * down) for across, down in _DIAMOND], stroke, thickness)
        elif marker.symbol == "cross":
            paint.line((x - 6, y), (x + 6, y), stroke, thickness)
            paint.line((x, y - 6), (x, y + 6), stroke, thickness)


def _label(paint: Painter, box: Box, marker: Marker, at: Point, taken: list[Box]) -> None:
    """In the first place round its marker that is inside the view and free."""
    lines, (x, y) = marker.label.split("\n"), at
    width, height = max(paint.width_of(line, SMALL) for line in lines) + 10, SMALL * len(lines) + 5
    gap = 26 if marker.symbol == "none" else 13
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
                paint.box(taken[-1], _PAPER, 4)
                for index, line in enumerate(lines):
                    paint.text((left + 5, top + 2 + SMALL * index), line, SMALL, _INK)
                return


def _arrow(paint: Painter, frame: Frame, box: Box, arrow: Arrow) -> None:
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
    paint.line(start, (x, y), _OUTLINE, 5)
    paint.outline(corners, _OUTLINE, 2)
    paint.line(start, (x + dx, y + dy), arrow.colour, 3)
    paint.polygon(corners, arrow.colour)


def _legend(paint: Painter, box: Box, lines: list[Legend]) -> Box:
    if not lines:
        return Box(0, 0, 0, 0)
    width = max(paint.width_of(line.text, SMALL) + 16 * bool(line.colour) for line in lines) + 18
    area = Box(box.x + 10, box.y + box.height - 52 - 17 * len(lines), width, 17 * len(lines) + 10)
    paint.box(area, _PAPER, 7)
    for index, line in enumerate(lines):
        x, y = area.x + 9, area.y + 7 + 17 * index
        if line.colour:
            paint.box(Box(x, y + 5, 11, 4), line.colour)
        paint.text((x + 16 * bool(line.colour), y), line.text, SMALL, _INK)
    return area
