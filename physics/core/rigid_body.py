"""One rigid body: its state, its energy and how a change of its mass carries over.

The state is the CG's position and velocity, the rotation R from body to world, and the angular momentum
L in world axes. Then ω = R·I⁻¹·Rᵀ·L and Ṙ = skew(ω)·R, as in NASA Trick's SIM_splashdown.
"""

from typing import NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array, Record, law
from kinelab.physics.core.vectors import (
    Mat,
    Vec,
    add,
    apply,
    apply_transposed,
    cross,
    dot,
    mat,
    put,
    put_mat,
    sub,
    vec,
)

# A scene's state record begins with BODY_FIELDS, and its settings hold MASS_FIELDS beside `mass` and
# `cg_offset`. The tensors are about the CG, in body axes.
BODY_FIELDS = [
    ("position", "f8", 3),
    ("velocity", "f8", 3),
    ("rotation", "f8", 9),
    ("angular_momentum", "f8", 3),
    ("halvings", "i8"),  # the substep that the integrator last used, as halvings of a tick
]
MASS_FIELDS = [("inertia_tensor", "f8", 9), ("inverse_inertia", "f8", 9)]


class Body(NamedTuple):
    position: Vec
    velocity: Vec
    rotation: Mat
    angular_momentum: Vec


@law
def read_body(state: Record) -> Body:
    return Body(vec(state.position), vec(state.velocity), mat(state.rotation), vec(state.angular_momentum))


@law
def write_body(state: Record, body: Body) -> None:
    put(state.position, body.position)
    put(state.velocity, body.velocity)
    put_mat(state.rotation, body.rotation)
    put(state.angular_momentum, body.angular_momentum)


@law
def in_world(tensor: Array, rotation: Mat, a: Vec) -> Vec:
    """R·T·Rᵀ·a: a tensor given in body axes, applied to a world vector."""
    return apply(rotation, apply(mat(tensor), apply_transposed(rotation, a)))


@law
def angular_velocity(settings: Record, body: Body) -> Vec:
    return in_world(settings.inverse_inertia, body.rotation, body.angular_momentum)


@law
def velocity_at(body: Body, omega: Vec, arm: Vec) -> Vec:
    return add(body.velocity, cross(omega, arm))


@law
def kinetic_energy(settings: Record, body: Body, omega: Vec) -> float:
    moving = float(settings.mass) * dot(body.velocity, body.velocity)
    return 0.5 * (moving + dot(omega, body.angular_momentum))


def set_inertia(settings: Record, inertia_per_mass: Array) -> None:
    tensor = settings.mass * inertia_per_mass
    settings.inertia_tensor[:] = tensor.ravel()
    settings.inverse_inertia[:] = np.linalg.inv(tensor).ravel()


def mobility(settings: Record, arms: Array) -> Array:
    """For each arm from the CG, the most acceleration there that a newton there can cause, in 1/kg."""
    levers = np.cross(arms[:, None, :], np.eye(3))
    turning = levers @ settings.inverse_inertia.reshape(3, 3) @ levers.transpose(0, 2, 1)
    return np.asarray(1.0 / settings.mass + np.linalg.eigvalsh(turning)[:, -1])


def keep_motion(state: Record, before: Record, after: Record) -> None:
    """Carry a body across a change of mass, inertia or CG: its shape stays where it is, moving as it was."""
    shift = sub(vec(after.cg_offset), vec(before.cg_offset))
    if not any(shift) and np.array_equal(before.inertia_tensor, after.inertia_tensor):
        return
    body = read_body(state)
    omega = angular_velocity(before, body)
    arm = apply(body.rotation, shift)
    momentum = in_world(after.inertia_tensor, body.rotation, omega)
    write_body(state, Body(add(body.position, arm), velocity_at(body, omega, arm), body.rotation, momentum))
