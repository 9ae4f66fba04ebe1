"""Quadratic drag on a body that is very light for its size, which a rough bound would step far too finely.

The drag's slope with the six velocities is a matrix D, a sum of dampers. Under the mass M, no motion decays
faster than the trace of M⁻¹·D. Where even that is too fast to follow, τD·(M + τD)⁻¹·τD is added to M. That
divides a rate λ by 1 + x²/(1 + x), with x = τλ: a motion that dies out in under τ takes about τ instead, a
slower one is hardly touched, and every balance of forces stays as it was.
"""

import numpy as np

from kinelab.physics.core.compiler import Array, lane_law, shared_law
from kinelab.physics.core.vectors import Vec, add, add_scaled, cross, dot, norm, scale
from kinelab.physics.water.face_drag import FACES, Flow

_FASTEST_DECAY = 9000.0  # 1/s; so τ is under 0.12 ms
_OVERSHOOT = 4.0 / 3.0  # the most by which a limited rate passes that


@lane_law
def _add_damper(damping: Array, along: Vec, lever: Vec, rate: float) -> None:
    """One that resists the speed along·velocity + lever·spin."""
    row = along + lever
    for i in range(6):
        for j in range(6):
            damping[i, j] += rate * row[i] * row[j]


@shared_law
def add_point(damping: Array, place: Vec, rate: float) -> None:
    """A damper that resists a place's motion in every direction."""
    turns = ((0.0, place[2], -place[1]), (-place[2], 0.0, place[0]), (place[1], -place[0], 0.0))
    for i in range(3):
        damping[i, i] += rate
        damping[3 + i, 3 + i] += rate * dot(place, place)
        for j in range(3):
            damping[i, 3 + j] += rate * turns[i][j]
            damping[3 + j, i] += rate * turns[i][j]
            damping[3 + i, 3 + j] -= rate * place[i] * place[j]


@shared_law
def add_faces(
    damping: Array, faces: Array, wet: Array, in_water: bool, flow: Flow, up: Vec, kept: tuple[float, float]
) -> None:
    """The slope of `face_drag`, where only some of the velocity and the force is kept: across, and up."""
    f = faces[0]
    for i in range(FACES):
        share = flow.density * (wet[i] if in_water else 1.0 - wet[i])
        if share > 0.0:
            place = (np.float64(f.x[i]), np.float64(f.y[i]), np.float64(f.z[i]))
            normal = (np.float64(f.nx[i]), np.float64(f.ny[i]), np.float64(f.nz[i]))
            moving = add(flow.velocity, cross(flow.spin, place))
            add_point(damping, place, share * f.skin[i] * norm(moving))
            if dot(moving, normal) > 0.0:
                along = add_scaled(scale(normal, kept[0]), up, (kept[1] - kept[0]) * dot(normal, up))
                _add_damper(damping, along, cross(place, normal), share * f.area[i] * dot(moving, normal))


@lane_law
def _eliminate(matrix: Array, other: Array, row: int) -> None:
    """One step of Gauss's on a symmetric matrix's rows, and the same on another's."""
    for below in range(row + 1, 6):
        factor = matrix[row, below] / matrix[row, row]
        for k in range(6):
            matrix[below, k] -= factor * matrix[row, k]
            other[below, k] -= factor * other[row, k]


@shared_law
def limited_decay(mass: Array, damping: Array, spare: Array) -> float:
    """Adds to the mass, if it has to, and gives a bound on the rates of decay that are left."""
    left, right = spare[0], spare[1]
    for i in range(6):
        for j in range(6):
            left[i, j], right[i, j] = mass[i, j], 1.0 * (i == j)
    decay = 0.0
    for row in range(6):  # the rows of `right` become axes in which M is diagonal
        _eliminate(left, right, row)
        for i in range(row + 1):
            for j in range(row + 1):
                decay += right[row, i] * damping[i, j] * right[row, j] / left[row, row]
    if decay > _FASTEST_DECAY:
        delay = 1.0 / _FASTEST_DECAY - 1.0 / decay
        for i in range(6):
            for j in range(6):
                left[i, j], right[i, j] = mass[i, j] + delay * damping[i, j], delay * damping[i, j]
        for row in range(6):
            _eliminate(left, right, row)
            for i in range(6):
                for j in range(6):
                    mass[i, j] += right[row, i] * right[row, j] / left[row, row]
    return _OVERSHOOT * min(decay, _FASTEST_DECAY)
