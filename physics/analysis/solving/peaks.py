"""Guards a search against the car's peak loads, which are read only at each tick.

A hard enough impact is over between two ticks, and reads as the gentlest of all. A search would find that.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from kinelab.physics.analysis.trials import Result, Trial
from kinelab.physics.core.clock import TICK
from kinelab.physics.errors import KinelabError, SimulationError
from kinelab.physics.scenario import Scenario
from kinelab.physics.simulation import Simulation
from kinelab.physics.spec.body import STANDARD_GRAVITY
from kinelab.physics.spec.outcomes import Trace

_PEAKS = ("peak_g", "peak_load", "most_g_load", "most_total_load", "most_load_")
_MISSED = 1.1  # a tick's mean load, over the highest that was read
_WORTH_SAYING = 1.05  # the true peak, over that


def reads_peaks(scenario: Scenario, measures: Iterable[str]) -> bool:
    return scenario.scene == "touchdown" and any(name.startswith(_PEAKS) for name in measures)


@dataclass(frozen=True)
class PeakTrial(Trial):
    """A run fails if its change of velocity across a tick shows a load that no tick saw."""

    def _result(self, trace: Trace) -> Result:
        changes = np.diff([trace.history[name] for name in ("vx", "vy", "vz")]) / TICK
        changes[2] += trace.values["gravity"]
        felt, read = np.linalg.norm(changes, axis=0) / STANDARD_GRAVITY, trace.history["tick_peak_g"].max()
        for edit in self.scenario.edits:  # until such an edit, the sum above is not of the right things
            if edit.changes.keys() & {"gravity", "slope"}:
                felt[: edit.tick + 1] = 0.0
        if felt.max(initial=0.0) > _MISSED * read + 0.01:
            raise SimulationError(
                "its impact was too sharp to be read every 10 ms; kinelab land finds peaks between ticks"
            )
        return super()._result(trace)


def missed_peak(scenario: Scenario, ticks: int) -> list[str]:
    """A sentence, if finer steps find a peak well above the one that was read."""
    try:
        read, fine = (Simulation(scenario, fine_steps=flag) for flag in (scenario.values["fine_steps"], True))
        read.step(ticks)
        fine.step(ticks)
    except KinelabError:
        return []
    seen, true = read.outcomes["peak_load"], float(fine.cursor.state.peaks["load"][:-1].max())
    if true <= _WORTH_SAYING * seen or not seen:
        return []
    return [f"loads are read every 10 ms; between ticks the largest is {true / seen - 1:.0%} higher"]
