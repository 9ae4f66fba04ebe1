"""Whole frames with waves, in software, beside those of Trick's drop into flat water."""

import contextlib
import statistics
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from bench_frames import Bench
from frames import lab_at
from harness import Result

from kinelab.physics.formats.sources import open_source

STORM = {"wave_height": 6, "wave_period": 10, "wind": 20}
RUNS = {  # the source, its changes, and the seconds over which frames are taken evenly
    "Trick's drop": ("splashdown", {}, (0, 10)),
    "Apollo's landing": ("apollo_parachutes", {}, (0, 20)),
    "Apollo's landing in a storm": ("apollo_parachutes", STORM, (0, 20)),
    "a boat in sea state 4": ("boat_sea_state_4", {}, (0, 20)),
    "Apollo's spray at its thickest": ("apollo_parachutes", {}, (4.9, 5.6)),
}
FRAMES = 60


def measure() -> Iterator[Result]:
    bench, times = Bench(), {name: [] for name in RUNS}
    with contextlib.ExitStack() as stack:
        labs = {name: stack.enter_context(lab_at("splashdown", 0)) for name in RUNS}
        for name, (source, changes, _) in RUNS.items():
            labs[name].open(replace(open_source(source).with_params(changes), time=0.0))
            labs[name].settle()
        frames = {name: bench.framer(lab) for name, lab in labs.items()}
        for share in np.linspace(0, 1, FRAMES):
            for name, (_, _, (start, end)) in RUNS.items():
                # Twice, so that the timed frame follows one of its own run and has new ripples to bake.
                for later in (0, 0.03):
                    labs[name].seek(start + share * (end - start) + later)
                    labs[name].settle()
                    seconds, _ = frames[name]()
                times[name].append(seconds)
    flat, *others = RUNS
    for name in others:
        target = None if "spray" in name else 1.3
        ours, theirs = statistics.median(times[name]), statistics.median(times[flat])
        yield Result(f"{name}, whole frame", ours, flat, theirs, slower=target)
