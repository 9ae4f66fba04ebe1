"""The top bar: scenes, presets, and the File and View menus."""

from pathlib import Path

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from kinelab.app import documents
from kinelab.app.settings import CHOICES
from kinelab.app.ui import opening, widgets
from kinelab.app.ui.actions import ACTIONS, perform
from kinelab.app.ui.desk import Desk
from kinelab.app.ui.file_picker import FilePicker
from kinelab.app.ui.help import Help
from kinelab.app.ui.theme import LARGE
from kinelab.physics import SCENE_NAMES, Scenario
from kinelab.physics.formats.sources import presets

_RIGHT_WIDTH = 268.0
_UI_SCALES = {"Automatic": 0.0, "100%": 1.0, "125%": 1.25, "150%": 1.5, "200%": 2.0, "300%": 3.0}


def draw_top_bar(desk: Desk) -> None:
    lab, corner = desk.lab, imgui.get_cursor_screen_pos()
    imgui.get_window_draw_list().add_text(
        desk.fonts.bold,
        LARGE,
        (corner.x, corner.y + 3),
        imgui.get_color_u32(imgui.Col_.check_mark),
        "Kinelab",
    )
    imgui.set_cursor_pos_x(86)
    shown = (lab.opening or lab.scene).capitalize()
    chosen = widgets.tabs(desk, [name.capitalize() for name in SCENE_NAMES], shown, padding=22)
    if chosen != shown:
        lab.switch(chosen.lower())
    imgui.same_line(0, 14)
    if lab.snapshot:
        _presets(desk, min(imgui.get_content_region_avail().x - _RIGHT_WIDTH - 10, 250))
    imgui.same_line(imgui.get_window_width() - _RIGHT_WIDTH - 12)
    tab = lab.tab if lab.snapshot else None
    _action_button(desk, "undo", icons.ICON_FA_REPLY, bool(tab and tab.undo))
    _action_button(desk, "redo", icons.ICON_FA_SHARE, bool(tab and tab.redo))
    for name, menu in (("File", _file_menu), ("View", _view_menu)):
        if widgets.icon_button(desk, name, name, ""):
            imgui.open_popup(name)
        imgui.same_line(0, 4)
        imgui.set_next_window_pos((desk.landmarks[name].x + 170, corner.y + 32), imgui.Cond_.always, (1, 0))
        if imgui.begin_popup(name):
            menu(desk)
            imgui.end_popup()
    _action_button(desk, "screenshot", icons.ICON_FA_CAMERA, bool(tab))
    _action_button(desk, "record", icons.ICON_FA_FILM, bool(tab))
    if widgets.icon_button(desk, "help", icons.ICON_FA_CIRCLE_QUESTION, "Keys and mouse (F1)"):
        desk.dialog = Help()


def _action_button(desk: Desk, name: str, icon: str, enabled: bool) -> None:
    action = ACTIONS[name]
    if widgets.icon_button(desk, name, icon, f"{action.label} ({action.keys[0]})", enabled=enabled):
        perform(desk, name)
    imgui.same_line(0, 4)


def _presets(desk: Desk, width: float) -> None:
    lab = desk.lab
    assert lab.snapshot
    title = lab.tab.path.name if lab.tab.path else lab.snapshot.run.scenario.title
    if not widgets.drop_down(desk, "presets", title[:80] or "Presets", max(width, 60)):
        return
    choices = {"defaults": Scenario(lab.scene, title="The defaults")}
    choices |= {name: preset for name, preset in presets().items() if preset.scene == lab.scene}
    for name, preset in choices.items():
        if imgui.selectable(widgets.literal(preset.title), preset.title == title)[0]:
            lab.open(preset)
        desk.mark(f"preset:{name}")
        widgets.tip(preset.description)
    imgui.end_combo()


def _items(desk: Desk, *names: str) -> None:
    for name in names:
        if imgui.menu_item(ACTIONS[name].label, widgets.local_keys(ACTIONS[name].keys[0]), False)[0]:
            perform(desk, name)
        desk.mark(f"menu:{name}")


def _file_menu(desk: Desk) -> None:
    lab, settings = desk.lab, desk.lab.settings
    _items(desk, "open")
    if imgui.begin_menu("Open recent", bool(settings.recent)):
        for index, name in enumerate(settings.recent):
            if imgui.menu_item(f"{widgets.literal(Path(name).name)}##{index}", "", False)[0]:
                opening.open_file(desk, Path(name))
            desk.mark(f"recent:{index}")
            widgets.tip(name)
        imgui.end_menu()
    desk.mark("menu:recent")
    if imgui.begin_menu("Unsaved runs", bool(lab.left_behind)):
        for index, path in enumerate(lab.left_behind):
            if imgui.menu_item(f"{widgets.literal(documents.describe_unsaved(path))}##{index}", "", False)[0]:
                documents.restore(lab, path)
        imgui.end_menu()
    _items(desk, "paste", "save", "save_as", "export")
    imgui.separator()
    _items(desk, "screenshot")
    if imgui.begin_menu("Screenshot options"):
        settings.picture_panels = imgui.menu_item("With the panels", "", settings.picture_panels)[1]
        imgui.separator()
        _options(
            desk,
            "picture_size",
            {size.capitalize().replace("x", " × "): size for size in CHOICES["picture_size"]},
        )
        imgui.separator()
        if imgui.menu_item("Choose the folder…", "", False)[0]:
            desk.dialog = FilePicker(
                desk, "Folder for screenshots", (), lambda path: setattr(settings, "folder", str(path))
            )
        widgets.tip(str(settings.picture_folder))
        imgui.end_menu()
    _items(desk, "record")
    imgui.separator()
    _items(desk, "quit")


def _options(desk: Desk, setting: str, options: dict[str, str] | dict[str, float]) -> None:
    for label, value in options.items():
        if imgui.menu_item(label, "", getattr(desk.lab.settings, setting) == value)[0]:
            setattr(desk.lab.settings, setting, value)
        desk.mark(f"{setting}:{value}")


def _view_menu(desk: Desk) -> None:
    _options(desk, "theme", {"Dark theme": "dark", "Light theme, for projectors": "light"})
    imgui.separator()
    if imgui.begin_menu("Quality"):
        _options(desk, "quality", {name.capitalize(): name for name in CHOICES["quality"]})
        imgui.end_menu()
    if imgui.begin_menu("Size of the panels"):
        _options(desk, "ui_scale", _UI_SCALES)
        imgui.end_menu()
    _items(desk, "panels")
    if imgui.menu_item("Reset the layout and options", "", False)[0]:
        desk.lab.settings.reset_layout()
    desk.mark("menu:reset")
