"""The splashdown scene's figures for the panel, and what it must say of its own limits."""

import math
from collections.abc import Mapping
from typing import Any

from kinelab.physics.kit import Readout, Values
from kinelab.physics.scenes.splashdown.hull import hull_of
from kinelab.physics.scenes.splashdown.sea_params import sea_of


def readouts(values: Values, model: Any, now: Mapping[str, float]) -> list[Readout]:
    density = values["water_density"]
    needed = values["mass"] / density if density else math.inf
    bags = now["bag_fill"] * values["bag_count"] * 4 / 3 * math.pi * values["bag_radius"] ** 3
    return [
        Readout("Tilt", now["tilt"], "°"),
        Readout("CG height", now["z"], "m"),
        Readout("Displaced volume", now["volume"], "m³"),
        Readout(
            "Volume at rest",
            needed if needed <= hull_of(values).volume + bags else "sinks",
            "m³",
            "Archimedes: the mass over the water's density.",
        ),
        Readout("Righting arm", now["righting_arm"], "m", "Positive while buoyancy turns the hull upright."),
        *(_real_water(values, now) if values["water_model"] == "real" else _tricks_water(now)),
    ]


def _tricks_water(now: Mapping[str, float]) -> list[Readout]:
    return [Readout("Felt load", now["g_load"], "g", "With no slamming or added mass, not a real capsule's.")]


def _real_water(values: Values, now: Mapping[str, float]) -> list[Readout]:
    return [
        Readout("Felt load", now["g_peak"], "g", "At the CG of a rigid hull: the most in the last tick."),
        Readout(
            "Added mass", now["added_mass"], "kg", "The water that moves with the hull in a sudden heave."
        ),
        *([Readout("Surface", now["wave_z"], "m")] if sea_of(values).height else []),
    ]
