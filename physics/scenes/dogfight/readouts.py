"""The chase's figures for the panel, and those that sum up a run."""

import math
from collections.abc import Mapping

import numpy as np

from kinelab.physics.kit import (
    TICK,
    Outcome,
    Readout,
    Trace,
    Values,
)
from kinelab.physics.scenes.dogfight.chaser import DISENGAGED
from kinelab.physics.scenes.dogfight.model import Model

MODE_NAMES = ("disengaged", "stick steers", "autopilot steers")


def settling_distance(values: Values) -> float | None:
    """The distance held behind a straight target, or None if the chaser cannot hold one."""
    speed, stiffness = values["target_speed"], values["stiffness"]
    if stiffness == 0 or not values["min_speed"] <= speed <= values["max_speed"]:
        return None
    lag = values["damping"] * speed / stiffness if values["damping_on"] == "own_speed" else 0.0
    return float(values["follow_distance"] + lag)


def readouts(values: Values, model: Model, now: Mapping[str, float]) -> list[Readout]:
    mass, stiffness = values["mass"], values["stiffness"]
    settles, turn = settling_distance(values), math.radians(math.hypot(now["yaw_rate"], now["pitch_rate"]))
    return [
        Readout("Mode", MODE_NAMES[round(now["mode"])]),
        Readout("Distance", now["distance"], "m"),
        Readout("Settles at", "never" if settles is None else settles, "m", "Behind a straight target."),
        Readout("Angle off nose", now["angle"], "°"),
        Readout("Natural frequency", math.sqrt(stiffness / mass) / (2 * math.pi), "Hz"),
        Readout(
            "Damping ratio",
            values["damping"] / math.sqrt(4 * mass * stiffness) if stiffness else "no spring",
            help="Below 1 the distance overshoots.",
        ),
        Readout("Turn radius", now["speed"] / turn if turn > 1e-4 else "straight", "m"),
    ]


def _time_engaged(run: Trace) -> float:
    return round(np.count_nonzero(run.history["mode"][1:] != DISENGAGED) * TICK, 9)


def _overshoot(run: Trace) -> float:
    settles = settling_distance(run.values)
    beyond = run.history["distance"] - (run.values["follow_distance"] if settles is None else settles)
    engaged = run.history["mode"] != DISENGAGED
    return float((beyond * (-1 if beyond[0] >= 0 else 1)).max(initial=0, where=engaged))


def _distance_error(run: Trace) -> float:
    errors = np.abs(run.history["distance"] - run.values["follow_distance"])
    return float(errors[3 * len(errors) // 4 :].mean())


OUTCOMES = (
    Outcome("time_engaged", "s", "How long the mode was engaged", _time_engaged),
    Outcome(
        "overshoot", "m", "How far, while engaged, it passed the distance that it settles at", _overshoot
    ),
    Outcome("distance_error", "m", "Mean gap from `follow_distance` in the last quarter", _distance_error),
)
