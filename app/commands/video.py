"""Records a scene as a GIF, an MP4 or a folder of PNG frames, with no display needed."""

import contextlib
from argparse import ArgumentParser, Namespace
from collections.abc import Generator
from pathlib import Path

from kinelab.app.commands import flags, looks, options
from kinelab.app.frames.camera import saved_camera
from kinelab.app.frames.run import HISTORY_CAP
from kinelab.app.output import drawing
from kinelab.app.output.clips import Clip, kind_of
from kinelab.app.output.sizes import parse_size
from kinelab.app.views import view_of
from kinelab.app.views.appearances import dressed
from kinelab.physics import Simulation
from kinelab.physics.spec.params import read_number


def add_arguments(parser: ArgumentParser) -> None:
    options.add_source(parser)
    parser.add_argument(
        "-o", "--output", metavar="X.gif|X.mp4|FOLDER", type=Path, required=True, help="what to write"
    )
    flags.add_duration(parser, "seconds of the run to record (up to 10 s, or as far as a saved run went)")
    parser.add_argument("--start", metavar="S", default=0, help="the moment to begin at (0)")
    parser.add_argument("--speed", metavar="X", default=1, help="0.25 is slow motion, four times as long (1)")
    parser.add_argument("--fps", metavar="N", default=25, help="frames a second (25)")
    parser.add_argument("--size", metavar="WxH", default="960x540", help="in pixels (960x540)")
    parser.add_argument("--panels", action="store_true", help="with the panels and the forecast")
    looks.add_arguments(parser)


def execute(arguments: Namespace) -> None:
    file = arguments.output if kind_of(arguments.output) else None
    scenario = looks.applied(options.scenario_from(arguments, file), arguments, file)
    start, speed = read_number("--start", arguments.start), read_number("--speed", arguments.speed)
    duration, fps = options.duration_from(arguments, scenario, start), read_number("--fps", arguments.fps)
    clip = Clip(start, duration, fps, parse_size(arguments.size), arguments.panels, speed)
    clip.check(kind_of(arguments.output))
    steps: Generator[float, None, object]
    if arguments.panels:
        from kinelab.app.commands import with_panels

        steps = with_panels.record(scenario, clip, arguments.output)
    else:
        sim, view = (
            Simulation(scenario, history_cap=HISTORY_CAP),
            dressed(view_of(scenario.definition), scenario.appearance),
        )
        camera = saved_camera(view, scenario.view, options.warn)
        steps = drawing.record(view, sim, camera, view.usual_overlays, clip, arguments.output)
    progress = options.Progress("recording")
    with contextlib.closing(steps):
        for share in steps:
            progress.show(share)
    print(arguments.output)
