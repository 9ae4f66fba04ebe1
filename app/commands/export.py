"""Writes a tuned chase as C++ or C#, a flight for Tacview, or any run as a glTF animation."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from kinelab.app.commands import flags, looks, options
from kinelab.app.frames.run import HISTORY_CAP
from kinelab.app.output.export.actors import USUAL_FPS, Span
from kinelab.app.output.export.formats import FORMATS, check_export, format_for, usual_name, write_export
from kinelab.app.session.overwriting import check_target
from kinelab.physics import InputError, Simulation
from kinelab.physics.spec.params import read_number


def add_arguments(parser: ArgumentParser) -> None:
    options.add_source(parser)
    help = "; ".join(f"{each.name}: {each.label}" for each in FORMATS.values()) + " (as the output is named)"
    parser.add_argument("--to", metavar="|".join(FORMATS), help=help)
    help = "what to write (a name from the scene's); only an earlier export is ever replaced"
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, help=help)
    help = "seconds of the run to export (up to 10 s, or as far as a saved run went)"
    flags.add_duration(parser, help)
    parser.add_argument("--start", metavar="S", help="the moment to begin at (0)")
    parser.add_argument("--fps", metavar="N", help=f"poses a second ({USUAL_FPS})")
    looks.add_model_arguments(parser)


def execute(arguments: Namespace) -> None:
    kind = format_for(arguments.to, arguments.output)
    if kind.is_code and (flag := _given(arguments, "duration", "start", "fps")):
        raise InputError(f"{flag} has no place here: {kind.name} holds the values and the law, and no run")
    if kind.name != "glb" and looks.any_model(arguments):
        raise InputError(f"a model has no place in {kind.name}; only glb holds geometry")
    scenario = options.scenario_from(arguments, arguments.output)
    path = arguments.output or Path(usual_name(kind, scenario.definition))
    scenario = looks.with_their_models(scenario, arguments, path)
    check_target(path, scenario, None)
    replaces = check_export(kind, scenario, path)

    start = read_number("--start", 0 if arguments.start is None else arguments.start)
    fps = read_number("--fps", USUAL_FPS if arguments.fps is None else arguments.fps)
    span = Span(start, options.duration_from(arguments, scenario, start), fps)
    sim = Simulation(scenario, history_cap=HISTORY_CAP)
    if kind.is_code:
        sim.seek(scenario.time or 0.0)
    for note in write_export(kind, sim, span, path, options.Progress("exporting").show):
        options.warn(note)
    if replaces:
        print(f"replaced the earlier export in {path}", file=sys.stderr)
    print(path)


def _given(arguments: Namespace, *names: str) -> str:
    return next((f"--{name}" for name in names if getattr(arguments, name) is not None), "")
