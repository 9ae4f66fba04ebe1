"""What a side or front camera has behind the vehicle: a cut through the ground or the sea, and a grid."""

import math

import numpy as np

from kinelab.app.frames.camera import Eye
from kinelab.app.views.aids import round_figure
from kinelab.app.views.modelling import sheet
from kinelab.app.views.shapes import WHITE, Picture, Ribbon, Triangles, colour, faded
from kinelab.physics.core.compiler import Array

_SKY = colour("#c9dcee"), colour("#7ba5d8")  # at the bottom of the view, and at the top
_CUTS = {  # the surface's edge, and what is under it
    "sea": (colour("#d7ecf5"), colour("#1c5470")),
    "apron": (colour("#3c3a37"), colour("#8a8781")),
    "country": (colour("#33452a"), colour("#6c7c4a")),
    "road": (colour("#232427"), colour("#67696e")),
    "runway": (colour("#3c3a37"), colour("#8a8781")),
    "terrain": (colour("#33452a"), colour("#7d7156")),
    "moon": (colour("#3a3a3a"), colour("#8f8e8b")),
}
_SAMPLES = 321  # across the view, of a surface that is not flat


def grid_step(eye: Eye) -> float:
    """Metres, for about six squares across the narrower side."""
    return round_figure(min(eye.tangents) * eye.parallel / 3)


def section(picture: Picture, eye: Eye) -> list[Ribbon | Triangles]:
    """The cut is upright, and passes through the place that the eye looks at."""
    right, up, _ = eye.axes
    middle, (wide, high) = eye.place(0, 0, eye.parallel), np.multiply(eye.tangents, eye.parallel)
    edge, fill = _CUTS[picture.world.surface]
    corners = np.array([[eye.place(x, y, eye.parallel) for x in (-1, 1)] for y in (-1, 1)])
    sky = Triangles(sheet(corners).reshape(-1, 3), np.array(_SKY)[[0, 0, 1, 0, 1, 1]])

    surface = _surface(picture, middle, wide * right)
    bottom = surface.copy()
    bottom[:, 2] = np.minimum(surface[:, 2], middle[2] - high)
    below = sheet(np.array([bottom, surface])).reshape(-1, 3)

    step, strips = grid_step(eye), []
    for across, along, reach, length in ((right, up, wide, high), (up, right, high, wide)):
        here = float(middle @ across)
        lines = step * np.arange(math.ceil((here - reach) / step), (here + reach) / step) - here
        quad = sheet(
            np.array([[x * high / 600 * across + y * length * along for x in (-1, 1)] for y in (-1, 1)])
        )
        strips.append((middle + np.outer(lines, across))[:, None] + quad.reshape(-1, 3))
    grid = np.concatenate(strips).reshape(-1, 3)
    return [
        sky,
        Triangles(below, np.array(fill)),
        Triangles(grid, np.array(faded(WHITE, 0.2))),
        Ribbon(surface, edge, pixels=2.0),
    ]


def _surface(picture: Picture, middle: Array, half_width: Array) -> Array:
    """Places on the surface, from the left of the view to its right."""
    world = picture.world
    samples = _SAMPLES if world.relief or world.water else 2
    places = middle + np.outer(np.linspace(-1.01, 1.01, samples), half_width)
    places[:, 2] = places[:, 0] * math.tan(world.slope)
    if world.water:
        places[:, 2] = world.water.height(places[:, 0], places[:, 1])
    return np.asarray(places + np.outer(world.heights_under(places), world.ground_axes[:, 2]))
