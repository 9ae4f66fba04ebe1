"""The physical contact law's forces, with Coulomb friction that truly sticks.

Each point's friction is held constant through a substep. Afterwards it is corrected, point by point
(projected Gauss-Seidel), toward the force that would have left the point still, within what its load
allows; the body gets the difference as an impulse. At rest the held forces balance exactly and the
correction is nil, so nothing creeps, and friction adds no stiffness of its own.

A coefficient over 1 lets points *jam*: two at nearly one height push against each other with far more than
their loads. Unguarded, that feeds the body energy in two ways. The sweeps cannot settle such forces, so they
are scaled back until they do no work; and a held force that large is stiff, so it shortens the substeps.
"""

import math
from typing import NamedTuple

from kinelab.physics.core.compiler import law, shared_law
from kinelab.physics.core.contact import (
    ContactPoint,
    Contacts,
    Grip,
    drive_force,
    may_touch,
    past_limit,
    physical_load,
    remember,
    tangents,
    touch_again,
    travel,
)
from kinelab.physics.core.integrator import Loads, pace_for
from kinelab.physics.core.rigid_body import Body, angular_velocity
from kinelab.physics.core.struts import on_strut
from kinelab.physics.core.vectors import (
    ZERO,
    Vec,
    add,
    add_scaled,
    apply,
    clamp,
    cross,
    dot,
    norm,
    product,
    put,
    scale,
    transposed,
    vec,
)

_MOST_SWEEPS = 12
_STEEP = 0.87  # the cosine of a ramp that would use up RK4's margin
_JAM_TURN = 0.01  # radians of the body's turn in which a jam is taken to build up, as a spring would
_SETTLED = 1e-6  # m/s: a sweep that changes no point's velocity by more than this is the last


@law
def physical_loads(contacts: Contacts, body: Body, omega: Vec) -> Loads:
    force, torque, decay, swing, steep = ZERO, ZERO, 0.0, 0.0, False
    for i in range(len(contacts.gear.points)):
        point = contacts.gear.points[i]
        if not may_touch(contacts.ground, point, body):
            continue
        at = touch_again(contacts.ground, point, contacts.grips[i], body, omega)
        if at.depth > 0.0:
            push = add_scaled(
                vec(contacts.grips[i].friction), at.normal, physical_load(contacts.gear, point, at)
            )
            force, torque = add(force, push), add(torque, cross(at.arm, push))
            stopped = past_limit(contacts.gear, travel(contacts.gear, at)) > 0.0
            stop = contacts.gear.bump_stop_scale if stopped else 0.0
            decay += point.damping * point.mobility
            swing += point.stiffness * (1.0 + stop) * point.mobility
            swing += contacts.grips[i].jam_stiffness * point.mobility
            steep = steep or (contacts.gear.upright and at.normal[2] < _STEEP)
    if steep:  # an upright spring on a ramp is stiffer by 1/cos², which is 4 at the most
        decay, swing = 4.0 * decay, 4.0 * swing
    return Loads(force, torque, pace_for(decay, swing))


@law
def allowed(point: ContactPoint, grip: Grip, along: float, across: float) -> tuple[float, float]:
    """The nearest force that a point can bear.

    The larger coefficient sets a circle, as for a tyre. Within it the force along the rolling direction
    stays within mu_along of the drive, and the force across it within mu_across of nothing.
    """
    radius = max(point.mu_along, point.mu_across) * grip.load
    resistance, widest = point.mu_along * grip.load, point.mu_across * grip.load
    low, high = grip.drive - resistance, grip.drive + resistance
    boxed_along, boxed_across = clamp(along, low, high), clamp(across, -widest, widest)
    if boxed_along * boxed_along + boxed_across * boxed_across <= radius * radius:
        return boxed_along, boxed_across
    shrink = radius / max(math.sqrt(along * along + across * across), radius, 1e-300)
    if abs(across * shrink) > widest:
        room = math.sqrt(radius * radius - widest * widest)
        return clamp(boxed_along, -room, room), boxed_across
    along = clamp(clamp(along * shrink, low, high), -radius, radius)
    room = math.sqrt(radius * radius - along * along)
    return along, clamp(boxed_across, -room, room)


@law
def _find_grips(contacts: Contacts, body: Body, omega: Vec, dt: float) -> bool:
    """Notes how each point lies on the ground; a gain of 0 marks one that has no friction to correct."""
    r = body.rotation
    inverse_inertia = product(product(r, contacts.mass.inverse_inertia), transposed(r))
    found = False
    for i in range(len(contacts.gear.points)):
        point, grip = contacts.gear.points[i], contacts.grips[i]
        grip.gain = grip.jam_stiffness = 0.0
        if may_touch(contacts.ground, point, body) and point.mu_across + point.mu_along > 0.0:
            at = remember(contacts.ground, point, grip, body, omega)
            if at.depth > 0.0:
                load = 0.0
                if contacts.gear.on_struts:
                    at, load, _ = on_strut(point, body, omega, at)
                along, across = tangents(vec(point.axle), body, at.normal)
                # The first guess turns with the wheel, which in a steady corner is already the answer.
                grip.along_force = dot(vec(grip.friction), vec(grip.along))
                grip.across_force = dot(vec(grip.friction), vec(grip.across))
                along_lever, across_lever = cross(at.arm, along), cross(at.arm, across)
                along_turn = apply(inverse_inertia, along_lever)
                across_turn = apply(inverse_inertia, across_lever)
                put(grip.along, along)
                put(grip.across, across)
                put(grip.along_lever, along_lever)
                put(grip.across_lever, across_lever)
                put(grip.along_turn, along_turn)
                put(grip.across_turn, across_turn)
                grip.load = load if contacts.gear.on_struts else physical_load(contacts.gear, point, at)
                grip.drive = drive_force(contacts.gear, point, dot(at.velocity, along))
                # One gain for both directions keeps a sliding point's friction opposite to its motion.
                give = max(dot(along_lever, along_turn), dot(across_lever, across_turn))
                give += abs(dot(along_lever, across_turn)) + 1.0 / contacts.mass.total
                grip.gain = 1.0 / (give * dt)
                found = True
        if grip.gain == 0.0:
            put(grip.friction, ZERO)
    return found


