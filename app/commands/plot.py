"""Draws a run's plots, with its pins and measured data, as SVG, PNG or PDF. It needs no display."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from kinelab.app.commands import flags, options
from kinelab.app.frames.run import Run
from kinelab.app.output.plot_file import check_plot_path, write_plots
from kinelab.app.plotting.activity import active_span, framed
from kinelab.app.plotting.compared import PinnedRun, named
from kinelab.app.plotting.figures import drawable, usual_plots
from kinelab.app.plotting.sources import Comparison, Source, Titled, titled_channels
from kinelab.app.views import view_of
from kinelab.physics import InputError, KinelabError, Scenario, Simulation
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.errors import unknown_name
from kinelab.physics.scenario import LONGEST_RUN, ticks_in
from kinelab.physics.study import MOST_CHANNELS, MOST_PLOTS, USUAL_DURATION, Plot

_TICKS_A_REPORT = 5120


def add_arguments(parser: ArgumentParser) -> None:
    options.add_source(parser)
    parser.add_argument(
        "-o", "--output", metavar="X.svg|X.png|X.pdf", type=Path, required=True, help="what to write"
    )
    help = "seconds to draw (as a saved run was zoomed, or the part where something happens)"
    flags.add_duration(parser, help)
    help = "in place of the run's own plots: z,vz over time, vz:z against z, or z:spectrum (may be repeated)"
    parser.add_argument(
        "--channels", "--plot", dest="plot", action="append", default=[], metavar="CHANNELS", help=help
    )


def execute(arguments: Namespace) -> None:
    check_plot_path(arguments.output)
    scenario = options.scenario_from(arguments, arguments.output)
    study, view = scenario.study, view_of(scenario.definition)
    ticks = _ticks(scenario) if arguments.duration is None else ticks_in("--duration", arguments.duration)
    if not ticks:
        raise InputError("--duration must be at least 0.01 s, for there to be anything to draw")
    sim = Simulation(scenario)
    channels = titled_channels(sim.cursor, view)
    if len(arguments.plot) > MOST_PLOTS:
        raise InputError(f"--plot is given {len(arguments.plot)} times; the limit is {MOST_PLOTS}")
    plots = tuple(_plot(words, channels) for words in arguments.plot) or drawable(study.plots or (), channels)
    plots = plots or usual_plots(view, sim.params, None, channels)

    run, pins = _simulated(sim, ticks, "simulating"), []
    for number, pin in enumerate(study.pins or (), start=1):
        try:
            pins.append(PinnedRun(pin, _simulated(Simulation(pin.scenario), ticks, f"pin {number}")))
        except KinelabError as error:
            raise InputError(f"pin {number}: {error}") from None
    name, pinned = named(run, pins)
    sources = [Source(pin.name, "pin", pin.run.recording, pin.colour) for pin in pinned]
    comparison = Comparison(channels, [Source(name, "present", run.recording), *sources], study.overlays)
    span = (0.0, sim.time)
    if arguments.duration is None:
        span = study.time_range or framed(active_span(comparison, plots, 0.0, 0.0), sim.time)
    drawn = replace(scenario, study=replace(study, plots=plots))
    write_plots(plots, comparison, span, drawn, arguments.output)
    print(arguments.output)


def _ticks(scenario: Scenario) -> int:
    """As far as the window had it, and past any edit."""
    study, edited = scenario.study, scenario.edits[-1].time + USUAL_DURATION if scenario.edits else 0.0
    zoomed = study.time_range[1] + 1 / TICKS_PER_SECOND if study.time_range else 0.0
    seconds = max(study.duration or max(USUAL_DURATION, edited), scenario.time or 0.0, zoomed)
    return ticks_in("the duration", min(seconds, LONGEST_RUN))


def _plot(words: str, channels: Mapping[str, Titled]) -> Plot:
    listed, _, other = (part.strip() for part in words.partition(":"))
    names = tuple(dict.fromkeys(name.strip() for name in listed.split(",")))
    is_spectrum = other == "spectrum" and other not in channels
    against = "" if is_spectrum or other == "time" else other
    for name in (*names, *filter(None, [against])):
        if name not in channels:
            raise InputError(f"--plot {words}: {unknown_name('channel', name, channels)}")
    if len(names) > MOST_CHANNELS:
        raise InputError(f"--plot {words}: a plot takes {MOST_CHANNELS} channels at most; repeat --plot")
    return Plot(names, "spectrum" if is_spectrum else "against" if against else "time", against)


def _simulated(sim: Simulation, ticks: int, label: str) -> Run:
    progress = options.Progress(label)
    while sim.tick < ticks:
        sim.step(min(ticks - sim.tick, _TICKS_A_REPORT))
        progress.show(sim.tick / ticks)
    return Run.of(sim)
