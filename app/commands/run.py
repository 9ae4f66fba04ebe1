"""Simulates a scene with no graphics, and prints its events and final values."""

import json
import math
from argparse import ArgumentParser, Namespace

from kinelab.app.commands import flags, options
from kinelab.app.wording.labels import spoken_unit
from kinelab.physics import InputError, Simulation
from kinelab.physics.core.clock import TICK
from kinelab.physics.formats.csv_file import resampled_rows, write_csv
from kinelab.physics.scenario import LONGEST_RUN, ticks_in
from kinelab.physics.spec.params import number_within, read_number

_TICKS_A_REPORT = 5120
_MOST_ROWS = 10**8


def add_arguments(parser: ArgumentParser) -> None:
    options.add_source(parser)
    flags.add_duration(parser, "seconds to simulate (10, or as far as a saved run went)")
    parser.add_argument(
        "--every", metavar="S", default=TICK, help="seconds between the CSV's rows, such as 1/60 (0.01)"
    )
    flags.add_csv(parser, "every channel from start to end")
    flags.add_json(parser)


def execute(arguments: Namespace) -> None:
    scenario = options.scenario_from(arguments, arguments.csv)
    given = options.usual_duration(scenario) if arguments.duration is None else arguments.duration
    ticks = ticks_in("--duration", given)
    every = _interval(arguments.every, ticks * TICK)
    sim, progress = Simulation(scenario), options.Progress("simulating")
    while sim.tick < ticks:
        sim.step(min(ticks - sim.tick, _TICKS_A_REPORT))
        progress.show(sim.tick / ticks)
    if arguments.csv:
        write_csv(arguments.csv, list(sim.history), resampled_rows(sim.history, sim.scene.channels, every))
    if arguments.json:
        events = [
            {"time": e.time, "name": e.name} | ({"reason": e.reason} if e.reason else {}) for e in sim.events
        ]
        outcomes = {name: value if math.isfinite(value) else None for name, value in sim.outcomes.items()}
        result = {"scene": sim.scene.name, "time": sim.time, "final": sim.channels, "events": events}
        print(json.dumps(result | {"outcomes": outcomes}))
    elif not arguments.csv:
        _describe(sim)


def _interval(given: object, duration: float) -> float:
    """A number, or a fraction such as 1/60."""
    above, slash, below = str(given).partition("/")
    divisor = number_within("--every's divisor", below, (1e-9, 1e9)) if slash else 1.0
    every = number_within("--every", read_number("--every", above) / divisor, (1e-6, LONGEST_RUN), "s")
    if duration / every > _MOST_ROWS:
        raise InputError(f"--every {given} would write over {_MOST_ROWS:,} rows; use a longer interval")
    return every


def _describe(sim: Simulation) -> None:
    print(f"{sim.scene.name} after {sim.time:g} s")
    options.print_table(
        [
            (
                line.label,
                line.value if isinstance(line.value, str) else f"{line.value:.6g} {spoken_unit(line.unit)}",
            )
            for line in sim.readouts
        ],
        "  ",
    )
    if sim.events:
        print("events")
        options.print_table([(f"{event.time:.3f} s", event.name, event.reason) for event in sim.events], "  ")