class _Motion(NamedTuple):
    velocity: Vec
    omega: Vec
    momentum: Vec


@law
def _kicked(motion: _Motion, grip: Grip, along: float, across: float, per_mass: float) -> _Motion:
    """The motion after impulses along and across one point's rolling direction."""
    push = add_scaled(scale(vec(grip.along), along), vec(grip.across), across)
    return _Motion(
        add_scaled(motion.velocity, push, per_mass),
        add_scaled(add_scaled(motion.omega, vec(grip.along_turn), along), vec(grip.across_turn), across),
        add_scaled(add_scaled(motion.momentum, vec(grip.along_lever), along), vec(grip.across_lever), across),
    )


@law
def _bear(motion: _Motion, grip: Grip, along: float, across: float, dt: float, per_mass: float) -> _Motion:
    """Gives a point a new friction, and the body the difference as an impulse."""
    more_along, more_across = along - grip.along_force, across - grip.across_force
    grip.along_force, grip.across_force = along, across
    put(grip.friction, add_scaled(scale(vec(grip.along), along), vec(grip.across), across))
    return _kicked(motion, grip, more_along * dt, more_across * dt, per_mass)


@law
def _note_jams(contacts: Contacts) -> bool:
    jammed = False
    for i in range(len(contacts.gear.points)):
        point, grip = contacts.gear.points[i], contacts.grips[i]
        if grip.gain > 0.0 and max(point.mu_along, point.mu_across) > 1.0:
            force = norm(vec(grip.friction))
            if force > grip.load:
                grip.jam_stiffness = force / (_JAM_TURN * max(norm(vec(point.arm)), 1e-3))
                jammed = True
    return jammed


@shared_law
def _without_gain(contacts: Contacts, motion: _Motion, dt: float, per_mass: float) -> _Motion:
    """Scales the friction back until it no longer pushes the body the way that it is going."""
    change = _Motion(ZERO, ZERO, ZERO)  # what this substep's friction did, its drive aside
    for i in range(len(contacts.gear.points)):
        point, grip = contacts.gear.points[i], contacts.grips[i]
        if grip.gain > 0.0:
            resisting = grip.along_force - allowed(point, grip, grip.drive, 0.0)[0]
            change = _kicked(change, grip, resisting * dt, grip.across_force * dt, per_mass)
    work = dot(change.velocity, motion.velocity) + per_mass * dot(change.momentum, motion.omega)  # J/kg
    if work <= 0.0:
        return motion
    effort = dot(change.velocity, change.velocity) + per_mass * dot(change.momentum, change.omega)
    cut = min(work / effort, 1.0)
    for i in range(len(contacts.gear.points)):
        point, grip = contacts.gear.points[i], contacts.grips[i]
        if grip.gain > 0.0:
            resisting = grip.along_force - allowed(point, grip, grip.drive, 0.0)[0]
            along, across = grip.along_force - cut * resisting, (1.0 - cut) * grip.across_force
            motion = _bear(motion, grip, along, across, dt, per_mass)
    return motion


@law
def correct_friction(contacts: Contacts, body: Body, dt: float) -> Body:
    omega = angular_velocity(contacts.mass, body)
    if not _find_grips(contacts, body, omega, dt):
        return body
    motion, per_mass = _Motion(body.velocity, omega, body.angular_momentum), 1.0 / contacts.mass.total
    for grip in contacts.grips:
        if grip.gain > 0.0:  # from the force that was held to the first guess
            along = grip.along_force - dot(vec(grip.friction), vec(grip.along))
            across = grip.across_force - dot(vec(grip.friction), vec(grip.across))
            motion = _kicked(motion, grip, along * dt, across * dt, per_mass)
    settled = False
    for _ in range(_MOST_SWEEPS):
        settled = True
        for i in range(len(contacts.gear.points)):
            point, grip = contacts.gear.points[i], contacts.grips[i]
            if grip.gain == 0.0:
                continue
            rolling = dot(motion.velocity, vec(grip.along)) + dot(motion.omega, vec(grip.along_lever))
            slipping = dot(motion.velocity, vec(grip.across)) + dot(motion.omega, vec(grip.across_lever))
            along_force, across_force = allowed(
                point, grip, grip.along_force - grip.gain * rolling, grip.across_force - grip.gain * slipping
            )
            change = abs(along_force - grip.along_force) + abs(across_force - grip.across_force)
            motion = _bear(motion, grip, along_force, across_force, dt, per_mass)
            settled = settled and change < _SETTLED * grip.gain
        if settled:
            break
    if _note_jams(contacts) and not settled:
        motion = _without_gain(contacts, motion, dt, per_mass)
    return Body(body.position, motion.velocity, body.rotation, motion.momentum)
