"""The drone's courses."""

import math
from typing import NamedTuple

from kinelab.physics import kit
from kinelab.physics.kit import Values, Vec, add_scaled, law, norm, put, targets, vec
from kinelab.physics.scenes.missile.params import PARAMS, Course, Settings


class Model(NamedTuple):
    settings: Settings
    route: kit.courses.Route


def route_of(values: Values) -> kit.courses.Route:
    return kit.courses.route_of(values, values["target_position"])


def build(values: Values) -> Model:
    return Model(PARAMS.settings(values), route_of(values))


def start_drone(model: Model) -> tuple[targets.Target, Vec]:
    """It, and its velocity."""
    drone, velocity = kit.new_record(targets.Target), vec(model.settings.target_velocity)
    drone.position[:] = model.settings.target_position
    targets.set_velocity(drone, velocity)
    return drone, move_drone(model, drone, 0.0, 0.0) if len(model.route.knots) else velocity


@law
def _pattern_velocity(settings: Settings, time: float) -> Vec:
    turn = 0.0
    if settings.target_path == Course.CIRCLE:
        turn = settings.target_turn_rate * time
    elif settings.target_path == Course.WEAVE:
        frequency = 2.0 * math.pi / settings.weave_period
        turn = settings.target_turn_rate / frequency * math.sin(frequency * time)
    x, y, z = vec(settings.target_velocity)
    return (x * math.cos(turn) + y * math.sin(turn), y * math.cos(turn) - x * math.sin(turn), z)


@law
def move_drone(model: Model, drone: targets.Target, began: float, now: float) -> Vec:
    """Gives its new velocity."""
    settings, route, dt = model.settings, model.route, now - began
    if len(route.knots):
        targets.follow(
            drone, route.knots, route.closed, 1.0 if route.timed else settings.target_speed, 0.0, dt
        )
        return targets.velocity_of(drone)
    if settings.target_path == Course.KEYS:
        stick = (settings.target_stick_yaw, settings.target_stick_pitch, settings.target_throttle)
        targets.steer_by_hand(
            drone, stick, settings.target_max_turn_rate, norm(vec(settings.target_velocity)), dt
        )
        put(drone.position, add_scaled(vec(drone.position), targets.velocity_of(drone), dt))
        return targets.velocity_of(drone)
    put(drone.position, add_scaled(vec(drone.position), _pattern_velocity(settings, began + 0.5 * dt), dt))
    return _pattern_velocity(settings, now)
