"""Opens whatever the user picks, drops or pastes."""

import re
from pathlib import Path

from imgui_bundle import imgui

from kinelab.app.session import documents
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.workbenches.gear_import import import_look, import_vehicle
from kinelab.app.ui.workbenches.hull_import import import_hull
from kinelab.physics import InputError
from kinelab.physics.formats.meshes import MESH_SUFFIXES
from kinelab.physics.formats.orbiter.reader import TABLE_SUFFIXES
from kinelab.physics.formats.scenario_file import parse_scenario

SUFFIXES = (".toml", ".png", *TABLE_SUFFIXES, *MESH_SUFFIXES)


def open_file(ui: UiContext, path: Path) -> None:
    """A mesh is the vehicle's while the touchdown scene is shown, and otherwise a hull."""
    suffix = path.suffix.lower()
    if suffix in TABLE_SUFFIXES:
        import_vehicle(ui, path)
    elif suffix in MESH_SUFFIXES:
        (import_look if ui.lab.snapshot and ui.lab.scene == "touchdown" else import_hull)(ui, path)
    else:
        documents.open_scenario(ui.lab, path)


def paste(ui: UiContext) -> None:
    text = (imgui.get_clipboard_text() or "").replace("\r\n", "\n")
    if not text.strip():
        raise InputError("the clipboard holds no text; copy a touchdown table or a scenario first")
    if not re.search(r"(?im)^\s*scene\s*=\s*[\"']", text):
        import_vehicle(ui, text)
        return
    ui.lab.tasks.start(
        "Opening the pasted scenario",
        lambda task: documents.prepared(parse_scenario(text, "the pasted text")),
        lambda scenario: ui.lab.open(scenario, unsaved=True),
    )
