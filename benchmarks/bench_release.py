"""Frames of a running scene, in software, beside the first release's."""

import contextlib
import json
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from harness import Result, require
from releases import FIRST, HERE, environment_for, first_release

ROUNDS, FRAMES = 12, 30
STORM = {"wave_height": 6, "wave_period": 10, "wind": 20}


class Run(NamedTuple):
    source: str
    seconds: tuple[float, float]  # over which frames are taken evenly
    changes: dict[str, float] | None = None


SCENES = {
    "splashdown": Run("splashdown", (0, 10)),
    "missile": Run("missile", (0, 5)),
    "dogfight": Run("dogfight", (0, 10)),
    "touchdown": Run("touchdown", (0, 3)),
}
WAVES = {
    "Apollo's landing": Run("apollo_parachutes", (0, 20)),
    "Apollo's landing in a storm": Run("apollo_parachutes", (0, 20), STORM),
    "a boat in sea state 4": Run("boat_sea_state_4", (0, 20)),
}
SPRAY = {"Apollo's spray at its thickest": Run("apollo_parachutes", (4.7, 5.0))}


@contextlib.contextmanager
def drawing(tree: Path) -> Iterator[Callable[[Run, float], tuple[float, float]]]:
    """Gives a job that plays on from a share of a run, and gives the time of a whole frame and of its Python.

    Those are means, because some frames do work that the next few are spared.
    """
    command = [sys.executable, HERE / "benchmarks" / "frame_server.py"]
    with subprocess.Popen(
        command, env=environment_for(tree), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:

        def play(run: Run, share: float) -> tuple[float, float]:
            seconds = run.seconds[0] + share * (run.seconds[1] - run.seconds[0])
            print(json.dumps([run.source, run.changes or {}, seconds, FRAMES]), file=server.stdin, flush=True)
            all_of_it, its_python, moved = json.loads(server.stdout.readline())
            require(moved, f"{run.source} was running")
            return all_of_it, its_python

        yield play


def measure() -> Iterator[Result]:
    whole, python = defaultdict(list), defaultdict(list)
    with drawing(HERE) as ours, drawing(first_release()) as theirs:
        turns = [(version, name, run) for name, run in SCENES.items() for version in (ours, theirs)]
        turns += [(ours, name, run) for name, run in (WAVES | SPRAY).items()]
        for turn in range(ROUNDS):
            for version, name, run in turns:
                all_of_it, its_python = version(run, turn / ROUNDS)
                whole[version, name].append(all_of_it)
                python[version, name].append(its_python)
    median = statistics.median
    for name in SCENES:
        times = [median(python[version, name]) for version in (ours, theirs)]
        yield Result(f"{name}, Python before drawing", times[0], FIRST, times[1], faster=1 / 0.7)
    for name in SCENES:
        yield Result(f"{name}, whole frame", median(whole[ours, name]), FIRST, median(whole[theirs, name]))
    for name in WAVES | SPRAY:
        times = median(whole[ours, name]), median(whole[theirs, "splashdown"])
        target = 1.3 if name in WAVES else None
        yield Result(f"{name}, whole frame", times[0], f"{FIRST}'s splashdown", times[1], slower=target)
