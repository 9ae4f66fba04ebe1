"""Directions of flight, and the laws that turn one vehicle toward another."""

import math

from kinelab.physics.core.compiler import law
from kinelab.physics.core.vectors import (
    Mat,
    Vec,
    across,
    add_scaled,
    clamp,
    cross,
    dot,
    norm,
    product,
    rotation_about,
    scale,
    squared_up,
    sub,
    unit,
)


@law
def direction_of(heading: float, pitch: float) -> Vec:
    """Heading is clockwise from north (+y), and pitch is above the horizon."""
    return (math.sin(heading) * math.cos(pitch), math.cos(heading) * math.cos(pitch), math.sin(pitch))


@law
def heading_and_pitch(direction: Vec) -> tuple[float, float]:
    x, y, z = direction
    return math.atan2(x, y), math.atan2(z, math.sqrt(x * x + y * y))


@law
def bearing(local: Vec) -> tuple[float, float, float]:
    """For a direction in a vehicle's axes: its angle from the nose, to the right, and upward.

    atan2 on the components is defined dead ahead, dead astern and at no distance, and keeps the axes
    apart, where acos of an unnormalised projection would command pitch for a target that is only abeam.

    Behind the vehicle, atan2 gives a half turn even on an axis along which the target is not offset at all.
    Such an axis reads 0 instead, so that a level chase stays level. Dead astern, the turn is to the right.
    """
    forward, left, up = local
    rounding = 1e-9 * norm(local)
    aside, above_or_below = abs(left) > rounding, abs(up) > rounding
    angle = math.atan2(math.sqrt(left * left + up * up), forward)
    if not aside and not above_or_below:
        return angle, math.pi if forward < 0.0 else 0.0, 0.0
    return (
        angle,
        math.atan2(-left, forward) if aside else 0.0,
        math.atan2(up, forward) if above_or_below else 0.0,
    )


@law
def turned(rotation: Mat, yaw: float, pitch: float, roll: float) -> Mat:
    """An attitude after a small turn in its own axes: nose right, nose up, right wing down."""
    turn = (roll, -pitch, -yaw)
    angle = norm(turn)
    if angle == 0.0:
        return rotation
    return squared_up(product(rotation, rotation_about(scale(turn, 1.0 / angle), angle)))


@law
def lead_point(offset: Vec, target_velocity: Vec, speed: float) -> Vec:
    """Where a target on a straight course is first met at this speed; where it is now, if never."""
    closing = dot(offset, target_velocity)
    surplus = speed * speed - dot(target_velocity, target_velocity)
    discriminant = closing * closing + surplus * dot(offset, offset)
    if discriminant < 0.0 or math.sqrt(discriminant) <= closing:
        return offset
    return add_scaled(offset, target_velocity, dot(offset, offset) / (math.sqrt(discriminant) - closing))


@law
def sight_rate(offset: Vec, relative_velocity: Vec) -> Vec:
    """The angular velocity of the line of sight to a target, in rad/s."""
    return scale(cross(offset, relative_velocity), 1.0 / max(dot(offset, offset), 1e-12))


@law
def turn_toward(nose: Vec, aim: Vec, sideways: Vec) -> Vec:
    """The angle from the nose to an aim, as a vector across the nose; `sideways` if it is dead astern."""
    off_axis = across(aim, nose)
    return scale(unit(off_axis, sideways), math.atan2(norm(off_axis), dot(aim, nose)))


@law
def closest_approach(before: Vec, after: Vec, last: float) -> tuple[float, float]:
    """Where, from 0 to `last` of the way between two offsets, a straight move comes nearest, and how near."""
    move = sub(after, before)
    fraction = clamp(-dot(before, move) / dot(move, move), 0.0, last) if dot(move, move) > 0.0 else 0.0
    return fraction, norm(add_scaled(before, move, fraction))
