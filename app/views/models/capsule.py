"""The crew module: the very triangles that the physics floats, with its fittings laid on them."""

import math
from dataclasses import replace

import numpy as np

from kinelab.app.views.modelling import assemble, paint, sheet
from kinelab.app.views.shapes import Colour, Mesh, colour
from kinelab.physics.core.compiler import Array
from kinelab.physics.core.solids import CapsuleShape, capsule_profile

_SHELL, _SHIELD, _DECK = colour("#e9ebee"), colour("#7a4a2b"), colour("#8d949c")
_SEAM, _FRAME, _GLASS = colour("#a9afb8"), colour("#3a4049"), colour("#0d1b2a")
_BAND, _CHAR = colour("#e8701a"), colour("#33302f")


def capsule(shape: CapsuleShape, hull: Array) -> Mesh:
    profile = capsule_profile(shape)
    rim, size = int(profile[:, 0].argmax()), profile[:, 0].max()
    low, top = profile[rim, 1], profile[-1, 1]
    heights = hull[:, :, 2]
    on_shield, on_deck = heights.max(axis=1) <= low, heights.min(axis=1) >= top
    side = profile[rim:-1] if rim < len(profile) - 2 else profile[rim:]

    def fitting(centre: float, span: float, up: tuple[float, float], layer: int, *finish: Colour) -> Array:
        """A patch of the side, `span` degrees wide, between two shares of its height."""
        angles = np.radians(centre + np.linspace(-span / 2, span / 2, 2 + int(span / 7.5)))
        z = low + (top - low) * np.array(up)[:, None]
        radius = np.interp(z, side[:, 1], side[:, 0]) + size * (0.003 + 0.0015 * layer)
        grid = np.stack([radius * np.cos(angles), radius * np.sin(angles), z + 0 * angles], axis=-1)
        return paint(sheet(grid), finish[0], 1.0 if finish[0] is _GLASS else 0.35)

    def on_top(inner: float, outer: float, layer: int, finish: Colour) -> Array:
        radius, z = profile[-2, 0], top + size * 0.002 * layer
        return paint(_revolved(np.array([(radius * outer, z), (radius * inner, z)])), finish)

    parts = [
        paint(hull[on_shield], _SHIELD, 0.25),
        paint(hull[on_deck & ~on_shield], _DECK),
        paint(hull[~on_shield & ~on_deck], _SHELL, 0.45),
        fitting(0, 360, (0.0, 0.055), 1, _CHAR),
        fitting(0, 360, (0.80, 0.88), 1, _BAND),
        fitting(0, 360, (0.235, 0.243), 0, _SEAM),
        fitting(0, 360, (0.725, 0.733), 0, _SEAM),
        *(fitting(angle + 22.5, 0.6, (0.055, 0.8), 0, _SEAM) for angle in range(0, 360, 45)),
        on_top(0.0, 0.68, 1, _FRAME),
        on_top(0.1, 0.55, 2, _SHELL),
        # The hatch, with its porthole.
        fitting(0, 31, (0.27, 0.69), 1, _FRAME),
        fitting(0, 28.5, (0.285, 0.675), 2, _SHELL),
        fitting(0, 13, (0.52, 0.63), 3, _FRAME),
        fitting(0, 10.5, (0.535, 0.615), 4, _GLASS),
        fitting(7, 7, (0.385, 0.405), 3, _BAND),
    ]
    for angle in (-90, -45, 45, 90, 180):
        parts += [fitting(angle, 19, (0.47, 0.64), 1, _FRAME), fitting(angle, 16, (0.487, 0.623), 2, _GLASS)]
    for angle in (-139, -131, -49, -41, 41, 49, 131, 139):  # thrusters
        parts.append(fitting(angle, 3.6, (0.115, 0.17), 1, _CHAR))
    plain = _revolved(np.r_[profile[:rim:3], profile[rim:]])
    return replace(assemble(*parts), coarse=assemble(paint(plain, _SHELL)))


def _revolved(profile: Array) -> Array:
    """Rows of radius and z, turned about z."""
    angles = np.linspace(0, 2 * math.pi, 25)
    radius, z = profile[:, :1], profile[:, 1:]
    return sheet(np.stack([radius * np.cos(angles), radius * np.sin(angles), z + 0 * angles], axis=-1))
