"""What a splashdown comes to."""

from collections.abc import Callable

import numpy as np

from kinelab.physics import kit
from kinelab.physics.kit import Array, Trace


def _rms(name: str, unit: str, what: str, series: Callable[[Trace], Array]) -> kit.Outcome:
    def measure(run: Trace) -> float:
        values = series(run)
        return float(values[len(values) // 2 :].std())

    return kit.Outcome(name, unit, f"RMS of {what} about its mean, over the second half of the run", measure)


def _roll(run: Trace) -> Array:
    return np.degrees(np.unwrap(np.arctan2(run.history["r_zy"], run.history["r_zz"])))


def _pitch(run: Trace) -> Array:
    return np.asarray(-np.degrees(np.arcsin(run.history["r_zx"].clip(-1, 1))))


OUTCOMES = (
    kit.Outcome("final_tilt", "°", "The tilt at the end", lambda run: run.history["tilt"][-1]),
    kit.Outcome("peak_g", "g", "The largest `g_peak`", lambda run: run.history["g_peak"].max()),
    kit.settling_time({"z": 1e-4, "tilt": 0.5}),
    kit.Outcome(
        "inverted", "", "1 if the tilt at the end is over 90°", lambda run: run.history["tilt"][-1] > 90
    ),
    _rms("rms_heave", "m", "`z`", lambda run: run.history["z"]),
    _rms("rms_roll", "°", "the turn about the hull's x", _roll),
    _rms("rms_pitch", "°", "the slope of the hull's x", _pitch),
)
