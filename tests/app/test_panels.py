"""The panels, with events put straight into ImGui."""

import csv
from types import SimpleNamespace

import numpy as np
import pytest
from app_support import difference, panels_with
from PIL import Image

from kinelab.app.session.settings import Settings, load_settings, save_settings, settings_path
from kinelab.physics import SCENE_NAMES, Simulation
from kinelab.physics.formats.sources import presets
from kinelab.physics.scenes import get_scene


def test_a_slider_drags_types_resets_and_undoes():
    with panels_with("dogfight") as panels:
        lab = panels.lab
        camera = lab.tab.camera.saved()
        panels.drag("damping", (0.3, 0.5), (0.6, 0.5), (3.0, 8.0))
        assert lab.values["damping"] == 6 and lab.tab.camera.saved() == camera
        panels.key("Ctrl+Z")
        assert lab.values["damping"] == 1.5
        panels.enter("damping:value", "42.5")
        assert lab.values["damping"] == 42.5 and (lab.scene, lab.playing) == ("dogfight", False)
        for bad, complaint in (("9,300", "comma"), ("-1", "0 to 1e+12"), ("nan", "out of range")):
            panels.enter("damping:value", bad)
            assert complaint in panels.notices and lab.values["damping"] == 42.5
        panels.click("damping:value")
        panels.type("7", then="Escape")
        assert lab.values["damping"] == 42.5
        panels.click("damping:reset")
        assert lab.values["damping"] == 1.5


def test_a_starting_value_runs_the_scene_again_to_the_same_moment():
    with panels_with("splashdown") as panels:
        panels.lab.seek(3)
        panels.click("Start")
        panels.enter("height:value", 8)
        plain = Simulation("splashdown", height=8)
        plain.advance(3)
        assert (panels.lab.tick, panels.ui.moment.now["z"]) == (300, plain.channels["z"])


@pytest.mark.parametrize("scene", SCENE_NAMES)
def test_every_parameter_has_a_control_inside_the_smallest_window(scene):
    params = [param for param in get_scene(scene).params if not param.hidden]
    unfolded = {f"{scene}.{param.group}": True for param in params}
    with panels_with(scene, (1024, 3000), switches=unfolded) as panels:
        marks = panels.ui.landmarks
        for param in params:
            assert (param.name in marks or f"{param.name}.z" in marks) == param.applies(panels.lab.values)
        assert all(box.x >= 0 and box.x + box.width <= 1024 for box in marks.values())


def test_scrubbing_brings_the_past_back_and_an_edit_there_branches():
    with panels_with("splashdown") as panels:
        lab = panels.lab
        lab.seek(1.0)
        panels.frames()
        early = panels.picture().crop((280, 100, 960, 630))
        lab.seek(4)
        lab.set({"mass": 15_000})
        lab.seek(10)
        panels.frames()
        panels.drag("timeline", (0.4, 0.5), (0.1505, 0.5))
        assert (lab.values["mass"], lab.snapshot.run.recording.ticks) == (9300, 1001)
        assert (there := lab.tick) == pytest.approx(300, abs=3)
        panels.key(",")
        panels.key(".")
        panels.key(".")
        assert lab.tick == there + 1
        panels.enter("linear_drag:value", 100)
        assert [edit.changes for edit in lab.scenario().edits] == [{"linear_drag": 100}]
        lab.undo()
        lab.seek(1.0)
        panels.frames()
        assert difference(panels.picture().crop((280, 100, 960, 630)), early) == 0


def test_plots_take_any_channel_and_a_click_seeks():
    with panels_with("splashdown") as panels:
        panels.click("plot 0", 0.6, 0.4)
        assert 400 < panels.lab.tick < 700
        panels.click("channels 1")
        panels.type("omega", then="")
        panels.click("channel:omega_x")
        assert panels.lab.settings.plots["splashdown"] == "z;tilt,omega_x;volume"


def test_the_mouse_pulls_the_car_by_the_point_that_it_is_on():
    with panels_with("touchdown") as panels:
        lab = panels.lab
        lab.seek(3)
        panels.hold("Ctrl")
        panels.point("view", 0.5, 0.52)
        panels.press(True)
        panels.point("view", 0.5, 0.1)
        held = np.array(lab.values["pull_point"])
        assert lab.values["pull"] and held[1] < -0.5 and abs(held[0]) < 1
        lab.play(False)
        lab.seek(6)
        panels.frames()
        assert panels.ui.moment.now["z"] > 0.35
        panels.press(False)
        assert not lab.values["pull"]


