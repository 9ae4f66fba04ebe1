"""The target's courses."""

import math

from kinelab.physics import kit
from kinelab.physics.kit import Vec, add_scaled, law, put, targets, vec
from kinelab.physics.scenes.dogfight.model import JINKS, Model
from kinelab.physics.scenes.dogfight.params import Course


def start_target(model: Model) -> targets.Target:
    settings, target = model.settings, kit.new_record(targets.Target)
    target.position[:], target.speed = (0, settings.start_distance, settings.height), settings.target_speed
    if len(model.route.knots):
        _follow(model, target, 0.0)
    return target


def adapt_target(change: kit.Change[Model], target: targets.Target) -> None:
    """A live change of course begins from where the target is."""
    settings, route = change.after.settings, change.after.route
    if not len(route.knots):
        target.along = 0.0 if len(change.before.route.knots) else target.along
        target.speed = target.speed if settings.target_path == Course.KEYS else settings.target_speed
    elif settings.target_path != change.before.settings.target_path:
        targets.join(target, route.knots, route.closed, change.time if route.timed else None)


@law
def _follow(model: Model, target: targets.Target, dt: float) -> None:
    route, speed = model.route, model.settings.target_speed
    targets.follow(target, route.knots, route.closed, 1.0 if route.timed else speed, speed, dt)


@law
def _steer_pattern(model: Model, target: targets.Target, time: float, dt: float) -> None:
    settings = model.settings
    rate, pitch = settings.target_turn_rate, 0.0
    if settings.target_path == Course.FIGURE_EIGHT:  # a whole circle each way; `along` is the angle turned
        target.along = (target.along + abs(rate) * dt) % (4.0 * math.pi)
        rate = rate if target.along < 2.0 * math.pi else -rate
    elif settings.target_path == Course.EVASIVE:
        jink = 0.0
        for wave in range(JINKS):
            jink += math.sin(model.jink_rates[wave] * time + model.jink_phases[wave])
        rate *= 0.8 * jink
        pitch = 0.2 * math.sin(1.3 * model.jink_rates[0] * time)
    elif settings.target_path != Course.CIRCLE:
        rate = 0.0
    target.yaw_rate = rate
    target.heading += rate * dt
    target.pitch += (pitch - target.pitch) * dt  # eased over a second, for a live change of path


@law
def move_target(model: Model, target: targets.Target, velocity: Vec, time: float, dt: float) -> None:
    settings = model.settings
    if len(model.route.knots):
        _follow(model, target, dt)
        return
    put(target.position, add_scaled(vec(target.position), velocity, dt))
    if settings.target_path == Course.KEYS:
        stick = (settings.target_stick_yaw, settings.target_stick_pitch, settings.target_throttle)
        targets.steer_by_hand(target, stick, settings.target_max_turn_rate, settings.target_speed, dt)
    else:
        _steer_pattern(model, target, time, dt)
