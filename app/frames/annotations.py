"""The flat things over the 3D view: markers and their labels, arrows, the legend and the banner."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import NamedTuple

from kinelab.app.frames.extents import in_view
from kinelab.app.frames.frame import Frame
from kinelab.app.frames.label_layout import Label, Room
from kinelab.app.frames.legend import draw_legend, draw_scale
from kinelab.app.frames.painter import SMALL, TEXT, Box, Painter, Point
from kinelab.app.views.shapes import BLACK, WHITE, Arrow, Banner, Colour, Legend, Marker, Solid, faded
from kinelab.physics.core.compiler import Array

_INK, _PAPER, _OUTLINE = WHITE, faded(BLACK, 0.62), faded(BLACK, 0.75)
_MARGIN = 22.0  # from the edge, for a marker that is out of sight
_QUARTER = [(0.0, 0.0), *((math.cos(n * math.pi / 12), math.sin(n * math.pi / 12)) for n in range(7))]
_RADII = {
    "quartered": 10,
    "dot": 6,
    "ring": 7,
    "halo": 12,
    "diamond": 9,
    "cross": 7,
    "brackets": 26,
    "speck": 3,
    "none": 3,
}
_MOST_LABELS, _MOST_SOLIDS = 40, 16  # further solids are kept clear of together, as one shape
_MOST_DISCS = 4  # that make room for one another
_DIAMOND = [(1, 0), (0, 1), (-1, 0), (0, -1)]


class _Note(NamedTuple):
    marker: Marker
    lines: list[str]
    indent: int
    label: Label

    @property
    def kind(self) -> object:
        """What stays the same while its figures change."""
        return self.marker.symbol, self.marker.label[:2], len(self.lines), self.indent


class Placing:
    """Where labels stand beside their markers. In a playing run, that is kept for a tenth of a second."""

    key: object = None
    offsets: Sequence[Point | None] = ()  # from each marker to its label's middle


def draw_annotations(
    paint: Painter, frame: Frame, box: Box, reserved: Sequence[Box] = (), placing: Placing | None = None
) -> None:
    """`reserved` is where the window will put its menus and hints."""
    shapes = frame.picture.shapes
    for arrow in shapes:
        if isinstance(arrow, Arrow):
            _arrow(paint, frame, box, arrow)
    markers = [seen for m in shapes if isinstance(m, Marker) and (seen := _placed(frame, box, m))]
    radii = _radii(markers)
    for (marker, at), radius in zip(markers, radii, strict=True):
        _symbol(paint, marker, at, radius)
    taken = [draw_legend(paint, box, [shape for shape in shapes if isinstance(shape, Legend)]), *reserved]
    if frame.eye.parallel:
        taken.append(draw_scale(paint, box, frame.eye))
    for banner in shapes:
        if isinstance(banner, Banner):
            top = box.y + (46 if reserved and box.width < 1000 else 10)  # clear of the window's menus
            widest = max(box.width - 56, 100)
            taken.append(
                caption(paint, banner.text, (box.x + box.width / 2, top), TEXT, banner.colour, widest)
            )
    if not (notes := _notes(paint, markers, radii)):
        return
    placing, key = placing or Placing(), (int(10 * frame.moment.time), box, [note.kind for note in notes])
    if placing.key != key:
        room = Room(box)
        for area in taken:
            room.take_box(area)
        for (_, at), radius in zip(markers[:_MOST_LABELS], radii, strict=False):
            room.take_disc(at, radius - 3)
        _keep_off_solids(room, frame, box)
        placing.key, placing.offsets = key, _offsets(room, [note.label for note in notes])
    _labels(paint, notes, placing.offsets)


def caption(
    paint: Painter, text: str, top_middle: Point, size: float, dot: Colour | None = None, widest: float = 1e4
) -> Box:
    """Words on a dark pill, which can be read over sky and ground alike."""
    lines = [line for part in text.split("\n") for line in _wrapped(paint, part, size, widest)]
    indent = 16 if dot else 0
    width = indent + max(paint.width_of(line, size) for line in lines)
    x, y = round(top_middle[0] - width / 2), top_middle[1]
    area = Box(x - 10, y, width + 20, size * len(lines) + 10)
    paint.box(area, _PAPER, 7)
    if dot:
        paint.disc((x + 5, y + 5 + size / 2), 4.5, dot)
    for index, line in enumerate(lines):
        paint.text((x + indent, y + 5 + size * index), line, size, _INK)
    return area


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
    shown = replace(marker, symbol="diamond") if marker.symbol in ("none", "brackets") else marker
    return shown, _on_screen(box, across / outside, up / outside)


def _radii(markers: list[tuple[Marker, Point]]) -> list[float]:
    """Where quartered discs overlap, the upper shrinks and the lower grows. Neither leaves its place."""
    radii: list[float] = [_RADII[marker.symbol] for marker, _ in markers]
    discs = [index for index, (marker, _) in enumerate(markers) if marker.symbol == "quartered"]
    for under, over in combinations(discs[:_MOST_DISCS], 2):
        covered = min(2 - math.dist(markers[under][1], markers[over][1]) / _RADII["quartered"], 1)
        if covered > 0:
            radii[under] += 6 * covered
            radii[over] -= 2 * covered * (radii[over] == _RADII["quartered"])
    return radii


def _quartered(paint: Painter, at: Point, radius: float, tint: Colour) -> None:
    paint.disc(at, radius, _OUTLINE)
    paint.disc(at, radius - 1, _INK)
    for reach in (radius - 2, 2 - radius):
        paint.polygon([(at[0] + reach * across, at[1] + reach * down) for across, down in _QUARTER], tint)


def _symbol(paint: Painter, marker: Marker, at: Point, radius: float) -> None:
    (x, y), tint = at, marker.colour
    if marker.symbol == "quartered":
        _quartered(paint, at, radius, tint)
    elif marker.symbol == "dot":
        paint.disc(at, 5, _OUTLINE)
        paint.disc(at, 3.8, tint)
    elif marker.symbol == "speck":
        paint.disc(at, 3.2, _PAPER)
        paint.disc(at, 2.4, tint)
    for stroke, thickness in ((_OUTLINE, 3.6), (tint, 1.8)):
        if marker.symbol == "ring":
            paint.ring(at, 6, stroke, thickness)
        elif marker.symbol == "halo":
            paint.ring(at, 11, stroke, thickness + 1)
        elif marker.symbol == "diamond":
            paint.outline([(x + 8 * across, y + 8 * down) for across, down in _DIAMOND], stroke, thickness)
        elif marker.symbol == "brackets":
            for across, down in product((-1, 1), repeat=2):
                corner = x + 22 * across, y + 15 * down
                paint.line(corner, (corner[0] - 8 * across, corner[1]), stroke, thickness)
                paint.line(corner, (corner[0], corner[1] - 8 * down), stroke, thickness)
        elif marker.symbol == "cross":
            paint.line((x - 6, y), (x + 6, y), stroke, thickness)
            paint.line((x, y - 6), (x, y + 6), stroke, thickness)


def _keep_off_solids(room: Room, frame: Frame, box: Box) -> None:
    groups: dict[object, list[Solid]] = {}
    for solid in frame.picture.shapes:
        if isinstance(solid, Solid) and not solid.ghost and solid.role != "scenery":
            groups.setdefault(solid.role or len(groups) % _MOST_SOLIDS, []).append(solid)
    for solids in groups.values():
        corners = in_view(solids, frame.eye)
        if corners is not None and len(corners):
            room.take_solid(corners * (box.width / 2, -box.height / 2) + _on_screen(box, 0, 0))


def _notes(paint: Painter, markers: list[tuple[Marker, Point]], radii: list[float]) -> list[_Note]:
    """The label of an overlapping disc has room to show that disc."""
    notes: list[_Note] = []
    for (marker, at), gap in zip(markers, radii, strict=True):
        if marker.label and len(notes) < _MOST_LABELS:
            lines, indent = marker.label.split("\n"), 5 if gap == _RADII[marker.symbol] else 20
            width = max(paint.width_of(line, SMALL) for line in lines) + indent + 5
            notes.append(_Note(marker, lines, indent, Label(*at, gap, width, SMALL * len(lines) + 5)))
    return notes


def _offsets(room: Room, labels: list[Label]) -> list[Point | None]:
    return [
        (area.x + area.width / 2 - label.x, area.y + area.height / 2 - label.y) if area else None
        for label, area in zip(labels, room.place(labels), strict=True)
    ]


def _labels(paint: Painter, notes: list[_Note], offsets: Sequence[Point | None]) -> None:
    """A label that had to go far has a line back to its marker."""
    placed = []
    for (marker, lines, indent, (x, y, gap, width, height)), offset in zip(notes, offsets, strict=True):
        if not offset:
            continue
        area = Box(round(x + offset[0] - width / 2), round(y + offset[1] - height / 2), width, height)
        placed.append((area, lines, indent, marker.colour))
        end = min(max(x, area.x), area.x + width), min(max(y, area.y), area.y + height)
        if (length := math.dist((x, y), end)) > gap + (30 if marker.symbol == "none" else 8):
            start = x + (end[0] - x) * gap / length, y + (end[1] - y) * gap / length
            paint.line(start, end, faded(BLACK, 0.7), 1.2)
    for area, lines, indent, tint in placed:
        paint.box(area, _PAPER, 4)
        if indent > 5:
            _quartered(paint, (area.x + 10, area.y + 9), 7.5, tint)
        for index, line in enumerate(lines):
            paint.text((area.x + indent, area.y + 2 + SMALL * index), line, SMALL, _INK)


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
