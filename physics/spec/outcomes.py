"""The figures that sum up a whole run, which a sweep tabulates."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from kinelab.physics.core.compiler import Array
from kinelab.physics.spec.channels import Event
from kinelab.physics.spec.params import Values

_SETTLED = 0.02  # of the largest departure: the usual band of control engineering
_PROVED = 0.9  # of the run: any later, and it may only be passing through the band


class Trace(NamedTuple):
    """A finished run."""

    history: Mapping[str, Array]
    events: Sequence[Event]
    values: Values  # at its end

    def met(self, event: str) -> bool:
        return any(logged.name == event for logged in self.events)


class Outcome(NamedTuple):
    name: str
    unit: str
    help: str
    measure: Callable[[Trace], float]


def comparable(value: float) -> float:
    """Every NaN becomes `math.nan` itself: two dicts are equal only if their NaNs are one object."""
    return math.nan if math.isnan(value) else float(value)


PEAK_G = Outcome("peak_g", "g", "The largest `g_load`", lambda run: run.history["g_load"].max())


def settling_time(least_bands: Mapping[str, float]) -> Outcome:
    """For some channels, each with the narrowest band that it is held to, so that noise never counts."""

    def measure(run: Trace) -> float:
        times = run.history["time"]
        unsettled = np.zeros(len(times), bool)
        for name, least in least_bands.items():
            values = run.history[name]
            departure = np.abs(values - values[-1])
            unsettled |= departure > max(_SETTLED * departure.max(), least)
        settled = float(times[np.flatnonzero(unsettled)[-1] + 1]) if unsettled.any() else 0.0
        return settled if settled <= _PROVED * times[-1] else float(times[-1])

    names = ", ".join(f"`{name}`" for name in least_bands)
    help = (
        f"When {names} come to stay within 2% of their largest departure from their last values; "
        "the whole duration, if that is in its last tenth"
    )
    return Outcome("settling_time", "s", help, measure)
