"""What a landing comes to."""

import numpy as np

from kinelab.physics import kit
from kinelab.physics.kit import (
    Outcome,
    Trace,
    orbiter_contact,
)
from kinelab.physics.scenes.touchdown.vehicle import touchdown_points, up_axis_of


def _peak_load(run: Trace) -> float:
    return float(max(run.history[name].max() for name in run.history if name.startswith("load_")))


def _bounce(run: Trace) -> float:
    height, rising = run.history["height"], np.diff(run.history["height"]) > 0
    rebounds = np.flatnonzero(rising & (np.cumsum(run.history["deepest"][1:] > 0) > 0))
    return float(height[rebounds[0] :].max() - height[-1]) if len(rebounds) else 0.0


def _bottomed_out(run: Trace) -> float:
    places = np.array([point.position for point in touchdown_points(run.values)]) - run.values["cg_offset"]
    others = set(range(len(places))) - set(kit.standing(places, up_axis_of(run.values)).supports.tolist())
    capped = (
        run.values["contact_law"] == "orbiter" and run.history["deepest"].max() >= orbiter_contact.DEEPEST
    )
    return run.met("bottom_out") or capped or any(run.history[f"depth_{n + 1}"].max() > 0 for n in others)


OUTCOMES = (
    Outcome("peak_load", "N", "The largest load on any one point", _peak_load),
    Outcome("bounce", "m", "The highest that the CG rebounds above its last height", _bounce),
    Outcome(
        "bottomed_out",
        "",
        "1 if a point reached `compression_limit` or Orbiter's 1 m cap, or one that is no support touched",
        _bottomed_out,
    ),
    kit.PEAK_G,
    kit.settling_time({"height": 1e-4, "pitch": 0.05, "roll": 0.05}),
)
