"""One rigid body: its state, its energy and how a change of its mass carries over.

The state is the CG's position and velocity, the rotation R from body to world, and the angular momentum
L in world axes. Then ω = R·I⁻¹·Rᵀ·L and Ṙ = skew(ω)·R, as in NASA Trick's SIM_splashdown.
"""

from typing import NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array, law
from kinelab.physics.core.records import Matrix, Record, Triple
from kinelab.physics.core.vectors import (
    Mat,
    Vec,
    add,
    add_scaled,
    apply,
    apply_transposed,
    as_mat,
    as_vec,
    cross,
    dot,
    mat,
    put,
    put_mat,
    scale,
    sub,
    vec,
)


class Mass(NamedTuple):
    """The tensors are about the CG, in the body's axes."""

    total: float  # kg
    cg: Vec  # from the body's origin
    inertia: Mat
    inverse_inertia: Mat


class Body(NamedTuple):
    position: Vec
    velocity: Vec
    rotation: Mat
    angular_momentum: Vec


class BodyState(Record):
    """A scene's state extends this."""

    position: Triple
    velocity: Triple
    rotation: Matrix
    angular_momentum: Triple
    halvings: int  # the substep that the integrator last used, as halvings of a tick


def mass_of(total: float, cg: Array, inertia_per_mass: Array) -> Mass:
    tensor = total * inertia_per_mass
    return Mass(float(total), as_vec(cg), as_mat(tensor), as_mat(np.linalg.inv(tensor)))


@law
def read_body(state: BodyState) -> Body:
    return Body(vec(state.position), vec(state.velocity), mat(state.rotation), vec(state.angular_momentum))


@law
def write_body(state: BodyState, body: Body) -> None:
    put(state.position, body.position)
    put(state.velocity, body.velocity)
    put_mat(state.rotation, body.rotation)
    put(state.angular_momentum, body.angular_momentum)


@law
def in_world(tensor: Mat, rotation: Mat, a: Vec) -> Vec:
    """R·T·Rᵀ·a: a tensor given in body axes, applied to a world vector."""
    return apply(rotation, apply(tensor, apply_transposed(rotation, a)))


@law
def angular_velocity(mass: Mass, body: Body) -> Vec:
    return in_world(mass.inverse_inertia, body.rotation, body.angular_momentum)


@law
def turning(omega: Vec, r: Mat) -> Mat:
    """Ṙ = skew(ω)·R."""
    return (
        add_scaled(scale(r[2], omega[1]), r[1], -omega[2]),
        add_scaled(scale(r[0], omega[2]), r[2], -omega[0]),
        add_scaled(scale(r[1], omega[0]), r[0], -omega[1]),
    )


@law
def velocity_at(body: Body, omega: Vec, arm: Vec) -> Vec:
    return add(body.velocity, cross(omega, arm))


@law
def kinetic_energy(mass: Mass, body: Body, omega: Vec) -> float:
    moving = mass.total * dot(body.velocity, body.velocity)
    return 0.5 * (moving + dot(omega, body.angular_momentum))


def mobility(mass: Mass, arms: Array) -> Array:
    """For each arm from the CG, the most acceleration there that a newton there can cause, in 1/kg."""
    levers = np.cross(arms[:, None, :], np.eye(3))
    give = levers @ np.array(mass.inverse_inertia) @ levers.transpose(0, 2, 1)
    return np.asarray(1.0 / mass.total + np.linalg.eigvalsh(give)[:, -1])


def keep_motion(state: BodyState, before: Mass, after: Mass) -> None:
    """Carry a body across a change of mass, inertia or CG: its shape stays where it is, moving as it was."""
    shift = sub(after.cg, before.cg)
    if not any(shift) and before.inertia == after.inertia:
        return
    body = read_body(state)
    omega = angular_velocity(before, body)
    arm = apply(body.rotation, shift)
    momentum = in_world(after.inertia, body.rotation, omega)
    write_body(state, Body(add(body.position, arm), velocity_at(body, omega, arm), body.rotation, momentum))
