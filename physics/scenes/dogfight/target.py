"""The target's courses."""

import math

from kinelab.physics import kit
from kinelab.physics.kit import (
    Triple,
    Vec,
    law,
    scale,
    steering,
)
from kinelab.physics.scenes.dogfight.model import JINKS, Model
from kinelab.physics.scenes.dogfight.params import Course, Settings


class Target(kit.Record):
    position: Triple
    heading: float
    pitch: float
    yaw_rate: float
    turned: float


@law
def target_velocity(settings: Settings, target: Target) -> Vec:
    return scale(steering.direction_of(target.heading, target.pitch), settings.target_speed)


@law
def steer_target(model: Model, target: Target, time: float, dt: float) -> None:
    settings = model.settings
    rate, pitch = settings.target_turn_rate, 0.0
    if settings.target_path == Course.STRAIGHT:
        rate = 0.0
    elif settings.target_path == Course.FIGURE_EIGHT:  # a whole circle each way
        target.turned = (target.turned + abs(rate) * dt) % (4.0 * math.pi)
        rate = rate if target.turned < 2.0 * math.pi else -rate
    elif settings.target_path == Course.EVASIVE:
        jink = 0.0
        for wave in range(JINKS):
            jink += math.sin(model.jink_rates[wave] * time + model.jink_phases[wave])
        rate *= 0.8 * jink
        pitch = 0.2 * math.sin(1.3 * model.jink_rates[0] * time)
    target.yaw_rate = rate
    target.heading += rate * dt
    target.pitch += (pitch - target.pitch) * dt  # eased over a second, for a live change of path
