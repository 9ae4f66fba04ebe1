"""One update of the missile, from its own state, the target's position and velocity, and dt.

assets/code/missile.template repeats `fly` and all that it calls, so a change here needs the same there.
"""

import math

from kinelab.physics import kit
from kinelab.physics.kit import (
    X_AXIS,
    Z_AXIS,
    ZERO,
    Triple,
    Vec,
    across,
    add_scaled,
    cross,
    dot,
    law,
    limited,
    norm,
    put,
    scale,
    steering,
    sub,
    unit,
    vec,
)
from kinelab.physics.scenes.missile.params import FreeFall, Guidance, Settings

FALL: Vec = (0.0, 0.0, -9.8)  # the source's figure
SAME_TIME = 1e-9  # s
_AHEAD = 0.5  # the cosine of 60°: a target nearer the nose than this is ahead
ORBITING = 2.0 * math.pi  # so far round a target, it is in orbit
_FLY_OUT_RADII = 3.0  # two put the target outside every turning circle, and the third leaves room to aim

UNGUIDED, HOMING, BLIND, FLYING_OUT = 0, 1, 2, 3  # the `mode` channel


class Chaser(kit.Record):
    position: Triple
    velocity: Triple
    nose: Triple
    right: Triple
    steering: Triple
    time: float  # at which the next update begins; the caller advances it
    burn_end: float
    mode: int
    orbited: float  # radians turned with the target inside the turn all the while


def launched(settings: Settings) -> Chaser:
    missile = kit.new_record(Chaser)
    missile.position[:] = (0, 0, settings.height)
    missile.nose[:] = steering.direction_of(settings.launch_heading, settings.launch_pitch)
    missile.right[:] = steering.direction_of(settings.launch_heading + math.pi / 2, 0)
    missile.velocity[:] = missile.nose * settings.thrust * settings.max_speed
    missile.burn_end = settings.burn_time or settings.range / settings.max_speed
    return missile


@law
def burning(settings: Settings, missile: Chaser) -> bool:
    return bool(settings.thrust > 0.0 and missile.time < missile.burn_end - SAME_TIME)


@law
def _mode(settings: Settings, missile: Chaser, offset: Vec, target_velocity: Vec) -> int:
    if settings.guidance == Guidance.OFF or settings.steer_right != 0.0 or settings.steer_up != 0.0:
        return UNGUIDED
    nose, distance = vec(missile.nose), norm(offset)
    ahead, aside = dot(offset, nose), norm(across(offset, nose))
    if settings.field_of_view < 2.0 * math.pi and math.atan2(aside, ahead) > 0.5 * settings.field_of_view:
        return BLIND
    if settings.fly_out and settings.max_steering > 0.0:
        speed = settings.thrust * settings.max_speed
        radius = speed * speed / settings.max_steering
        if missile.mode == FLYING_OUT or missile.orbited >= ORBITING:
            return FLYING_OUT if distance < _FLY_OUT_RADII * radius else HOMING
        # An orbit is foreseen if the target is inside the tightest turn, and will still be after a lap of it.
        from_centre = sub(offset, scale(unit(across(offset, nose), vec(missile.right)), radius))
        later = add_scaled(from_centre, target_velocity, ORBITING * radius / speed)
        if max(norm(from_centre), norm(later)) < radius - settings.hit_radius:
            return FLYING_OUT
    return HOMING


@law
def _homing(settings: Settings, missile: Chaser, offset: Vec, target_velocity: Vec, dt: float) -> Vec:
    """Proportional navigation is N × closing speed × the line of sight's rate of turn, across the nose.

    It only corrects a course that is already closing. Any other is first turned round as `lead` turns it.
    """
    nose, speed = vec(missile.nose), settings.thrust * settings.max_speed
    if settings.guidance == Guidance.PROPORTIONAL:
        relative, distance = sub(target_velocity, vec(missile.velocity)), norm(offset)
        if dot(offset, relative) < 0.0 and dot(offset, nose) > _AHEAD * distance:
            closing = -dot(offset, relative) / distance
            return scale(
                cross(steering.sight_rate(offset, relative), nose), settings.navigation_gain * closing
            )
    aim = offset
    if settings.guidance != Guidance.PURSUIT:
        aim = steering.lead_point(offset, target_velocity, speed)
    gain = min(settings.guidance_gain, 1.0 / dt)  # never ask to turn past the aim in one update
    return scale(steering.turn_toward(nose, aim, vec(missile.right)), gain * speed)


@law
def _steering(settings: Settings, missile: Chaser, offset: Vec, target_velocity: Vec, dt: float) -> Vec:
    """A missile that is blind, or flying out, asks for none."""
    nose, right = vec(missile.nose), vec(missile.right)
    wanted = add_scaled(scale(right, settings.steer_right), cross(right, nose), settings.steer_up)
    if missile.mode == HOMING:
        wanted = _homing(settings, missile, offset, target_velocity, dt)
    wanted = limited(wanted, settings.max_steering)
    if settings.steering_lag > 0.0:
        behind = sub(across(vec(missile.steering), nose), wanted)
        wanted = add_scaled(wanted, behind, math.exp(-dt / settings.steering_lag))
    return wanted


@law
def _orbited(missile: Chaser, offset: Vec, dt: float) -> float:
    """The turn's centre lies speed² / turn along the steering. Is the target nearer to it than that?"""
    steer, speed = vec(missile.steering), norm(vec(missile.velocity))
    inside = dot(offset, offset) * dot(steer, steer) < 2.0 * speed * speed * dot(offset, steer)
    return missile.orbited + norm(steer) / speed * dt if inside and missile.mode == HOMING else 0.0


@law
def fly(settings: Settings, missile: Chaser, target: Vec, target_velocity: Vec, dt: float) -> None:
    """Steps 3 to 7 of the source's update. The target is as it was when the update began."""
    powered, offset = burning(settings, missile), sub(target, vec(missile.position))
    missile.mode = _mode(settings, missile, offset, target_velocity) if powered else UNGUIDED
    steer = _steering(settings, missile, offset, target_velocity, dt) if powered else ZERO
    velocity = add_scaled(vec(missile.velocity), steer if powered else FALL, dt)
    nose = unit(velocity, vec(missile.nose))
    if powered or (settings.free_fall != FreeFall.BALLISTIC and settings.thrust > 0.0):
        velocity = scale(nose, settings.thrust * settings.max_speed)
    put(missile.steering, steer)
    put(missile.velocity, velocity)
    put(missile.position, add_scaled(vec(missile.position), velocity, dt))
    put(missile.nose, nose)
    # "Right" is level, and keeps its side through the vertical so that steady steering flies a loop.
    right = unit(cross(nose, Z_AXIS), unit(across(vec(missile.right), nose), X_AXIS))
    put(missile.right, right if dot(right, vec(missile.right)) >= 0.0 else scale(right, -1.0))
    missile.orbited = _orbited(missile, offset, dt)
