"""Draws frames on request, with whichever version of Kinelab is on its path. A line of JSON each way."""

import contextlib
import json
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import replace

from bench_frames import Bench
from frames import lab_at

from kinelab.physics import Simulation

SETTLING = 6  # frames that follow a jump, and so have everything to work out afresh
FRAME = 1 / 60  # s: the window draws no faster


def paced(frame: Callable[[], tuple[float, float]]) -> tuple[float, float]:
    seconds, tick = frame()
    time.sleep(max(FRAME - seconds, 0))
    return seconds, tick


def main() -> None:
    bench, shown = Bench(), {}
    with contextlib.ExitStack() as stack:
        for line in sys.stdin:
            source, changes, seconds, count = json.loads(line)
            if (key := f"{source} {changes}") not in shown:
                scenario = Simulation(source, **changes).scenario
                lab = stack.enter_context(lab_at(scenario.scene, 0))
                lab.open(replace(scenario, time=0.0))
                lab.settle()
                shown[key] = lab, bench.framer(lab)
            lab, frame = shown[key]
            lab.seek(seconds)
            lab.settle()
            lab.play(True)
            wholes, ticks = zip(*(paced(frame) for _ in range(SETTLING + count)), strict=True)
            lab.play(False)
            lab.settle()
            means = [statistics.mean(times[-count:]) for times in (wholes, bench.python_times)]
            print(json.dumps([*means, len(set(ticks)) > 1]), flush=True)


if __name__ == "__main__":
    main()
