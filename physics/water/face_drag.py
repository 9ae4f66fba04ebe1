"""Quadratic drag of water and of air, summed over a hull's faces.

A face that meets the flow bears the pressure ½ρ·(v·n)², which is Newton's rule. It gives a sphere a drag
coefficient of 0.5, a cube 1 and a plate 1, where Hoerner's Fluid-Dynamic Drag has 0.47, 1.05 and 1.17. Every
face also bears skin friction. Both always oppose the motion, so they can only take energy.
"""

from typing import NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array, lane_law
from kinelab.physics.core.vectors import Vec
from kinelab.physics.water.panels import Panels

FACES = 64
_FRICTION = 0.004  # a turbulent plate's, at a Reynolds number of a few million
_FIELDS = ("x", "y", "z", "nx", "ny", "nz", "area", "skin", "xx", "yy", "zz", "xy", "xz", "yz")
_FACES = np.dtype([(name, "f4", FACES) for name in _FIELDS])  # side by side, as SIMD lanes want them


class Flow(NamedTuple):
    """The hull's motion through a fluid, in its own axes and at its origin."""

    velocity: Vec
    spin: Vec
    density: float


def faces_of(whole: Panels) -> Array:
    panels, faces = whole.panels, np.zeros(1, _FACES)
    areas = np.linalg.norm(panels["normal"][:, :3], axis=1)
    normals = panels["normal"][:, :3] / np.maximum(areas, 1e-30)[:, None]
    # Three times the covariance is a rectangle's half-height², and the margin gives a level face some.
    heights = 3 * panels["spread"] + 0.002 * panels["area"][:, None, None] * np.eye(3)
    spreads = (heights[:, i, j] for i, j in ((0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2)))
    columns = (*panels["centre"].T, *normals.T, areas, _FRICTION * panels["area"], *spreads)
    for name, column in zip(_FIELDS, columns, strict=True):
        faces[name][0, : len(column)] = column
    return faces


@lane_law
def wetness(faces: Array, up: Vec, level: float, wet: Array) -> None:
    """Fills in the share of each face that lies under a plane."""
    f, (x, y, z) = faces[0], up
    for i in range(FACES):
        height = (
            f.xx[i] * x * x
            + f.yy[i] * y * y
            + f.zz[i] * z * z
            + 2.0 * (f.xy[i] * x * y + f.xz[i] * x * z + f.yz[i] * y * z)
        )
        depth = level - f.x[i] * x - f.y[i] * y - f.z[i] * z
        wet[i] = min(max(0.5 + 0.5 * depth / np.sqrt(height + 1e-30), 0.0), 1.0)


@lane_law
def face_drag(faces: Array, wet: Array, in_water: bool, flow: Flow) -> tuple[Vec, Vec, float]:
    """The force and the torque on the wet or the dry parts, and the force's most growth for each m/s."""
    f, (u, v, w), (p, q, r) = faces[0], flow.velocity, flow.spin
    fx = fy = fz = tx = ty = tz = growth = 0.0
    for i in range(FACES):
        x, y, z = f.x[i], f.y[i], f.z[i]
        vx, vy, vz = u + q * z - r * y, v + r * x - p * z, w + p * y - q * x
        share = 0.5 * flow.density * (wet[i] if in_water else 1.0 - wet[i])
        meeting = max(vx * f.nx[i] + vy * f.ny[i] + vz * f.nz[i], 0.0)
        push, rub = share * f.area[i] * meeting, share * f.skin[i] * np.sqrt(vx * vx + vy * vy + vz * vz)
        ax, ay, az = (
            push * meeting * f.nx[i] + rub * vx,
            push * meeting * f.ny[i] + rub * vy,
            push * meeting * f.nz[i] + rub * vz,
        )
        fx, fy, fz = fx - ax, fy - ay, fz - az
        tx, ty, tz = tx - y * az + z * ay, ty - z * ax + x * az, tz - x * ay + y * ax
        growth += 2.0 * (push + rub)
    return (fx, fy, fz), (tx, ty, tz), growth
