"""Opens whatever the user picks, drops or pastes."""

import re
from pathlib import Path
from pkgutil import resolve_name

from imgui_bundle import imgui

from kinelab.app.session import documents
from kinelab.app.session.dressing import choose_model
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.file_params import file_params, take_file
from kinelab.app.ui.plots.overlay_dialog import open_data
from kinelab.app.views.importers import SCENARIO_SUFFIXES, importer_for, importers
from kinelab.physics import InputError
from kinelab.physics.formats.measured.reader import SUFFIXES as DATA_SUFFIXES
from kinelab.physics.formats.meshes import MESH_SUFFIXES
from kinelab.physics.formats.scenario_file import parse_scenario


def suffixes(ui: UiContext) -> tuple[str, ...]:
    imported = (suffix for _, importer in importers() for suffix in importer.suffixes)
    taken = (suffix for param in file_params(ui) for suffix in param.suffixes)
    return tuple(dict.fromkeys((*SCENARIO_SUFFIXES, ".py", *imported, *DATA_SUFFIXES, *taken)))


def open_file(ui: UiContext, path: Path) -> None:
    """The scene on show has the first claim on a file that several could take."""
    shown = ui.lab.scene if ui.lab.snapshot else ""
    found = importer_for(path, shown)
    taker = next((param for param in file_params(ui) if param.recognises(path)), None)
    if taker:
        take_file(ui, taker, path)
    elif found and shown not in ("", found[0]) and path.suffix.lower() in MESH_SUFFIXES:
        choose_model(ui.lab, "vehicle", path)  # a scene with no other use for a mesh wears it
    elif found:
        _, importer = found
        resolve_name(importer.opens)(ui, path)
    elif path.suffix.lower() in DATA_SUFFIXES:
        with ui.reporting():
            open_data(ui, path)
    else:
        documents.open_scenario(ui.lab, path)


def paste(ui: UiContext) -> None:
    text = (imgui.get_clipboard_text() or "").replace("\r\n", "\n")
    takers = [importer for _, importer in importers(ui.lab.scene) if importer.pasted]
    if not text.strip():
        kinds = " or ".join([*(importer.pasted for importer in takers), "a scenario"])
        raise InputError(f"the clipboard holds no text; copy {kinds} first")
    if takers and not re.search(r"(?im)^\s*scene\s*=\s*[\"']", text):
        resolve_name(takers[0].opens)(ui, text)
        return
    documents.load(
        ui.lab,
        "Opening the pasted scenario",
        lambda trust: parse_scenario(text, "the pasted text", trust=trust),
        lambda scenario: ui.lab.open(scenario, unsaved=True),
    )
