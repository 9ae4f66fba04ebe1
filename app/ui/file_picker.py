"""A file picker drawn in ImGui: imgui-bundle's own needs its runner, and zenity on Linux."""

import os
from collections.abc import Callable
from pathlib import Path

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from kinelab.app.ui import widgets
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.drives import drives

_MOST_ENTRIES = 2000


class FilePicker:
    """It saves if given a name to suggest, and picks a folder if given no suffixes."""

    width = 600.0

    def __init__(
        self,
        ui: UiContext,
        title: str,
        suffixes: tuple[str, ...],
        chosen: Callable[[Path], object],
        name: str = "",
    ) -> None:
        self.title, self._suffixes, self._chosen = title, suffixes, chosen
        self._name, self._saving = name, bool(name)
        self._overwriting: Path | None = None
        self._focus, self._problem = True, ""
        self._drives: list[Path] = []
        recent = ui.lab.settings.recent
        self._enter(Path(recent[0]).parent if recent and os.path.isfile(recent[0]) else Path.cwd())  # noqa: PTH113

    def draw(self, ui: UiContext) -> bool:
        if widgets.icon_button(ui, "up", icons.ICON_FA_ARROW_UP, "The folder above"):
            self._enter(self._folder.parent)
        imgui.same_line()
        if widgets.icon_button(ui, "home", icons.ICON_FA_HOUSE, "Your home folder"):
            self._enter(Path.home())
        imgui.same_line()
        self._choose_drive(ui)
        imgui.same_line()
        widgets.paragraph(str(self._folder), ui.theme.dim)
        accepted = self._list(ui)
        imgui.set_next_item_width(-1)
        if self._focus:
            imgui.set_keyboard_focus_here()
        flags = imgui.InputTextFlags_.auto_select_all
        self._focus, self._name = (
            False,
            imgui.input_text_with_hint("##name", "A name, or a whole path", self._name, flags)[1],
        )
        accepted |= imgui.is_key_pressed(imgui.Key.enter, False) or imgui.is_key_pressed(
            imgui.Key.keypad_enter, False
        )
        if self._problem:
            widgets.warning(ui, self._problem)
        replacing = self._overwriting is not None and self._overwriting.stem == Path(self._name).stem
        accepted |= widgets.button(
            ui, "Replace" if replacing else "Save" if self._saving else "Choose", width=90
        )
        imgui.same_line()
        if widgets.button(ui, "Cancel", width=90):
            return False
        try:
            return not (accepted and self._accept(ui))
        except (OSError, RuntimeError, ValueError) as error:
            self._problem, self._focus = (
                f"That name cannot be used ({getattr(error, 'strerror', error)}).",
                True,
            )
            return True

    def _choose_drive(self, ui: UiContext) -> None:
        if widgets.icon_button(ui, "drives", icons.ICON_FA_HARD_DRIVE, "Drives"):
            self._drives = drives()
            imgui.open_popup("drives")
        if imgui.begin_popup("drives"):
            for drive in self._drives:
                if imgui.selectable(widgets.literal(str(drive)), False)[0]:
                    self._enter(drive)
                ui.mark(f"drive:{drive}")
            imgui.end_popup()

    def _list(self, ui: UiContext) -> bool:
        accepted = False
        imgui.begin_child(
            "entries", (0, min(260, imgui.get_io().display_size.y - 240)), imgui.ChildFlags_.borders
        )
        for index, (is_file, name) in enumerate(self._entries):
            icon = icons.ICON_FA_FILE if is_file else icons.ICON_FA_FOLDER
            label = f"{icon}  {widgets.literal(name)}##{index}"
            if imgui.selectable(label, name == self._name, imgui.SelectableFlags_.allow_double_click)[0]:
                if is_file:
                    self._name, accepted = name, imgui.is_mouse_double_clicked(0)
                elif not imgui.is_mouse_double_clicked(0):
                    self._enter(self._folder / name)
            ui.mark(f"entry:{name}")
        imgui.end_child()
        return accepted

    def _enter(self, folder: Path) -> None:
        self._folder, self._problem, self._entries = folder.absolute(), "", []
        try:
            with os.scandir(folder) as listing:
                found = [(not e.is_dir(), e.name) for e in listing if e.name == widgets.printable(e.name)]
        except OSError as error:
            self._problem = f"This folder cannot be listed ({error.strerror})."
            return
        wanted = [(f, n) for f, n in found if n[0] != "." and (not f or n.lower().endswith(self._suffixes))]
        self._entries = sorted(wanted, key=lambda entry: (entry[0], entry[1].lower()))[:_MOST_ENTRIES]

    def _accept(self, ui: UiContext) -> bool:
        name, self._focus = self._name.strip().strip('"'), True
        path = self._folder / Path(name).expanduser()
        if path.is_dir() == (not self._suffixes):
            if self._saving and path.suffix.lower() not in self._suffixes:
                path = path.with_name(path.name + self._suffixes[0])
            if self._saving and path.exists() and self._overwriting != path:
                self._overwriting, self._problem = path, f"{path.name} is already there. Replace it?"
                return False
            with ui.reporting():
                self._chosen(path)
            return True
        if path.is_dir():
            self._enter(path.resolve())
            self._name = "" if name else self._name
        else:
            self._problem = f"{name} is not a folder."
        return False
