"""Brings in a JSBSim aircraft, which leaves nothing to ask."""

from pathlib import Path

from kinelab.app.session import vehicles
from kinelab.app.ui.context import UiContext
from kinelab.physics.formats.vehicle_file import Choices


def import_aircraft(ui: UiContext, path: Path) -> None:
    ui.lab.tasks.start(
        f"Reading {path.name}",
        lambda task: vehicles.read(path, Choices()),
        lambda found: vehicles.show(ui.lab, found),
    )
