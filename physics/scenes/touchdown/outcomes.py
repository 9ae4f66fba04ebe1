"""What a landing comes to."""

import numpy as np

from kinelab.physics import kit
from kinelab.physics.kit import (
    Outcome,
    Trace,
    orbiter_contact,
)
from kinelab.physics.scenes.touchdown.readouts import standing_of
from kinelab.physics.scenes.touchdown.ride import RIDE_OUTCOMES
from kinelab.physics.scenes.touchdown.table import firm_points


def _peak_load(run: Trace) -> float:
    return float(run.history["tick_peak_load"].max())


def _peak_g(run: Trace) -> float:
    return float(run.history["tick_peak_g"].max())


def _bounce(run: Trace) -> float:
    height, rising = run.history["height"], np.diff(run.history["height"]) > 0
    rebounds = np.flatnonzero(rising & (np.cumsum(run.history["deepest"][1:] > 0) > 0))
    return float(height[rebounds[0] :].max() - height[-1]) if len(rebounds) else 0.0


def _bottomed_out(run: Trace) -> float:
    deepest = {n: run.history[f"depth_{n + 1}"].max() for n in np.flatnonzero(firm_points(run.values))}
    others = deepest.keys() - set(standing_of(run.values).supports)
    capped = run.values["contact_law"] == "orbiter" and max(deepest.values()) >= orbiter_contact.DEEPEST
    return run.met("bottom_out") or capped or any(deepest[n] > 0 for n in others)


OUTCOMES = (
    Outcome("peak_load", "N", "The largest load on any one point", _peak_load),
    Outcome("bounce", "m", "The highest that the CG rebounds above its last height", _bounce),
    Outcome(
        "bottomed_out",
        "",
        "1 if a point reached `compression_limit` or Orbiter's 1 m cap, or one of the hull touched",
        _bottomed_out,
    ),
    Outcome("peak_g", "g", "The largest `g_load`; between ticks too, but for ridges", _peak_g),
    kit.settling_time({"height": 1e-4, "pitch": 0.05, "roll": 0.05}),
    *RIDE_OUTCOMES,
)
