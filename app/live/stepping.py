"""Simulating in growing batches, so that even a very stiff run gives its thread back soon."""

import time
from collections.abc import Callable

from kinelab.physics import Simulation

HISTORY_CAP = 8 * 2**20  # bytes of rows for each run; older ones are simulated again when wanted
SLICE = 0.02  # s of stepping, after which commands get their turn
_QUICK = 0.001  # s


def step_for_a_slice(sim: Simulation, ticks: int, seconds: float = SLICE) -> int:
    return _in_batches(sim.step, ticks, seconds)


def record_for_a_slice(sim: Simulation, tick: int, seconds: float = SLICE) -> bool:
    """Lengthens the recording toward a tick. True if there is more to do."""
    missing = tick - (sim.recording.ticks - 1)
    return _in_batches(sim.record_ahead, missing, seconds) < missing


def _in_batches(advance: Callable[[int], None], ticks: int, seconds: float) -> int:
    deadline, done, batch = time.perf_counter() + seconds, 0, 4
    while done < ticks and (began := time.perf_counter()) < deadline:
        count = min(batch, ticks - done)
        advance(count)
        # A batch has a cost of its own, so a quick run takes few.
        done, batch = done + count, batch * (12 if time.perf_counter() - began < _QUICK else 3)
    return done
