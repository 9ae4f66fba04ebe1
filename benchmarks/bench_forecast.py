"""From an edit to a new forecast of 10 s, through both threads, as a slider's drag goes."""

import statistics
import time
from collections.abc import Iterator

from frames import lab_at
from harness import Result, require

SLIDERS = {"splashdown": "mass", "missile": "max_speed", "dogfight": "stiffness", "touchdown": "mass"}
EDITS = 40


def measure() -> Iterator[Result]:
    for scene, name in SLIDERS.items():
        with lab_at(scene, 0.3) as lab:
            usual, times = lab.values[name], []
            for step in range(1, EDITS + 1):
                began = time.perf_counter()
                lab.set({name: usual * (1 + step / 200)})
                lab.settle()
                times.append(time.perf_counter() - began)
                forecast = lab.forecast
                require(forecast.end.values[name] == lab.values[name], "the forecast follows the edit")
                require(forecast.last(lab.tick) == lab.tick + 1000, "the forecast covers 10 s")
            yield Result(f"{scene}, edit to forecast", statistics.median(times), "one frame", 0.033, slower=1)
