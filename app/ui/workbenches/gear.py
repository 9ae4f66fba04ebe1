"""The Gear page: bring a vehicle in, tune it, and take it back to Orbiter."""

from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from kinelab.app.session import documents
from kinelab.app.ui import opening, widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.file_picker import FilePicker
from kinelab.app.ui.parameters import named_controls
from kinelab.app.ui.workbenches.gear_file import draw_origins, draw_variants
from kinelab.app.ui.workbenches.gear_import import import_look
from kinelab.app.ui.workbenches.gear_write import draw_write
from kinelab.app.ui.workbenches.points import draw_points
from kinelab.app.ui.workbenches.tuning import draw_tuning
from kinelab.physics import export_table
from kinelab.physics.analysis.gear import is_jsbsim
from kinelab.physics.formats.jsbsim.writer import contacts_text
from kinelab.physics.formats.meshes import MESH_SUFFIXES
from kinelab.physics.formats.vehicle_formats import VEHICLE_SUFFIXES

_COPIES = {"Copy Lua": "lua", "Copy C++": "cpp"}


def draw_gear(ui: UiContext) -> None:
    with ui.reporting():
        _bring_in(ui)
        draw_variants(ui)
    widgets.heading(ui, "Tune")
    draw_tuning(ui)
    jsbsim = is_jsbsim(ui.lab.values)
    widgets.heading(ui, f"Take it back to {'JSBSim' if jsbsim else 'Orbiter'}")
    with ui.reporting():
        draw_write(ui)
        (_copy_contacts if jsbsim else _take_back)(ui)
    widgets.heading(ui, "Points: x aft, y right, z up" if jsbsim else "Points: x right, y up, z forward")
    draw_points(ui)
    draw_origins(ui)
    if ui.lab.values["mesh_file"]:
        widgets.heading(ui, "Mesh")
        named_controls(ui, "mesh_scale mesh_axes")


def _bring_in(ui: UiContext) -> None:
    helps = {
        "Open…": "Orbiter's Lua, C++ or .cfg, or a JSBSim aircraft. You can also drop it on the window.",
        "Paste": "A table from the clipboard (Ctrl+V).",
        "Mesh…": "What the vehicle looks like: .msh, OBJ, STL, PLY or glTF, with its origin at the CG.",
    }
    pressed = widgets.buttons(ui, helps)
    if pressed == "Open…":
        suffixes = (*VEHICLE_SUFFIXES, ".toml")
        ui.dialog = FilePicker(ui, "Open a vehicle", suffixes, partial(opening.open_file, ui))
    elif pressed == "Mesh…":
        ui.dialog = FilePicker(ui, "Open the vehicle's mesh", MESH_SUFFIXES, partial(import_look, ui))
    elif pressed:
        opening.paste(ui)


def _copy_contacts(ui: UiContext) -> None:
    if widgets.button(
        ui, "Copy XML", "The contacts' places, springs and friction, to the clipboard.", width=-1
    ):
        imgui.set_clipboard_text(contacts_text(ui.lab.values))
        ui.lab.notices.say(
            "The contacts are on the clipboard, without steering, brakes or orientation.", "saved"
        )


def _take_back(ui: UiContext) -> None:
    helps = dict.fromkeys(_COPIES, "The table, in Orbiter's frame, to the clipboard.")
    pressed = widgets.buttons(
        ui, {**helps, "Export…": "The same to a file of its own, as Lua or C++ by its name."}
    )
    if pressed in _COPIES:
        imgui.set_clipboard_text(_exported(ui, _COPIES[pressed]))
        ui.lab.notices.say(f"The table is on the clipboard, as {pressed.removeprefix('Copy ')}.", "saved")
    elif pressed:

        def save(path: Path) -> None:
            language = "lua" if path.suffix.lower() == ".lua" else "cpp"
            documents.save_table(ui.lab, _exported(ui, language), language, path)

        ui.dialog = FilePicker(ui, "Export the table", (".lua", ".cpp", ".h"), save, "touchdown_points.lua")


def _exported(ui: UiContext, language: str) -> str:
    text, warnings = export_table(ui.lab.values, language)
    for warning in warnings:
        ui.lab.notices.say(warning)
    return text
