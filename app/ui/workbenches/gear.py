"""The Gear page: bring a vehicle in, tune it, and take it back to Orbiter."""

from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from kinelab.app.session import documents
from kinelab.app.ui import opening, sliders, widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.file_picker import FilePicker
from kinelab.app.ui.parameters import named_controls
from kinelab.app.ui.workbenches.gear_import import import_look
from kinelab.app.ui.workbenches.points import draw_points
from kinelab.physics import export_table, tune
from kinelab.physics.analysis.tuning import RATIO_LIMITS, TRAVEL_LIMITS, USUAL_RATIO
from kinelab.physics.formats.meshes import MESH_SUFFIXES
from kinelab.physics.formats.orbiter.reader import TABLE_SUFFIXES
from kinelab.physics.spec.params import Number

_TRAVEL = Number(
    "travel", 0.1, "How deep each support rests.", unit="m", limits=TRAVEL_LIMITS, slider=(0.01, 1), log=True
)
_RATIO = Number(
    "damping_ratio",
    USUAL_RATIO,
    "Of the whole body in heave: 1 is critical.",
    limits=RATIO_LIMITS,
    slider=(0, 2),
)
_COPIES = {"Copy Lua": "lua", "Copy C++": "cpp"}


class _Wanted:
    def __init__(self) -> None:
        self.figures = {param.name: param.default for param in (_TRAVEL, _RATIO)}


def draw_gear(ui: UiContext) -> None:
    with ui.reporting():
        _bring_in(ui)
    widgets.heading(ui, "Tune")
    _tune(ui)
    widgets.heading(ui, "Take it back to Orbiter")
    with ui.reporting():
        _take_back(ui)
    widgets.heading(ui, "Points: x right, y up, z forward")
    draw_points(ui)
    if ui.lab.values["mesh_file"]:
        widgets.heading(ui, "Mesh")
        named_controls(ui, "mesh_scale mesh_axes")


def _bring_in(ui: UiContext) -> None:
    helps = {
        "Open…": "A Lua, C++ or .cfg file with touchdown points. You can also drop it on the window.",
        "Paste": "A table from the clipboard (Ctrl+V).",
        "Mesh…": "What the vehicle looks like: .msh, OBJ, STL, PLY or glTF, with its origin at the CG.",
    }
    pressed = widgets.buttons(ui, helps)
    if pressed == "Open…":
        suffixes = (*TABLE_SUFFIXES, ".toml")
        ui.dialog = FilePicker(ui, "Open a vehicle", suffixes, partial(opening.open_file, ui))
    elif pressed == "Mesh…":
        ui.dialog = FilePicker(ui, "Open the vehicle's mesh", MESH_SUFFIXES, partial(import_look, ui))
    elif pressed:
        opening.paste(ui)


def _tune(ui: UiContext) -> None:
    """Moving either figure tunes at once, so that the forecast follows."""
    wanted, moves = ui.shared(_Wanted).figures, []
    for param in (_TRAVEL, _RATIO):
        if moved := sliders.parameter(ui, param, wanted[param.name], param.default):
            wanted[param.name] = moved.value
            moves.append(moved)
    help = "Solves each support's stiffness and damping, and lowers it so that the vehicle rests level."
    if widgets.button(ui, "Tune the supports", help, width=-1) or moves:
        with ui.reporting():
            changes = tune(ui.lab.values, **wanted)
            ui.lab.set(changes, continuing=any(moved.continuing for moved in moves))
            if not moves:
                ui.lab.restart()


def _take_back(ui: UiContext) -> None:
    helps = dict.fromkeys(_COPIES, "The table, in Orbiter's frame, to the clipboard.")
    pressed = widgets.buttons(
        ui, {**helps, "Save…": "The same to a file of its own, as Lua or C++ by its name."}
    )
    if pressed in _COPIES:
        imgui.set_clipboard_text(_exported(ui, _COPIES[pressed]))
        ui.lab.notices.say(f"The table is on the clipboard, as {pressed.removeprefix('Copy ')}.", "saved")
    elif pressed:

        def save(path: Path) -> None:
            language = "lua" if path.suffix.lower() == ".lua" else "cpp"
            documents.save_table(ui.lab, _exported(ui, language), language, path)

        ui.dialog = FilePicker(ui, "Save the table", (".lua", ".cpp", ".h"), save, "touchdown_points.lua")


def _exported(ui: UiContext, language: str) -> str:
    text, warnings = export_table(ui.lab.values, language)
    for warning in warnings:
        ui.lab.notices.say(warning)
    return text
