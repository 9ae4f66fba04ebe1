"""The missile's figures for the panel, and those that sum up a run."""

import math
from collections.abc import Mapping

from kinelab.physics import kit
from kinelab.physics.kit import (
    Outcome,
    Readout,
    Trace,
    Values,
)
from kinelab.physics.scenes.missile.target import Model, route_of


def readouts(values: Values, model: Model, now: Mapping[str, float]) -> list[Readout]:
    turn, limit = math.hypot(now["steering_right"], now["steering_up"]), values["max_steering"]
    commanded = values["thrust"] * values["max_speed"]
    return [
        Readout("Flight", "powered" if now["powered"] else "falling" if now["flying"] else "over"),
        Readout("Speed", now["speed"], "m/s"),
        Readout("Burn time left", now["burn_time_left"], "s"),
        Readout("Distance", now["distance"], "m"),
        Readout("Miss distance", now["miss_distance"], "m", "The closest approach so far."),
        Readout(
            "Steering effort", now["steering_effort"], "m/s", "The size of the steering, summed over time."
        ),
        Readout("Turn radius", now["speed"] ** 2 / turn if turn > 0.1 else "straight", "m"),
        Readout("Tightest turn", commanded**2 / limit if limit else "none", "m", "Speed² / max_steering."),
    ]


def cautions(values: Values) -> list[str]:
    notes = kit.courses.course_cautions(values, route_of(values))
    if values["guidance"] != "off" and values["fly_out"] and values["field_of_view"] < 360:
        notes.append("Flying out puts the target astern; the missile comes back only if it can see it there.")
    return notes


def _time_to_hit(run: Trace) -> float:
    return next((event.time for event in run.events if event.name == "hit"), math.nan)


OUTCOMES = (
    Outcome("hit", "", "1 if it hit the target", lambda run: run.met("hit")),
    Outcome("miss_distance", "m", "The closest approach", lambda run: run.history["miss_distance"][-1]),
    Outcome("time_to_hit", "s", "When it hit; none if it did not", _time_to_hit),
    Outcome(
        "steering_effort",
        "m/s",
        "The size of the steering, summed over the flight",
        lambda run: run.history["steering_effort"][-1],
    ),
)
