"""Sprung points on a rigid body, pressing on the ground: the touchdown-point model.

Everything here is in the ground's frame, whose plane z = 0 is the ground without its bumps.
"""

import math
from typing import Annotated, NamedTuple

from kinelab.physics.core.compiler import Array, law, shared_law
from kinelab.physics.core.ground import Ground, Road, ground_at, has_ridges, over_ridges
from kinelab.physics.core.records import Record, Triple, new_records
from kinelab.physics.core.rigid_body import Body, Mass, mobility, velocity_at
from kinelab.physics.core.vectors import X_AXIS, Y_AXIS, Vec, across, apply, cross, dot, put, scale, unit, vec


class ContactPoint(Record):
    """What is fixed for a point until the next edit. Vectors are in the body's axes."""

    arm: Triple  # from the CG
    stiffness: float
    damping: float
    mobility: float  # 1/kg; see rigid_body.mobility
    axle: Triple  # level, across the rolling direction, with any steering
    mu_across: float
    mu_along: float  # with any braking
    drive: float  # N along the rolling direction, at a standstill
    strut: Triple  # these four are for a gear on struts; see spec/rows.py
    rebound: float
    square: float
    square_rebound: float


class Grip(Record):
    """The friction that a point carries to the next substep, in the ground's axes, and the solver's notes."""

    friction: Triple
    along: Triple
    across: Triple
    along_lever: Triple
    across_lever: Triple
    along_turn: Triple
    across_turn: Triple
    along_force: float
    across_force: float
    load: float
    drive: float
    gain: float
    jam_stiffness: float
    sampled: Annotated[Array, "f8", 4]  # the x and y, and the ridges' height and spacing, that gave these two
    height: float
    normal: Triple


class Gear(NamedTuple):
    """A body's points, and what they all share."""

    points: Array  # of ContactPoint
    compression_limit: float = 0.0  # m at which a point meets its bump stop; 0 for none
    bump_stop_scale: float = 0.0
    top_speed: float = 1.0  # m/s at which any drive has faded to nothing
    axle: Vec = Y_AXIS  # across the whole body's rolling direction, in its own axes
    on_struts: bool = False
    upright: bool = False  # the springs stand along z, as in a textbook's car, and not along the normal
    throttle: float = 1.0  # multiplies every point's drive


class Contacts(NamedTuple):
    mass: Mass
    gear: Gear
    ground: Ground | Road
    grips: Array  # a Grip a point: the one part that changes with time


def contact_points(
    mass: Mass, positions: Array, stiffness: Array, damping: Array, mu_across: Array, mu_along: Array
) -> Array:
    """Points at these places on the body, which roll along its x and are not driven."""
    points = new_records(ContactPoint, len(positions))
    points["arm"] = positions - mass.cg
    points["mobility"] = mobility(mass, points["arm"])
    points["stiffness"], points["damping"] = stiffness, damping
    points["mu_across"], points["mu_along"], points["axle"] = mu_across, mu_along, Y_AXIS
    return points


class Touch(NamedTuple):
    depth: float  # along the ground's normal; not positive in the air
    normal: Vec
    arm: Vec
    velocity: Vec


@law
def may_touch(ground: Ground | Road, point: ContactPoint, body: Body) -> bool:
    arm, (x, y, z) = vec(point.arm), body.position
    z += dot(body.rotation[2], arm)
    if not (z < ground.bump_height and has_ridges(ground)):
        return bool(z < ground.bump_height)
    per_metre = 1.0 / ground.bump_spacing
    arm = scale(arm, per_metre)
    x, y = x * per_metre + dot(body.rotation[0], arm), y * per_metre + dot(body.rotation[1], arm)
    return bool(z < over_ridges(ground, x, y))


@law
def _touch_at(body: Body, omega: Vec, arm: Vec, height: float, normal: Vec) -> Touch:
    depth = (height - body.position[2] - arm[2]) * normal[2]
    return Touch(depth, normal, arm, velocity_at(body, omega, arm))


