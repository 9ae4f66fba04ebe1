"""Vectors as 3-tuples and matrices as three rows, which the compiler keeps in registers."""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from kinelab.physics.core.compiler import Array, law

Vec: TypeAlias = tuple[float, float, float]
Mat: TypeAlias = tuple[Vec, Vec, Vec]

ZERO: Vec = (0.0, 0.0, 0.0)
X_AXIS: Vec = (1.0, 0.0, 0.0)
Y_AXIS: Vec = (0.0, 1.0, 0.0)
Z_AXIS: Vec = (0.0, 0.0, 1.0)


def as_vec(numbers: ArrayLike) -> Vec:
    """For a model: Python's own floats, so that every model has one type and needs one kernel."""
    x, y, z = np.asarray(numbers, float).tolist()
    return x, y, z


def as_mat(numbers: ArrayLike) -> Mat:
    first, second, third = map(tuple, np.asarray(numbers, float).tolist())
    return first, second, third


@law
def vec(field: Array) -> Vec:
    return (field[0], field[1], field[2])


@law
def mat(field: Array) -> Mat:
    """The matrix in a field of nine numbers, stored row by row."""
    return ((field[0], field[1], field[2]), (field[3], field[4], field[5]), (field[6], field[7], field[8]))


@law
def put(field: Array, a: Vec) -> None:
    field[0], field[1], field[2] = a


@law
def put_mat(field: Array, m: Mat) -> None:
    field[0], field[1], field[2] = m[0]
    field[3], field[4], field[5] = m[1]
    field[6], field[7], field[8] = m[2]


@law
def add(a: Vec, b: Vec) -> Vec:
    return (a[0] + b[0], a[1] + b[1], a[2] + b[2])


@law
def sub(a: Vec, b: Vec) -> Vec:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


@law
def scale(a: Vec, factor: float) -> Vec:
    return (a[0] * factor, a[1] * factor, a[2] * factor)


@law
def add_scaled(a: Vec, b: Vec, factor: float) -> Vec:
    return (a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor)


@law
def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@law
def cross(a: Vec, b: Vec) -> Vec:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


@law
def norm(a: Vec) -> float:
    return math.sqrt(dot(a, a))


@law
def unit(a: Vec, fallback: Vec) -> Vec:
    """The direction of `a`, or `fallback` where it is too short to have one."""
    length = norm(a)
    return scale(a, 1.0 / length) if length > 1e-12 else fallback


@law
def across(a: Vec, direction: Vec) -> Vec:
    """The part of `a` at right angles to a unit direction."""
    return add_scaled(a, direction, -dot(a, direction))


@law
def limited(a: Vec, longest: float) -> Vec:
    length = norm(a)
    return scale(a, longest / length) if length > longest else a


@law
def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else (high if value > high else value)


@law
def apply(m: Mat, a: Vec) -> Vec:
    return (dot(m[0], a), dot(m[1], a), dot(m[2], a))


@law
def apply_transposed(m: Mat, a: Vec) -> Vec:
    return add_scaled(add_scaled(scale(m[0], a[0]), m[1], a[1]), m[2], a[2])


@law
def transposed(m: Mat) -> Mat:
    return ((m[0][0], m[1][0], m[2][0]), (m[0][1], m[1][1], m[2][1]), (m[0][2], m[1][2], m[2][2]))


@law
def product(a: Mat, b: Mat) -> Mat:
    return (apply_transposed(b, a[0]), apply_transposed(b, a[1]), apply_transposed(b, a[2]))


@law
def squared_up(m: Mat) -> Mat:
    """The nearby rotation, by Gram-Schmidt from the last row, so that the vertical is kept exactly."""
    up = scale(m[2], 1.0 / norm(m[2]))
    east = across(m[0], up)
    east = scale(east, 1.0 / norm(east))
    return (east, cross(up, east), up)


@law
def rotation_about(axis: Vec, angle: float) -> Mat:
    """A right-handed turn, in radians, about a unit axis (Rodrigues' formula)."""
    c, s = math.cos(angle), math.sin(angle)
    x, y, z = axis
    return (
        add_scaled((c, -z * s, y * s), axis, x * (1.0 - c)),
        add_scaled((z * s, c, -x * s), axis, y * (1.0 - c)),
        add_scaled((-y * s, x * s, c), axis, z * (1.0 - c)),
    )
