"""The real window under Xvfb, worked with xdotool."""

import signal
import subprocess
import sys
import time

import psutil
import pytest
from app_support import difference, kinelab_json
from PIL import Image
from running_window import WINDOWS, xdotool


def test_orbit_drag_a_slider_switch_scene_and_save_a_screenshot(launch, home):
    window = launch("splashdown")
    window.until(lambda state: state.time > 1.2)
    start = window.pause()
    before = None if WINDOWS else window.photograph()  # it is taken through X

    turned = window.drag("view", (0.5, 0.5), (0.7, 0.6)).camera
    assert (start.camera["azimuth"] - turned["azimuth"]) % 360 == pytest.approx(0.3 * 0.2 * 696, abs=1)
    assert turned["elevation"] > start.camera["elevation"]
    assert WINDOWS or difference(window.photograph(), before) > 1
    xdotool("click", 4)
    assert window.until(lambda state: state.camera["zoom"] < 1)
    camera = window.drag("view", (0.5, 0.5), (0.6, 0.5), button=3).camera
    assert any(camera["pan"])

    window.drag("mass", (0.6, 0.5), (0.8, 0.5), (0.8, 9))
    heavier = window.until(lambda state: state.idle and state.values["mass"] > 20_000)
    assert heavier.now["weight"] == pytest.approx(heavier.values["mass"] * 9.81)
    assert heavier.forecast_end["z"] != start.forecast_end["z"]
    assert (heavier.camera, heavier.time) == (camera, start.time)

    window.key("Escape")
    window.click("Touchdown")
    window.until(lambda state: state.scene == "touchdown" and state.time > 0.5)
    paused = window.pause()
    window.key("F12")
    window.click("screenshot")
    window.until(lambda state: state.idle and window.output.count(".png") == 2)
    pictures = sorted((home / "pictures" / "Kinelab").glob("*.png"))
    assert len(pictures) == 2 and any(str(path) in window.state.notices[-1] for path in pictures)
    assert Image.open(pictures[0]).size == (1280, 720)
    assert kinelab_json("run", pictures[0])["final"].items() <= paused.now.items()
    assert window.quit() == 0


def test_driving_replays_exactly_and_losing_focus_lets_go(launch, tmp_path):
    window, other = launch("touchdown"), launch("missile")
    other.pause()
    window.focus()
    xdotool("keydown", "w", "keydown", "d")
    window.until(lambda state: state.now["speed"] > 2 and state.values["steer"] == 1)
    other.focus()
    window.until(lambda state: state.values["throttle"] == state.values["steer"] == 0)
    xdotool("keyup", "w", "keyup", "d")
    window.focus()
    window.enter("mass:value", "1500")
    end = window.pause()
    window.key("ctrl+s")
    window.type("drive")
    window.key("Return")
    window.until(lambda state: state.idle and (tmp_path / "drive.toml").exists())
    assert end.values["mass"] == 1500 and end.now["y"] < 0
    assert kinelab_json("run", tmp_path / "drive.toml")["final"].items() <= end.now.items()


@pytest.mark.parametrize(
    "ending",
    [pytest.param("interrupted", marks=pytest.mark.not_on_windows("it has no SIGINT to send")), "killed"],
)
def test_an_unsaved_run_and_the_layout_survive(launch, home, ending):
    window = launch("dogfight")
    window.enter("damping:value", "0.25")
    window.click("Target")
    window.until(lambda state: list((home / "state").rglob("*.dogfight.toml")))
    if ending == "killed":
        window.process.kill()
    else:
        window.process.send_signal(signal.SIGINT)
    assert (window.process.wait(30) == 0) == (ending == "interrupted")
    assert "Traceback" not in window.output

    window = launch("splashdown")
    window.click("Restore")
    state = window.until(lambda state: state.scene == "dogfight" and state.idle)
    assert state.values["damping"] == 0.25 and state.time > 0
    assert ("target_speed" in state.landmarks) == (ending == "interrupted")


@pytest.mark.not_on_windows("it needs a screen of 2048 by 1280, and is photographed through X")
def test_odd_sizes_minimising_and_a_pixel_ratio_of_2(launch, home):
    (home / "config" / "kinelab").mkdir(parents=True)
    (home / "config" / "kinelab" / "settings.json").write_text('{"format": 1, "ui_scale": 2.0}')
    window = launch("missile", "--quality", "medium")
    window.pause()
    assert window.resize(2048, 1280).scale == 2
    assert window.click("thrust", 0.5).values["thrust"] == pytest.approx(0.5, abs=0.02)
    window.resize(1, 1)
    xdotool("windowunmap", "--sync", window.id, "windowmap", "--sync", window.id)
    window.resize(1001, 701)
    window.focus()
    window.point("presets", -0.05)
    window.key("shift+F12")
    window.until(lambda state: ".png" in window.output)
    window.click("dismiss")
    saved = Image.open(window.output.strip())
    assert saved.size == (1001, 701) and difference(saved, window.photograph()) < 3


def test_a_paused_window_draws_nothing(launch):
    window = launch("missile")
    window.pause()
    process, frames = psutil.Process(window.process.pid), window.until_asleep().frames
    time.sleep(1)
    assert window.state.frames == frames and process.is_running()
    assert window.key("space").playing


@pytest.mark.not_on_windows("there is always a display")
def test_with_no_display_the_message_says_what_to_run():
    result = subprocess.run([sys.executable, "-m", "kinelab.app.cli"], capture_output=True, text=True)
    assert result.returncode == 2
    assert (
        "no display" in result.stderr and "kinelab shot" in result.stderr and "Traceback" not in result.stderr
    )
