"""Points on struts, as JSBSim has them (github.com/JSBSim-Team/jsbsim, src/models/FGLGear.cpp).

A wheel slides up its strut until it is on the ground, so its travel is its depth over the cosine of the
strut's lean, and the ground's push is the strut's force over that cosine. Friction is the physical law's.
"""

import math

from kinelab.physics.core.compiler import shared_law
from kinelab.physics.core.contact import ContactPoint, Contacts, Touch, may_touch, touch
from kinelab.physics.core.integrator import Loads, pace_for
from kinelab.physics.core.rigid_body import Body, velocity_at
from kinelab.physics.core.vectors import ZERO, Vec, add, add_scaled, apply, cross, dot, vec

LEAST_UPRIGHT = 0.2  # the cosine of a lean past which JSBSim's force would grow without bound


@shared_law
def on_strut(point: ContactPoint, body: Body, omega: Vec, at: Touch) -> tuple[Touch, float, float]:
    """The touch with the strut's travel as its depth, the ground's push, and the cosine of the lean."""
    axis = apply(body.rotation, vec(point.strut))
    if dot(axis, axis) == 0.0:
        axis = at.normal
    upright = max(dot(axis, at.normal), LEAST_UPRIGHT)
    travel = at.depth / upright
    arm = add_scaled(at.arm, axis, travel)
    velocity = velocity_at(body, omega, arm)
    rate = -dot(velocity, at.normal) / upright
    if rate >= 0.0:
        damper = rate * (point.damping + point.square * rate)
    else:
        damper = rate * (point.rebound - point.square_rebound * rate)
    load = max(point.stiffness * travel + damper, 0.0) / upright
    return Touch(travel, at.normal, arm, velocity), load, upright


@shared_law
def strut_loads(contacts: Contacts, body: Body, omega: Vec) -> Loads:
    force, torque, decay, swing = ZERO, ZERO, 0.0, 0.0
    for i in range(len(contacts.gear.points)):
        point = contacts.gear.points[i]
        if not may_touch(contacts.ground, point, body):
            continue
        at = touch(contacts.ground, point, body, omega)
        if at.depth > 0.0:
            at, load, upright = on_strut(point, body, omega, at)
            push = add_scaled(vec(contacts.grips[i].friction), at.normal, load)
            force, torque = add(force, push), add(torque, cross(at.arm, push))
            # Rounded up to whole numbers: a pace that varies is taken for a contact's start or end.
            give = point.mobility * math.ceil(1.0 / upright**2 + 0.5)
            rate = math.ceil(min(abs(dot(at.velocity, at.normal)) / upright, 1e6) + 0.5)
            square = 2.0 * rate * max(point.square, point.square_rebound)
            decay += (max(point.damping, point.rebound) + square) * give
            swing += (point.stiffness + contacts.grips[i].jam_stiffness) * give
    return Loads(force, torque, pace_for(decay, swing))
