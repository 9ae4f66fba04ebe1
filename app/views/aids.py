"""Overlays that more than one scene draws."""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from kinelab.app.views.effects import tinted
from kinelab.app.views.relief import Relief
from kinelab.app.views.shapes import (
    BLACK,
    WHITE,
    Arrow,
    Colour,
    Legend,
    Marker,
    Ribbon,
    Shape,
    Triangles,
    faded,
)
from kinelab.app.views.view import FLAT_CAMERAS, TARGET, TRUE_SIZE, Moment, Viewpoint
from kinelab.physics.core.compiler import Array

_SMALLEST_SEEN = 0.012  # a vehicle's length over its distance, below which it is hard to find
_TURNS = np.linspace(0, 2 * math.pi, 97)
CIRCLE = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])


def round_figure(value: float) -> float:
    """The nearest of 1, 2, 5, 10 and so on."""
    decade = 10.0 ** math.floor(math.log10(value))
    return min((decade * step for step in (1, 2, 5, 10)), key=lambda figure: abs(math.log(figure / value)))


def contour_step(relief: Relief) -> float:
    return round_figure(max(relief.high - relief.low, 1e-6) / 25)


def force_arrows(
    forces: Iterable[tuple[str, Array, Array, Colour]], typical: float, length: float
) -> list[Shape]:
    """Arrows for (name, place, force, colour) on one scale, on which a typical force is about this long."""
    per_metre = round_figure(max(typical, 1e-6) / length)
    shapes: list[Shape] = []
    names: dict[str, Colour] = {}
    for name, place, force, tint in forces:
        names[name] = tint
        if force @ force > (0.02 * length * per_metre) ** 2:
            shapes.append(Arrow(place, place + force / per_metre, tint))
    figure = f"{per_metre / 1000:g} kN" if per_metre >= 1000 else f"{per_metre:g} N"
    return [
        *shapes,
        *(Legend(name, tint, "arrow") for name, tint in names.items()),
        Legend(f"1 m of arrow = {figure}"),
    ]


def body_origin(moment: Moment, rotation: Array) -> Array:
    """Where the body's own origin is, which `cg_offset` moves the CG away from."""
    return np.asarray(moment.point() - rotation @ moment.values["cg_offset"])


def pull_spring(moment: Moment, origin: Array, rotation: Array) -> list[Shape]:
    if not moment.values["pull"]:
        return []
    held, hand = origin + rotation @ moment.values["pull_point"], np.array(moment.values["pull_target"])
    force = np.linalg.norm(moment.vector("pull_force"))
    return [
        zigzag(held, hand, 0.04 * float(np.linalg.norm(hand - held)) ** 0.5, WHITE, on_top=True),
        Marker(held, colour=WHITE),
        Marker(hand, f"{force / 1000:.1f} kN", WHITE, "ring"),
    ]


def zigzag(
    start: Array, end: Array, radius: float, tint: Colour, turns: int = 12, on_top: bool = False
) -> Ribbon:
    """A coil spring between two places."""
    x, y, z = (end - start).tolist()
    level, length = math.hypot(x, y), math.hypot(x, y, z) or 1.0
    side_x, side_y = (-y / level, x / level) if level else (1.0, 0.0)
    up = [radius / length * part for part in (-z * side_y, z * side_x, level)]
    axes = np.array([(x, y, z), (radius * side_x, radius * side_y, 0), up])
    return Ribbon(start + _coil(turns) @ axes, faded(tint, 0.9), pixels=1.6, on_top=on_top)


@lru_cache(maxsize=32)
def _coil(turns: int) -> Array:
    """Along x, with a length and a radius of 1."""
    along = np.linspace(0, 1, 14 * turns + 1)
    angle, swell = 2 * math.pi * turns * along, np.clip(12 * np.minimum(along, 1 - along) - 0.5, 0, 1)
    return np.column_stack([along, swell * np.cos(angle), swell * np.sin(angle)])


def cased(points: Array, tint: Colour, pixels: float) -> list[Shape]:
    """A line with dark edges, which shows over ground of any colour."""
    return [Ribbon(points, faded(BLACK, 0.45), pixels=pixels + 2.4), Ribbon(points, tint, pixels=pixels)]


def rim(apex: Array, axes: Array, angle: float, reach: float) -> Array:
    """The circle that lies at an angle from a vehicle's nose, some way off."""
    return np.asarray(
        apex + reach * (math.cos(angle) * axes[:, 0] + math.sin(angle) * CIRCLE @ axes[:, 1:].T)
    )


def cone(apex: Array, rim: Array, tint: Colour) -> Triangles:
    corners = np.stack([np.broadcast_to(apex, rim[1:].shape), rim[:-1], rim[1:]], axis=1).reshape(-1, 3)
    return Triangles(corners, tinted(tint[:3], np.tile((0.02, 0.16, 0.16), len(rim) - 1)))


def too_far_to_see(place: Array, length: float, eye: Array) -> bool:
    return bool(length < _SMALLEST_SEEN * math.dist(place.tolist(), eye.tolist()))


def enlargement(moment: Moment, place: Array, length: float, share: float, viewpoint: Viewpoint) -> float:
    """The factor that makes a length at least some share of its distance from the eye."""
    if viewpoint.camera == TRUE_SIZE:
        return 1.0
    if viewpoint.camera in FLAT_CAMERAS:  # which must show the vehicle and its target at one scale
        place = (moment.point() + moment.point(TARGET)) / 2
    return max(share * math.dist(place.tolist(), viewpoint.eye.tolist()) / length, 1.0)


def distance_text(metres: float) -> str:
    return (
        f"{metres / 1000:.1f} km"
        if metres >= 2000
        else f"{metres:.0f} m"
        if metres >= 20
        else f"{metres:.1f} m"
    )
