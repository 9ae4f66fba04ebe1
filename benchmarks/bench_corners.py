"""The slowest simulated second that the sliders can reach, with history, beside real time.

A corner has every slider at one of its ends, or a pixel from an end of 0, which may switch something off.
The search draws some at random, and then climbs from the slowest, one control at a time. It finds slow
corners, and cannot prove that there is no slower one.

    python benchmarks/bench_corners.py [SETUP ...] [--seed N]    also prints each setup's slowest settings
"""

import argparse
import contextlib
import random
import statistics
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from harness import Result

from kinelab.physics import InputError, Scenario, Simulation, SimulationError
from kinelab.physics.core.clock import TICKS_PER_SECOND, Stopped, stopping_unless
from kinelab.physics.core.progress import reporting_to
from kinelab.physics.scenes.splashdown.sea_params import sea_of
from kinelab.physics.spec.params import AXES, Choice, Flag, Number, Shortcut, Values, Vector

Corner = dict[str, Any]


class Setup(NamedTuple):
    scene: str
    fixed: Corner
    suspects: tuple[Corner, ...] = ()  # slow corners that draws seldom meet, as changes to the defaults
    admits: Callable[[Values], bool] = lambda values: True


_LIGHT = {"mass": 1000, "water_density": 2000, "gravity": 25, "height": -6}
_LIGHT |= {"cg_offset.x": 1, "cg_offset.y": 1, "cg_offset.z": -1}
_TINY = {"hull": "sphere", **{f"hull_size.{axis}": 0.2 for axis in AXES}}
_TINY |= {"bag_inflation": 1, "bag_count": 8, "bag_radius": 1.5, "bag_spread": 3, "bag_height": 4}
_NEEDLE = _TINY | {"hull_size.x": 12, "inertia.y": 10, "inertia.z": 0.04, "velocity.z": 15}
_HUGE = {"hull": "sphere", **{f"hull_size.{axis}": 12 for axis in AXES}}
_HUGE |= {f"inertia.{axis}": 0.04 for axis in AXES}
_DRAGS = (
    {"water_drag": 3, "air_density": 2, "linear_drag": 20000, "angular_drag": 50000},
    {"water_drag": 0, "air_density": 0, "linear_drag": 0, "angular_drag": 0},
)
_AFLOAT = tuple(_LIGHT | hull | drag for hull in (_TINY, _NEEDLE, _HUGE) for drag in _DRAGS)
# Waves far too steep to stand, which Kinelab warns of, can spin a light hull up until it is stopped.
_BREAKING = {"water_model": "real", "sea": "regular", "wave_period": 2, "wave_height": 14}
SETUPS = {
    "trick": Setup("splashdown", {"water_model": "trick"}, _AFLOAT),
    "real": Setup(
        "splashdown", {"water_model": "real"}, _AFLOAT, lambda values: sea_of(values).steepness <= 1
    ),
    "breaking": Setup("splashdown", _BREAKING, _AFLOAT),
    "missile": Setup("missile", {}),
    "dogfight": Setup("dogfight", {}),
    "physical": Setup("touchdown", {"contact_law": "physical"}),
    "orbiter": Setup("touchdown", {"contact_law": "orbiter"}),
}
SECONDS, DRAWS, CLIMBS = 8, 150, 2
PATIENCE = 1.5  # s for one simulated second: the rest of it is then estimated, and the search ends
_NOISE = 1.03  # a corner must be slower by more than this to count as slower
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


def slowest_second(setup: Setup, corner: Corner) -> float:
    """0 for settings that are refused, such as an empty hull."""
    slowest = 0.0
    with contextlib.suppress(InputError, SimulationError):
        sim = Simulation(Scenario(setup.scene).with_params(corner))
        while sim.time < SECONDS and slowest < PATIENCE and setup.admits(sim.params):
            slowest = max(slowest, next_second(sim))
    return slowest


def search(setup: Setup, seed: int = 0, draws: int = DRAWS) -> tuple[float, Corner]:
    ends = ends_of(setup.scene) | {name: [value] for name, value in setup.fixed.items()}
    params, draw = Scenario(setup.scene).definition.params, random.Random(seed)
    drawn = [{name: draw.choice(values) for name, values in ends.items()} for _ in range(draws)]
    worst, corner = 0.0, setup.fixed

    def attempt(other: Corner) -> None:
        nonlocal worst, corner
        if worst < PATIENCE and (trial := slowest_second(setup, other)) > _NOISE * worst:
            worst, corner = trial, other

    def applies(name: str) -> bool:
        return params[name.partition(".")[0]].applies(params.completed(corner))

    for start in (*setup.suspects, *drawn):
        attempt(start | setup.fixed)
    for name in [*ends] * CLIMBS:
        for value in ends[name]:
            if value != corner.get(name) and applies(name):
                attempt(corner | {name: value})
    if worst < PATIENCE:
        worst = statistics.median(slowest_second(setup, corner) for _ in range(3))
    return worst, {name: value for name, value in corner.items() if applies(name)}


def measure() -> Iterator[Result]:
    for name, setup in SETUPS.items():
        yield Result(
            f"the slowest second of {setup.scene} ({name})", search(setup)[0], "real time", 1, faster=1
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Searches the sliders' corners for the slowest second.")
    parser.add_argument("setups", nargs="*", metavar="SETUP", help=f"{', '.join(SETUPS)}; all by default")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--draws", type=int, default=DRAWS)
    arguments = parser.parse_args()
    for chosen in arguments.setups or SETUPS:
        seconds, found = search(SETUPS[chosen], arguments.seed, arguments.draws)
        settings = " ".join(f"--set {name}={value}" for name, value in found.items())
        print(f"{seconds:.3g} s: kinelab run {SETUPS[chosen].scene} {settings}", flush=True)
