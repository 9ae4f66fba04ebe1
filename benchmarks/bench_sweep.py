"""1,024 drops of the module on two cores beside one, and the memory of a long sweep beside a short one."""

import os
import subprocess
import sys
from collections.abc import Iterator

from harness import Result, median_times, require

from kinelab.physics import sweep

DROPS = {"cg_offset.z": (-0.2, 0.6, 32), "tilt": (0, 180, 32)}


def peak_memory(side: int) -> float:
    ranges = ("--vary", f"mass=5000:20000:{side}", "--vary", f"tilt=0:180:{side}", "--duration", "0.5")
    command = [sys.executable, "-m", "kinelab.app.cli", "sweep", "splashdown", *ranges]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    require(status == 0, "the sweep ran")
    return usage.ru_maxrss * 1024.0


def measure() -> Iterator[Result]:
    rows = {}

    def run(jobs: int) -> None:
        rows[jobs] = sweep("splashdown", DROPS, duration=20, jobs=jobs)

    one, two = median_times(lambda: run(1), lambda: run(2), rounds=2)
    require(rows[1] == rows[2] and len(rows[1]) == 1024, "both give the same 1,024 rows")
    yield Result("1,024 drops of 20 s on two cores", two, "one core", one, faster=1.7)
    few, many = peak_memory(32), peak_memory(160)
    yield Result("peak memory of 25,600 runs", many, "1,024 runs", few, unit="MB")
