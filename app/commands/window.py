"""Kinelab, a desktop lab for vehicle dynamics. With no command, it opens the window."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from kinelab.app.commands import options
from kinelab.app.session.lab import Lab
from kinelab.app.session.notices import Notice
from kinelab.app.session.settings import CHOICES, load_settings
from kinelab.physics import InputError, Scenario
from kinelab.physics.formats.meshes import MESH_SUFFIXES, read_mesh
from kinelab.physics.formats.orbiter.reader import TABLE_SUFFIXES, read_vessel

if TYPE_CHECKING:
    from kinelab.app.window.main import Window


def add_arguments(parser: ArgumentParser) -> None:
    options.add_source(parser, default="splashdown")
    parser.add_argument("--quality", choices=CHOICES["quality"], help="auto chooses from the renderer")


def execute(arguments: Namespace) -> None:
    prepare(arguments).run()


def prepare(arguments: Namespace) -> "Window":
    """The physics starts first, and loads its kernels while the window opens."""
    path = Path(arguments.source).expanduser()
    asking = _scene_that_asks(path, arguments)
    scenario = Scenario(asking) if asking else options.scenario_from(arguments)
    settings, complaint = load_settings()
    settings.quality = arguments.quality or settings.quality
    lab = Lab(settings)
    if complaint:
        lab.notices.post(Notice(complaint, error=True))
    lab.open(scenario, path)
    if path.suffix:
        settings.remember(path)
    if path.suffix.lower() in TABLE_SUFFIXES:
        lab.show_pages("touchdown", left="Gear", right="Rest")
    from kinelab.app.window.main import Window

    try:
        window = Window(lab)
    except BaseException:
        lab.close()
        raise
    if asking:
        window.open(path)
    return window


def _scene_that_asks(path: Path, arguments: Namespace) -> str:
    """For a file that leaves questions for a dialog, the scene to show behind it. A bad file is refused."""
    if path.suffix.lower() in MESH_SUFFIXES:
        if arguments.set:
            raise InputError("--set has no place beside a mesh; the window asks for its units and mass")
        read_mesh(path)
        return "splashdown"
    tabled = path.suffix.lower() in TABLE_SUFFIXES and not arguments.set
    return "touchdown" if tabled and read_vessel(path).leaves_questions else ""
