"""Everything that a menu or a key can do, declared once for the menus, the keys and the F1 list."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from imgui_bundle import imgui

from kinelab.app import documents
from kinelab.app.lab import SPEEDS
from kinelab.app.ui import opening
from kinelab.app.ui.desk import Desk
from kinelab.app.ui.file_picker import FilePicker
from kinelab.app.ui.record_dialog import RecordDialog
from kinelab.physics import SCENE_NAMES

_KEY_NAMES = {",": "comma", ".": "period", "[": "left_bracket", "]": "right_bracket"}


class Action(NamedTuple):
    label: str
    keys: tuple[str, ...]
    run: Callable[[Desk], object]
    repeats: bool = False


def key_named(name: str) -> imgui.Key:
    name = _KEY_NAMES.get(name, name.lower())
    key: imgui.Key = getattr(
        imgui.Key, f"_{name}" if name.isdigit() else f"mod_{name}" if name in ("ctrl", "shift") else name
    )
    return key


def _open(desk: Desk) -> None:
    desk.dialog = FilePicker(desk, "Open", opening.SUFFIXES, partial(opening.open_file, desk))


def _save_as(desk: Desk) -> None:
    name = desk.lab.tab.path.name if desk.lab.tab.path else f"{desk.lab.scene}.toml"
    desk.dialog = FilePicker(desk, "Save the scenario", (".toml",), partial(documents.save, desk.lab), name)


def _save(desk: Desk) -> None:
    if desk.lab.tab.path:
        documents.save(desk.lab, desk.lab.tab.path)
    else:
        _save_as(desk)


def _export(desk: Desk) -> None:
    export = partial(documents.export_history, desk.lab)
    desk.dialog = FilePicker(desk, "Export the history", (".csv",), export, f"{desk.lab.scene}.csv")


def _screenshot(desk: Desk, other_way: bool) -> None:
    if desk.studio:
        documents.screenshot(desk.lab, desk.studio, desk.lab.settings.picture_panels != other_way)


def _record(desk: Desk) -> None:
    desk.dialog = RecordDialog(desk)


def _change_speed(desk: Desk, steps: int) -> None:
    index = min(range(len(SPEEDS)), key=lambda i: abs(SPEEDS[i] - desk.lab.speed))
    desk.lab.set_speed(SPEEDS[min(max(index + steps, 0), len(SPEEDS) - 1)])


def _next_camera(desk: Desk) -> None:
    camera, modes = desk.lab.tab.camera, desk.lab.tab.view.cameras
    camera.set_mode(modes[(modes.index(camera.mode) + 1) % len(modes)])


def _toggle_panels(desk: Desk) -> None:
    desk.lab.settings.panels = not desk.lab.settings.panels


def _quit(desk: Desk) -> None:
    desk.quitting = True


def _show_scene(name: str, desk: Desk) -> None:
    desk.lab.switch(name)


ACTIONS = {
    "play": Action("Play or pause", ("Space",), lambda desk: desk.lab.play(not desk.lab.playing)),
    "step": Action("One tick on", (".",), lambda desk: desk.lab.physics.step(1), repeats=True),
    "back": Action("One tick back", (",",), lambda desk: desk.lab.physics.step(-1), repeats=True),
    "restart": Action("Restart", ("R",), lambda desk: desk.lab.restart()),
    "slower": Action("Slower", ("[",), lambda desk: _change_speed(desk, -1)),
    "faster": Action("Faster", ("]",), lambda desk: _change_speed(desk, 1)),
    "pin": Action("Pin or unpin the run", ("P",), lambda desk: desk.lab.toggle_pin()),
    "reframe": Action("Reframe the vehicle", ("F",), lambda desk: desk.lab.tab.camera.reframe()),
    "camera": Action("Next camera", ("C",), _next_camera),
    "panels": Action("Hide or show the side panels", ("H",), _toggle_panels),
    **{
        name: Action(name.capitalize(), (str(number),), partial(_show_scene, name))
        for number, name in enumerate(SCENE_NAMES[:9], start=1)
    },
    "undo": Action("Undo", ("Ctrl+Z",), lambda desk: desk.lab.undo(), repeats=True),
    "redo": Action("Redo", ("Ctrl+Y", "Ctrl+Shift+Z"), lambda desk: desk.lab.redo(), repeats=True),
    "open": Action("Open…", ("Ctrl+O",), _open),
    "paste": Action("Paste a table or scenario", ("Ctrl+V",), opening.paste),
    "save": Action("Save", ("Ctrl+S",), _save),
    "save_as": Action("Save as…", ("Ctrl+Shift+S",), _save_as),
    "export": Action("Export the history as CSV…", ("Ctrl+E",), _export),
    "screenshot": Action("Screenshot", ("F12",), lambda desk: _screenshot(desk, False)),
    "other_screenshot": Action(
        "The same, panels switched", ("Shift+F12",), lambda desk: _screenshot(desk, True)
    ),
    "record": Action("Record a video…", ("Ctrl+R",), _record),
    "quit": Action("Quit", ("Ctrl+Q",), _quit),
}
_CHORDS = [
    (sum(int(key_named(part).value) for part in keys.split("+")), name)
    for name, action in ACTIONS.items()
    for keys in action.keys
]


def perform(desk: Desk, name: str) -> None:
    if desk.lab.snapshot or name in ("quit", "open", *SCENE_NAMES):
        with desk.reporting():
            ACTIONS[name].run(desk)


def obey_keys(desk: Desk) -> None:
    mods = imgui.get_io().key_mods
    for chord, name in _CHORDS:
        key = chord & ~imgui.Key.mod_mask_.value
        if chord - key == mods and imgui.is_key_pressed(imgui.Key(key), ACTIONS[name].repeats):
            perform(desk, name)
    if desk.lab.snapshot and not mods:
        for flag, name in desk.lab.tab.view.actions.items():
            if imgui.is_key_pressed(key_named(name), False):
                desk.lab.steer({flag: True})
