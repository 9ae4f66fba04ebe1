"""The drone's courses."""

import math

from kinelab.physics.kit import (
    Vec,
    law,
    vec,
)
from kinelab.physics.scenes.missile.params import Course, Settings


@law
def drone_velocity(settings: Settings, time: float) -> Vec:
    turn = 0.0
    if settings.target_path == Course.CIRCLE:
        turn = settings.target_turn_rate * time
    elif settings.target_path == Course.WEAVE:
        frequency = 2.0 * math.pi / settings.weave_period
        turn = settings.target_turn_rate / frequency * math.sin(frequency * time)
    x, y, z = vec(settings.target_velocity)
    return (x * math.cos(turn) + y * math.sin(turn), y * math.cos(turn) - x * math.sin(turn), z)
