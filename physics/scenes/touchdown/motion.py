"""The touchdown scene's state, step and channels.

The body is simulated in the ground's frame, with gravity tilted by the slope, and reported in the world's.
"""

import math

import numpy as np

from kinelab.physics.core import contact, rigid_body
from kinelab.physics.core.compiler import Array, Record, kernel, law
from kinelab.physics.core.contact import Contacts
from kinelab.physics.core.friction import correct_friction, physical_loads
from kinelab.physics.core.integrator import TICK, TICKS_PER_SECOND, Loads, make_stepper
from kinelab.physics.core.orbiter_contact import orbiter_energy, orbiter_load, orbiter_loads
from kinelab.physics.core.pull import pull_loads
from kinelab.physics.core.rigid_body import Body, angular_velocity, kinetic_energy, read_body
from kinelab.physics.core.vectors import (
    X_AXIS,
    Y_AXIS,
    ZERO,
    Mat,
    Vec,
    add,
    add_scaled,
    apply,
    apply_transposed,
    dot,
    mat,
    norm,
    product,
    put,
    put_mat,
    rotation_about,
    scale,
    transposed,
    vec,
)
from kinelab.physics.scenes.touchdown.vehicle import touchdown_points
from kinelab.physics.spec import body as common
from kinelab.physics.spec.body import STANDARD_GRAVITY
from kinelab.physics.spec.channels import Channel, Channels, EventKind, Sheet, emit, scalar, vector
from kinelab.physics.spec.params import Values, new_record
from kinelab.physics.spec.scene import Change, Model, State

_PHYSICAL = 0
_TOUCHDOWN, _BOTTOM_OUT, _LANDED = range(3)
# Orbiter freezes a vessel after about 5 s at rest. What counts as rest is our choice.
_TICKS_TO_FREEZE = 5 * TICKS_PER_SECOND
_STILL_SPEED, _STILL_SPIN = 1e-4, 1e-4  # m/s, rad/s

CHANNELS = Channels(
    common.POSITION,
    common.VELOCITY,
    scalar("pitch", "°", "Nose above the horizon"),
    scalar("roll", "°", "Right side down"),
    scalar("heading", "°", "Nose clockwise from north; it starts at 90"),
    scalar("speed", "m/s", "Speed of the CG"),
    scalar("height", "m", "Height of the CG above the ground, bumps aside"),
    scalar("odometer", "m", "Distance moved along the nose"),
    common.OMEGA,
    common.ROTATION,
    scalar("total_load", "N", "Sum of the points' loads"),
    scalar("deepest", "m", "Depth of the deepest point"),
    vector("friction", "N", "Total friction and drive"),
    common.PULL_FORCE,
    scalar("g_load", "g", "Acceleration as an occupant feels it"),
    common.MOMENTUM,
    common.ANGULAR_MOMENTUM,
    scalar("energy", "J", "Kinetic energy, plus that of gravity and the springs"),
)

EVENTS = (
    EventKind("touchdown", "A point met the ground after all had been off it"),
    EventKind("bottom_out", "A point reached compression_limit"),
    EventKind("landed", "Under Orbiter's law the body was frozen after 5 s at rest, until the next edit"),
)

_STATE = np.dtype(
    [*rigid_body.BODY_FIELDS, ("odometer", "f8"), ("deepest", "f8"), ("still_ticks", "i8")], align=True
)


def point_channels(values: Values) -> tuple[Channel, ...]:
    numbers = range(1, len(touchdown_points(values)) + 1)
    return (
        *(Channel(f"depth_{n}", "m", f"Depth of point {n}; 0 off the ground") for n in numbers),
        *(Channel(f"load_{n}", "N", f"Force of the ground on point {n}, along its normal") for n in numbers),
    )


def start(model: Model) -> State:
    settings, points, state = model[0][0], model[1], new_record(_STATE)
    lean = product(rotation_about(Y_AXIS, -settings.pitch), rotation_about(X_AXIS, settings.roll))
    rotation = product(lean, mat(settings.stance))
    velocity = apply_transposed(mat(settings.to_world), vec(settings.velocity))
    spin = apply_transposed(mat(settings.to_world), vec(settings.spin))
    momentum = rigid_body.in_world(settings.inertia_tensor, rotation, spin)
    body = Body((0, 0, settings.height), velocity, rotation, momentum)
    rigid_body.write_body(state[0], body)
    state[0].deepest = max(0.0, -settings.height - (points["arm"] @ rotation[2]).min())
    return state, np.zeros(len(points), contact.GRIP)


def adapt(change: Change, state: State) -> None:
    before, after, (body,), grips = change.before[0][0], change.after[0][0], *state
    rigid_body.keep_motion(body, before, after)
    body.still_ticks = 0
    # Friction held for a heavier body, or under the other law, would kick this one.
    grips["friction"] *= min(after.mass / before.mass, 1.0) * (before.contact_law == after.contact_law)


@law
def _pull(settings: Record, body: Body, omega: Vec) -> tuple[Vec, Vec]:
    return pull_loads(
        settings, body, omega, apply_transposed(mat(settings.to_world), vec(settings.pull_target))
    )


