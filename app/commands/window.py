"""Kinelab, a desktop lab for vehicle dynamics. With no command, it opens the window."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from kinelab.app.commands import looks, options
from kinelab.app.session import vehicles
from kinelab.app.session.lab import Lab
from kinelab.app.session.settings import CHOICES, settings_path
from kinelab.app.views.importers import importer_for
from kinelab.app.window.launch import start_lab, window_on
from kinelab.app.window.memory import share_one_heap
from kinelab.physics import SCENE_NAMES, InputError, Scenario, UntrustedScene
from kinelab.physics.formats.vehicle_file import Choices
from kinelab.physics.formats.vehicle_formats import is_vehicle_file
from kinelab.physics.scenes import is_scene_file

if TYPE_CHECKING:
    from kinelab.app.window.main import Window

FIRST_RUN = "apollo_parachutes"  # the preset that a first launch opens on


def add_arguments(parser: ArgumentParser) -> None:
    options.add_source(parser, default=SCENE_NAMES[0])
    parser.set_defaults(source=None)  # which is not the same as naming that scene
    parser.add_argument("--quality", choices=CHOICES["quality"], help="auto chooses from the renderer")
    looks.add_arguments(parser)


def execute(arguments: Namespace) -> None:
    prepare(arguments).run()


def prepare(arguments: Namespace) -> "Window":
    share_one_heap()
    if arguments.source is None:
        is_first = not arguments.set and not settings_path().exists()
        arguments.source = FIRST_RUN if is_first else SCENE_NAMES[0]
    path = Path(arguments.source).expanduser()
    scene, importer = importer_for(path) or ("", None)
    asking = importer is not None and importer.asks(path, bool(arguments.set))
    scenario = Scenario(scene) if asking else _ready(arguments, path)
    if asking and looks.any_given(arguments):
        raise InputError(f"{path.name} is opened in a dialog; choose the model and the camera in the window")
    if scenario:
        scenario = looks.applied(scenario, arguments)
    if scenario and not asking and is_vehicle_file(path):
        lab = _lab_with_vehicle(arguments, path, scenario)
    else:
        lab = start_lab(scenario, path)
    lab.settings.quality = arguments.quality or lab.settings.quality
    if path.suffix:
        lab.settings.remember(path)
    if importer and not asking:  # a dialog turns to the pages once it is answered
        lab.show_pages(scene)
    window = window_on(lab)
    if asking or scenario is None:
        window.open(path)
    return window


def _lab_with_vehicle(arguments: Namespace, path: Path, scenario: Scenario) -> Lab:
    """As if it were opened in the window, which keeps its file at hand, and then given the settings."""
    named = {name.partition(".")[0] for name in options.keywords(arguments)}
    settings = {name: scenario.values[name] for name in named if name in scenario.values}
    vehicle = vehicles.read(path, Choices(mass=settings.get("mass")))
    lab = start_lab(None)
    vehicles.show(lab, vehicle, settings=settings, look_of=scenario)
    return lab


def _ready(arguments: Namespace, path: Path) -> Scenario | None:
    """None for what the window opens itself: a scene's file, which is slow, and what it has to ask about."""
    if arguments.set or looks.any_given(arguments):
        return options.scenario_from(arguments)
    try:
        return None if is_scene_file(path) and path.is_file() else options.scenario_from(arguments)
    except UntrustedScene:
        return None
