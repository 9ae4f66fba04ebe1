"""A user's pendulum, beside the same pendulum in a kernel written by hand."""

import math
import statistics
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numba
import numpy as np
from harness import Result, median_times, require

from kinelab.physics import Simulation
from kinelab.physics.core.clock import TICK, Clock
from kinelab.physics.core.compiler import Array
from kinelab.physics.spec.channels import Channels

PENDULUM = Path(__file__).parent.parent / "examples" / "pendulum.py"
SECONDS, SETTINGS = 600, {"damping": 0.001, "start_angle": 150}


@numba.njit(nogil=True, error_model="numpy", fastmath={"contract"})
def by_hand(pull: float, damping: float, state: Array, rows: Array) -> None:
    """Classic RK4, a step a tick, with no control of its error and no guards."""
    angle, swing = state[0], state[1]
    for i in range(len(rows)):
        if i > 0:
            a1 = -pull * math.sin(angle) - damping * swing
            s2 = swing + TICK / 2 * a1
            a2 = -pull * math.sin(angle + TICK / 2 * swing) - damping * s2
            s3 = swing + TICK / 2 * a2
            a3 = -pull * math.sin(angle + TICK / 2 * s2) - damping * s3
            s4 = swing + TICK * a3
            a4 = -pull * math.sin(angle + TICK * s3) - damping * s4
            angle += TICK / 6 * (swing + 2 * (s2 + s3) + s4)
            swing += TICK / 6 * (a1 + 2 * (a2 + a3) + a4)
        rows[i, 0], rows[i, 1] = angle, swing
    state[0], state[1] = angle, swing


class ByHand:
    """The hand-written kernel as a scene's motion, so that it pays for the same history."""

    def __init__(self, channels: Channels) -> None:
        self.channels = channels

    def run(self, model: tuple[float, float], state: Array, clock: Clock, rows: Array, extra: Array) -> None:
        by_hand(*model, state, rows)


def run(sim: Simulation) -> None:
    sim.restart()
    sim.advance(SECONDS)


def reload_time() -> float:
    times = []
    with tempfile.TemporaryDirectory() as folder:
        for version in range(5):
            path = Path(folder, "scene.py")
            path.write_text(f"{PENDULUM.read_text(encoding='utf-8')}# {version}\n", encoding="utf-8")
            began = time.perf_counter()
            Simulation(path).advance(10)
            times.append(time.perf_counter() - began)
    return statistics.median(times)


def measure() -> Iterator[Result]:
    ours, theirs = Simulation(PENDULUM, **SETTINGS), Simulation(PENDULUM, **SETTINGS)
    theirs.scene = replace(
        ours.scene,
        build=lambda values: (values["gravity"] / values["length"], values["damping"]),
        start=lambda model: np.radians([SETTINGS["start_angle"], 0.0]),
        motion=ByHand(ours.scene.channels),
        substep_cost=lambda model: 1.0,
    )
    kit, hand = median_times(partial(run, ours), partial(run, theirs))
    gap = np.abs(ours.history["angle"][:1000] - theirs.history["angle"][:1000]).max()
    require(gap < 0.01 and not ours.scene.notes, "both swing alike, and the user's is compiled")
    yield Result(f"a user's pendulum, {SECONDS} s with history", kit, "a hand-written kernel", hand, slower=2)
    yield Result("loading an edited pendulum, and 10 s of it", reload_time(), "one second", 1.0)
