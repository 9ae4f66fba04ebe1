"""The water's inertia: the forces of an added mass that changes with the pose, slamming among them.

The water round the hull has the energy T = ½·uᵀ·A·u, where u is the hull's velocity and spin through it.
Lagrange's equations in the hull's axes are then Kirchhoff's, with two more terms for the surface:
−(dA/dt)·u, and the slope of T with the pose. Going straight down, the two make ½·(dA/dh)·v², and keep the
energy. That is right for slow motion. A fast entry throws the energy away as spray, and a fast exit leaves it
behind, so each has a further force that can only resist.
"""

import math
from typing import NamedTuple

from kinelab.physics.core.buoyancy import Immersion
from kinelab.physics.core.compiler import Array, law, shared_law
from kinelab.physics.core.vectors import ZERO, Vec, add, add_scaled, clamp, cross, dot, scale, sub
from kinelab.physics.water.added_mass import BY_DEPTH, BY_SHARE, BY_UP, VALUE, table_place, times

# A fast entry's force over momentum theory's. Water piles up under a flat face, and escapes from a sharp one.
# Calibrated on Boom et al.'s cones and on the band between von Kármán and Wagner; see docs/validation.md.
_FLAT_ENTRY, _SHARP_ENTRY = 1.25, 0.85
_FROUDE_DRAFTS = 4.0  # the Froude number's length, in mean drafts; calibrated on Kramer et al.'s sphere
_SPRAY_ENDS = (0.6, 0.9)  # wet shares: water that closes over the deck throws no spray
_STEP_PER_LEVEL = 0.25  # of the table's levels, in one substep


class Reaction(NamedTuple):
    """All but −A·du/dt, in the hull's axes and about its origin."""

    force: Vec
    torque: Vec
    energy: float
    pace: float
    wetting: float  # the rate of change of the wet share


@law
def deadrise(wet: Immersion) -> float:
    """The slope of the cone that has this volume under this waterplane."""
    return 3.0 * wet.volume * math.sqrt(math.pi / wet.area) / wet.area if wet.area > 0.0 else math.inf


@law
def _loss(wet: Immersion, capacity: float, gravity: float, wetting: float) -> float:
    """The further force of a fast entry or exit, over the ½·(dA/dh)·v² of a slow one. Up is positive."""
    speed, draft = wetting * capacity / wet.area, wet.volume / wet.area
    froude_squared = speed * speed / (gravity * _FROUDE_DRAFTS * draft + 1e-300)
    fast = 1.0 - 1.0 / (1.0 + froude_squared * froude_squared)
    if wetting <= 0.0:
        return -fast
    factor = _SHARP_ENTRY + (_FLAT_ENTRY - _SHARP_ENTRY) / (1.0 + (3.0 * deadrise(wet)) ** 2)
    spraying = clamp((_SPRAY_ENDS[1] - wet.volume / capacity) / (_SPRAY_ENDS[1] - _SPRAY_ENDS[0]), 0.0, 1.0)
    return (2.0 * factor - 1.0) * fast * spraying


@shared_law
def reaction(
    matrices: Array, wet: Immersion, capacity: float, gravity: float, up: Vec, velocity: Vec, spin: Vec
) -> Reaction:
    """For water of unit density, from the rows that `look_up` filled."""
    momentum, moment = times(matrices, VALUE, velocity, spin)
    energy = 0.5 * (dot(momentum, velocity) + dot(moment, spin))
    force, torque = cross(momentum, spin), add(cross(moment, spin), cross(momentum, velocity))

    # How each of the pose's measures changes with a shift and with a turn.
    lift, lever = scale(up, -wet.area / capacity), scale(cross(up, wet.area_moment), 1.0 / capacity)
    measures = (
        (BY_SHARE, lift, lever),
        (BY_DEPTH, scale(up, -1.0), ZERO),
        (BY_UP, ZERO, (0.0, -up[2], up[1])),
        (BY_UP + 1, ZERO, (up[2], 0.0, -up[0])),
        (BY_UP + 2, ZERO, (-up[1], up[0], 0.0)),
    )
    pace = 0.0
    for row, by_shift, by_turn in measures:
        rate = dot(by_shift, velocity) + dot(by_turn, spin)
        push, twist = times(matrices, row, velocity, spin)
        slope = 0.5 * (dot(push, velocity) + dot(twist, spin))
        if row == BY_SHARE and wet.area > 0.0:
            pace = abs(rate) * table_place(wet.volume / capacity)[1] / _STEP_PER_LEVEL
            if slope > 0.0:
                slope *= 1.0 - _loss(wet, capacity, gravity, rate)
        force = add_scaled(sub(force, scale(push, rate)), by_shift, slope)
        torque = add_scaled(sub(torque, scale(twist, rate)), by_turn, slope)
    return Reaction(force, torque, energy, pace, dot(lift, velocity) + dot(lever, spin))


@shared_law
def solve(matrix: Array, loads: Array) -> None:
    """Turns six loads into accelerations, and spoils the matrix, which is symmetric and positive."""
    for i in range(6):
        inverse = 1.0 / matrix[i, i]
        for j in range(i + 1, 6):
            factor = matrix[i, j] * inverse
            for column in range(j, 6):
                matrix[j, column] -= factor * matrix[i, column]
            loads[j] -= factor * loads[i]
    for i in range(5, -1, -1):
        for j in range(i + 1, 6):
            loads[i] -= matrix[i, j] * loads[j]
        loads[i] /= matrix[i, i]
