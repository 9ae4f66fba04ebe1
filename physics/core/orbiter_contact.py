"""The contact law that Orbiter runs (github.com/orbitersim/orbiter, Src/Orbiter/Vessel.cpp at 5c0161f).

Its dampers pull as well as push, and its friction fades with speed, so nothing sticks. Orbiter takes steps
of a fixed length, which stiff points make unstable; here they are as short as the points need, and the two
limits that Orbiter states per step use its default step.
"""

import math

from kinelab.physics.core.compiler import law, shared_law
from kinelab.physics.core.contact import (
    ContactPoint,
    Contacts,
    Touch,
    drive_force,
    may_touch,
    tangents,
    touch,
)
from kinelab.physics.core.integrator import Loads, pace_for
from kinelab.physics.core.rigid_body import Body, in_world
from kinelab.physics.core.vectors import (
    Z_AXIS,
    ZERO,
    Vec,
    add,
    add_scaled,
    clamp,
    cross,
    dot,
    norm,
    put,
    scale,
    sub,
    vec,
)

ORBITER_STEP = 1.0 / 600.0  # s: ten substeps a frame at 60 frames a second
DEEPEST = 1.0  # m
DEEPEST_GRIP = 0.1  # m
FASTEST_IMPACT = 0.1 / ORBITER_STEP  # m/s
_FULL_GRIP_SPEED = 10.0  # m/s
_MOST_TURN = math.radians(10.0)  # in one step


@law
def orbiter_load(point: ContactPoint, at: Touch) -> float:
    return float(point.stiffness * min(at.depth, DEEPEST) - point.damping * dot(at.velocity, at.normal))


@law
def orbiter_energy(point: ContactPoint, depth: float) -> float:
    capped = min(depth, DEEPEST)
    return float(point.stiffness * capped * (depth - 0.5 * capped))


@law
def fading(speed: float) -> float:
    return -math.copysign(math.sqrt(min(abs(speed) / _FULL_GRIP_SPEED, 1.0)), speed)


@law
def _unreversing(force: float, total: float, gross: float, momentum: float) -> float:
    """One point's friction, cut so that a total which opposes the momentum cannot reverse it in a step.

    `gross` is the sum of the forces' sizes. Only those on the total's side are cut: cutting them all would
    take away their couple too, and a body that spins on the spot would never stop.
    """
    excess = abs(total) - abs(momentum) / ORBITER_STEP
    if excess <= 0.0 or force * total <= 0.0 or total * momentum > 0.0:
        return force
    return force * (1.0 - 2.0 * excess / (gross + abs(total)))


@shared_law
def orbiter_loads(contacts: Contacts, body: Body, omega: Vec) -> Loads:
    """The ground's force and torque. Each point's friction is left in its grip, to be reported."""
    along_total = across_total = along_gross = across_gross = 0.0
    for i in range(len(contacts.gear.points)):
        point, grip = contacts.gear.points[i], contacts.grips[i]
        put(grip.friction, ZERO)
        grip.gain = 0.0
        if may_touch(contacts.ground, point, body):
            at = touch(contacts.ground, point, body, omega)
            if at.depth > 0.0:
                along, across = tangents(vec(point.axle), body, at.normal)
                pressure = point.stiffness * min(at.depth, DEEPEST_GRIP)
                traction = point.mu_across * pressure
                put(grip.along, along)
                put(grip.across, across)
                grip.along_force = point.mu_along * pressure * fading(dot(at.velocity, along))
                grip.across_force = traction * fading(dot(at.velocity, across))
                grip.drive = clamp(
                    drive_force(contacts.gear, point, dot(at.velocity, along)), -traction, traction
                )
                grip.gain = 1.0
                along_total += grip.along_force
                across_total += grip.across_force
                along_gross += abs(grip.along_force)
                across_gross += abs(grip.across_force)

    ahead, left = tangents(contacts.gear.axle, body, Z_AXIS)
    momentum = scale(body.velocity, contacts.mass.total)
    force, torque, decay, swing = ZERO, ZERO, 0.0, 0.0
    for i in range(len(contacts.gear.points)):
        point, grip = contacts.gear.points[i], contacts.grips[i]
        if grip.gain > 0.0:
            at = touch(contacts.ground, point, body, omega)
            along_force = _unreversing(grip.along_force, along_total, along_gross, dot(momentum, ahead))
            across_force = _unreversing(grip.across_force, across_total, across_gross, dot(momentum, left))
            friction = scale(vec(grip.along), along_force + grip.drive)
            friction = add_scaled(friction, vec(grip.across), across_force)
            put(grip.friction, friction)
            push = add_scaled(friction, at.normal, orbiter_load(point, at))
            force, torque = add(force, push), add(torque, cross(at.arm, push))
            decay += point.damping * point.mobility
            swing += point.stiffness * point.mobility

    turning = sub(torque, cross(omega, body.angular_momentum))
    turn = norm(in_world(contacts.mass.inverse_inertia, body.rotation, turning)) * ORBITER_STEP**2
    if turn > _MOST_TURN:
        torque = scale(torque, _MOST_TURN / turn)
    return Loads(force, torque, pace_for(decay, swing) + (1.0 / ORBITER_STEP if swing > 0.0 else 0.0))
