"""The missile and the jets."""

import math
from functools import cache

import numpy as np

from kinelab.app.views.modelling import assemble, ball, both_sides, box, paint, spindle, turn, wing
from kinelab.app.views.shapes import Colour, Mesh, colour

MISSILE_LENGTH, DRONE_LENGTH, JET_LENGTH, JET_HALF_SPAN = 4.0, 7.5, 15.0, 5.2
_WHITE, _GREY, _DARK = colour("#eef0f2"), colour("#b4bcc6"), colour("#2b3038")


@cache
def missile() -> Mesh:
    ogive = [(1.3 + 0.7 * s, 0.16 * (1 - s * s) ** 0.8) for s in np.linspace(0, 1, 7)]
    tail_fin = wing([(0.14, -1.05, -1.85), (0.58, -1.6, -1.95)], 0.06)
    canard = wing([(0.14, 1.0, 0.55), (0.38, 0.66, 0.52)], 0.07)
    fins = np.concatenate(
        [np.concatenate([tail_fin, canard]) @ turn(0, (n + 0.5) * math.pi / 2) for n in range(4)]
    )
    return assemble(
        paint(spindle([(-1.88, 0.16), (1.3, 0.16)]), _WHITE, 0.5),
        paint(spindle(ogive), colour("#d55e00"), 0.6),
        paint(spindle([(0.15, 0.164), (0.33, 0.164)]), colour("#e6b400")),
        paint(spindle([(-0.75, 0.164), (-0.65, 0.164)]), _DARK),
        paint(spindle([(-2.0, 0.135), (-1.88, 0.11)]), _DARK),
        paint(fins, colour("#454c57"), 0.4),
    )


@cache
def drone() -> Mesh:
    large = jet(colour("#d8402a"))
    vertices = large.vertices.copy()
    vertices[:, :3] *= DRONE_LENGTH / JET_LENGTH
    return Mesh(vertices, large.indices)


@cache
def jet(livery: Colour) -> Mesh:
    nose = [(7.7, 0.02, 0.02, -0.2), (6.9, 0.27, 0.25, -0.15), (5.9, 0.47, 0.45, -0.06)]
    fuselage = [nose[-1], (4.2, 0.66, 0.66, 0.06), (2.2, 0.85, 0.76, 0.12), (-0.5, 1.15, 0.68, 0.08)]
    fuselage += [(-4.0, 1.2, 0.55, 0.0), (-6.2, 1.05, 0.42, 0.0)]
    main_wing = wing([(0.6, 3.8, -3.6), (1.45, 1.1, -3.55), (4.3, -1.45, -3.4)], 0.045)
    wing_tip = wing([(4.3, -1.45, -3.4), (JET_HALF_SPAN, -2.25, -3.35)], 0.045)
    tailplane = wing([(0.9, -4.3, -6.7), (3.2, -6.4, -7.4)], 0.04)
    lean = turn(0, math.radians(72)).T
    fin = wing([(0.0, -3.2, -6.1), (2.1, -5.0, -6.45)], 0.05) @ lean + (0, 0.85, 0.3)
    fin_tip = wing([(2.1, -5.0, -6.45), (2.7, -5.5, -6.55)], 0.05) @ lean + (0, 0.85, 0.3)
    nozzle = spindle([(-7.1, 0.36), (-6.5, 0.48), (-5.6, 0.5)], 12) + np.array([0, 0.52, 0])
    rail = spindle([(-3.6, 0.07), (-1.3, 0.07), (-0.8, 0.0)], 6) + np.array([0, JET_HALF_SPAN, 0])
    return assemble(
        paint(spindle(nose), _DARK, 0.4),
        paint(spindle(fuselage), livery, 0.55),
        paint(ball((3.7, 0, 0.62), (1.75, 0.45, 0.52)), colour("#13263a"), 1.0),
        paint(both_sides(box((-1.5, 0.7, -0.62), (2.3, 1.38, -0.02), 0.1)), _GREY),
        paint(both_sides(box((2.28, 0.8, -0.53), (2.32, 1.28, -0.11))), _DARK, 0.0),
        paint(both_sides(np.concatenate([main_wing, tailplane, fin])), livery, 0.5),
        paint(both_sides(np.concatenate([wing_tip, fin_tip, rail])), _WHITE, 0.5),
        paint(both_sides(nozzle), _DARK, 0.6),
    )
