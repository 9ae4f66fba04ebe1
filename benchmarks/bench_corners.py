"""The slowest simulated second that the sliders can reach, with history, beside real time.

A corner has every slider at one of its ends, or a pixel from an end of 0, which may switch something off.
The search draws some at random, and then climbs from the slowest, one control at a time. It finds slow
corners, and cannot prove that there is no slower one.

    python benchmarks/bench_corners.py [SETUP ...] [--seed N]    also prints each setup's slowest settings
"""

import argparse
import random
import statistics
import time
from collections.abc import Iterator
from typing import Any

from harness import Result

from kinelab.physics import InputError, Scenario, Simulation, SimulationError
from kinelab.physics.core.clock import TICKS_PER_SECOND, Stopped, stopping_unless
from kinelab.physics.core.progress import reporting_to
from kinelab.physics.spec.params import AXES, Choice, Flag, Number, Shortcut, Vector

Corner = dict[str, Any]

SETUPS: dict[str, tuple[str, Corner]] = {
    "trick": ("splashdown", {"water_model": "trick"}),
    "real": ("splashdown", {"water_model": "real"}),
    "missile": ("missile", {}),
    "dogfight": ("dogfight", {}),
    "physical": ("touchdown", {"contact_law": "physical"}),
    "orbiter": ("touchdown", {"contact_law": "orbiter"}),
}
SECONDS, DRAWS, CLIMBS = 8, 150, 2
PATIENCE = 1.5  # s for one simulated second: the rest of it is then estimated, and the search ends
_PIXELS = 250  # along a slider
_ON_A_PAGE = ("hull", "hull_size")  # hidden from the panel, but with sliders elsewhere


def ends_of(scene: str) -> dict[str, list[Any]]:
    """Each control's extremes."""
    ends: dict[str, list[Any]] = {}
    for param in Scenario(scene).definition.params:
        if (param.hidden and param.name not in _ON_A_PAGE) or param.momentary or isinstance(param, Shortcut):
            continue
        if isinstance(param, Vector):
            ends |= {f"{param.name}.{axis}": _ends(param) for axis in AXES}
        elif isinstance(param, Number):
            ends[param.name] = _ends(param)
        elif isinstance(param, Choice | Flag):
            ends[param.name] = list(param.options) if isinstance(param, Choice) else [False, True]
    return ends


def _ends(param: Number) -> list[float]:
    low, high = param.slider
    least = [high / _PIXELS] if low == 0 and param.kind != "integer" and not param.log else []
    return [low, *least, high]


def next_second(sim: Simulation) -> float:
    """Its time. A hull's coefficients are worked out once, so a second that needed some is run again."""
    before, prepared = sim.copy(), []
    began = last = time.thread_time()

    def prepare(work: str, share: float) -> None:
        nonlocal last
        prepared.append(work)
        last = time.thread_time()

    try:
        with reporting_to(prepare), stopping_unless(lambda: time.thread_time() - last < PATIENCE):
            sim.advance(1)
    except Stopped:
        return _estimate(before)
    return next_second(before) if prepared else time.thread_time() - began


def _estimate(sim: Simulation) -> float:
    began, first = time.thread_time(), sim.tick
    while time.thread_time() - began < PATIENCE and sim.tick < first + TICKS_PER_SECOND:
        sim.step()
    return max((time.thread_time() - began) * TICKS_PER_SECOND / (sim.tick - first), PATIENCE)


def slowest_second(scene: str, corner: Corner) -> float:
    """0 for settings that are refused, such as an empty hull."""
    slowest = 0.0
    try:
        sim = Simulation(Scenario(scene).with_params(corner))
        while sim.time < SECONDS and slowest < PATIENCE:
            slowest = max(slowest, next_second(sim))
    except (InputError, SimulationError):
        pass
    return slowest


def search(setup: str, seed: int = 0) -> tuple[float, Corner]:
    scene, fixed = SETUPS[setup]
    ends, draw = ends_of(scene) | {name: [value] for name, value in fixed.items()}, random.Random(seed)
    params = Scenario(scene).definition.params
    slowest_second(scene, fixed)  # compiles
    worst, corner = 0.0, fixed
    for _ in range(DRAWS):
        drawn = {name: draw.choice(values) for name, values in ends.items()}
        if worst < PATIENCE and (trial := slowest_second(scene, drawn)) > worst:
            worst, corner = trial, drawn

    def applies(name: str) -> bool:
        return params[name.partition(".")[0]].applies(params.completed(corner))

    for name in [*ends] * CLIMBS:
        for value in ends[name]:
            if value != corner[name] and applies(name) and worst < PATIENCE:
                trial = slowest_second(scene, corner | {name: value})
                if trial > 1.03 * worst:  # more than the clock's noise
                    worst, corner = trial, corner | {name: value}
    if worst < PATIENCE:
        worst = statistics.median(slowest_second(scene, corner) for _ in range(3))
    return worst, {name: value for name, value in corner.items() if applies(name)}


def measure() -> Iterator[Result]:
    for setup, (scene, fixed) in SETUPS.items():
        work = ", ".join([scene, *(f"{name} = {value}" for name, value in fixed.items())])
        yield Result(f"the slowest second of {work}", search(setup)[0], "real time", 1, faster=1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Searches the sliders' corners for the slowest second.")
    parser.add_argument("setups", nargs="*", metavar="SETUP", help=f"{', '.join(SETUPS)}; all by default")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for chosen in arguments.setups or SETUPS:
        seconds, found = search(chosen, arguments.seed)
        settings = " ".join(f"--set {name}={value}" for name, value in found.items())
        print(f"{seconds:.3g} s: kinelab run {SETUPS[chosen][0]} {settings}", flush=True)
