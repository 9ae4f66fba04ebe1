"""The top bar: scenes, presets, and the File and View menus."""

import itertools
from pathlib import Path

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from kinelab.app.frames.painter import LARGE
from kinelab.app.session import documents
from kinelab.app.session.lab import Lab
from kinelab.app.session.settings import CHOICES
from kinelab.app.ui import opening, widgets
from kinelab.app.ui.actions import ACTIONS, perform
from kinelab.app.ui.context import UiContext
from kinelab.app.ui.file_picker import FilePicker
from kinelab.app.ui.help import Help
from kinelab.app.ui.preset_gallery import draw_presets
from kinelab.app.wording.labels import label_for
from kinelab.physics import SCENE_NAMES
from kinelab.physics.scenes import scene_names

_RIGHT_WIDTH, _LEAST_PRESETS, _TAB_PADDING = 302.0, 130.0, 22.0
_LONGEST_TITLE, _SEARCH_WIDTH = 18, 140.0
_UI_SCALES = {"Automatic": 0.0, "100%": 1.0, "125%": 1.25, "150%": 1.5, "200%": 2.0, "300%": 3.0}


def draw_top_bar(ui: UiContext) -> None:
    lab, corner = ui.lab, imgui.get_cursor_screen_pos()
    imgui.get_window_draw_list().add_text(
        ui.fonts.bold,
        LARGE,
        (corner.x, corner.y + 3),
        imgui.get_color_u32(imgui.Col_.check_mark),
        "Kinelab",
    )
    imgui.set_cursor_pos_x(86)
    _scene_tabs(ui)
    imgui.same_line(0, 14)
    if lab.snapshot:
        draw_presets(ui, min(imgui.get_content_region_avail().x - _RIGHT_WIDTH - 46, 250))
        _search_button(ui)
    imgui.same_line(imgui.get_window_width() - _RIGHT_WIDTH - 12)
    tab = lab.tab if lab.snapshot else None
    _action_button(ui, "undo", icons.ICON_FA_REPLY, bool(tab and tab.undo))
    _action_button(ui, "redo", icons.ICON_FA_SHARE, bool(tab and tab.redo))
    for name, menu in (("File", _file_menu), ("View", _view_menu)):
        if widgets.icon_button(ui, name, name, ""):
            imgui.open_popup(name)
        imgui.same_line(0, 4)
        imgui.set_next_window_pos((ui.landmarks[name].x + 170, corner.y + 32), imgui.Cond_.always, (1, 0))
        if imgui.begin_popup(name):
            menu(ui)
            imgui.end_popup()
    _action_button(ui, "screenshot", icons.ICON_FA_CAMERA, bool(tab))
    _action_button(ui, "record", icons.ICON_FA_FILM, bool(tab))
    _action_button(ui, "export_run", icons.ICON_FA_FILE_EXPORT, bool(tab))
    if widgets.icon_button(ui, "help", icons.ICON_FA_CIRCLE_QUESTION, "Keys and mouse (F1)"):
        ui.dialog = Help()


def _search_button(ui: UiContext) -> None:
    """With its name and key where there is room. The View menu has it where there is none at all."""
    imgui.same_line(0, 8)
    room, action = imgui.get_content_region_avail().x - _RIGHT_WIDTH, ACTIONS["search"]
    words = f"  Search   {widgets.local_keys(action.keys[0])}" * (room > _SEARCH_WIDTH)
    help = f"Find any action, page, parameter or preset ({action.keys[0]})"
    if room > 30 and widgets.icon_button(ui, "search", icons.ICON_FA_MAGNIFYING_GLASS + words, help):
        perform(ui, "search")


def _titles(lab: Lab) -> dict[str, str]:
    """By the scenes' keys: the built-in ones, and then the user's that are open. No two are alike."""
    titles = {name: name.capitalize() for name in SCENE_NAMES}
    for key, tab in lab.tabs.items():
        if key not in titles:
            title = widgets.literal(label_for(tab.scene.name)[:_LONGEST_TITLE])
            numbered = (f"{title} {number}" for number in itertools.count(2))
            taken = {*titles.values(), "File", "View"}
            titles[key] = next(t for t in itertools.chain([title], numbered) if t not in taken)
    return titles


