"""Saves a picture of a scene, with no display needed. The PNG carries the run that it shows."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from PIL.Image import Image

from kinelab.app.commands import looks, options
from kinelab.app.frames.camera import saved_camera
from kinelab.app.frames.run import HISTORY_CAP, Run
from kinelab.app.output import drawing
from kinelab.app.output.sizes import parse_size
from kinelab.app.views import view_of
from kinelab.app.views.appearances import dressed
from kinelab.physics import InputError, Scenario, Simulation
from kinelab.physics.formats.picture_file import write_picture
from kinelab.physics.scenario import LONGEST_RUN
from kinelab.physics.spec.params import number_within

_USUAL_TIME = 2.0  # s


def add_arguments(parser: ArgumentParser) -> None:
    options.add_source(parser)
    parser.add_argument(
        "-o", "--output", metavar="X.png", type=Path, required=True, help="the picture to write"
    )
    parser.add_argument("--at", metavar="S", help="the moment to show (2, or where a saved run stood)")
    parser.add_argument("--size", metavar="WxH", default="1280x720", help="in pixels (1280x720), up to 8K")
    parser.add_argument("--panels", action="store_true", help="with the panels and the forecast")
    looks.add_arguments(parser)


def execute(arguments: Namespace) -> None:
    scenario, size = options.scenario_from(arguments, arguments.output), parse_size(arguments.size)
    scenario = looks.applied(scenario, arguments, arguments.output)
    usual = _USUAL_TIME if scenario.time is None else scenario.time
    time = number_within("--at", usual if arguments.at is None else arguments.at, (0, LONGEST_RUN), "s")
    if arguments.output.suffix.lower() != ".png":
        raise InputError(f"{arguments.output}: pictures are PNG files; end the name with .png")
    if arguments.panels:
        from kinelab.app.commands import with_panels

        image, shown = with_panels.picture(replace(scenario, time=time), size)
    else:
        image, shown = _picture(scenario, time, size)
    if beside := write_picture(image, shown, arguments.output):
        options.warn(f"the run is too large to ride in the picture, and is saved as {beside}")
    print(arguments.output)


def _picture(scenario: Scenario, time: float, size: tuple[int, int]) -> tuple[Image, Scenario]:
    """With the run as the picture shows it."""
    sim, view = (
        Simulation(scenario, history_cap=HISTORY_CAP),
        dressed(view_of(scenario.definition), scenario.appearance),
    )
    sim.seek(time)
    camera = saved_camera(view, scenario.view, options.warn)
    image = drawing.draw(view, Run.of(sim).moment(sim.tick), camera, view.usual_overlays, size)
    return image, replace(sim.scenario, view=camera.saved())
