"""One step of the chasing plane, from its own state, the target's position and velocity, and dt.

assets/code/dogfight.template repeats `fly` and all that it calls, so a change here needs the same there.
"""

import math
from typing import NamedTuple

import numpy as np

from kinelab.physics import kit
from kinelab.physics.kit import (
    Z_AXIS,
    Matrix,
    Triple,
    Vec,
    add_scaled,
    apply_transposed,
    clamp,
    dot,
    law,
    mat,
    norm,
    put,
    put_mat,
    rotation_about,
    scale,
    steering,
    sub,
    transposed,
    unit,
    vec,
)
from kinelab.physics.scenes.dogfight.params import Damped, Settings

DISENGAGED, NEAR, STEERING = 0, 1, 2  # the `mode` channel


class Chaser(kit.Record):
    position: Triple
    rotation: Matrix
    speed: float
    engaged: bool


def launched(settings: Settings) -> Chaser:
    plane = kit.new_record(Chaser)
    plane.position[:] = (0, 0, settings.height)
    plane.rotation[:] = np.rint(rotation_about(Z_AXIS, math.pi / 2)).ravel()  # nose to the north
    plane.speed = clamp(settings.target_speed, settings.min_speed, settings.max_speed)
    plane.engaged = settings.engage
    return plane


class Situation(NamedTuple):
    distance: float
    angle: float
    yaw_angle: float
    pitch_angle: float
    closing_speed: float
    spring: float
    damper: float
    mode: int
    yaw_rate: float
    pitch_rate: float


@law
def situation(settings: Settings, plane: Chaser, target: Vec, target_velocity: Vec) -> Situation:
    rotation = mat(plane.rotation)
    nose = transposed(rotation)[0]
    offset = sub(target, vec(plane.position))
    distance, toward = norm(offset), unit(offset, nose)
    angle, yaw_angle, pitch_angle = steering.bearing(apply_transposed(rotation, toward))
    closing = dot(sub(scale(nose, plane.speed), target_velocity), toward)
    mode, spring, damper = DISENGAGED, 0.0, 0.0
    limit = settings.max_turn_rate
    yaw_rate, pitch_rate = settings.stick_yaw * limit, settings.stick_pitch * limit
    if plane.engaged:
        mode = NEAR
        spring = settings.stiffness * (distance - settings.follow_distance)
        # Damping its own speed, as the source does, leaves the plane c·V/k further back than asked.
        damper = -settings.damping * (plane.speed if settings.damping_on == Damped.OWN_SPEED else closing)
        if angle > settings.near_threshold:
            # The source calls gain × angle an acceleration; undamped, that would swing for ever.
            mode = STEERING
            yaw_rate = clamp(settings.turn_gain * yaw_angle, -limit, limit)
            pitch_rate = clamp(settings.turn_gain * pitch_angle, -limit, limit)
    return Situation(
        distance, angle, yaw_angle, pitch_angle, closing, spring, damper, mode, yaw_rate, pitch_rate
    )


@law
def fly(settings: Settings, plane: Chaser, target: Vec, target_velocity: Vec, dt: float) -> Situation:
    """Gives the situation in which the step began."""
    now = situation(settings, plane, target, target_velocity)
    if plane.engaged and (now.angle > settings.far_threshold or now.distance > settings.max_distance):
        plane.engaged = False
    acceleration = settings.throttle * settings.max_acceleration
    if now.mode != DISENGAGED:
        acceleration = (now.spring + now.damper) / settings.mass
    # The source writes the new speed as A·t, which is only the change in it.
    plane.speed = clamp(plane.speed + acceleration * dt, settings.min_speed, settings.max_speed)
    rotation = mat(plane.rotation)
    put(plane.position, add_scaled(vec(plane.position), transposed(rotation)[0], plane.speed * dt))
    roll_rate = settings.stick_roll * settings.max_roll_rate
    put_mat(plane.rotation, steering.turned(rotation, now.yaw_rate * dt, now.pitch_rate * dt, roll_rate * dt))
    return now