def _scene_tabs(ui: UiContext) -> None:
    """Those for which there is no room are in File > Scenes."""
    lab, titles = ui.lab, _titles(ui.lab)
    shown, room = lab.opening or lab.scene, imgui.get_content_region_avail().x - _RIGHT_WIDTH - _LEAST_PRESETS
    for key in [key for key in titles if key not in (*SCENE_NAMES, shown)]:
        if sum(imgui.calc_text_size(title).x + _TAB_PADDING for title in titles.values()) > room:
            del titles[key]
    chosen = widgets.tabs(ui, list(titles.values()), titles.get(shown, ""), _TAB_PADDING)
    for key, title in titles.items():
        if title == chosen:
            lab.switch(key)


def _scenes_menu(ui: UiContext) -> None:
    lab = ui.lab
    for key, title in _titles(lab).items():
        if imgui.menu_item(title, "", key == lab.scene)[0]:
            lab.switch(key)
        ui.mark(f"scene:{title}")
        widgets.tip(key if key not in SCENE_NAMES else "")
    for name in scene_names():
        if name not in (*SCENE_NAMES, *lab.tabs):
            if imgui.menu_item(f"{label_for(name)}##installed", "installed", False)[0]:
                documents.open_installed(lab, name)
            ui.mark(f"scene:{label_for(name)}")


def _action_button(ui: UiContext, name: str, icon: str, enabled: bool) -> None:
    action = ACTIONS[name]
    if widgets.icon_button(ui, name, icon, f"{action.label} ({action.keys[0]})", enabled=enabled):
        perform(ui, name)
    imgui.same_line(0, 4)


def _items(ui: UiContext, *names: str) -> None:
    for name in names:
        keys = widgets.local_keys("".join(ACTIONS[name].keys[:1]))
        if imgui.menu_item(ACTIONS[name].label, keys, False)[0]:
            perform(ui, name)
        ui.mark(f"menu:{name}")


def _file_menu(ui: UiContext) -> None:
    lab, settings = ui.lab, ui.lab.settings
    _items(ui, "open")
    if imgui.begin_menu("Open recent", bool(settings.recent)):
        for index, name in enumerate(settings.recent):
            if imgui.menu_item(f"{widgets.literal(Path(name).name)}##{index}", "", False)[0]:
                opening.open_file(ui, Path(name))
            ui.mark(f"recent:{index}")
            widgets.tip(name)
        imgui.end_menu()
    ui.mark("menu:recent")
    if imgui.begin_menu("Scenes"):
        _scenes_menu(ui)
        imgui.end_menu()
    ui.mark("menu:scenes")
    if imgui.begin_menu("Unsaved runs", bool(lab.set_aside.copies)):
        for index, path in enumerate(lab.set_aside.copies):
            if imgui.menu_item(f"{widgets.literal(documents.describe_unsaved(path))}##{index}", "", False)[0]:
                documents.restore(lab, path)
        imgui.end_menu()
    _items(ui, "paste", "save", "save_as", "export", "export_plots", "export_run", "report", "data")
    imgui.separator()
    _items(ui, "screenshot")
    if imgui.begin_menu("Screenshot options"):
        settings.picture_panels = imgui.menu_item("With the panels", "", settings.picture_panels)[1]
        imgui.separator()
        _options(
            ui,
            "picture_size",
            {size.capitalize().replace("x", " × "): size for size in CHOICES["picture_size"]},
        )
        imgui.separator()
        if imgui.menu_item("Choose the folder…", "", False)[0]:
            ui.dialog = FilePicker(
                ui, "Folder for screenshots", (), lambda path: setattr(settings, "folder", str(path))
            )
        widgets.tip(str(settings.picture_folder))
        imgui.end_menu()
    _items(ui, "record")
    imgui.separator()
    _items(ui, "quit")


def _options(ui: UiContext, setting: str, options: dict[str, str] | dict[str, float]) -> None:
    for label, value in options.items():
        if imgui.menu_item(label, "", getattr(ui.lab.settings, setting) == value)[0]:
            setattr(ui.lab.settings, setting, value)
        ui.mark(f"{setting}:{value}")


def _view_menu(ui: UiContext) -> None:
    _options(ui, "theme", {"Dark theme": "dark", "Light theme, for projectors": "light"})
    imgui.separator()
    if imgui.begin_menu("Quality"):
        _options(ui, "quality", {name.capitalize(): name for name in CHOICES["quality"]})
        imgui.end_menu()
    if imgui.begin_menu("Size of the panels"):
        _options(ui, "ui_scale", _UI_SCALES)
        imgui.end_menu()
    _items(ui, "panels", "layout", "reset")
    imgui.separator()
    _items(ui, "search")