@law
def _loads(settings: Record, contacts: Contacts, body: Body, omega: Vec) -> Loads:
    if settings.contact_law == _PHYSICAL:
        ground = physical_loads(settings, contacts, body, omega)
    else:
        ground = orbiter_loads(settings, contacts, body, omega)
    weight = scale(mat(settings.to_world)[2], -settings.mass * settings.gravity)
    pull, pull_torque = _pull(settings, body, omega)
    return Loads(add(add(weight, ground.force), pull), add(ground.torque, pull_torque), ground.pace)


@law
def _constrain(settings: Record, contacts: Contacts, body: Body, dt: float) -> Body:
    return correct_friction(settings, contacts, body, dt) if settings.contact_law == _PHYSICAL else body


step = make_stepper(_loads, _constrain)


@law
def _attitude(stands: Mat) -> tuple[float, float, float]:
    """Pitch, roll and heading in degrees."""
    pitch = math.atan2(stands[2][0], math.sqrt(stands[0][0] ** 2 + stands[1][0] ** 2))
    roll, heading = math.atan2(stands[2][1], stands[2][2]), math.atan2(stands[0][0], stands[1][0])
    return math.degrees(pitch), math.degrees(roll), math.degrees(heading)


@law
def _observe(settings: Record, contacts: Contacts, state: Record, row: Record, per_point: Array) -> None:
    body, count = read_body(state), len(contacts.points)
    omega = angular_velocity(settings, body)
    support, friction, total_load, deepest, stored = ZERO, ZERO, 0.0, 0.0, 0.0
    for i in range(count):
        point = contacts.points[i]
        depth = load = 0.0
        if contact.may_touch(settings, point, body):
            at = contact.touch(settings, point, body, omega)
            if at.depth > 0.0:
                depth = at.depth
                if settings.contact_law == _PHYSICAL:
                    load = contact.physical_load(settings, point, at)
                    stored += contact.physical_energy(settings, point, depth)
                else:
                    load = orbiter_load(point, at)
                    stored += orbiter_energy(point, depth)
                support = add_scaled(support, at.normal, load)
                friction = add(friction, vec(contacts.grips[i].friction))
        per_point[i], per_point[count + i] = depth, load
        total_load, deepest = total_load + load, max(deepest, depth)

    to_world = mat(settings.to_world)
    position, velocity = apply(to_world, body.position), apply(to_world, body.velocity)
    rotation = product(to_world, body.rotation)
    pull = _pull(settings, body, omega)[0]
    put(row.position, position)
    put(row.velocity, velocity)
    row.pitch, row.roll, row.heading = _attitude(product(rotation, transposed(mat(settings.stance))))
    row.speed, row.height, row.odometer = norm(velocity), body.position[2], state.odometer
    put(row.omega, scale(apply(to_world, omega), 180.0 / math.pi))
    put_mat(row.rotation, rotation)
    row.total_load, row.deepest = total_load, deepest
    put(row.friction, apply(to_world, friction))
    put(row.pull_force, apply(to_world, pull))
    row.g_load = norm(add(add(support, friction), pull)) / (settings.mass * STANDARD_GRAVITY)
    put(row.momentum, scale(velocity, settings.mass))
    put(row.angular_momentum, apply(to_world, body.angular_momentum))
    row.energy = (
        kinetic_energy(settings, body, omega) + settings.mass * settings.gravity * position[2] + stored
    )


@law
def _note_events(settings: Record, state: Record, row: Record, time: float, log: Array) -> None:
    if state.deepest == 0.0 < row.deepest:
        emit(log, _TOUCHDOWN, time)
    if settings.contact_law == _PHYSICAL:
        if settings.compression_limit > 0.0 and state.deepest < settings.compression_limit <= row.deepest:
            emit(log, _BOTTOM_OUT, time)
    elif state.still_ticks < _TICKS_TO_FREEZE:
        still = row.speed < _STILL_SPEED and math.radians(norm(vec(row.omega))) < _STILL_SPIN
        state.still_ticks = state.still_ticks + 1 if still and row.deepest > 0.0 else 0
        if state.still_ticks == _TICKS_TO_FREEZE:
            put(state.velocity, ZERO)
            put(state.angular_momentum, ZERO)
            emit(log, _LANDED, time)
    state.deepest = row.deepest


@kernel
def run(model: Model, state: State, tick: int, sheet: Sheet) -> None:
    settings, body, contacts = model[0][0], state[0][0], Contacts(model[1], state[1])
    for i in range(len(sheet.rows)):
        if i > 0 and body.still_ticks < _TICKS_TO_FREEZE:
            step(settings, contacts, body)
            body.odometer += (
                dot(apply(mat(body.rotation), mat(settings.stance)[0]), vec(body.velocity)) * TICK
            )
        _observe(settings, contacts, body, sheet.rows[i], sheet.extra[i])
        if i > 0:
            sheet.log[0].now = tick + i
            _note_events(settings, body, sheet.rows[i], (tick + i) * TICK, sheet.log)
