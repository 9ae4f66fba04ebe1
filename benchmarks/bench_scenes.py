"""Each default scene through `Simulation.advance`, history included, beside real time."""

from collections.abc import Iterator
from functools import partial

from harness import Result, median_times

from kinelab.physics import SCENE_NAMES, Simulation

SECONDS = 10  # the lively opening: a body at rest or a spent missile is cheaper
TARGETS = {"splashdown": 1500}


def opening(scene: str) -> None:
    Simulation(scene).advance(SECONDS)


def measure() -> Iterator[Result]:
    times = median_times(*(partial(opening, scene) for scene in SCENE_NAMES))
    for scene, time in zip(SCENE_NAMES, times, strict=True):
        yield Result(
            f"{scene}, first {SECONDS} s", time, "real time", SECONDS, faster=TARGETS.get(scene, 1000)
        )
