"""Kinelab, a desktop lab for vehicle dynamics. With no command, it opens the window."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from kinelab.app.commands import options
from kinelab.app.lab import Lab
from kinelab.app.notices import Notice
from kinelab.app.settings import CHOICES, load_settings

if TYPE_CHECKING:
    from kinelab.app.window import Window


def add_arguments(parser: ArgumentParser) -> None:
    options.add_source(parser, default="splashdown")
    parser.add_argument("--quality", choices=CHOICES["quality"], help="auto chooses from the renderer")


def execute(arguments: Namespace) -> None:
    prepare(arguments).run()


def prepare(arguments: Namespace) -> "Window":
    """The physics starts first, and loads its kernels while the window opens."""
    scenario, (settings, complaint) = options.scenario_from(arguments), load_settings()
    settings.quality = arguments.quality or settings.quality
    lab, path = Lab(settings), Path(arguments.source)
    if complaint:
        lab.notices.post(Notice(complaint, error=True))
    lab.open(scenario, path if path.suffix.lower() == ".toml" else None)
    if path.suffix:
        settings.remember(path)
    from kinelab.app.window import Window

    try:
        return Window(lab)
    except BaseException:
        lab.close()
        raise
