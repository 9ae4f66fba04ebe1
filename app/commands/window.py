"""Kinelab, a desktop lab for vehicle dynamics. With no command, it opens the window."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from kinelab.app.commands import options
from kinelab.app.session.settings import CHOICES
from kinelab.app.views.importers import importer_for
from kinelab.app.window.launch import start_lab, window_on
from kinelab.physics import SCENE_NAMES, Scenario, UntrustedScene
from kinelab.physics.scenes import is_scene_file

if TYPE_CHECKING:
    from kinelab.app.window.main import Window


def add_arguments(parser: ArgumentParser) -> None:
    options.add_source(parser, default=SCENE_NAMES[0])
    parser.add_argument("--quality", choices=CHOICES["quality"], help="auto chooses from the renderer")


def execute(arguments: Namespace) -> None:
    prepare(arguments).run()


def prepare(arguments: Namespace) -> "Window":
    path = Path(arguments.source).expanduser()
    scene, importer = importer_for(path) or ("", None)
    asking = importer is not None and importer.asks(path, bool(arguments.set))
    scenario = Scenario(scene) if asking else _ready(arguments, path)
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


def _ready(arguments: Namespace, path: Path) -> Scenario | None:
    """None for what the window opens itself: a scene's file, which is slow, and what it has to ask about."""
    if arguments.set:
        return options.scenario_from(arguments)
    try:
        return None if is_scene_file(path) and path.is_file() else options.scenario_from(arguments)
    except UntrustedScene:
        return None
