"""Everything that a menu or a key can do, declared once for the menus, the keys and the F1 list."""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import NamedTuple

from imgui_bundle import imgui

from kinelab.app.session import documents, reporting
from kinelab.app.session.lab import SPEEDS
from kinelab.app.ui import opening
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.file_picker import FilePicker
from kinelab.app.ui.plots.menus import export_picker
from kinelab.app.ui.plots.overlay_dialog import choose_data
from kinelab.app.ui.record_dialog import RecordDialog
from kinelab.physics import SCENE_NAMES
from kinelab.physics.study import FROM_START, LAYOUTS, LIVE

_KEY_NAMES = {",": "comma", ".": "period", "[": "left_bracket", "]": "right_bracket"}


class Action(NamedTuple):
    label: str
    keys: tuple[str, ...]
    run: Callable[[UiContext], object]
    repeats: bool = False
    others: str = ""  # more words that the palette finds it by


def key_named(name: str) -> imgui.Key:
    name = _KEY_NAMES.get(name, name.lower())
    key: imgui.Key = getattr(
        imgui.Key, f"_{name}" if name.isdigit() else f"mod_{name}" if name in ("ctrl", "shift") else name
    )
    return key


def _open(ui: UiContext) -> None:
    ui.dialog = FilePicker(ui, "Open", opening.suffixes(ui), partial(opening.open_file, ui))


def _save_as(ui: UiContext) -> None:
    name = ui.lab.tab.path.name if ui.lab.tab.path else f"{ui.lab.tab.scene.name}.toml"
    ui.dialog = FilePicker(ui, "Save the scenario", (".toml",), partial(documents.save, ui.lab), name)


def _save(ui: UiContext) -> None:
    if ui.lab.tab.path:
        documents.save(ui.lab, ui.lab.tab.path)
    else:
        _save_as(ui)


def _export(ui: UiContext) -> None:
    export = partial(documents.export_history, ui.lab)
    ui.dialog = FilePicker(ui, "Export the history", (".csv",), export, f"{ui.lab.tab.scene.name}.csv")


def _report(ui: UiContext) -> None:
    write = partial(reporting.write_report, ui.lab, ui.capture)
    ui.dialog = FilePicker(ui, "Write a report", (".html",), write, f"{ui.lab.tab.scene.name}.html")


def _screenshot(ui: UiContext, other_way: bool) -> None:
    if ui.capture:
        documents.screenshot(ui.lab, ui.capture, ui.lab.settings.picture_panels != other_way)


def _record(ui: UiContext) -> None:
    ui.dialog = RecordDialog(ui)


def _export_run(ui: UiContext) -> None:
    from kinelab.app.ui.export_dialog import ExportDialog  # only now, to spare the launch

    ui.dialog = ExportDialog(ui)


def _search(ui: UiContext) -> None:
    ui.dialog = resolve_name("kinelab.app.ui.palette.dialog:Palette")(ui)  # by name: it lists these actions


def _reset_layout(ui: UiContext) -> None:
    ui.lab.settings.reset_layout()
    if ui.lab.snapshot:
        ui.lab.change_study(layout="side", plots=None, time_range=None)


def _change_speed(ui: UiContext, steps: int) -> None:
    index = min(range(len(SPEEDS)), key=lambda i: abs(SPEEDS[i] - ui.lab.speed))
    ui.lab.set_speed(SPEEDS[min(max(index + steps, 0), len(SPEEDS) - 1)])


def _next_camera(ui: UiContext) -> None:
    camera = ui.lab.tab.camera
    camera.set_mode(camera.modes[(camera.modes.index(camera.mode) + 1) % len(camera.modes)])


def _flat_camera(mode: str, ui: UiContext) -> None:
    ui.lab.tab.camera.toggle_flat(mode)


def _toggle_panels(ui: UiContext) -> None:
    ui.lab.settings.panels = not ui.lab.settings.panels


def _switch_edit_mode(ui: UiContext) -> None:
    ui.lab.set_edit_mode(LIVE if ui.lab.tab.from_start else FROM_START)


def _next_layout(ui: UiContext) -> None:
    ui.lab.change_study(layout=LAYOUTS[(LAYOUTS.index(ui.lab.study.layout or "side") + 1) % len(LAYOUTS)])


def _quit(ui: UiContext) -> None:
    ui.quitting = True


def _show_scene(name: str, ui: UiContext) -> None:
    ui.lab.switch(name)


