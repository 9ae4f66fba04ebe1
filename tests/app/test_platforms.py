"""What differs between platforms. Cocoa has stand-ins, which follow pyglet's source."""

import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import pyglet
import pytest
from app_support import panels_with, renderer
from imgui_bundle import imgui

from kinelab.app.render.graphics import graphics_advice
from kinelab.app.window.native import first_size

PROJECT = Path(__file__).parents[2]
OPENING = """
import argparse, os, sys
from unittest.mock import MagicMock
import pyglet
from kinelab.app.commands import window as command
parser = argparse.ArgumentParser()
command.add_arguments(parser)
window = command.prepare(parser.parse_args(["missile"]))
while not window.lab.snapshot:
    window.turn()
"""


def python(*words, **variables):
    command = [sys.executable, *map(str, words)]
    return subprocess.run(
        command, env=os.environ | variables, capture_output=True, text=True, input="", timeout=200
    )


@pytest.mark.parametrize(
    ("platform", "screen", "size"),
    [
        ("darwin", (1440, 900), (1280, 720)),
        ("win32", (3840, 2160), (2560, 1440)),
        ("linux", (2000, 1500), (2000, 1440)),
    ],
)
def test_the_first_size_on_a_screen_of_two_pixels_a_point(platform, screen, size, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        found = first_size(
            (1280, 720), SimpleNamespace(width=screen[0], height=screen[1], get_scale=lambda: 2)
        )
    assert found == size


def test_a_dense_screen_gets_large_panels_and_the_window_does_not_grow(display, home):
    dense = """
import pyglet.display
screen = type(pyglet.display.get_display().get_default_screen())
screen.get_dpi, screen.get_scale = lambda self: 120, lambda self: 1.25
"""
    ending = """
print(window.scale, *window.native.get_framebuffer_size())
window.interface.ui.quitting = True
window.run()
"""
    (home / "config" / "kinelab").mkdir(parents=True)
    settings = home / "config" / "kinelab" / "settings.json"
    settings.write_text('{"format": 1, "window_width": 1000, "window_height": 600}')
    result = python("-c", dense + OPENING + ending)
    assert result.stdout.split() == ["1.25", "1250", "750"], result.stderr
    assert json.loads(settings.read_text())["window_width"] == 1000


def test_cocoa_ending_the_process_keeps_the_settings_and_the_run(display, home):
    ending = """
cocoa = sys.modules["pyglet.libs.darwin"] = MagicMock()
window.lab.set({"thrust": 0.7})
window.lab.settings.theme = "light"
window.lab.settle()

def terminate():
    observing = cocoa.cocoapy.ObjCClass().defaultCenter().addObserver_selector_name_object_
    (method,) = cocoa.cocoapy.ObjCSubclass().method().call_args.args
    assert observing.called
    cocoa.cocoapy.get_selector.assert_called_with(method.__name__.replace("_", ":"))
    cocoa.cocoapy.get_NSString.assert_called_with("NSApplicationWillTerminateNotification")
    method(None, None)
    os._exit(7)

from kinelab.app.window import macos
usual, sys.platform, observe = sys.platform, "darwin", macos.before_termination
macos.before_termination = lambda act: (observe(act), setattr(sys, "platform", usual))
window.run(terminate)
"""
    result = python("-c", OPENING + ending)
    assert result.returncode == 7, result.stderr
    assert json.loads((home / "config" / "kinelab" / "settings.json").read_text())["theme"] == "light"
    (unsaved,) = (home / "state").rglob("*.missile.toml")
    assert "thrust = 0.7" in unsaved.read_text("utf-8")


def test_a_loop_that_polls_is_given_an_interval_and_loses_no_error(display, home):
    ending = """
class Polling(pyglet.app.base.EventLoop):
    def run(self, interval):
        print(round(1 / interval))
        while not self.has_exit:
            try:
                self.idle()
            except Exception:  # as a callback from Cocoa does
                pass

pyglet.app.event_loop = Polling()
window.run(lambda: 1 / 0)
"""
    result = python("-c", OPENING + ending)
    assert result.stdout.split() == ["120"] and "ZeroDivisionError" in result.stderr
    assert (home / "config" / "kinelab" / "settings.json").exists()


def test_on_a_mac_a_key_struck_under_cmd_does_not_stay_down(monkeypatch):
    monkeypatch.setattr(pyglet.options, "shadow_window", False)
    from pyglet.window import key

    from kinelab.app.ui.window_input import WindowInput

    with panels_with("missile") as panels:
        panels.io.config_mac_osx_behaviors = True
        for thrust in (0.6, 0.7):
            panels.enter("thrust:value", thrust)
        keys = WindowInput(MagicMock(), panels.interface, lambda: 1.0)
        keys.on_key_press(key.LCOMMAND, 0)
        keys.on_key_press(key.Z, 0)
        panels.frames(30)
        assert panels.lab.values["thrust"] == 0.6 and not imgui.is_key_down(imgui.Key.z)


@pytest.mark.parametrize("platform", ["linux", "win32", "darwin"])
def test_only_linux_is_told_of_apt(platform, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        advice = graphics_advice()
    assert ("apt-get" in advice) == (platform == "linux")


@pytest.mark.not_on_wine("a variable set by a Windows program does not reach Mesa")
@pytest.mark.parametrize("command", [[], ["shot", "missile", "-o", "x.png"]])
def test_an_old_opengl_is_refused_in_one_line(command, display, tmp_path, monkeypatch):
    if "llvmpipe" not in renderer().graphics.renderer_name:
        pytest.skip("only Mesa can pass for an old driver")
    monkeypatch.chdir(tmp_path)
    result = python("-m", "kinelab.app.cli", *command, MESA_GL_VERSION_OVERRIDE="2.1")
    assert (result.returncode, result.stderr.count("\n")) == (2, 1), result.stderr
    assert "OpenGL 3.3" in result.stderr and graphics_advice() in result.stderr


def test_the_tests_keep_out_of_the_users_folders(home):
    asking = (
        "import platformdirs as p; from kinelab.app.session import settings as s; "
        "print(s.settings_path(), s.Settings().picture_folder, p.user_state_path('kinelab'), sep='\\n')"
    )
    places = [Path(line).relative_to(home).parts[0] for line in python("-c", asking).stdout.splitlines()]
    assert places == ["config", "pictures", "state"]


@pytest.mark.not_on_windows("the scripts are for a Unix shell")
@pytest.mark.parametrize("script", ["run", "test"])
def test_a_script_finds_the_project_through_symlinks(script, tmp_path):
    folder = tmp_path / "my bin"
    folder.mkdir()
    for name, body in (("uv", 'echo "$PWD $*"'), ("dpkg-query", "echo ok installed")):
        (folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (folder / name).chmod(0o755)
    (tmp_path / "first").symlink_to(PROJECT / "scripts" / script)
    (folder / "second").symlink_to("../first")
    path = {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}
    result = subprocess.run(["second"], cwd=tmp_path, env=os.environ | path, capture_output=True, text=True)
    assert result.returncode == 0 and f"{PROJECT.resolve()} " in result.stdout, result.stderr
