"""Escape, names that ImGui would cut, the file picker's drives, and a Mac's keys."""

from pathlib import Path

import pytest
from app_support import difference, panels_with
from imgui_bundle import imgui

from kinelab.app.ui import drives, widgets


def popups():
    return len(imgui.get_current_context().open_popup_stack)


@pytest.mark.parametrize("menu", ["File", "View", "presets", "camera", "overlays", "speed", "channels 0"])
def test_escape_closes_a_menu(menu):
    with panels_with("missile") as panels:
        panels.click(menu)
        assert popups() == 1
        panels.key("Escape")
        assert popups() == 0


def test_the_picker_lists_drives_and_escape_closes_the_list_before_the_dialog():
    root = Path(Path.cwd().anchor)
    folder = next(path for path in sorted(root.iterdir()) if path.is_dir() and path.name[0].isalpha())
    with panels_with("missile") as panels:
        panels.key("Ctrl+O")
        panels.click("drives")
        panels.key("Escape")
        assert popups() == 1 and panels.ui.dialog
        panels.click("drives")
        panels.click(f"drive:{root}")
        assert f"entry:{folder.name}" in panels.ui.landmarks
        panels.key("Escape")
        assert popups() == 0 and not panels.ui.dialog


@pytest.mark.not_on_windows("it has letters for drives")
def test_mounted_volumes_are_drives(tmp_path, monkeypatch):
    for name in ("USB", "Backup", ".hidden"):
        (tmp_path / name).mkdir()
    monkeypatch.setattr(drives, "_mount_folders", lambda: [tmp_path / "missing", tmp_path])
    assert drives.drives() == [Path("/"), tmp_path / "Backup", tmp_path / "USB"]


@pytest.mark.parametrize("text", ["a##b", "a###b", "##", "a#", "#a#b"])
def test_a_literal_label_is_as_wide_as_its_whole_text(text):
    with panels_with("missile"):
        shown = imgui.calc_text_size(f"{widgets.literal(text)}##id", hide_text_after_double_hash=True)
        assert shown.x == imgui.calc_text_size(text).x


@pytest.mark.parametrize("place", ["title", "recent", "picker"])
def test_what_follows_two_hashes_in_a_name_is_drawn(place, tmp_path, monkeypatch):
    def picture(ending):
        path = tmp_path / f"run##{ending}.toml"
        path.write_text('format = 1\nscene = "missile"\n')
        with panels_with("missile", recent=[str(path)] * (place == "recent")) as panels:
            if place == "title":
                panels.open(path)
                panels.lab.play(False)
            elif place == "recent":
                panels.click("File")
                panels.click("menu:recent")
            else:
                panels.key("Ctrl+O")
            panels.frames(12)
            x, y, width, height = panels.ui.landmarks[
                {"title": "presets", "recent": "recent:0", "picker": f"entry:{path.name}"}[place]
            ]
            path.unlink()
            return panels.picture().crop((x, y, x + min(width, 120), y + height))

    monkeypatch.chdir(tmp_path)
    assert difference(picture("111"), picture("888")) > 0.5


@pytest.mark.parametrize("key", ["mod_super", "mod_ctrl"])
def test_on_a_mac_cmd_or_ctrl_and_a_drag_pulls(key):
    with panels_with("splashdown") as panels:
        panels.io.config_mac_osx_behaviors = True
        panels.point("view")
        panels.io.add_key_event(getattr(imgui.Key, key), True)
        panels.frames()
        panels.press(True)
        panels.point("view", 0.6, 0.4)
        assert panels.lab.values["pull"] and not any(panels.lab.tab.camera.saved()["pan"])
        panels.press(False)
        assert not panels.lab.values["pull"]


@pytest.mark.parametrize(("mac", "right", "wrong"), [(True, "Cmd+", "Ctrl+"), (False, "Ctrl+", "Cmd+")])
def test_labels_name_the_key_that_works(mac, right, wrong, monkeypatch):
    said = []

    def listen(function):
        return lambda *given: said.extend(word for word in given if isinstance(word, str)) or function(*given)

    for name in ("menu_item", "text_colored", "text_unformatted"):
        monkeypatch.setattr(imgui, name, listen(getattr(imgui, name)))
    monkeypatch.setattr(widgets, "tip", listen(widgets.tip))
    with panels_with("touchdown") as panels:
        panels.io.config_mac_osx_behaviors = mac
        said.clear()
        panels.click("Gear")
        panels.click("File")
        panels.key("Escape")
        panels.key("F1")
    assert {f"{right}S", f"{right}drag", f"Undo ({right}Z)"} <= set(said)
    assert not [text for text in said if wrong in text]