ACTIONS = {
    "search": Action("Search for anything…", ("Ctrl+K",), _search),
    "play": Action("Play or pause", ("Space",), lambda ui: ui.lab.play(not ui.lab.playing)),
    "step": Action("One tick on", (".",), lambda ui: ui.lab.physics.step(1), repeats=True),
    "back": Action("One tick back", (",",), lambda ui: ui.lab.physics.step(-1), repeats=True),
    "restart": Action("Restart", ("R",), lambda ui: ui.lab.restart()),
    "slower": Action("Slower", ("[",), lambda ui: _change_speed(ui, -1)),
    "faster": Action("Faster", ("]",), lambda ui: _change_speed(ui, 1)),
    "pin": Action("Pin or unpin the run", ("P",), lambda ui: ui.lab.toggle_pin(), others="compare"),
    "edit_mode": Action("Edit live, or from the start", ("F2",), _switch_edit_mode),
    "layout": Action("Plots beside, below, over", ("F3",), _next_layout),
    "reframe": Action("Reframe the vehicle", ("F",), lambda ui: ui.lab.tab.camera.reframe()),
    "camera": Action("Next camera", ("C",), _next_camera),
    "side": Action("From the side, and back", ("7",), partial(_flat_camera, "side")),
    "top": Action("From the top", ("8",), partial(_flat_camera, "top")),
    "front": Action("From the front", ("9",), partial(_flat_camera, "front")),
    "panels": Action("Hide or show the side panels", ("H",), _toggle_panels),
    **{
        name: Action(name.capitalize(), (str(number),), partial(_show_scene, name))
        for number, name in enumerate(SCENE_NAMES[:6], start=1)
    },
    "undo": Action("Undo", ("Ctrl+Z",), lambda ui: ui.lab.undo(), repeats=True),
    "redo": Action("Redo", ("Ctrl+Y", "Ctrl+Shift+Z"), lambda ui: ui.lab.redo(), repeats=True),
    "open": Action("Open…", ("Ctrl+O",), _open, others="file scenario mesh vehicle scene"),
    "paste": Action("Paste a table or scenario", ("Ctrl+V",), opening.paste),
    "save": Action("Save", ("Ctrl+S",), _save),
    "save_as": Action("Save as…", ("Ctrl+Shift+S",), _save_as),
    "export": Action("Export the history as CSV…", ("Ctrl+E",), _export),
    "export_run": Action(
        "Export for another program…",
        ("Ctrl+G",),
        _export_run,
        others="chase code C++ C# Unreal Unity Blender glTF animation Tacview",
    ),
    "data": Action("Lay a CSV over a plot…", ("Ctrl+D",), choose_data, others="measured logged overlay"),
    "export_plots": Action(
        "Export the plots…", ("Ctrl+Shift+E",), lambda ui: export_picker(ui, ui.lab.plotted.plots)
    ),
    "report": Action("Write a report…", ("Ctrl+P",), _report, others="write HTML print"),
    "screenshot": Action("Screenshot", ("F12",), lambda ui: _screenshot(ui, False)),
    "other_screenshot": Action(
        "Screenshot, panels switched", ("Shift+F12",), lambda ui: _screenshot(ui, True)
    ),
    "record": Action("Record a video…", ("Ctrl+R",), _record),
    "reset": Action("Reset the layout and options", (), _reset_layout),
    "quit": Action("Quit", ("Ctrl+Q",), _quit),
}
_CHORDS = [
    (sum(int(key_named(part).value) for part in keys.split("+")), name)
    for name, action in ACTIONS.items()
    for keys in action.keys
]


def perform(ui: UiContext, name: str) -> None:
    if ui.lab.snapshot or name in ("quit", "open", "reset", *SCENE_NAMES):
        with ui.reporting():
            ACTIONS[name].run(ui)


def obey_keys_while_typing(ui: UiContext) -> None:
    """The palette leaves a value ready to type, so it must open from there too."""
    if imgui.get_io().key_ctrl and imgui.is_key_pressed(imgui.Key.k, False):
        ui.typing = ""
        perform(ui, "search")


def obey_keys(ui: UiContext) -> None:
    mods = imgui.get_io().key_mods
    for chord, name in _CHORDS:
        key = chord & ~imgui.Key.mod_mask_.value
        if chord - key == mods and imgui.is_key_pressed(imgui.Key(key), ACTIONS[name].repeats):
            perform(ui, name)
    if ui.lab.snapshot and not mods:
        for flag, name in ui.lab.tab.view.actions.items():
            if imgui.is_key_pressed(key_named(name), False):
                ui.lab.steer({flag: True})
