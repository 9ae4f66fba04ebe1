"""The kernel for scenes that give the forces on a body: it adds weight, contact, buoyancy and drag.

The state holds ω itself, which follows Euler's equation I·ω̇ = τ − ω × I·ω. Inertia is in proportion to the
mass, so burning fuel leaves the motion as it was: what is burnt takes its own momentum away.
"""

import math
from typing import NamedTuple

from kinelab.physics.authoring.adaptive import Hooks, Memory, call_user, clear_results, make_kernel
from kinelab.physics.authoring.vehicle import BodyLaws
from kinelab.physics.core.buoyancy import submerged
from kinelab.physics.core.compiler import Array, law, shared_law
from kinelab.physics.core.contact import Contacts, physical_load, touch
from kinelab.physics.core.drag import linear_drag, quadratic_drag
from kinelab.physics.core.friction import correct_friction, physical_loads
from kinelab.physics.core.ground import Ground
from kinelab.physics.core.rigid_body import Body, Mass, angular_velocity, in_world, turning
from kinelab.physics.core.vectors import (
    ZERO,
    Mat,
    Vec,
    add,
    apply,
    cross,
    mat,
    norm,
    put,
    put_mat,
    scale,
    squared_up,
    sub,
    vec,
)
from kinelab.physics.spec.body import STANDARD_GRAVITY

# Places among the states, and among the channels, in the order in which RigidBody declares them.
_POSITION, _VELOCITY, _OMEGA, _ROTATION = 0, 3, 6, 9
_SPEED, _TILT, _GROUND_LOAD, _WET_VOLUME, _CARRIED_MASS, _G_LOAD, _FORCE, _TORQUE = 0, 1, 2, 3, 4, 5, 6, 9


class NoMass(ArithmeticError):
    pass


class Model(NamedTuple):
    hooks: Hooks
    laws: BodyLaws


@law
def _scaled(m: Mat, factor: float) -> Mat:
    return scale(m[0], factor), scale(m[1], factor), scale(m[2], factor)


@law
def _laden(empty: Mass, carried: float) -> Mass:
    ratio = 1.0 + carried / empty.total
    if ratio <= 0.0:
        raise NoMass("carried_mass leaves the body no mass")
    return Mass(
        ratio * empty.total, ZERO, _scaled(empty.inertia, ratio), _scaled(empty.inverse_inertia, 1 / ratio)
    )


@law
def _body(mass: Mass, states: Array) -> Body:
    rotation = mat(states[_ROTATION:])
    momentum = in_world(mass.inertia, rotation, vec(states[_OMEGA:]))
    return Body(vec(states[_POSITION:]), vec(states[_VELOCITY:]), rotation, momentum)


@law
def _buoyancy(laws: BodyLaws, body: Body) -> tuple[float, Vec, Vec]:
    """The displaced volume, its force and its torque."""
    if not laws.floats:
        return 0.0, ZERO, ZERO
    volume, moment = submerged(laws.hull, body.rotation[2], -body.position[2])
    lift = (0.0, 0.0, laws.water_density * laws.gravity)  # for each m³
    return volume, scale(lift, volume), cross(apply(body.rotation, moment), lift)


@shared_law
def _evaluate(model: Model, memory: Memory) -> float:
    hooks, laws, rate = model.hooks, model.laws, memory.rate
    states, results = memory.values[1:], memory.values[1 + hooks.states :]
    body, omega = _body(laws.mass, states), vec(states[_OMEGA:])
    ground = physical_loads(Contacts(laws.mass, laws.gear, Ground(0.0, 1.0), memory.grips), body, omega)
    volume, buoyancy, righting = _buoyancy(laws, body)

    clear_results(hooks, memory)
    r = body.rotation
    results[_SPEED], results[_TILT] = norm(body.velocity), math.atan2(math.hypot(r[0][2], r[1][2]), r[2][2])
    results[_GROUND_LOAD], results[_WET_VOLUME] = ground.force[2], volume
    call_user(hooks, hooks.rates, memory)

    mass = _laden(laws.mass, results[_CARRIED_MASS])
    drag = quadratic_drag(body.velocity, laws.air_density, laws.drag_area)
    drag = add(drag, linear_drag(body.velocity, laws.linear_drag))
    felt = add(add(vec(results[_FORCE:]), ground.force), add(buoyancy, drag))
    force = add(felt, (0.0, 0.0, -mass.total * laws.gravity))
    torque = add(
        add(vec(results[_TORQUE:]), ground.torque), add(righting, linear_drag(omega, laws.angular_drag))
    )
    results[_G_LOAD] = norm(felt) / (mass.total * STANDARD_GRAVITY)
    put(results[_FORCE:], force)
    put(results[_TORQUE:], torque)

    gyroscopic = cross(omega, in_world(mass.inertia, r, omega))
    put(rate[_POSITION:], body.velocity)
    put(rate[_VELOCITY:], scale(force, 1.0 / mass.total))
    put(rate[_OMEGA:], in_world(mass.inverse_inertia, r, sub(torque, gyroscopic)))
    put_mat(rate[_ROTATION:], turning(omega, r))
    return ground.pace * max(laws.mass.total / mass.total, 1.0)


@shared_law
def _constrain(model: Model, memory: Memory, dt: float) -> bool:
    states, laws = memory.values[1:], model.laws
    put_mat(states[_ROTATION:], squared_up(mat(states[_ROTATION:])))
    mass = _laden(laws.mass, states[model.hooks.states + _CARRIED_MASS])
    body = correct_friction(
        Contacts(mass, laws.gear, Ground(0.0, 1.0), memory.grips), _body(mass, states), dt
    )
    put(states[_VELOCITY:], body.velocity)
    put(states[_OMEGA:], angular_velocity(mass, body))
    return True


@law
def _report(model: Model, memory: Memory, per_point: Array) -> None:
    """Each point's depth, and then each one's load."""
    states, gear = memory.values[1:], model.laws.gear
    body, count = _body(model.laws.mass, states), len(gear.points)
    for i in range(count):
        at = touch(Ground(0.0, 1.0), gear.points[i], body, vec(states[_OMEGA:]))
        per_point[i] = max(at.depth, 0.0)
        per_point[count + i] = physical_load(gear, gear.points[i], at) if at.depth > 0.0 else 0.0


KERNEL = make_kernel(_evaluate, _constrain, _report)
