"""Sprung points on a rigid body, pressing on the ground: the touchdown-point model.

Everything here is in the ground's frame, whose plane z = 0 is the ground without its bumps.
"""

import math
from typing import NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array, Record, law
from kinelab.physics.core.rigid_body import Body, velocity_at
from kinelab.physics.core.terrain import bumps
from kinelab.physics.core.vectors import X_AXIS, Z_AXIS, Vec, across, apply, cross, dot, unit, vec

# What is fixed for a point until the next edit. Vectors are in the body's axes.
POINT = np.dtype(
    [
        ("arm", "f8", 3),  # from the CG
        ("stiffness", "f8"),
        ("damping", "f8"),
        ("mobility", "f8"),  # 1/kg; see rigid_body.mobility
        ("axle", "f8", 3),  # level, across the rolling direction, with any steering
        ("mu_across", "f8"),
        ("mu_along", "f8"),  # with any braking
        ("drive", "f8"),  # N along the rolling direction, at a standstill
    ]
)
# What a point carries from one substep to the next, in the ground's axes, and the friction solver's notes.
GRIP = np.dtype(
    [("friction", "f8", 3)]
    + [
        (name, "f8", 3)
        for name in ("along", "across", "along_lever", "across_lever", "along_turn", "across_turn")
    ]
    + [(name, "f8") for name in ("along_force", "across_force", "load", "drive", "gain", "jam_stiffness")]
)


class Contacts(NamedTuple):
    points: Array
    grips: Array


class Touch(NamedTuple):
    depth: float  # along the ground's normal; not positive in the air
    normal: Vec
    arm: Vec
    velocity: Vec


@law
def may_touch(settings: Record, point: Record, body: Body) -> bool:
    return bool(body.position[2] + dot(body.rotation[2], vec(point.arm)) < settings.bump_height)


@law
def touch(settings: Record, point: Record, body: Body, omega: Vec) -> Touch:
    arm = apply(body.rotation, vec(point.arm))
    ground, normal = 0.0, Z_AXIS
    if settings.bump_height > 0.0:
        x, y = body.position[0] + arm[0], body.position[1] + arm[1]
        ground, normal = bumps(x, y, settings.bump_height, settings.bump_spacing)
    depth = (ground - body.position[2] - arm[2]) * normal[2]
    return Touch(depth, normal, arm, velocity_at(body, omega, arm))


@law
def tangents(axle: Array, body: Body, normal: Vec) -> tuple[Vec, Vec]:
    """The direction on the ground in which a wheel on this axle rolls, and the direction to its left."""
    along = cross(apply(body.rotation, vec(axle)), normal)
    if dot(along, along) < 1e-12:  # the wheel lies flat
        along = across(X_AXIS, normal)
    along = unit(along, X_AXIS)
    return along, cross(normal, along)


@law
def drive_force(settings: Record, point: Record, rolling_speed: float) -> float:
    """The engine's push, which fades to nothing at the top speed."""
    gained = math.copysign(1.0, point.drive) * rolling_speed / settings.top_speed
    return float(point.drive * min(max(1.0 - gained, 0.0), 1.0))


@law
def past_limit(settings: Record, depth: float) -> float:
    """How far a point is into its bump stop."""
    return max(depth - settings.compression_limit, 0.0) if settings.compression_limit > 0.0 else 0.0


@law
def physical_load(settings: Record, point: Record, at: Touch) -> float:
    """k·d + c·ḋ, and the bump stop. The ground never pulls."""
    spring = point.stiffness * (at.depth + settings.bump_stop_scale * past_limit(settings, at.depth))
    return float(max(spring - point.damping * dot(at.velocity, at.normal), 0.0))


@law
def physical_energy(settings: Record, point: Record, depth: float) -> float:
    return float(
        0.5 * point.stiffness * (depth**2 + settings.bump_stop_scale * past_limit(settings, depth) ** 2)
    )
