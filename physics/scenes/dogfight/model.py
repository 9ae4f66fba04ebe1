"""What is worked out once from the parameters."""

import math
from typing import NamedTuple

import numpy as np

from kinelab.physics import kit
from kinelab.physics.kit import (
    TICK,
    InputError,
    Values,
    Vec,
    as_vec,
)
from kinelab.physics.scenes.dogfight.params import PARAMS, Settings

_FEWEST_SUBSTEPS, _MOST_SUBSTEPS = 4, 20_000
_STEP_PER_RATE = 0.25  # the fastest of the springs' rates × the substep
JINKS = 3  # sine waves in the evasive target's turn


class Model(NamedTuple):
    settings: Settings
    substeps: int
    jink_rates: Vec  # rad/s
    jink_phases: Vec
    route: kit.courses.Route


def route_of(values: Values) -> kit.courses.Route:
    """It sets out to the north, ahead of the chaser."""
    return kit.courses.route_of(values, (0.0, values["start_distance"], values["height"]), heading=0.0)


def build(values: Values) -> Model:
    settings = PARAMS.settings(values)
    if settings.min_speed > settings.max_speed:
        raise InputError(
            f"min_speed = {settings.min_speed:g} is above max_speed = {settings.max_speed:g}; lower it"
        )
    fastest = _MOST_SUBSTEPS * _STEP_PER_RATE / TICK
    for name, largest in (("stiffness", settings.mass * fastest**2), ("damping", settings.mass * fastest)):
        if values[name] > largest:
            raise InputError(
                f"{name} = {values[name]:g} is too stiff to simulate for a mass of {settings.mass:g} kg; "
                f"the largest value that works is {0.99 * largest:.3g}"
            )
    rate = max(math.sqrt(settings.stiffness / settings.mass), settings.damping / settings.mass)
    substeps = max(_FEWEST_SUBSTEPS, math.ceil(max(rate, settings.turn_gain) * TICK / _STEP_PER_RATE))
    # The bit generator's own stream is fixed across numpy's versions, so a seed keeps its course.
    draws = np.random.PCG64(values["seed"]).random_raw(2 * JINKS) / 2.0**64
    rates, phases = 0.25 + 0.3 * (np.arange(JINKS) + draws[:JINKS]), 2 * math.pi * draws[JINKS:]
    return Model(settings, substeps, as_vec(rates), as_vec(phases), route_of(values))
