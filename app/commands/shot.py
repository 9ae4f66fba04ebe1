"""Saves a picture of a scene, with no display needed. The PNG carries the run that it shows."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from kinelab.app.commands import options
from kinelab.app.output.sizes import parse_size
from kinelab.app.render.graphics import Graphics
from kinelab.app.render.renderer import Renderer
from kinelab.app.session.lab import Lab
from kinelab.app.session.settings import Settings
from kinelab.app.ui.offscreen import OffscreenCapture
from kinelab.physics import InputError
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


def execute(arguments: Namespace) -> None:
    scenario, size = options.scenario_from(arguments, arguments.output), parse_size(arguments.size)
    usual = _USUAL_TIME if scenario.time is None else scenario.time
    time = number_within("--at", usual if arguments.at is None else arguments.at, (0, LONGEST_RUN), "s")
    if arguments.output.suffix.lower() != ".png":
        raise InputError(f"{arguments.output}: pictures are PNG files; end the name with .png")
    lab = Lab(Settings(forecast=arguments.panels))
    try:
        lab.open(replace(scenario, time=time))
        capture = OffscreenCapture(Renderer(Graphics.headless()))
        lab.settle()
        image = capture.picture(lab, size, arguments.panels)
    finally:
        lab.close()
    if beside := write_picture(image, lab.scenario(), arguments.output):
        options.warn(f"the run is too large to ride in the picture, and is saved as {beside}")
    print(arguments.output)
