"""Brings in a JSBSim aircraft, which leaves nothing to ask."""

from pathlib import Path

from kinelab.app.session import documents
from kinelab.app.ui.context import UiContext
from kinelab.physics import Scenario, open_vehicle


def import_aircraft(ui: UiContext, path: Path) -> None:
    def show(scenario: Scenario) -> None:
        ui.lab.open(scenario, path)
        ui.lab.show_pages("touchdown")
        ui.lab.settings.remember(path)

    ui.lab.tasks.start(f"Reading {path.name}", lambda task: documents.prepared(open_vehicle(path)), show)