def test_keys_and_a_controller_steer_and_let_go():
    with panels_with("missile") as panels:
        panels.hold("D")
        panels.frames(8)
        assert panels.lab.values["steer_right"] == 120
        panels.hold("D", False)
        panels.interface.controls.controller = SimpleNamespace(leftx=0.05, lefty=-1.0)
        panels.frames(8)
        assert (panels.lab.values["steer_right"], panels.lab.values["steer_up"]) == (0, 120)
        panels.key("X")
        assert panels.lab.values["self_destruct"]


@pytest.mark.parametrize("preset", presets())
def test_every_preset_draws_from_every_camera_with_every_overlay(preset):
    with panels_with(preset, (480, 300), 0.5) as panels:
        lab = panels.lab
        lab.settings.switches = {f"{lab.scene}.{overlay.name}": True for overlay in lab.tab.view.overlays}
        lab.toggle_pin()
        for step, mode in enumerate(lab.tab.view.cameras):
            lab.tab.camera.set_mode(mode)
            lab.seek(6.1 * step)
            panels.frames(1)
            assert np.asarray(panels.picture().crop((140, 30, 320, 270))).std() > 5
        assert panels.notices == ""


def test_save_open_and_export(tmp_path):
    with panels_with("touchdown") as panels:
        lab = panels.lab
        lab.seek(1)
        lab.set({"throttle": 1})
        lab.seek(2.5)
        panels.drag("view", (0.5, 0.5), (0.8, 0.6))
        saved = (lab.tab.camera.saved(), panels.ui.moment.now)
        for key in ("Ctrl+S", "Ctrl+E"):
            panels.key(key)
            panels.type(tmp_path / "my run")
            panels.finish()
        panels.key("F12")
        panels.finish()
        with (tmp_path / "my run.csv").open() as file:
            rows = list(csv.DictReader(file))
        assert len(rows) == 251 and float(rows[-1]["x"]) == saved[1]["x"]
        for path in (tmp_path / "my run.toml", *lab.settings.picture_folder.glob("*.png")):
            panels.click("presets")
            panels.click("preset:car_moon")
            assert lab.values["gravity"] < 2
            panels.open(path)
            assert (lab.tab.camera.saved(), panels.ui.moment.now) == saved
            assert lab.settings.recent[0] == str(path)


def test_a_file_that_cannot_be_read_or_written_leaves_the_run_alone(tmp_path):
    (tmp_path / "bad.toml").write_text('format = 1\nscene = "missile"\n[params]\nthrist = 1\n')
    with panels_with("splashdown") as panels:
        snapshot = panels.lab.snapshot
        panels.open(tmp_path / "bad.toml")
        assert "line 4" in panels.notices and "did you mean 'thrust'" in panels.notices
        panels.key("Ctrl+S")
        panels.type(tmp_path / "nowhere" / "run.toml")
        panels.finish()
        assert "cannot be written" in panels.notices
        assert panels.lab.snapshot is snapshot and panels.lab.tab.path is None


def test_saving_over_a_file_asks_first(tmp_path):
    path = tmp_path / "run.toml"
    path.write_text("mine")
    with panels_with("missile") as panels:
        panels.key("Ctrl+S")
        panels.type(path)
        panels.finish()
        assert path.read_text() == "mine"
        panels.click("Replace")
        panels.finish()
        assert Simulation(path).scene.name == "missile"


@pytest.mark.parametrize("cancel", [False, True])
def test_recording_from_the_window(cancel):
    with panels_with("missile") as panels:
        panels.key("Ctrl+R")
        panels.enter("Size", "96x64")
        panels.enter("To (s)", 60 if cancel else 0.2)
        panels.click("Record")
        if cancel:
            panels.frames()
            panels.click("Cancel")
        panels.finish()
        files = list(panels.lab.settings.picture_folder.iterdir())
        assert [Image.open(path).n_frames for path in files] == ([] if cancel else [5])


def test_the_layout_is_remembered_and_can_be_reset():
    with panels_with("splashdown") as panels:
        panels.click("View")
        panels.click("theme:light")
        panels.drag("left edge", (0.5, 0.5), (10, 0.5))
        save_settings(panels.lab.settings)
        settings, complaint = load_settings()
        assert (settings.theme, complaint) == ("light", "") and settings.left_width > 300
        assert np.asarray(panels.picture())[600, 20].min() > 230
        panels.click("View")
        panels.click("menu:reset")
        assert panels.lab.settings == Settings()


@pytest.mark.parametrize(
    "text", ["", "{", "[]", '{"format": 9}', '{"format": 1, "theme": "pink", "horizon": NaN, "recent": [1]}']
)
def test_damaged_settings_are_reported_and_kept(text):
    settings_path().parent.mkdir(parents=True)
    settings_path().write_text(text)
    settings, complaint = load_settings()
    assert settings == Settings() and "settings.json" in complaint
    assert settings_path().with_suffix(".damaged.json").read_text() == text