@law
def touch(ground: Ground | Road, point: ContactPoint, body: Body, omega: Vec) -> Touch:
    arm = apply(body.rotation, vec(point.arm))
    height, normal = ground_at(ground, body.position[0] + arm[0], body.position[1] + arm[1])
    return _touch_at(body, omega, arm, height, normal)


@law
def remember(ground: Ground | Road, point: ContactPoint, grip: Grip, body: Body, omega: Vec) -> Touch:
    """A touch at a substep's end, where the tick's channels and the next substep will look too."""
    arm, at = apply(body.rotation, vec(point.arm)), grip.sampled
    x, y = body.position[0] + arm[0], body.position[1] + arm[1]
    height, normal = ground_at(ground, x, y)
    if has_ridges(ground):
        at[0], at[1], at[2], at[3], grip.height = x, y, ground.bump_height, ground.bump_spacing, height
        put(grip.normal, normal)
    return _touch_at(body, omega, arm, height, normal)


@law
def touch_again(ground: Ground | Road, point: ContactPoint, grip: Grip, body: Body, omega: Vec) -> Touch:
    """A touch that does not sample ridges afresh where `remember` has just noted them."""
    arm, at = apply(body.rotation, vec(point.arm)), grip.sampled
    x, y = body.position[0] + arm[0], body.position[1] + arm[1]
    if has_ridges(ground) and (x, y, ground.bump_height, ground.bump_spacing) == (at[0], at[1], at[2], at[3]):
        height, normal = grip.height, vec(grip.normal)
    else:
        height, normal = ground_at(ground, x, y)
    return _touch_at(body, omega, arm, height, normal)


@law
def tangents(axle: Vec, body: Body, normal: Vec) -> tuple[Vec, Vec]:
    """The direction on the ground in which a wheel on this axle rolls, and the direction to its left."""
    along = cross(apply(body.rotation, axle), normal)
    if dot(along, along) < 1e-12:  # the wheel lies flat
        along = across(X_AXIS, normal)
    along = unit(along, X_AXIS)
    return along, cross(normal, along)


@law
def throttled(gear: Gear, throttle: float) -> Gear:
    points, limit, stop, top_speed, axle, on_struts, upright, _ = gear
    return Gear(points, limit, stop, top_speed, axle, on_struts, upright, throttle)


@law
def drive_force(gear: Gear, point: ContactPoint, rolling_speed: float) -> float:
    """The engine's push, which fades to nothing at the top speed."""
    gained = math.copysign(1.0, point.drive) * rolling_speed / gear.top_speed
    return float(point.drive * gear.throttle * min(max(1.0 - gained, 0.0), 1.0))


@law
def past_limit(gear: Gear, depth: float) -> float:
    """How far a point is into its bump stop."""
    return max(depth - gear.compression_limit, 0.0) if gear.compression_limit > 0.0 else 0.0


@law
def travel(gear: Gear, at: Touch) -> float:
    """How far a point's spring is pressed."""
    return at.depth / at.normal[2] if gear.upright else at.depth


@shared_law
def _upright_load(gear: Gear, point: ContactPoint, at: Touch) -> float:
    """The spring and the damper see the ground's height and its rate. They bear the load's part along z."""
    depth, rate = travel(gear, at), -dot(at.velocity, at.normal) / at.normal[2]
    spring = point.stiffness * (depth + gear.bump_stop_scale * past_limit(gear, depth))
    return float(max(spring + point.damping * rate, 0.0) / at.normal[2])


@law
def physical_load(gear: Gear, point: ContactPoint, at: Touch) -> float:
    """k·d + c·ḋ, and the bump stop. The ground never pulls."""
    if gear.upright:
        return _upright_load(gear, point, at)
    spring = point.stiffness * (at.depth + gear.bump_stop_scale * past_limit(gear, at.depth))
    return float(max(spring - point.damping * dot(at.velocity, at.normal), 0.0))


@law
def physical_energy(gear: Gear, point: ContactPoint, depth: float) -> float:
    return float(0.5 * point.stiffness * (depth**2 + gear.bump_stop_scale * past_limit(gear, depth) ** 2))
