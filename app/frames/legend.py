"""The key in the corner of the view, and the scale bar of a camera without perspective."""

from kinelab.app.frames.camera import Eye
from kinelab.app.frames.painter import SMALL, Box, Painter
from kinelab.app.frames.section import grid_step
from kinelab.app.views.shapes import BLACK, WHITE, Legend, faded

_PAPER = faded(BLACK, 0.62)
_LINE, _SAMPLE = 17, 22  # points: the height of a line, and the width of its sample


def draw_legend(paint: Painter, view: Box, lines: list[Legend]) -> Box:
    if not lines:
        return Box(0, 0, 0, 0)
    width = max(paint.width_of(line.text, SMALL) + _SAMPLE * bool(line.colour) for line in lines) + 18
    area = Box(view.x + 10, view.y + view.height - 52 - _LINE * len(lines), width, _LINE * len(lines) + 10)
    paint.box(area, _PAPER, 7)
    for index, line in enumerate(lines):
        x, y = area.x + 9, area.y + 7 + _LINE * index
        _sample(paint, line, x, y + 7)
        paint.text((x + _SAMPLE * bool(line.colour), y), line.text, SMALL, WHITE)
    return area


def _sample(paint: Painter, line: Legend, x: float, y: float) -> None:
    """It has the form of the thing that it names, so two things that share a colour are still told apart."""
    tint = line.colour
    if tint is None:
        return
    if line.style == "dashed":
        for start in (0, 6, 12):
            paint.box(Box(x + start, y - 1, 4, 2), tint)
    elif line.style == "arrow":
        paint.box(Box(x, y - 1, 10, 2), tint)
        paint.polygon([(x + 8, y - 4), (x + 16, y), (x + 8, y + 4)], tint)
    elif line.style == "outline":
        paint.outline([(x + 1, y - 5), (x + 15, y - 5), (x + 15, y + 5), (x + 1, y + 5)], tint, 2)
    elif line.style == "specks":
        for across, down in ((2, 2), (8, -2), (14, 1)):
            paint.disc((x + across, y + down), 2.4, tint)
    elif line.style == "coil":
        for step in range(4):
            rise = 4 if step % 2 else -4
            paint.line((x + 4 * step, y - rise), (x + 4 * step + 4, y + rise), tint, 1.5)
    else:
        paint.box(Box(x, y - 2, 16, 4), tint)


def draw_scale(paint: Painter, view: Box, eye: Eye) -> Box:
    """As long as a square of the grid."""
    metres = grid_step(eye)
    length = metres * view.height / (2 * eye.parallel * eye.tangents[1])
    text = f"{metres / 1000:g} km" if metres >= 1000 else f"{metres:g} m"
    width = paint.width_of(text, SMALL)
    area = Box(view.x + view.width - length - width - 36, view.y + view.height - 66, length + width + 26, 24)
    paint.box(area, _PAPER, 7)
    paint.text((area.x + 9, area.y + 5), text, SMALL, WHITE)
    left = area.x + width + 17
    paint.box(Box(left, area.y + 11, length, 2), WHITE)
    for end in (left, left + length):
        paint.box(Box(end - 0.75, area.y + 7, 1.5, 10), WHITE)
    return area
